//! `.map` files: which type a file is, and where the cells of a rectangle lie in it.

use std::ops::Range;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Cell, Rect, u16_at};
use crate::limits::MAX_MAP_SIDE;
use crate::{Error, Result, read};

const MIR3_BLOCKS_AT: u64 = 28;
const MIR3_BLOCK_BYTES: u64 = 3;

/// The discriminants are the numbers by which Crystal knows the types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MapType {
    Classic = 0,
    Wemade2010 = 1,
    Shanda = 2,
    ShandaWide = 3,
    AntiHack = 4,
    WemadeMir3 = 5,
    ShandaMir3 = 6,
    Heroes = 7,
    Crystal = 100,
}

impl MapType {
    fn by_signature(start: &[u8]) -> Option<Self> {
        const SIGNATURES: [(MapType, &[(usize, u8)]); 5] = [
            (MapType::Crystal, &[(0, 1), (1, 0), (2, 0x43), (3, 0x23)]),
            (MapType::Wemade2010, &[(0, 0x10), (2, 0x61), (7, 0x31), (14, 0x31)]),
            (MapType::AntiHack, &[(0, 0x15), (4, 0x32), (6, 0x41), (19, 0x31)]),
            (MapType::ShandaMir3, &[(0, 0x0F), (5, 0x53), (14, 0x33)]),
            (MapType::Heroes, &[(0, 0x0D), (1, 0x4C), (7, 0x20), (11, 0x6D)]),
        ];
        let is_signed = |bytes: &[(usize, u8)]| bytes.iter().all(|(at, byte)| start.get(*at) == Some(byte));
        SIGNATURES.iter().find(|(_, bytes)| is_signed(bytes)).map(|(map_type, _)| *map_type)
    }

