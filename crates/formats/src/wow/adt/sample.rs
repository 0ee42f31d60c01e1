//! What lies at a point. `t` is `[east, south]`, from 0 to 1 across the chunk or tile, and is clamped to that.

use std::ops::{Add, Mul, Sub};

use super::alpha::PLANE_BYTES;
use super::{Chunk, LIQUID_SIDE, Liquid, MAX_LAYERS, Tile};
use crate::wow::grid::{BLEND_TEXELS, CHUNK_CELLS, TILE_CHUNKS, bilinear, locate};

/// Each layer's share of the colour, from the alphas of layers 1 to 3, all from 0 to 1.
#[inline]
pub fn layer_weights([a1, a2, a3]: [f32; MAX_LAYERS - 1], big_alpha: bool) -> [f32; MAX_LAYERS] {
    let [w1, w2, w3] = if big_alpha { [a1, a2, a3] } else { [a1 * (1.0 - a2) * (1.0 - a3), a2 * (1.0 - a3), a3] };
    [(1.0 - w1 - w2 - w3).max(0.0), w1, w2, w3]
}

/// A value of a chunk's vertices, on the four triangles that fan out from a cell's centre.
#[inline]
pub fn across_cell<T>(t: [f32; 2], of_vertex: impl Fn(usize) -> T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    const ROW: usize = 2 * CHUNK_CELLS + 1;
    let ([column, row], [u, v]) = locate(t, CHUNK_CELLS);
    let [nw, ne, centre, sw, se] =
        [0, 1, CHUNK_CELLS + 1, ROW, ROW + 1].map(|step| of_vertex(row * ROW + column + step));
    let (east, south) = (u - 0.5, v - 0.5);
    let (outward, along, from, to) = if east.abs() > south.abs() {
        if east < 0.0 { (-east, south, nw, sw) } else { (east, south, ne, se) }
    } else if south < 0.0 {
        (-south, east, nw, ne)
    } else {
        (south, east, sw, se)
    };
    centre + (from + to - centre * 2.0) * outward + (to - from) * along
}

impl Tile {
    /// The chunk at a point of the tile, and that point within the chunk.
    pub fn chunk_at(&self, tile_t: [f32; 2]) -> (&Chunk, [f32; 2]) {
        let ([column, row], t) = locate(tile_t, TILE_CHUNKS);
        (&self.chunks[row * TILE_CHUNKS + column], t)
    }
}

impl Chunk {
    /// Holes have a height too.
    #[inline]
    pub fn height_at(&self, t: [f32; 2]) -> f32 {
        across_cell(t, |vertex| self.heights[vertex])
    }

    #[inline]
    pub fn is_hole(&self, t: [f32; 2]) -> bool {
        has_cell(self.holes, t)
    }

    /// 0 for a layer that the chunk lacks, except for the first.
    #[inline]
    pub fn weights_at(&self, t: [f32; 2], big_alpha: bool) -> [f32; MAX_LAYERS] {
        let mut planes = self.alphas.chunks_exact(PLANE_BYTES);
        let alphas =
            std::array::from_fn(|_| planes.next().map_or(0.0, |plane| bilinear(plane, BLEND_TEXELS, t) / 255.0));
        layer_weights(alphas, big_alpha)
    }

    #[inline]
    pub fn shadow_at(&self, t: [f32; 2]) -> bool {
        let [x, y] = t.map(|t| (t.clamp(0.0, 1.0) * (BLEND_TEXELS - 1) as f32 + 0.5) as usize);
        self.shadow.get((y * BLEND_TEXELS + x) / 8).is_some_and(|byte| byte >> (x % 8) & 1 != 0)
    }

    /// The height and type of the highest liquid whose cell is wet, even if it lies below the ground.
    pub fn liquid_at(&self, t: [f32; 2]) -> Option<(f32, u16)> {
        self.top_liquid(t).map(|(height, liquid)| (height, liquid.type_id))
    }

    /// The same, with the liquid itself.
    #[inline]
    pub fn top_liquid(&self, t: [f32; 2]) -> Option<(f32, &Liquid)> {
        let here = self.liquids.iter().filter(|liquid| has_cell(liquid.cells, t));
        here.map(|liquid| (bilinear(&liquid.heights, LIQUID_SIDE, t), liquid)).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

#[inline]
fn has_cell(cells: u64, t: [f32; 2]) -> bool {
    let ([column, row], _) = locate(t, CHUNK_CELLS);
    cells >> (row * CHUNK_CELLS + column) & 1 != 0
}
