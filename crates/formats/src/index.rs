//! `realmview.json`, the list of a data root's maps and files.
//!
//! It is one JSON document, laid out so that it can also be read in pieces with HTTP Range: a head with the maps,
//! then the files in shards, where a folder's shard follows from its name. Opening a map reads only the shards of
//! the folders that it uses.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{kinds, path};

pub const FILE_NAME: &str = "realmview.json";
pub const VERSION: u32 = 1;
const FILES_PER_SHARD: usize = 400;
/// It ends the head. No JSON string can hold it, since its quotes would be escaped there.
const SHARDS_KEY: &[u8] = br#","shards":["#;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MapKind {
    Terrain,
    Mir,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapEntry {
    pub name: String,
    pub kind: MapKind,
    /// The `.map` or `.wdt` file. A terrain map can lack its WDT; this is then where it would be.
    pub path: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    pub version: u32,
    pub maps: Vec<MapEntry>,
    /// Where each shard ends, in bytes from the start of the first.
    pub shard_ends: Vec<u32>,
}

/// Folder, then file name, to size in bytes; all spelled as on the host.
pub type Shard = BTreeMap<String, BTreeMap<String, u64>>;

impl Head {
    /// The bytes of each shard, counted from the start of the first.
    pub fn shard_ranges(&self) -> impl Iterator<Item = Range<u64>> {
        let ends = self.shard_ends.iter().map(|&end| u64::from(end));
        let starts = std::iter::once(0).chain(ends.clone().map(|end| end + 1));
        starts.zip(ends).map(|(start, end)| start..end)
    }

    /// The bytes of the shard that lists `folder`.
    pub fn shard_range(&self, folder: &str) -> Option<Range<u64>> {
        self.shard_ranges().nth(shard_of(folder, self.shard_ends.len().max(1)))
    }
}

/// Given the start of an index: its head as a JSON document, and where the first shard starts.
/// `None` if the head goes on beyond these bytes.
pub fn split_head(start: &[u8]) -> Option<(Vec<u8>, u64)> {
    let end = start.windows(SHARDS_KEY.len()).position(|window| window == SHARDS_KEY)?;
    Some(([&start[..end], b"}"].concat(), (end + SHARDS_KEY.len()) as u64))
}

fn shard_of(folder: &str, shards: usize) -> usize {
    // FNV-1a. Published indexes depend on it, so it cannot change without a new version.
    let hash = path::normalize(folder)
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    hash as usize % shards
}

/// The index of `files`: paths from the root, with `/`, and their sizes. Only game files are listed.
pub fn write(files: &BTreeMap<String, u64>) -> serde_json::Result<Vec<u8>> {
    let files: Vec<_> = files.iter().filter(|(file, _)| kinds::access(file).is_some()).collect();
    let mut shards = vec![Shard::new(); files.len().div_ceil(FILES_PER_SHARD).max(1)];
    for &(file, &size) in &files {
        let (folder, name) = path::split(file);
        let shard = shard_of(folder, shards.len());
        shards[shard].entry(folder.to_owned()).or_default().insert(name.to_owned(), size);
    }

    let mut head =
        Head { version: VERSION, maps: maps(files.iter().map(|(file, _)| file.as_str())), ..Head::default() };
    let mut body = Vec::new();
    for shard in &shards {
        serde_json::to_writer(&mut body, shard)?;
        head.shard_ends.push(body.len() as u32);
        body.push(b',');
    }
    body.pop();
    let mut json = serde_json::to_vec(&head)?;
    json.pop();
    Ok([&json, SHARDS_KEY, &body, b"]}"].concat())
}

/// The maps among `files`, terrain first, by name. Where two share a name, the one further down is named by its path.
pub fn maps<'a>(files: impl Iterator<Item = &'a str>) -> Vec<MapEntry> {
    let mut by_path = BTreeMap::new();
    for file in files {
        let (stem, extension) = path::stem_and_extension(file);
        let entry = |name: &str, kind, path| MapEntry { name: name.to_owned(), kind, path };
        match extension.to_ascii_lowercase().as_str() {
            "map" => drop(by_path.insert(path::normalize(file), entry(stem, MapKind::Mir, file.to_owned()))),
            "wdt" if !is_companion_wdt(stem) => {
                by_path.insert(path::normalize(file), entry(stem, MapKind::Terrain, file.to_owned()));
            }
            "adt" => {
                if let Some((name, ..)) = kinds::tile_of_stem(stem) {
                    let wdt = path::join(path::split(file).0, &format!("{name}.wdt"));
                    by_path.entry(path::normalize(&wdt)).or_insert_with(|| entry(name, MapKind::Terrain, wdt));
                }
            }
            _ => {}
        }
    }

    let mut maps: Vec<MapEntry> = by_path.into_values().collect();
    maps.sort_by_key(|map| map.path.matches('/').count());
    let mut names = std::collections::BTreeSet::new();
    for map in &mut maps {
        if !names.insert(map.name.to_lowercase()) {
            map.name = map.path.clone();
        }
    }
    maps.sort_by_cached_key(|map| (map.kind, map.name.to_lowercase()));
    maps
}

/// Later clients keep lights, occlusion and the like in files that only share the WDT's extension.
fn is_companion_wdt(stem: &str) -> bool {
    let suffix = stem.rsplit_once('_').map(|(_, suffix)| suffix.to_ascii_lowercase());
    matches!(suffix.as_deref(), Some("lgt" | "occ" | "fogs" | "mpv"))
}
