//! Which file a map's library number stands for.

use serde::{Deserialize, Serialize};

use super::MapType;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Back,
    Middle,
    Front,
}

/// A library of map art. Mostly this is Crystal's number for it. Older map types count files from a base for each
/// layer, and run past the numbers that Crystal set aside; such an id also holds its series.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LibraryId(pub(super) u16);

/// Files named `Objects`, `Objects2`, `Objects3` and so on.
struct Series {
    folder: &'static str,
    stem: &'static str,
    first: u16,
    last: u16,
}

const WEMADE: &str = "WemadeMir2";
const SHANDA: &str = "ShandaMir2";
const SERIES: [Series; 4] = [
    Series { folder: WEMADE, stem: "Objects", first: 2, last: 28 },
    Series { folder: SHANDA, stem: "Tiles", first: 100, last: 109 },
    Series { folder: SHANDA, stem: "SmTiles", first: 110, last: 119 },
    Series { folder: SHANDA, stem: "Objects", first: 120, last: 150 },
];
const PAST_ITS_RANGE: u16 = 0x8000;
const SERIES_SHIFT: u16 = 12;
const MIR3_LANDS: [&str; 5] = ["", "wood", "sand", "snow", "forest"];
const MIR3_FILES: [&str; 14] = [
    "Tilesc",
    "Tiles30c",
    "Tiles5c",
    "Smtilesc",
    "Housesc",
    "Cliffsc",
    "Dungeonsc",
    "Innersc",
    "Furnituresc",
    "Wallsc",
    "smObjectsc",
    "Animationsc",
    "Object1c",
    "Object2c",
];

impl LibraryId {
    pub const TILE_ANIMATIONS: Self = Self(190);
    pub(super) const OBJECTS_32BIT: u16 = 90;

    /// `number` is below 0x8000, and below 0x1000 in the types that count from a base.
    pub(super) fn new(map_type: MapType, layer: Layer, number: u16) -> Self {
        let series = match (map_type, layer) {
            (MapType::Wemade2010, Layer::Front) if number == Self::OBJECTS_32BIT => return Self(number),
            (MapType::Classic | MapType::Wemade2010 | MapType::AntiHack | MapType::Heroes, Layer::Front) => 0,
            (MapType::Shanda | MapType::ShandaWide, _) => 1 + layer as u16,
            _ => return Self(number),
        };
        let is_past = number > SERIES[usize::from(series)].last;
        Self(if is_past { PAST_ITS_RANGE | series << SERIES_SHIFT | number } else { number })
    }

    /// Those that Crystal knows, of the family that maps of this type draw from.
    pub fn all_for(map_type: MapType) -> impl Iterator<Item = Self> {
        let numbers = match map_type {
            MapType::Classic | MapType::Wemade2010 | MapType::AntiHack | MapType::Heroes => 0..100,
            MapType::Shanda | MapType::ShandaWide => 100..200,
            MapType::WemadeMir3 => 200..300,
            MapType::ShandaMir3 => 300..400,
            MapType::Crystal => 0..400,
        };
        numbers.map(Self)
    }

    /// Such a number is as likely to be junk as to mean a file.
    pub fn is_past_its_range(self) -> bool {
        self.0 & PAST_ITS_RANGE != 0
    }

    /// The number that Crystal reads from the map.
    pub fn number(self) -> u16 {
        if self.is_past_its_range() { self.0 & ((1 << SERIES_SHIFT) - 1) } else { self.0 }
    }

    fn series(self) -> Option<&'static Series> {
        if self.is_past_its_range() {
            return SERIES.get(usize::from(self.0 >> SERIES_SHIFT & 3));
        }
        SERIES.iter().find(|series| (series.first..=series.last).contains(&self.0))
    }

    pub(super) fn is_shanda_mir2(self) -> bool {
        (100..=198).contains(&self.0) || self.series().is_some_and(|series| series.folder == SHANDA)
    }

    /// Where the file is under `Data`, without its extension: in Crystal's layout, then in an original client's.
    /// `None` for a number that stands for no file, which real maps are full of.
    pub fn paths(self) -> Option<[String; 2]> {
        let (folder, name) = match (self.0, self.series()) {
            (_, Some(series)) => match self.number().checked_sub(series.first)? {
                0 => (series.folder, series.stem.to_owned()),
                nth => (series.folder, format!("{}{}", series.stem, nth + 1)),
            },
            (0, _) => (WEMADE, "Tiles".to_owned()),
            (1, _) => (WEMADE, "Smtiles".to_owned()),
            (Self::OBJECTS_32BIT, _) => (WEMADE, "Objects_32bit".to_owned()),
            (190, _) => (SHANDA, "AniTiles1".to_owned()),
            (number @ 200..400, _) => {
                let nth = usize::from(number % 100);
                let (land, file) = (MIR3_LANDS.get(nth / 15)?, MIR3_FILES.get(nth % 15)?);
                if number < 300 {
                    ("WemadeMir3", crate::path::join(land, file))
                } else {
                    ("ShandaMir3", format!("{file}{land}"))
                }
            }
            _ => return None,
        };
        Some([format!("Map/{folder}/{name}"), name])
    }
}
