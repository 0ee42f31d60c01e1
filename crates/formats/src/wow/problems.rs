//! The faults that both loading a terrain map and checking it can meet.

use super::adt::Tile;
use super::wdt::Wdt;
use crate::{Problem, Severity, path};

pub fn no_terrain(wdt_path: &str, wdt: Option<&Wdt>) -> Problem {
    let message = match wdt {
        Some(wdt) if wdt.building_only => "has no terrain: the map is one building, and buildings are not drawn",
        _ => "has no terrain: there is no ADT file of this map beside it",
    };
    Problem::warning("no-terrain", wdt_path, message, "Choose a map that has ADT tiles.")
}

pub fn unreadable_table(file: String, cause: String) -> Problem {
    Problem::warning("unreadable-table", file, cause, "Use the table of a 3.3.5 client, or remove it.")
}

pub fn missing_tile(wdt_path: &str, [x, y]: [u8; 2]) -> Problem {
    let name = format!("{}_{x}_{y}.adt", path::stem_and_extension(wdt_path).0);
    let (file, fix) = (path::join(path::split(wdt_path).0, &name), "Add the tile, or take it out of the WDT.");
    Problem::error("missing-tile", file, "is listed by the WDT, but is missing", fix)
}

/// What the tile in `file` is drawn in spite of.
pub fn tile_faults(file: &str, tile: &Tile) -> impl Iterator<Item = Problem> {
    let warning = move |fault| Problem::warning("damaged-tile", file, fault, "Save the tile again from an editor.");
    let error = move |fault| Problem { severity: Severity::Error, ..warning(fault) };
    tile.errors.iter().map(error).chain(tile.warnings.iter().map(warning))
}

pub fn textures_by_number(wdt_path: &str) -> Problem {
    let message = "names its textures by number only, so plain colours stand in for them";
    Problem::warning("textures-by-number", wdt_path, message, "Convert the map to a form with texture paths (MTEX).")
}

pub fn missing_texture(texture: &str, tile_name: &str) -> Problem {
    let fix = "Add the texture, or lay the map over the game's own files. A plain colour stands in for it.";
    Problem::error("missing-texture", texture, format!("is missing, though {tile_name} paints with it"), fix)
}
