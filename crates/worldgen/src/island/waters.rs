//! Rivers, lakes, lava and slime: their valleys, their beds and their surfaces.

use glam::FloatExt;

use super::{
    course::{Beside, Course},
    grid::{FINE, Grid},
    plan,
};
use crate::{noise::Noise, wow::LiquidKind};

/// Within this of a shore the ground is made to hold the liquid in.
pub const BANK_YARDS: f32 = 7.0;
/// How far from a shore its nearness is recorded.
pub const SHORE_REACH_YARDS: f32 = 30.0;

/// The liquid that a place belongs to. It shows only where the ground lies below `level`.
#[derive(Clone, Copy)]
pub struct Surface {
    pub kind: LiquidKind,
    pub level: f32,
    /// Yards from the shore of an inland liquid; negative in it.
    pub shore_distance: f32,
}

impl Surface {
    const SEA: Self = Self { kind: LiquidKind::Ocean, level: 0.0, shore_distance: SHORE_REACH_YARDS };

    /// The liquid that may cover this place: beyond an inland bank, only the sea.
    pub fn covering(self) -> Self {
        if self.shore_distance < BANK_YARDS && self.level > 0.0 { self } else { Self::SEA }
    }
}

/// Opens a valley along each waterway, early enough for erosion to work on its sides.
pub fn open_valleys(heights: &mut Grid<f32>) {
    for waterway in plan::WATERWAYS {
        let course = Course::rounded(waterway.stations, 2);
        for Beside { node, distance, level, .. } in course.beside(heights, waterway.valley_yards) {
            let floor = level + 1.5 + 0.08 * distance.max(0.0);
            let shaped = floor.lerp(heights[node], distance.smoothstep(0.0, waterway.valley_yards));
            heights[node] = never_dam_the_sea(heights[node], shaped, level);
        }
    }
}

/// Cuts the beds into the fine grid and returns what fills them.
pub fn cut_beds(heights: &mut Grid<f32>) -> Grid<Surface> {
    let mut surfaces = Grid::from_fn(FINE, |_, _| Surface::SEA);
    let wander = Noise::new(15, 60.0, 3);
    for waterway in plan::WATERWAYS {
        let course = Course::rounded(waterway.stations, 3);
        for Beside { node, point, distance, level } in course.beside(heights, SHORE_REACH_YARDS) {
            let distance = distance + 4.0 * wander.at(point) * distance.smoothstep(SHORE_REACH_YARDS, BANK_YARDS);
            // A river shoals at its mouth, so that its colour fades out before the sea's begins.
            let deepest = 1.5.lerp(16.0, level.smoothstep(0.0, 2.5));
            let bed =
                if distance < 0.0 { -deepest * (1.0 - (0.36 * distance / deepest).exp()) } else { 0.24 * distance };
            let shaped = (level + bed).lerp(heights[node], distance.smoothstep(BANK_YARDS - 3.0, 16.0));
            heights[node] = never_dam_the_sea(heights[node], shaped, level);
            surfaces[node] = Surface { kind: waterway.kind, level: super::land::snap(level), shore_distance: distance };
        }
    }
    surfaces
}

/// At sea level a river needs no banks, so there it only ever lowers the ground.
fn never_dam_the_sea(height: f32, shaped: f32, level: f32) -> f32 {
    shaped.min(height).lerp(shaped, level.smoothstep(0.0, 0.3))
}
