//! The shared meshes. They are indices alone: each shader works out a vertex from its number.

use std::ops::Range;

use crate::gpu::{Buffer, Gpu};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mesh {
    /// LOD 1: four triangles around each cell's centre.
    FullChunk,
    /// LOD 2: two triangles a cell. It keeps every border vertex, so no crack can open against LOD 1.
    CoarseChunk,
    LiquidGrid,
    LiquidSquare,
    HorizonTile,
    Screen,
    /// Not indexed; a batch's range counts points.
    Lines,
}

pub struct Meshes {
    pub indices: Buffer,
    ranges: Vec<Range<u32>>,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let full_chunk =
            squares(8, 1, 17).flat_map(|corner| [9, 0, 17, 9, 1, 0, 9, 18, 1, 9, 17, 18].map(|index| corner + index));
        let meshes =
            [full_chunk.collect(), grid(8, 1, 17), grid(8, 1, 9), grid(1, 8, 72), grid(18, 1, 19), vec![0, 1, 2, 0]];
        let mut end = 0;
        let range = |mesh: &Vec<u16>| {
            let start = end;
            end += mesh.len() as u32;
            // The last mesh is padded to whole words.
            start..end - mesh.len() as u32 % 3
        };
        let ranges = meshes.iter().map(range).collect();
        Self { indices: Buffer::with(gpu, wgpu::BufferUsages::INDEX, &meshes.concat()), ranges }
    }

    pub fn range(&self, mesh: Mesh) -> Range<u32> {
        self.ranges[mesh as usize].clone()
    }
}

/// The north-west vertex of each square, where the next ones east and south are `east` and `south` further on.
fn squares(side: u16, east: u16, south: u16) -> impl Iterator<Item = u16> {
    (0..side * side).map(move |square| square / side * south + square % side * east)
}

/// Counter-clockwise from above.
fn grid(side: u16, east: u16, south: u16) -> Vec<u16> {
    squares(side, east, south)
        .flat_map(|corner| [0, south, south + east, 0, south + east, east].map(|index| corner + index))
        .collect()
}
