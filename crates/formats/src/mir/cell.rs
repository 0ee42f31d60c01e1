//! One cell of a map, from the record of each map type.

use serde::{Deserialize, Serialize};

use super::{Layer, LibraryId, MapType};

/// An image of a map library, by its zero-based index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Art {
    pub library: LibraryId,
    pub image: u32,
}

impl Art {
    /// A number that sorts as the art does.
    pub fn rank(self) -> u64 {
        u64::from(self.library.0) << 32 | u64::from(self.image)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub back: Option<Art>,
    pub middle: Option<Art>,
    pub front: Option<Art>,
    pub blocked: bool,
    /// Cells with the same number open together; 0 is no door.
    pub door: u8,
    /// What opening the door adds to the front image.
    pub door_step: u8,
    pub light: u8,
    /// The number of frames; bit 7 makes the image additive.
    pub front_animation: u8,
    pub front_hold: u8,
    pub middle_animation: u8,
    pub middle_hold: u8,
    pub tile_image: i16,
    pub tile_step: i16,
    pub tile_frames: u8,
}

const BACK_BLOCKED: u32 = 0x2000_0000;
const FRONT_BLOCKED: u16 = 0x8000;
const NO_LIBRARY: i16 = -1;

/// Images as Crystal stores them: one-based, with flags.
struct Stored {
    back: u32,
    middle: u16,
    front: u16,
    libraries: [i16; 3],
}

impl Cell {
    /// `record` has the size of the type's cells. `block` is the entry of a WeMade Mir 3 map's table of back tiles.
    pub(super) fn parse(map_type: MapType, key: u16, record: &[u8], block: Option<&[u8]>) -> Self {
        let (stored, mut cell) = match map_type {
            MapType::Crystal => crystal(record),
            MapType::WemadeMir3 | MapType::ShandaMir3 => mir3(map_type, record, block),
            _ => mir2(map_type, key, record),
        };
        let art = |layer: Layer, stored_image: u32| {
            let number = u16::try_from(stored.libraries[layer as usize]).ok()?;
            Some(Art { library: LibraryId::new(map_type, layer, number), image: stored_image.checked_sub(1)? })
        };
        cell.back = art(Layer::Back, stored.back & (BACK_BLOCKED - 1));
        cell.middle = art(Layer::Middle, stored.middle.cast_signed().max(0) as u32);
        cell.front = art(Layer::Front, u32::from(stored.front & !FRONT_BLOCKED));
        cell.blocked = stored.back & BACK_BLOCKED != 0 || stored.front & FRONT_BLOCKED != 0;
        cell.door &= 0x7F;
        cell
    }
}

fn word(record: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([record[at], record[at + 1]])
}

fn long(record: &[u8], at: usize) -> u32 {
    u32::from(word(record, at)) | u32::from(word(record, at + 2)) << 16
}

fn crystal(record: &[u8]) -> (Stored, Cell) {
    let libraries = [0, 6, 10].map(|at| word(record, at).cast_signed());
    let cell = Cell {
        door: record[14],
        door_step: record[15],
        front_animation: record[16],
        front_hold: record[17],
        middle_animation: record[18],
        middle_hold: record[19],
        tile_image: word(record, 20).cast_signed(),
        tile_step: word(record, 22).cast_signed(),
        tile_frames: record[24],
        light: record[25],
        ..Cell::default()
    };
    (Stored { back: long(record, 2), middle: word(record, 8), front: word(record, 12), libraries }, cell)
}

fn mir2(map_type: MapType, key: u16, record: &[u8]) -> (Stored, Cell) {
    let widen = |back: u32| if back & 0x8000 == 0 { back } else { back & 0x7FFF | BACK_BLOCKED };
    let (back, rest) = match map_type {
        MapType::Wemade2010 => (long(record, 0) ^ 0xAA38_AA38, &record[4..]),
        MapType::Heroes => (widen(long(record, 0)), &record[4..]),
        _ => (widen(u32::from(word(record, 0) ^ key)), &record[2..]),
    };
    let front_file = i16::from(rest[8]);
    let libraries = match (map_type, front_file) {
        (MapType::Shanda | MapType::ShandaWide, _) => {
            [i16::from(rest[10]) + 100, i16::from(rest[11]) + 110, front_file + 120]
        }
        (MapType::Wemade2010, 100) => [0, 1, LibraryId::OBJECTS_32BIT.cast_signed()],
        (MapType::Wemade2010, 253..) => [0, 1, NO_LIBRARY],
        _ => [0, 1, front_file + 2],
    };
    let mut cell = Cell {
        door: rest[4],
        // The original client keeps the door's state in the top bit.
        door_step: rest[5] & 0x7F,
        front_animation: rest[6],
        front_hold: rest[7],
        light: rest[9],
        ..Cell::default()
    };
    if map_type == MapType::ShandaWide {
        cell.tile_image = word(record, 14).cast_signed();
        cell.tile_frames = record[21];
        cell.tile_step = word(record, 22).cast_signed();
    }
    (Stored { back, middle: word(rest, 0) ^ key, front: word(rest, 2) ^ key, libraries }, cell)
}

fn mir3(map_type: MapType, record: &[u8], block: Option<&[u8]>) -> (Stored, Cell) {
    let is_wemade = map_type == MapType::WemadeMir3;
    let library = |byte: u8| if byte == 255 { NO_LIBRARY } else { i16::from(byte) + if is_wemade { 200 } else { 300 } };
    let animation = |byte: u8, mask: u8| if byte == 255 { 0 } else { byte & mask };
    let light = record[12] & 15;
    let (files, [back, middle, front], cell) = if is_wemade {
        let block = block.unwrap_or(&[255, 0, 0]);
        let front_file = if record[3] == 0 && word(record, 7) == 0 { 255 } else { record[3] };
        let front_animation = animation(record[2], 0x8F);
        let cell = Cell { front_animation, middle_animation: record[1], light: light * 2, ..Cell::default() };
        ([block[0], record[4], front_file], [word(block, 1), word(record, 5), word(record, 7)], cell)
    } else {
        let cell = Cell {
            front_animation: animation(record[11], 0x0F),
            front_hold: 1,
            middle_animation: record[10],
            middle_hold: 1,
            light: light * 4,
            ..Cell::default()
        };
        ([record[1], record[2], record[3]], [4, 6, 8].map(|at| word(record, at)), cell)
    };
    let stored = Stored {
        back: (u32::from(back) + 1) | if record[0] & 1 == 0 { BACK_BLOCKED } else { 0 },
        middle: middle.wrapping_add(1),
        front: front.wrapping_add(1) | if record[0] & 2 == 0 { FRONT_BLOCKED } else { 0 },
        libraries: files.map(library),
    };
    (stored, cell)
}
