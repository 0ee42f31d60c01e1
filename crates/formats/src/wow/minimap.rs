//! `md5translate.trs`, which says what file in `Textures/Minimap` shows each tile.

use std::collections::BTreeMap;

use super::grid::MAP_TILES;
use crate::{Error, Result, path};

pub const FOLDER: &str = "Textures/Minimap";
pub const LIST: &str = "md5translate.trs";

/// The normalised file name for each `[x, y]` of one map. Where a tile is listed twice, the later line wins.
pub fn tile_files(file: &[u8], map_name: &str) -> Result<BTreeMap<[u8; 2], String>> {
    if file.contains(&0) {
        return Err(Error::invalid("the list of minimaps", "is not plain text: save it as UTF-8"));
    }
    let (text, map_name) = (String::from_utf8_lossy(file).to_lowercase(), path::normalize(map_name));
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
    Ok(lines.filter_map(|line| parse_line(line.trim(), &map_name)).collect())
}

/// The part of a list that gives one map's tiles these files.
pub fn section<'a>(map_name: &str, files: impl Iterator<Item = ([u8; 2], &'a str)>) -> String {
    let lines = files.map(|([x, y], file)| format!("{map_name}\\map{x}_{y:02}.blp\t{file}\r\n"));
    std::iter::once(format!("dir: {map_name}\r\n")).chain(lines).collect()
}

/// `<map>\map<x>_<y>.blp`, white space, and a file name.
fn parse_line(line: &str, map_name: &str) -> Option<([u8; 2], String)> {
    let rest = line.strip_prefix(map_name)?.strip_prefix(['\\', '/'])?;
    let (numbers, file) = rest.strip_prefix("map")?.split_once(".blp")?;
    let (x, y) = numbers.split_once('_')?;
    let number = |text: &str| text.parse().ok().filter(|&number: &u8| usize::from(number) < MAP_TILES);
    let file = path::normalize(file.trim());
    (!file.is_empty()).then_some(([number(x)?, number(y)?], file))
}
