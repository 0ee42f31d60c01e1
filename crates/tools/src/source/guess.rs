//! Names to try in an MPQ that does not list its own.

use realmview_formats::wow::{dbc, minimap};

use super::Source;

const STOCK_MAPS: [&str; 4] = ["Azeroth", "Kalimdor", "Expansion01", "Northrend"];
/// Each costs 4096 look-ups. The stock table has 135.
const MAX_MAPS: usize = 1024;

pub fn tables() -> Vec<String> {
    vec![dbc::MAP_TABLE.to_owned(), dbc::LIQUID_TABLE.to_owned(), minimap_list()]
}

/// The files that the maps in the source's `Map.dbc` could have. Textures need no guess: a tile names them.
pub fn map_files(source: &Source) -> impl Iterator<Item = String> + use<> {
    let read = |name: &str| source.read_packed(&source.find(name)?, None).ok();
    let listed = read(dbc::MAP_TABLE).and_then(|table| dbc::map_rows(&table).ok()).unwrap_or_default();
    let mut maps: Vec<String> =
        listed.into_iter().map(|row| row.folder).take(MAX_MAPS).chain(STOCK_MAPS.map(str::to_owned)).collect();
    maps.retain(|map| {
        ["wdt", "wdl"].iter().any(|kind| source.find(&format!("World/Maps/{map}/{map}.{kind}")).is_some())
    });
    let minimaps = read(&minimap_list()).unwrap_or_default();

    maps.into_iter().flat_map(move |map| {
        let tiles = (0..64 * 64).map(|tile| format!("_{}_{}.adt", tile % 64, tile / 64));
        let pictures = minimap::tile_files(&minimaps, &map).unwrap_or_default().into_values();
        let ends = [".wdt", ".wdl"].map(str::to_owned).into_iter().chain(tiles);
        let terrain = ends.map(move |end| format!("World/Maps/{map}/{map}{end}"));
        terrain.chain(pictures.map(|picture| format!("{}/{picture}", minimap::FOLDER)))
    })
}

fn minimap_list() -> String {
    format!("{}/{}", minimap::FOLDER, minimap::LIST)
}
