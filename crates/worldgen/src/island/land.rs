//! The island's finished shape, and the order of the steps that make it.

use anyhow::Result;
use glam::FloatExt;

use super::{
    erosion,
    grid::{COARSE, FINE, Grid},
    relief, roads,
    waters::{self, Surface},
};

/// Textures are laid on from above, so on long walls that are steeper they smear.
const STEEPEST_SLOPE: f32 = 2.1;

/// All on the fine grid.
pub struct Land {
    pub heights: Grid<f32>,
    pub surfaces: Grid<Surface>,
    /// Yards beyond the edge of a road; negative on it.
    pub road_distances: Grid<f32>,
    /// Yards above the surroundings within a few steps: positive on edges, negative in cracks.
    pub near_prominence: Grid<f32>,
    /// The same within a stone's throw: positive on ridges, negative in valleys.
    pub far_prominence: Grid<f32>,
}

impl Land {
    pub fn shape() -> Result<Self> {
        let uplift = relief::uplift();
        let gullied = erosion::cut_gullies(Grid::from_fn(COARSE, |node, _| uplift[node].slopes));
        let mut coarse = Grid::from_fn(COARSE, |node, _| gullied[node] + uplift[node].tableland);
        waters::open_valleys(&mut coarse);
        erosion::rain(&mut coarse);

        let mut heights = relief::refine(&coarse.no_steeper_than(STEEPEST_SLOPE));
        let surfaces = waters::cut_beds(&mut heights);
        relief::raise_towers(&mut heights);
        let rough = relief::roughen(&heights);
        let mut heights = Grid::from_fn(FINE, |node, _| {
            // Banks must stay as cut, or they would leak.
            let bank = surfaces[node].shore_distance.abs().smoothstep(14.0, waters::BANK_YARDS);
            rough[node].lerp(heights[node], bank)
        });
        let mut road_distances = roads::lay(&mut heights, &surfaces)?;
        roads::dig_mines(&mut heights, &mut road_distances);

        let heights = Grid::from_fn(FINE, |node, _| snap(heights[node]));
        let [near_prominence, far_prominence] = [3.5, 20.0].map(|yards| {
            let surroundings = heights.blurred(yards);
            Grid::from_fn(FINE, |node, _| heights[node] - surroundings[node])
        });
        Ok(Self { heights, surfaces, road_distances, near_prominence, far_prominence })
    }
}

/// Rounds a height to a binary fraction. Sums of these are exact, so chunks with different base heights meet
/// exactly, and the files compress well.
pub fn snap(height: f32) -> f32 {
    (height * 32.0).round() / 32.0
}
