//! Writers for World of Warcraft 3.3.5 terrain: plain data in, a file's bytes out.
//!
//! Positions are world yards (+X north, +Y west, +Z up). Grids are row-major, with columns running east and rows
//! running south.

pub mod adt;
pub mod blp;
mod bytes;
pub mod dbc;
mod liquid;
pub mod minimap;
mod placement;
pub mod wdl;
pub mod wdt;

use glam::{Vec2, Vec3};

pub use liquid::{Liquid, LiquidKind};
pub use placement::{Building, Placement};

pub const TILE_YARDS: f32 = 1600.0 / 3.0;
pub const CHUNK_YARDS: f32 = TILE_YARDS / CHUNKS_PER_TILE as f32;
pub const CHUNKS_PER_TILE: usize = 16;
pub const CELLS_PER_CHUNK: usize = 8;
pub const VERTICES_PER_CHUNK: usize = 145;
/// Texels along a blend or shadow map. The first and last lie on the chunk's borders.
pub const BLEND_TEXELS: usize = 64;
pub const MAX_LAYERS: usize = 4;
pub const TILES_PER_MAP: usize = 64;

/// A tile's place on the map: `x` grows eastwards and `y` southwards, both below 64.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TileId {
    pub x: u8,
    pub y: u8,
}

impl TileId {
    fn index(self) -> usize {
        usize::from(self.y) * TILES_PER_MAP + usize::from(self.x)
    }

    /// World X and Y of the north-west corner of the chunk at `index`.
    fn chunk_corner(self, index: usize) -> Vec2 {
        let tile = 32.0 - Vec2::new(self.y.into(), self.x.into());
        tile * TILE_YARDS - Vec2::new((index / CHUNKS_PER_TILE) as f32, (index % CHUNKS_PER_TILE) as f32) * CHUNK_YARDS
    }
}

pub struct Tile {
    pub id: TileId,
    /// 16×16 of them.
    pub chunks: Vec<Chunk>,
    pub doodads: Vec<Placement>,
    pub buildings: Vec<Building>,
}

/// Per-vertex arrays are in the order of [`vertex_half_cells`].
pub struct Chunk {
    pub heights: [f32; VERTICES_PER_CHUNK],
    pub normals: [Vec3; VERTICES_PER_CHUNK],
    /// Red, green and blue factors on the ground's colour, from 0 to 2.
    pub tints: Option<[Vec3; VERTICES_PER_CHUNK]>,
    /// At most [`MAX_LAYERS`].
    pub layers: Vec<Layer>,
    /// A row of texels in each word, the westernmost in bit 0.
    pub shadow: [u64; BLEND_TEXELS],
    /// One bit for each block of 2×2 cells.
    pub holes: u16,
    pub impassable: bool,
    pub area: u32,
    pub liquids: Vec<Liquid>,
}

pub struct Layer {
    /// Path under the data root.
    pub texture: String,
    /// This layer's share of each of the 64×64 texels. The shares of a chunk's layers add up to 255.
    pub weights: Vec<u8>,
    pub scroll: Option<Scroll>,
    pub glows: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Scroll {
    /// In steps of 45°, below 8.
    pub direction: u8,
    /// Below 8.
    pub speed: u8,
}

/// Column and row of a chunk's vertex, in half cells. Rows of 9 outer and 8 inner vertices alternate.
pub fn vertex_half_cells(vertex: usize) -> (usize, usize) {
    match (vertex / 17, vertex % 17) {
        (row, outer @ ..9) => (2 * outer, 2 * row),
        (row, inner) => (2 * (inner - 9) + 1, 2 * row + 1),
    }
}

/// The index of the outer vertex at a cell corner.
fn outer_vertex(column: usize, row: usize) -> usize {
    17 * row + column
}
