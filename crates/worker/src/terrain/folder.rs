//! Which files of a folder belong to a terrain map.

use std::collections::BTreeMap;

use realmview_formats::{kinds, path};

use super::map::MapJob;
use super::tile::TileJob;
use crate::FileRef;

pub struct MapFolder {
    /// The map's name, in lower case.
    pub stem: String,
    /// By their names in lower case.
    files: BTreeMap<String, FileRef>,
}

impl MapFolder {
    pub fn new(wdt_path: &str, files: BTreeMap<String, FileRef>) -> Self {
        Self { stem: path::stem_and_extension(wdt_path).0.to_lowercase(), files }
    }

    pub fn sibling(&self, extension: &str) -> Option<FileRef> {
        self.files.get(&format!("{}.{extension}", self.stem)).cloned()
    }

    pub fn map_job(&self, map_table: Option<FileRef>, liquid_table: Option<FileRef>) -> MapJob {
        let [wdt, wdl, start] = ["wdt", "wdl", "start.json"].map(|extension| self.sibling(extension));
        MapJob { name: self.stem.clone(), wdt, wdl, start, map_table, liquid_table }
    }

    /// Each tile with its root ADT.
    pub fn tiles(&self) -> impl Iterator<Item = ([u8; 2], &FileRef)> {
        self.files.iter().filter_map(|(name, file)| {
            let (map, x, y) = kinds::tile_of_stem(name.strip_suffix(".adt")?)?;
            (map == self.stem).then_some(([x, y], file))
        })
    }

    pub fn tile_job(&self, [x, y]: [u8; 2], root: &FileRef, big_alpha: Option<bool>) -> TileJob {
        let part = |part| self.files.get(&format!("{}_{x}_{y}_{part}.adt", self.stem)).cloned();
        TileJob { root: root.clone(), tex: part("tex0"), obj: part("obj0"), big_alpha }
    }
}
