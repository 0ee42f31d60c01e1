//! Which map a name or an id stands for.

use realmview_formats::index::{MapEntry, MapKind};
use realmview_formats::mir::MAX_MAP_SIDE;
use realmview_formats::path;
use realmview_formats::wow::dbc::{self, MAP_TABLE, MapRow};
use realmview_formats::wow::grid::{MAP_TILES, TILE_YARDS};

use super::{number, parse_file, quoted};
use crate::Data;

/// The continents, for data that comes without the table.
const STOCK_IDS: [(u32, &str); 4] = [(0, "azeroth"), (1, "kalimdor"), (530, "expansion01"), (571, "northrend")];

pub struct MapNames {
    maps: Vec<MapEntry>,
    rows: Vec<MapRow>,
    /// Why the rows are only the stock ones.
    fault: Option<String>,
}

impl MapNames {
    pub async fn read(data: &dyn Data) -> Self {
        let rows = parse_file(data, MAP_TABLE, dbc::map_rows).await.map_err(|error| error.to_string());
        Self::new(
            data.maps(),
            rows.and_then(|rows| rows.ok_or(format!("ids come from {MAP_TABLE}, which the data lacks"))),
        )
    }

    pub fn new(maps: Vec<MapEntry>, rows: Result<Vec<MapRow>, String>) -> Self {
        let stock = || STOCK_IDS.map(|(id, folder)| MapRow { id, folder: folder.to_owned(), title: None }).into();
        Self { maps, fault: rows.as_ref().err().cloned(), rows: rows.unwrap_or_else(|_| stock()) }
    }

    pub fn id_of(&self, map: &MapEntry) -> Option<u32> {
        self.rows_of(map).next().map(|row| row.id)
    }

    pub fn why_no_id(&self) -> String {
        self.fault.clone().unwrap_or_else(|| format!("{MAP_TABLE} does not list this map"))
    }

    fn rows_of(&self, map: &MapEntry) -> impl Iterator<Item = &MapRow> {
        let folder = (map.kind == MapKind::Terrain).then(|| path::stem_and_extension(&map.path).0.to_lowercase());
        self.rows.iter().filter(move |row| Some(&row.folder) == folder.as_ref())
    }

    /// Where maps of both games answer to `text`, the one of the `likely` kind.
    pub fn find(&self, text: &str, likely: MapKind) -> Option<&MapEntry> {
        let (name, id) = (path::normalize(text), number::whole(text));
        let is_named = |map: &&MapEntry| {
            [&map.name, path::split(&map.path).1, &map.path].iter().any(|it| path::normalize(it) == name)
        };
        // A spreadsheet saves the Mir map 0110 as 110.
        let is_meant = |map: &&MapEntry| {
            let is_titled = |row: &MapRow| row.title.as_ref().is_some_and(|title| path::normalize(title) == name);
            self.rows_of(map).any(|row| Some(row.id) == id || is_titled(row))
                || (map.kind == MapKind::Mir && id.is_some() && map.name.parse().ok() == id)
        };
        let candidates = self.maps.iter().filter(is_named).chain(self.maps.iter().filter(is_meant));
        candidates.min_by_key(|map| map.kind != likely)
    }

    pub fn why_not_found(&self, text: &str, kind: MapKind) -> String {
        let id = number::whole(text).filter(|_| kind == MapKind::Terrain);
        match (id, self.rows.iter().find(|row| Some(row.id) == id), &self.fault) {
            (Some(id), Some(row), _) => format!("Map {id} is {}, which is not in this data.", quoted(&row.folder)),
            (Some(id), None, Some(fault)) => format!("Map {id} is unknown: {fault}. Give the map's name instead."),
            (Some(id), None, None) => format!("{MAP_TABLE} has no map {id}."),
            _ => format!("There is no map called {} in this data.", quoted(text)),
        }
    }
}

/// A world point as it is, or a cell without its height. The error says why no map of this kind could hold it.
pub fn on_map(kind: MapKind, point: [f64; 2], z: Option<f64>) -> Result<([f64; 2], Option<f64>), String> {
    let reach = TILE_YARDS * (MAP_TILES / 2) as f64;
    let [x, y] = point;
    match kind {
        MapKind::Terrain if point.iter().chain(&z).all(|yards| yards.abs() <= reach) => Ok((point, z)),
        MapKind::Terrain => Err(format!("the point is outside the world, which ends {reach:.0} yards from its middle")),
        MapKind::Mir if point.iter().all(|cell| (0.0..f64::from(MAX_MAP_SIDE)).contains(cell)) => {
            Ok((point.map(f64::floor), None))
        }
        MapKind::Mir if x < 0.0 || y < 0.0 => Err("a cell's x and y cannot be negative".to_owned()),
        MapKind::Mir => Err(format!("the cell is outside any map, whose side is {MAX_MAP_SIDE} cells at most")),
    }
}

#[cfg(test)]
pub fn for_tests() -> MapNames {
    let files =
        ["World/Maps/Isle/Isle.wdt", "World/Maps/Azeroth/Azeroth.wdt", "Map/0.map", "Map/0110.map", "Map/D5.map"];
    let row = |id, folder: &str, title: &str| MapRow { id, folder: folder.to_owned(), title: Some(title.to_owned()) };
    let rows =
        vec![row(0, "azeroth", "Eastern Kingdoms"), row(1, "kalimdor", "Kalimdor"), row(801, "isle", "The Isle")];
    MapNames::new(realmview_formats::index::maps(files.into_iter()), Ok(rows))
}
