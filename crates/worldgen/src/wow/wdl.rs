//! The WDL file: coarse heights of the whole map, for the horizon.

use super::{
    CELLS_PER_CHUNK, CHUNKS_PER_TILE, TILES_PER_MAP, Tile, TileId,
    bytes::{BLOCK_HEADER, Bytes},
    outer_vertex,
};

/// What the WDL keeps of a tile.
pub struct Outline {
    id: TileId,
    /// At the 17×17 chunk corners, then at the 16×16 chunk centres.
    heights: Vec<i16>,
    /// A row of chunks in each, with a bit for each that has holes.
    holes: Vec<u16>,
}

impl Outline {
    pub fn of(tile: &Tile) -> Self {
        let corner = |column: usize, row: usize| {
            let (chunk_column, chunk_row) = (column.min(CHUNKS_PER_TILE - 1), row.min(CHUNKS_PER_TILE - 1));
            let vertex = outer_vertex((column - chunk_column) * CELLS_PER_CHUNK, (row - chunk_row) * CELLS_PER_CHUNK);
            tile.chunks[chunk_row * CHUNKS_PER_TILE + chunk_column].heights[vertex]
        };
        let corners =
            (0..=CHUNKS_PER_TILE).flat_map(|row| (0..=CHUNKS_PER_TILE).map(move |column| corner(column, row)));
        let centre = outer_vertex(CELLS_PER_CHUNK / 2, CELLS_PER_CHUNK / 2);
        let centres = tile.chunks.iter().map(|chunk| chunk.heights[centre]);
        let rows = tile.chunks.chunks(CHUNKS_PER_TILE);
        Self {
            id: tile.id,
            heights: corners.chain(centres).map(|height| height.round() as i16).collect(),
            holes: rows.map(|row| row.iter().rfold(0, |bits, chunk| bits << 1 | u16::from(chunk.holes != 0))).collect(),
        }
    }
}

pub fn path(map: &str) -> String {
    format!("World/Maps/{map}/{map}.wdl")
}

pub fn encode(outlines: &[Outline]) -> Vec<u8> {
    let mut out = Bytes::versioned();
    for no_distant_buildings in [b"MWMO", b"MWID", b"MODF"] {
        out.block(no_distant_buildings, |_| {});
    }
    let table = out.block(b"MAOF", |out| out.u32s([0; TILES_PER_MAP * TILES_PER_MAP])) + BLOCK_HEADER;
    for outline in outlines {
        let start = out.block(b"MARE", |out| out.u16s(outline.heights.iter().map(|height| height.cast_unsigned())));
        out.block(b"MAHO", |out| out.u16s(outline.holes.iter().copied()));
        out.patch(table + 4 * outline.id.index() as u32, &[start]);
    }
    out.0
}
