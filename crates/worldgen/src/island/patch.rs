//! Values of the fine grid at the texels of a chunk's blend and shadow maps.

use super::grid::{FINE_STEPS_PER_CHUNK, Node};
use crate::wow::BLEND_TEXELS;

pub const TEXELS: usize = BLEND_TEXELS * BLEND_TEXELS;
const NODES: usize = FINE_STEPS_PER_CHUNK + 1;

/// Interpolates `value` over a chunk. Texels on a border depend only on the nodes on it, so neighbours agree exactly.
pub fn texels(chunk: Node, value: impl Fn(Node) -> f32) -> Vec<f32> {
    let spans: [(usize, f32); BLEND_TEXELS] = std::array::from_fn(|texel| {
        let at = (texel * FINE_STEPS_PER_CHUNK) as f32 / (BLEND_TEXELS - 1) as f32;
        let node = (at as usize).min(FINE_STEPS_PER_CHUNK - 1);
        (node, at - node as f32)
    });
    let mix = |from: f32, to: f32, t: f32| from * (1.0 - t) + to * t;
    let rows: [[f32; BLEND_TEXELS]; NODES] = std::array::from_fn(|row| {
        let nodes: [f32; NODES] = std::array::from_fn(|column| {
            value((chunk.0 * FINE_STEPS_PER_CHUNK + column, chunk.1 * FINE_STEPS_PER_CHUNK + row))
        });
        spans.map(|(node, t)| mix(nodes[node], nodes[node + 1], t))
    });
    let mut texels = Vec::with_capacity(TEXELS);
    for (row, t) in spans {
        texels.extend(rows[row].iter().zip(&rows[row + 1]).map(|(north, south)| mix(*north, *south, t)));
    }
    texels
}
