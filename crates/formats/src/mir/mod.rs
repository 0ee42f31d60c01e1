//! Legend of Mir 2 and 3. Maps and libraries are read in pieces: a parser says which bytes it needs.

mod cell;
pub mod draw;
mod frames;
mod grid;
mod library;
mod map;
mod numbering;
pub mod problems;
pub mod server;

pub use cell::{Art, Cell};
pub use frames::{Animation, FrameSet};
pub use grid::{CELL_SIZE_PX, Rect};
pub use library::{Container, FileStart, Image, Library, Shape, Span};
pub use map::{Cells, MapHeader, MapType};
pub use numbering::{Layer, LibraryId};

pub use crate::limits::{MAX_IMAGE_SIDE, MAX_MAP_SIDE};
use crate::{Result, read};

fn array<const N: usize>(bytes: &[u8], field: &'static str, at: u64) -> Result<[u8; N]> {
    read::record(bytes, field, at).copied()
}

fn u16_at(bytes: &[u8], field: &'static str, at: u64) -> Result<u16> {
    array(bytes, field, at).map(u16::from_le_bytes)
}

fn u32_at(bytes: &[u8], field: &'static str, at: u64) -> Result<u32> {
    array(bytes, field, at).map(u32::from_le_bytes)
}
