//! A map's table of tiles.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::U32;

use super::grid::{MAP_TILES, tile_of_index};
use super::sections::Sections;
use crate::{Result, read};

const BUILDING_ONLY: u32 = 0x1;
const BIG_ALPHA: u32 = 0x4;
const HEIGHT_TEXTURES: u32 = 0x80;
const FILE_NUMBERS: u32 = 0x200;
const TILE_EXISTS: u32 = 0x1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wdt {
    pub big_alpha: bool,
    /// The map is one building, with no terrain.
    pub building_only: bool,
    pub textures_by_number: bool,
    /// `[x, y]` of the tiles that it lists, row by row. Their files may be absent all the same.
    pub tiles: Vec<[u8; 2]>,
}

impl Wdt {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let sections = Sections::of_file(file)?;
        let flags = read::record::<U32>(sections.require("MPHD")?, "MPHD", 0)?.get();
        let table = read::records::<[U32; 2]>(sections.require("MAIN")?, "MAIN", 0, (MAP_TILES * MAP_TILES) as u64)?;
        let listed = table.iter().enumerate().filter(|(_, [flags, _])| flags.get() & TILE_EXISTS != 0);
        Ok(Self {
            big_alpha: flags & (BIG_ALPHA | HEIGHT_TEXTURES) != 0,
            building_only: flags & BUILDING_ONLY != 0,
            textures_by_number: flags & FILE_NUMBERS != 0,
            tiles: listed.map(|(index, _)| tile_of_index(index)).collect(),
        })
    }
}
