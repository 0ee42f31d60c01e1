//! Who stands on the map, what they look like and how they move.

mod crowd;
mod doors;
mod path;
mod player;
mod skills;
mod wardrobe;

pub use crowd::{Actor, Role, populate};
pub use doors::Doors;
use glam::{IVec2, Vec2};
pub use path::nearest_walkable;
pub use player::{Player, Steer};
use realmview_formats::mir::{Animation, CELL_SIZE_PX};
pub use skills::{Effects, Skill};
pub use wardrobe::{Look, Part as OutfitPart, Wardrobe};

/// Clockwise from up.
const DIRECTIONS: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
/// A step of any gait takes this long.
const STEP_MS: u32 = 600;

fn step_toward(direction: u8) -> IVec2 {
    DIRECTIONS[usize::from(direction)].into()
}

pub fn direction_of(step: IVec2) -> Option<u8> {
    (0..8).find(|direction| step_toward(*direction) == step.signum())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    Stand,
    Walk,
    Run,
}

/// An actor at one moment: standing on `to`, or on the way there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub from: IVec2,
    pub to: IVec2,
    /// From 0 to 1.
    pub progress: f32,
    pub direction: u8,
    pub gait: Gait,
}

impl Pose {
    fn standing(cell: IVec2, direction: u8) -> Self {
        Self { from: cell, to: cell, progress: 0.0, direction, gait: Gait::Stand }
    }

    /// The map pixel to which its images' offsets are added.
    pub fn anchor_px(&self) -> IVec2 {
        Vec2::lerp((self.from * CELL_SIZE_PX).as_vec2(), (self.to * CELL_SIZE_PX).as_vec2(), self.progress)
            .round()
            .as_ivec2()
    }

    /// The row after whose objects it is drawn.
    pub fn row(&self) -> i32 {
        self.from.y.max(self.to.y)
    }

    pub fn image(&self, animation: Animation, clock_ms: u32) -> u32 {
        let frame = match self.gait {
            Gait::Stand => clock_ms / u32::from(animation.frame_ms),
            Gait::Walk | Gait::Run => (self.progress * f32::from(animation.count)) as u32,
        };
        animation.image(self.direction, frame)
    }
}
