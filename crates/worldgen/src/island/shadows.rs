//! The shadows that the land casts at noon.

use glam::Vec2;

use super::{
    grid::{Grid, Node, chunk_nodes},
    patch,
    plan::TOWARDS_SUN,
};
use crate::wow::BLEND_TEXELS;

/// For each fine node, how many yards it would have to rise to see the sun.
pub struct Shadows(Grid<f32>);

impl Shadows {
    /// Sweeps away from the sun, so that each row only needs the top of the shadow over the row before.
    pub fn cast(heights: &Grid<f32>) -> Self {
        let to_next_row = Vec2::new(-TOWARDS_SUN.y, -TOWARDS_SUN.x) / -TOWARDS_SUN.x * heights.step();
        let fall = TOWARDS_SUN.z / -TOWARDS_SUN.x * heights.step();
        let side = heights.side();
        let mut tops = heights.clone();
        let mut depths = Grid::over(heights.extent, side, |_, _| -fall);
        for node in (0..side - 1).rev().flat_map(|row| (0..side).map(move |column| (column, row))) {
            let top = tops.at(heights.point(node) + to_next_row) - fall;
            depths[node] = top - heights[node];
            tops[node] = top.max(heights[node]);
        }
        Self(depths)
    }

    pub fn map(&self, chunk: Node) -> [u64; BLEND_TEXELS] {
        let mut rows = [0; BLEND_TEXELS];
        if chunk_nodes(chunk).any(|node| self.0[node] > 0.0) {
            for (row, depths) in rows.iter_mut().zip(patch::texels(chunk, |node| self.0[node]).chunks(BLEND_TEXELS)) {
                *row = depths.iter().rfold(0, |bits, depth| bits << 1 | u64::from(*depth > 0.0));
            }
        }
        rows
    }
}
