use glam::IVec2;
use realmview_formats::mir::Rect;

use crate::usage::mir::Ground;

/// Tells at once whether an area holds any of some cells. Each of thousands of spawns can span the whole map.
pub struct Areas {
    bounds: Rect,
    /// For each corner of a cell, how many of the cells lie above it and to its left.
    counts: Vec<u32>,
}

impl Areas {
    pub fn of(cells: &Ground) -> Self {
        let size = cells.bounds.size();
        let mut counts = vec![0; size.x as usize + 1];
        for y in 0..size.y {
            let mut in_row = 0;
            for x in -1..size.x {
                in_row += u32::from(cells.has(IVec2::new(x, y)));
                counts.push(counts[counts.len() - 1 - size.x as usize] + in_row);
            }
        }
        Self { bounds: cells.bounds, counts }
    }

    pub fn has_any(&self, area: Rect) -> bool {
        let area @ Rect { min, max } = area.intersection(self.bounds);
        let count = |x: i32, y: i32| self.counts[(y * (self.bounds.max.x + 1) + x) as usize];
        !area.is_empty() && count(max.x, max.y) + count(min.x, min.y) > count(min.x, max.y) + count(max.x, min.y)
    }
}
