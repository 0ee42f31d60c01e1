//! How much a file may hold. Each limit lies well above what real maps bring; `docs/limits.md` states them.

use crate::{Error, Result, path, read};

const MIB: u64 = 1 << 20;

/// Of a file that is read or unpacked whole.
pub const MAX_FILE_BYTES: u64 = 64 * MIB;
/// The same, for a Mir map or library, or an MPQ in a ZIP.
pub const MAX_LARGE_FILE_BYTES: u64 = 512 * MIB;
/// The same, for a server's text file or a list of minimaps.
pub const MAX_TEXT_BYTES: u64 = 16 * MIB;
/// A path in an archive or an index.
pub const MAX_PATH_BYTES: u64 = 1024;
/// A name or a path inside a game file. It is the games' own limit for a path.
pub const MAX_NAME_BYTES: usize = 260;

pub const MAX_ARCHIVE_ENTRIES: u64 = 1 << 19;
/// Of all the MPQs in the ZIPs of one source, which stay in memory.
pub const MAX_ZIPPED_MPQ_BYTES: u64 = 768 * MIB;

pub const MAX_INDEX_BYTES: u64 = 64 * MIB;
pub const MAX_INDEX_HEAD_BYTES: u64 = 16 * MIB;
pub const MAX_INDEX_SHARDS: u64 = 1 << 14;

/// No map comes near this, and sums of such heights stay exact enough to draw.
pub const MAX_HEIGHT_YARDS: f32 = 100_000.0;
pub const MAX_TEXTURE_SIDE: u32 = 4096;
/// Four of its own for every chunk.
pub const MAX_TILE_TEXTURES: u64 = 1024;
/// The latest clients store this many, of which four are drawn.
pub const MAX_STORED_LAYERS: u64 = 8;
pub const MAX_CHUNK_LIQUIDS: u64 = 16;
/// Of models in a tile, and of buildings.
pub const MAX_PLACEMENTS: u64 = 1 << 16;
/// A WDL of a full map has two a tile.
pub const MAX_SECTIONS: u64 = 1 << 15;
pub const MAX_TABLE_ROWS: u64 = 1 << 16;

pub const MAX_MAP_SIDE: u16 = 4096;
/// The largest texture that every WebGL2 device takes.
pub const MAX_IMAGE_SIDE: i32 = 2048;
pub const MAX_STORED_IMAGE_BYTES: u64 = 32 * MIB;
pub const MAX_LIBRARY_IMAGES: u64 = 1 << 22;
pub const MAX_ACTIONS: u64 = 256;
pub const MAX_SERVER_LINES: u64 = 200_000;
pub const MAX_SERVER_INCLUDES: u64 = 2000;

/// Refuses a file by its name and size, before it is read or unpacked whole.
pub fn whole_file(name: &str, size: u64) -> Result<()> {
    at_most_bytes("the file's size", size, whole_file_bytes(name))
}

pub fn whole_file_bytes(name: &str) -> u64 {
    match path::stem_and_extension(name).1.to_ascii_lowercase().as_str() {
        "map" | "lib" | "wil" | "wzl" | "wtl" | "miz" | "mpq" => MAX_LARGE_FILE_BYTES,
        "txt" | "trs" => MAX_TEXT_BYTES,
        _ => MAX_FILE_BYTES,
    }
}

pub fn short_path(path: &str) -> Result<()> {
    read::at_most("a path's length", path.len() as u64, MAX_PATH_BYTES)
}

/// `limit` is a whole number of MiB.
pub fn at_most_bytes(field: &'static str, bytes: u64, limit: u64) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::broken(field, format!("is {} MiB, over the limit of {} MiB", bytes.div_ceil(MIB), limit / MIB)))
}