    fn cell_bytes(self) -> u64 {
        match self {
            Self::Classic | Self::AntiHack => 12,
            Self::Shanda | Self::WemadeMir3 => 14,
            Self::Wemade2010 | Self::Heroes => 15,
            Self::ShandaMir3 => 20,
            Self::Crystal => 26,
            Self::ShandaWide => 36,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapHeader {
    pub map_type: MapType,
    width: u16,
    height: u16,
    key: u16,
    cells_at: u64,
}

impl MapHeader {
    /// How much of a file's start `parse` wants.
    pub const BYTES: u64 = 64;

    /// Four types have no signature, and their headers mislead, so the file's size decides between them.
    pub fn parse(start: &[u8], file_size: u64) -> Result<Self> {
        use MapType::{Classic, Shanda, ShandaWide, WemadeMir3};
        let header = if let Some(map_type) = MapType::by_signature(start) {
            Self::read_as(map_type, start)?
        } else {
            let layout = |map_type| Self::read_as(map_type, start).ok();
            let is_shanda = matches!(start.get(4), Some(0x0F | 0x03));
            let hinted = [
                (WemadeMir3, start.first() == Some(&0)),
                (ShandaWide, is_shanda),
                (Shanda, is_shanda),
                (Classic, true),
            ];
            let exact = hinted.iter().filter_map(|(map_type, _)| layout(*map_type)).find(|it| it.end() == file_size);
            let mut likely = hinted.iter().filter(|(_, is_likely)| *is_likely).filter_map(|(it, _)| layout(*it));
            match exact.or_else(|| likely.find(|it| it.end() <= file_size)) {
                Some(header) => header,
                None => Self::read_as(Classic, start)?,
            }
        };
        if header.end() > file_size {
            let Self { width, height, .. } = header;
            let why = format!(
                "of {width}×{height} cells needs {} bytes, but the file has {file_size}: it is cut short, or no Mir map",
                header.end()
            );
            return Err(Error::invalid("a map", why));
        }
        read::at_most("the map's longer side", header.width.max(header.height).into(), MAX_MAP_SIDE.into())?;
        Ok(header)
    }

    fn read_as(map_type: MapType, start: &[u8]) -> Result<Self> {
        let (width_at, height_at, key_at, cells_at) = match map_type {
            MapType::Crystal => (4, 6, None, 8),
            MapType::Wemade2010 => (21, 25, Some(23), 54),
            MapType::AntiHack => (31, 35, Some(33), 64),
            MapType::ShandaMir3 => (16, 18, None, 40),
            MapType::Heroes => (21, 25, None, 54),
            MapType::WemadeMir3 => (22, 24, None, MIR3_BLOCKS_AT),
            MapType::Classic | MapType::Shanda | MapType::ShandaWide => (0, 2, None, 52),
        };
        let field = |at| u16_at(start, "the map's size", at);
        let key = key_at.map_or(Ok(0), field)?;
        let (width, height) = (field(width_at)? ^ key, field(height_at)? ^ key);
        if width == 0 || height == 0 {
            return Err(Error::invalid("the map's size", format!("is {width}×{height} cells")));
        }
        let blocks =
            if map_type == MapType::WemadeMir3 { u64::from(width.div_ceil(2)) * u64::from(height / 2) } else { 0 };
        Ok(Self { map_type, width, height, key, cells_at: cells_at + blocks * MIR3_BLOCK_BYTES })
    }

    fn end(&self) -> u64 {
        self.cells_at + u64::from(self.width) * u64::from(self.height) * self.map_type.cell_bytes()
    }

    /// All of the map's cells.
    pub fn bounds(&self) -> Rect {
        Rect::at(IVec2::ZERO, IVec2::new(self.width.into(), self.height.into()))
    }

    /// The entries of a WeMade Mir 3 map's table of back tiles that lie under `cells`.
    fn blocks_under(&self, cells: Rect) -> Rect {
        let table = if self.map_type == MapType::WemadeMir3 { self.bounds().max / 2 } else { IVec2::ZERO };
        cells.in_units_of(IVec2::splat(2)).intersection(Rect::at(IVec2::ZERO, table))
    }

    /// The bytes that hold `cells`, in the file's order. It is stored column by column.
    pub fn ranges(&self, cells: Rect) -> Vec<Range<u64>> {
        let columns = |part: Rect, table_at: u64, height: u16, entry_bytes: u64| {
            (part.min.x..part.max.x).filter(move |_| !part.is_empty()).map(move |x| {
                let at = |y: i32| table_at + (x as u64 * u64::from(height) + y as u64) * entry_bytes;
                at(part.min.y)..at(part.max.y)
            })
        };
        let cells = cells.intersection(self.bounds());
        columns(self.blocks_under(cells), MIR3_BLOCKS_AT, self.height / 2, MIR3_BLOCK_BYTES)
            .chain(columns(cells, self.cells_at, self.height, self.map_type.cell_bytes()))
            .collect()
    }

    /// `bytes` are those of `ranges(cells)`, joined.
    pub fn cells(&self, cells: Rect, bytes: &[u8]) -> Result<Cells> {
        let rect = cells.intersection(self.bounds());
        let blocks = self.blocks_under(rect);
        let area = |rect: Rect| rect.size().element_product() as u64;
        let table = read::bytes(bytes, "the table of back tiles", 0, area(blocks) * MIR3_BLOCK_BYTES)?;
        let records =
            read::bytes(bytes, "the run of cells", table.len() as u64, area(rect) * self.map_type.cell_bytes())?;
        let cells = rect.points().map(|at| {
            let block = blocks.contains(at / 2).then(|| entry(table, blocks, at / 2, MIR3_BLOCK_BYTES));
            Cell::parse(self.map_type, self.key, entry(records, rect, at, self.map_type.cell_bytes()), block)
        });
        Ok(Cells { rect, cells: cells.collect() })
    }

    /// `cells`, from the bytes of the whole file.
    pub fn cells_in_file(&self, cells: Rect, file: &[u8]) -> Result<Cells> {
        let column = |range: Range<u64>| read::bytes(file, "a column of cells", range.start, range.end - range.start);
        self.cells(cells, &self.ranges(cells).into_iter().map(column).collect::<Result<Vec<_>>>()?.concat())
    }
}

fn entry(columns: &[u8], rect: Rect, at: IVec2, entry_bytes: u64) -> &[u8] {
    let within = at - rect.min;
    &columns[(within.x * rect.size().y + within.y) as usize * entry_bytes as usize..][..entry_bytes as usize]
}

/// A rectangle of a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    rect: Rect,
    cells: Vec<Cell>,
}

impl Cells {
    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn get(&self, at: IVec2) -> Option<&Cell> {
        let within = at - self.rect.min;
        self.rect.contains(at).then(|| &self.cells[(within.y * self.rect.size().x + within.x) as usize])
    }

    /// Row by row from the top.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &Cell)> {
        self.rect.points().zip(&self.cells)
    }
}
