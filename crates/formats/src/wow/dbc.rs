//! The client's tables, in the layout of version 3.3.5.

mod cut;

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::U32;

pub use self::cut::{cut_areas, cut_liquid_types, cut_maps};
use super::names::{path_at, text_at};
use crate::limits::MAX_TABLE_ROWS;
use crate::{Error, Result, path, read};

pub const MAP_TABLE: &str = "DBFilesClient/Map.dbc";
pub const AREA_TABLE: &str = "DBFilesClient/AreaTable.dbc";
pub const LIQUID_TABLE: &str = "DBFilesClient/LiquidType.dbc";
pub const LIQUID_FRAMES: u32 = 30;
const HEADER_BYTES: u64 = 20;

struct Table<'a, const COLUMNS: usize> {
    rows: &'a [[U32; COLUMNS]],
    strings: &'a [u8],
}

impl<'a, const COLUMNS: usize> Table<'a, COLUMNS> {
    fn parse(file: &'a [u8]) -> Result<Self> {
        let header = read::record::<[U32; 5]>(file, "the table's header", 0)?;
        let [_, rows, columns, row_bytes, string_bytes] = header.map(|field| u64::from(field.get()));
        if !file.starts_with(b"WDBC") {
            return Err(Error::invalid("the file", "does not start with WDBC, as a client table does"));
        }
        if columns != COLUMNS as u64 || row_bytes != columns * 4 {
            return Err(Error::Unsupported(format!("a table of {columns} columns (version 3.3.5 has {COLUMNS})")));
        }
        read::at_most("the number of rows", rows, MAX_TABLE_ROWS)?;
        Ok(Self {
            rows: read::records(file, "the list of rows", HEADER_BYTES, rows)?,
            strings: read::bytes(file, "the string block", HEADER_BYTES + rows * row_bytes, string_bytes)?,
        })
    }

    /// A text has a column for each language. This is the first that is filled.
    fn in_any_language(&self, columns: &[U32]) -> Option<String> {
        columns.iter().find_map(|at| text_at(self.strings, at.get())).map(Into::into)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LiquidKind {
    Water,
    Ocean,
    Magma,
    Slime,
}

impl LiquidKind {
    const BY_NUMBER: [Self; 4] = [Self::Water, Self::Ocean, Self::Magma, Self::Slime];

    /// The kind that the game's own table gives a liquid, for data that comes without one.
    pub fn of_id(id: u16) -> Self {
        match id {
            1..=12 => Self::BY_NUMBER[usize::from(id - 1) % 4],
            14 | 100 => Self::Ocean,
            15 | 19 | 121 | 141 => Self::Magma,
            20 | 21 => Self::Slime,
            _ => Self::Water,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiquidType {
    pub id: u16,
    pub kind: LiquidKind,
    /// A normalised path, in which `%d` stands for the frame, 1 to 30. Empty where the table names no BLP.
    pub texture: String,
}

/// A liquid's kind, and the pattern of its surface's textures.
pub fn liquid_surface(types: &[LiquidType], id: u16) -> (LiquidKind, &str) {
    let row = types.iter().find(|row| row.id == id);
    let kind = row.map_or_else(|| LiquidKind::of_id(id), |row| row.kind);
    let (usual, is_clear) = match kind {
        LiquidKind::Water => ("xtextures/river/lake_a.%d.blp", true),
        LiquidKind::Ocean => ("xtextures/ocean/ocean_h.%d.blp", true),
        LiquidKind::Magma => ("xtextures/lava/lava.%d.blp", false),
        LiquidKind::Slime => ("xtextures/slime/slime.%d.blp", false),
    };
    // A still texture named for clear water is a reflection map, not a surface.
    let is_surface = |path: &&str| path.contains("%d") || !(is_clear || path.is_empty());
    (kind, row.map(|row| row.texture.as_str()).filter(is_surface).unwrap_or(usual))
}

/// The paths that the pattern of a liquid's surface stands for.
pub fn liquid_frames(pattern: &str) -> impl Iterator<Item = String> {
    let count = if pattern.contains("%d") { LIQUID_FRAMES } else { 1 };
    (1..=count).map(|number| pattern.replace("%d", &number.to_string()))
}

/// The rows of `LiquidType.dbc`.
pub fn liquid_types(file: &[u8]) -> Result<Vec<LiquidType>> {
    const ID: usize = 0;
    const KIND: usize = 3;
    const TEXTURE: usize = 15;
    let table = Table::<45>::parse(file)?;
    let parse_row = |row: &[U32; 45]| {
        let id = u16::try_from(row[ID].get()).ok()?;
        let kind = LiquidKind::BY_NUMBER.get(row[KIND].get() as usize).copied().unwrap_or(LiquidKind::of_id(id));
        let texture = path_at(table.strings, row[TEXTURE].get()).filter(|path| path.ends_with(".blp"));
        Some(LiquidType { id, kind, texture: texture.unwrap_or_default() })
    };
    Ok(table.rows.iter().filter_map(parse_row).collect())
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MapRow {
    pub id: u32,
    /// Normalised.
    pub folder: String,
    pub title: Option<String>,
}

/// The rows of `Map.dbc`.
pub fn map_rows(file: &[u8]) -> Result<Vec<MapRow>> {
    const ID: usize = 0;
    const FOLDER: usize = 1;
    const TITLES: std::ops::Range<usize> = 5..21;
    let table = Table::<66>::parse(file)?;
    let parse_row = |row: &[U32; 66]| {
        let folder = path_at(table.strings, row[FOLDER].get())?;
        Some(MapRow { id: row[ID].get(), folder, title: table.in_any_language(&row[TITLES]) })
    };
    Ok(table.rows.iter().filter_map(parse_row).collect())
}

/// The name that `Map.dbc` gives the map in `folder`.
pub fn map_title(file: &[u8], folder: &str) -> Result<Option<String>> {
    let folder = path::normalize(folder);
    Ok(map_rows(file)?.into_iter().filter(|row| row.folder == folder).find_map(|row| row.title))
}

/// The name that `AreaTable.dbc` gives an area, then those of the zones around it.
pub fn area_names(file: &[u8], area: u32) -> Result<Vec<String>> {
    const ID: usize = 0;
    const PARENT: usize = 2;
    const NAMES: std::ops::Range<usize> = 11..27;
    /// Parents can form a loop.
    const DEEPEST: usize = 4;
    let table = Table::<36>::parse(file)?;
    let row_of = |id: u32| table.rows.iter().find(|row| id != 0 && row[ID].get() == id);
    let rows = std::iter::successors(row_of(area), |row| row_of(row[PARENT].get())).take(DEEPEST);
    let mut names: Vec<String> = rows.filter_map(|row| table.in_any_language(&row[NAMES])).collect();
    names.dedup();
    Ok(names)
}
