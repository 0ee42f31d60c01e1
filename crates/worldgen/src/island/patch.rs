//! Values of the fine grid at the texels of a chunk's blend and shadow maps.

use glam::Vec2;

use super::grid::{FINE_STEPS_PER_CHUNK, Grid, Node};
use crate::wow::{BLEND_TEXELS, CELLS_PER_CHUNK};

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

/// The height at a texel as the game draws it: on four triangles a cell. What is painted level by this looks level on a cliff.
pub fn mesh_height(chunk: Node, index: usize, heights: &Grid<f32>) -> f32 {
    let texel = Vec2::new((index % BLEND_TEXELS) as f32, (index / BLEND_TEXELS) as f32);
    let at = texel * CELLS_PER_CHUNK as f32 / (BLEND_TEXELS - 1) as f32;
    let centre = at.floor().min(Vec2::splat(CELLS_PER_CHUNK as f32 - 1.0)) + 0.5;
    let vertex = |step: Vec2| {
        let node = 2.0 * centre + step;
        heights[(chunk.0 * FINE_STEPS_PER_CHUNK + node.x as usize, chunk.1 * FINE_STEPS_PER_CHUNK + node.y as usize)]
    };
    let offset = at - centre;
    let (axis, along) = if offset.x.abs() > offset.y.abs() { (Vec2::X, Vec2::Y) } else { (Vec2::Y, Vec2::X) };
    let out = axis * offset.dot(axis).signum();
    let ends = [out + along, out - along].map(|corner| vertex(corner) * offset.dot(corner));
    vertex(Vec2::ZERO) * (1.0 - 2.0 * offset.dot(out)) + (ends[0] + ends[1])
}
