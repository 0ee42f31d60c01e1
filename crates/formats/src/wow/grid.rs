//! The map's grids. World +X is north and +Y is west; every grid has columns running east and rows running south.

pub const MAP_TILES: usize = 64;
/// Chunks along a tile's side.
pub const TILE_CHUNKS: usize = 16;
/// Cells along a chunk's side.
pub const CHUNK_CELLS: usize = 8;
/// Rows of 9 cell corners and 8 cell centres, alternating.
pub const CHUNK_VERTICES: usize = 145;
/// The side of a blend or shadow map. Its first and last texels lie on the chunk's borders.
pub const BLEND_TEXELS: usize = 64;

pub const TILE_YARDS: f64 = 1600.0 / 3.0;
pub const CHUNK_YARDS: f64 = TILE_YARDS / TILE_CHUNKS as f64;
pub const CELL_YARDS: f64 = CHUNK_YARDS / CHUNK_CELLS as f64;

const HALF_MAP_YARDS: f64 = TILE_YARDS * (MAP_TILES / 2) as f64;

/// Yards east and yards south of the map's north-west corner.
pub fn grid_from_world(x: f64, y: f64) -> [f64; 2] {
    [HALF_MAP_YARDS - y, HALF_MAP_YARDS - x]
}

pub fn world_from_grid([east, south]: [f64; 2]) -> [f64; 2] {
    [HALF_MAP_YARDS - south, HALF_MAP_YARDS - east]
}

/// The tile at `index` of a table that covers the whole map.
pub(super) fn tile_of_index(index: usize) -> [u8; 2] {
    [(index % MAP_TILES) as u8, (index / MAP_TILES) as u8]
}

/// The square at `t` in a grid of `squares` a side, and `t` within that square.
#[inline]
pub(super) fn locate(t: [f32; 2], squares: usize) -> ([usize; 2], [f32; 2]) {
    let scaled = t.map(|t| t.clamp(0.0, 1.0) * squares as f32);
    let square = scaled.map(|at| (at as i32).min(squares as i32 - 1));
    (square.map(|nth| nth as usize), [scaled[0] - square[0] as f32, scaled[1] - square[1] as f32])
}

/// The outer samples lie on the borders.
#[inline]
pub fn bilinear<T: Copy + Into<f32>>(samples: &[T], side: usize, t: [f32; 2]) -> f32 {
    let ([x, y], [u, v]) = locate(t, side - 1);
    let along_row = |y: usize| samples[y * side + x].into() * (1.0 - u) + samples[y * side + x + 1].into() * u;
    along_row(y) * (1.0 - v) + along_row(y + 1) * v
}
