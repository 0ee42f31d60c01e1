//! The built-in actor libraries, laid out in Crystal's frame tables.

mod beast;
mod effects;
mod hero;
mod items;
mod monsters;
mod person;
mod villagers;

use std::{f32::consts::TAU, path::Path};

use anyhow::Result;
use rayon::prelude::*;

use super::{art::picture::Picture, files::library::write_library};

const DIRECTIONS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Stand,
    Walk,
    Run,
    Attack,
}

/// A moment of an action.
#[derive(Clone, Copy)]
struct Pose {
    action: Action,
    /// The angle reached in the action's loop.
    phase: f32,
}

impl Pose {
    /// How far the legs swing, in radians.
    fn stride(self) -> f32 {
        match self.action {
            Action::Stand | Action::Attack => 0.0,
            Action::Walk => 0.42,
            Action::Run => 0.75,
        }
    }

    /// Rises from 0 to 1 and falls again during `action`, and is 0 during the others.
    fn swell(self, action: Action) -> f32 {
        if self.action == action { 0.5 - 0.5 * self.phase.cos() } else { 0.0 }
    }
}

/// An action, the index of its first image, and its frames in each direction.
type Sequence = (Action, usize, usize);

/// Draws each sequence in every direction, into the slots that it names.
fn draw_sequences(images: &mut Vec<Picture>, sequences: &[Sequence], draw: &(dyn Fn(usize, Pose) -> Picture + Sync)) {
    for &(action, start, count) in sequences {
        images.resize(start, Picture::default());
        // These actions return the way they went, so their later frames repeat the earlier ones.
        let distinct = if matches!(action, Action::Stand | Action::Attack) { count / 2 + 1 } else { count };
        let pose = |frame: usize| Pose { action, phase: frame as f32 / count as f32 * TAU };
        images.par_extend((0..DIRECTIONS).into_par_iter().flat_map_iter(|direction| {
            let drawn: Vec<_> = (0..distinct).map(|frame| draw(direction, pose(frame))).collect();
            (0..count).map(move |frame| drawn[if frame < distinct { frame } else { count - frame }].clone())
        }));
    }
}

pub fn write(root: &Path) -> Result<()> {
    let mut libraries = hero::libraries();
    libraries.extend(monsters::libraries());
    libraries.extend(villagers::libraries());
    libraries.extend([("DNItems".into(), items::images()), ("Magic".into(), effects::images())]);
    libraries.iter().try_for_each(|(name, images)| write_library(root, name, images))
}
