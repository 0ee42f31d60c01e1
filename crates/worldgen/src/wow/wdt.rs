//! The WDT file: which tiles a map has.

use super::{TILES_PER_MAP, TileId, bytes::Bytes};

const VERTEX_COLOURS: u32 = 0x2;
const BIG_ALPHA: u32 = 0x4;

pub fn path(map: &str) -> String {
    format!("World/Maps/{map}/{map}.wdt")
}

pub fn encode(tiles: &[TileId]) -> Vec<u8> {
    let mut out = Bytes::versioned();
    out.block(b"MPHD", |out| out.u32s([VERTEX_COLOURS | BIG_ALPHA, 0, 0, 0, 0, 0, 0, 0]));
    out.block(b"MAIN", |out| {
        let table = out.reserve(8 * TILES_PER_MAP * TILES_PER_MAP);
        for tile in tiles {
            out.patch(table + 8 * tile.index() as u32, &[1]);
        }
    });
    out.block(b"MWMO", |_| {});
    out.0
}
