//! Coarse heights of a whole map. They can be stale, and can cover tiles that the WDT does not list.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{I16, U32};

use super::grid::{MAP_TILES, TILE_CHUNKS, bilinear, tile_of_index};
use super::sections::{HEADER_BYTES, Sections, after_tag};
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
        let table = Sections::of_file(file)?.require("MAOF")?;
        let offsets = read::records::<U32>(table, "MAOF", 0, (MAP_TILES * MAP_TILES) as u64)?;
        let present = offsets.iter().enumerate().filter(|(_, at)| at.get() != 0);
        let tiles = present.map(|(index, at)| WdlTile::parse(file, tile_of_index(index), at.get().into()));
        Ok(Self { tiles: tiles.collect::<Result<_>>()? })
    }
}

impl WdlTile {
    /// `t` is `[east, south]`, from 0 to 1 across the tile.
    pub fn height_at(&self, t: [f32; 2]) -> f32 {
        bilinear(&self.corners, TILE_CORNERS, t)
    }

    fn parse(file: &[u8], tile: [u8; 2], at: u64) -> Result<Self> {
        let corners = read::records::<I16>(file, "MARE", at + HEADER_BYTES, (TILE_CORNERS * TILE_CORNERS) as u64)?;
        if after_tag(file, "MARE", at).is_none() {
            let [x, y] = tile;
            return Err(Error::invalid("MAOF", format!("puts tile {x},{y} at byte {at}, where there is no MARE")));
        }
        Ok(Self { tile, corners: corners.iter().map(|height| height.get()).collect() })
    }
}
