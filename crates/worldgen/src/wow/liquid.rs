//! The MH2O block: the liquid surfaces of a tile.

use super::{CELLS_PER_CHUNK, Chunk, bytes::Bytes, outer_vertex};

const CORNERS_PER_SIDE: usize = CELLS_PER_CHUNK + 1;
/// The depth byte reaches 255 at about 28 yards.
const DEPTH_STEPS_PER_YARD: f32 = 9.0;
/// Magma and slime carry texture coordinates, in which 256 is one repeat of the image.
const UV_STEPS_PER_CELL: usize = 64;

/// The values are LiquidType ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LiquidKind {
    Water = 1,
    Ocean = 2,
    Magma = 3,
    Slime = 4,
}

/// One liquid's surface over a chunk. Its depth follows from the chunk's ground.
pub struct Liquid {
    pub kind: LiquidKind,
    /// One bit for each of the 8×8 cells that it covers.
    pub cells: u64,
    /// Heights at the 9×9 cell corners. An ocean is flat at the lowest.
    pub levels: [f32; CORNERS_PER_SIDE * CORNERS_PER_SIDE],
}

impl Liquid {
    pub(super) fn covers(&self, column: usize, row: usize) -> bool {
        self.cells >> (row * CELLS_PER_CHUNK + column) & 1 == 1
    }

    pub(super) fn level(&self, column: usize, row: usize) -> f32 {
        self.levels[row * CORNERS_PER_SIDE + column]
    }
}

pub(super) fn encode(chunks: &[Chunk]) -> Vec<u8> {
    let mut out = Bytes::default();
    out.reserve(12 * chunks.len());
    for (index, chunk) in (0..).zip(chunks).filter(|(_, chunk)| !chunk.liquids.is_empty()) {
        let instances = out.reserve(24 * chunk.liquids.len());
        let attributes = out.position();
        let fishable = chunk.liquids.iter().fold(0, |cells, liquid| cells | liquid.cells);
        out.u8s([fishable, 0].into_iter().flat_map(u64::to_le_bytes));
        out.patch(12 * index, &[instances, chunk.liquids.len() as u32, attributes]);
        for (number, liquid) in (0..).zip(&chunk.liquids) {
            let instance = write_surface(&mut out, liquid, chunk);
            out.patch(instances + 24 * number, &instance);
        }
    }
    out.0
}

/// Writes the cell bitmap and the vertex arrays, and returns the instance record that points at them.
fn write_surface(out: &mut Bytes, liquid: &Liquid, chunk: &Chunk) -> [u32; 6] {
    let mut bitmap = 0;
    if liquid.cells != u64::MAX {
        bitmap = out.position();
        out.u8s(liquid.cells.to_le_bytes());
    }

    let corners = || (0..CORNERS_PER_SIDE).flat_map(|row| (0..CORNERS_PER_SIDE).map(move |column| (column, row)));
    let depths = corners().map(|(column, row)| {
        ((liquid.level(column, row) - chunk.heights[outer_vertex(column, row)]) * DEPTH_STEPS_PER_YARD).round() as u8
    });
    let vertices = out.position();
    let vertex_format = match liquid.kind {
        LiquidKind::Water => {
            out.f32s(liquid.levels);
            out.u8s(depths);
            0
        }
        LiquidKind::Magma | LiquidKind::Slime => {
            out.f32s(liquid.levels);
            out.u16s(corners().flat_map(|(column, row)| [column, row]).map(|cell| (cell * UV_STEPS_PER_CELL) as u16));
            out.u8s(depths);
            3
        }
        LiquidKind::Ocean => {
            out.u8s(depths);
            2
        }
    };

    let lowest = liquid.levels.into_iter().fold(f32::MAX, f32::min);
    let highest = liquid.levels.into_iter().fold(f32::MIN, f32::max);
    let whole_chunk = u32::from_le_bytes([0, 0, CELLS_PER_CHUNK as u8, CELLS_PER_CHUNK as u8]);
    [liquid.kind as u32 | vertex_format << 16, lowest.to_bits(), highest.to_bits(), whole_chunk, bitmap, vertices]
}
