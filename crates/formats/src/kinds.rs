//! Which files of a folder are game files, going by their names.

use crate::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Listed in the index and served.
    Served,
    /// Listed, so that the viewer can report it as unsupported, and never served.
    NamedOnly,
}

/// `None` for everything that is no business of the viewer's, such as accounts, scripts and hidden files.
pub fn access(file: &str) -> Option<Access> {
    let file = path::normalize(file);
    if file.split('/').any(|part| part.starts_with('.')) {
        return None;
    }
    match path::stem_and_extension(&file) {
        (_, "wdt" | "wdl" | "adt" | "blp") | ("md5translate", "trs") => Some(Access::Served),
        ("map" | "areatable" | "liquidtype", "dbc") => Some(Access::Served),
        (stem, "json") if stem.ends_with(".start") || stem.ends_with(".import") => Some(Access::Served),
        // Source maps of scripts and styles share the extension.
        (stem, "map") if matches!(path::stem_and_extension(stem).1, "js" | "mjs" | "cjs" | "css" | "ts") => None,
        (_, "map" | "lib" | "wil" | "wix" | "wzl" | "wzx" | "wtl" | "miz" | "mix") => Some(Access::Served),
        ("mapinfo" | "mongen" | "merchant", "txt") => Some(Access::Served),
        // What `loadmapinfo` and `loadgen` lines include.
        (_, "txt") if matches!(path::split(path::split(&file).0).1, "mapinfo" | "mongen") => Some(Access::Served),
        (_, "pak" | "mirdb") => Some(Access::NamedOnly),
        _ => None,
    }
}

/// The map name, x and y in the stem of a root ADT file, `<map>_<x>_<y>`.
pub fn tile_of_stem(stem: &str) -> Option<(&str, u8, u8)> {
    let coordinate = |text: &str| text.parse().ok().filter(|value| *value < 64);
    let (rest, y) = stem.rsplit_once('_')?;
    let (name, x) = rest.rsplit_once('_')?;
    Some((name, coordinate(x)?, coordinate(y)?))
}
