//! Coarse heights of a whole map. They can be stale, and can cover tiles that the WDT does not list.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{I16, U32};

use super::grid::{MAP_TILES, TILE_CHUNKS, bilinear, tile_of_index};
use super::sections::{HEADER_BYTES, Sections, after_tag, whole_records};
use crate::{Error, Result, read};

/// Chunk corners along a tile's side.
pub const TILE_CORNERS: usize = TILE_CHUNKS + 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wdl {
    pub tiles: Vec<WdlTile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WdlTile {
    pub tile: [u8; 2],
    /// 17×17 heights in yards, at the chunks' corners.
    pub corners: Vec<i16>,
}

impl Wdl {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let section = |at: u64| usize::try_from(at).ok().and_then(|at| file.get(at..)).unwrap_or_default();
        let tiles = Self::places(file)?.into_iter().map(|(tile, at)| WdlTile::parse(section(at), tile, at));
        Ok(Self { tiles: tiles.collect::<Result<_>>()? })
    }

    /// Each tile with the place of its heights, from as much of the file's start as holds the table.
    pub fn places(head: &[u8]) -> Result<Vec<([u8; 2], u64)>> {
        let table = Sections::of_file(head)?.require("MAOF")?;
        let offsets = read::records::<U32>(table, "MAOF", 0, (MAP_TILES * MAP_TILES) as u64)?;
        let present = offsets.iter().enumerate().filter(|(_, at)| at.get() != 0);
        Ok(present.map(|(index, at)| (tile_of_index(index), at.get().into())).collect())
    }
}

impl WdlTile {
    /// Of its section, as far as it is read.
    pub const BYTES: u64 = HEADER_BYTES + 2 * (TILE_CORNERS * TILE_CORNERS) as u64;

    /// `t` is `[east, south]`, from 0 to 1 across the tile.
    pub fn height_at(&self, t: [f32; 2]) -> f32 {
        bilinear(&self.corners, TILE_CORNERS, t)
    }

    /// `section` is the file from byte `at` on.
    pub fn parse(section: &[u8], tile: [u8; 2], at: u64) -> Result<Self> {
        let corners = after_tag(section, "MARE", 0)
            .and_then(|heights| whole_records::<I16>(heights).get(..TILE_CORNERS * TILE_CORNERS));
        let corners = corners.ok_or_else(|| {
            let [x, y] = tile;
            Error::invalid("MAOF", format!("puts tile {x},{y} at byte {at}, where there is no whole MARE"))
        })?;
        Ok(Self { tile, corners: corners.iter().map(|height| height.get()).collect() })
    }
}
