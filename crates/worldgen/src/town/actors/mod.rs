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
use flate2::Compression;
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
            Action::Walk => 0.5,
            Action::Run => 0.85,
        }
    }

    /// Rises from 0 to 1 and falls again during `action`, and is 0 during the others.
    fn swell(self, action: Action) -> f32 {
        if self.action == action { 0.5 - 0.5 * self.phase.cos() } else { 0.0 }
    }
}

/// An action, the index of its first image, and its frames in each direction.
type Run = (Action, usize, usize);

/// Draws each run in every direction, into the slots that it names.
fn fill_runs(images: &mut Vec<Picture>, runs: &[Run], draw: &(dyn Fn(usize, Pose) -> Picture + Sync)) {
    for &(action, start, count) in runs {
        images.resize(start, Picture::default());
        images.par_extend(
            (0..DIRECTIONS * count)
                .into_par_iter()
                .map(|index| draw(index / count, Pose { action, phase: (index % count) as f32 / count as f32 * TAU })),
        );
    }
}

pub fn write(root: &Path) -> Result<()> {
    let mut libraries = hero::libraries();
    libraries.extend(monsters::libraries());
    libraries.extend(villagers::libraries());
    libraries.extend([("DNItems".into(), items::images()), ("Magic".into(), effects::images())]);
    libraries.iter().try_for_each(|(name, images)| write_library(root, name, images, Compression::new(7)))
}
