//! `realmview.json`, the list of a data root's maps and files.
//!
//! It is one JSON document, laid out so that it can also be read in pieces with HTTP Range: a head with the maps,
//! then the files in shards, where a folder's shard follows from its name. Opening a map reads only the shards of
//! the folders that it uses.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits::{self, MAX_INDEX_BYTES, MAX_INDEX_HEAD_BYTES, MAX_INDEX_SHARDS};
use crate::{Error, Problem, Result, kinds, path, read};

pub const FILE_NAME: &str = "realmview.json";
pub const VERSION: u32 = 1;
const ELSEWHERE: &str = "//";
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
    /// Where the host also answers for files that no shard lists: those of an MPQ without a listfile.
    #[serde(default)]
    pub unlisted_in: Option<String>,
    #[serde(default)]
    pub faults: Vec<Fault>,
}

/// An archive of the root that could not be opened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub file: String,
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.file, self.cause)
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        let fix = "Download or pack the archive again, or remove it. The other files are shown without it.";
        Self::error("unreadable-archive", fault.file, fault.cause, fix)
    }
}

pub struct Listed<'a> {
    /// The game's path, with `/`.
    pub name: &'a str,
    pub size: u64,
    pub host_folder: String,
}

/// The folder as the game knows it, and as the host has it, from its key in a shard.
pub fn folders_of(key: &str) -> (&str, &str) {
    key.split_once(ELSEWHERE).unwrap_or((key, key))
}

/// Folder, then file name, to size in bytes; all spelled as on the host. A folder that the host keeps elsewhere than
/// the game does is written `World/Maps/a//client/World/Maps/a`.
pub type Shard = BTreeMap<String, BTreeMap<String, u64>>;

impl Head {
    /// Refuses a head that cannot be gone by, or that is past a limit.
    pub fn check(&self) -> Result<()> {
        if self.version != VERSION {
            let why = format!("has format version {}, but this viewer reads version {VERSION}", self.version);
            return Err(Error::invalid("the index", why));
        }
        read::at_most("the number of shards", self.shard_ends.len() as u64, MAX_INDEX_SHARDS)?;
        for shard in self.shard_ranges() {
            if shard.is_empty() {
                return Err(Error::broken("shardEnds", "does not rise"));
            }
            limits::at_most_bytes("the index's size by its shardEnds", shard.end, MAX_INDEX_BYTES)?;
        }
        self.maps.iter().try_for_each(|map| limits::short_path(&map.path))
    }

    pub fn is_empty(&self) -> bool {
        self.unlisted_in.is_none() && self.shard_ends == ["{}".len() as u32]
    }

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
pub fn write(files: &BTreeMap<String, u64>) -> Result<Vec<u8>> {
    let listed = files.iter().map(|(name, &size)| Listed { name, size, host_folder: path::split(name).0.to_owned() });
    write_listed(listed.collect(), None, Vec::new())
}

pub fn write_listed(mut files: Vec<Listed>, unlisted_in: Option<String>, faults: Vec<Fault>) -> Result<Vec<u8>> {
    files.retain(|file| kinds::access(file.name).is_some());
    let mut shards = vec![Shard::new(); files.len().div_ceil(FILES_PER_SHARD).max(1)];
    for Listed { name, size, host_folder } in &files {
        let (folder, name) = path::split(name);
        let key = if folder == host_folder { folder.to_owned() } else { [folder, host_folder].join(ELSEWHERE) };
        let shard = shard_of(folder, shards.len());
        shards[shard].entry(key).or_default().insert(name.to_owned(), *size);
    }

    let maps = maps(files.iter().map(|file| file.name));
    let mut head = Head { version: VERSION, maps, shard_ends: Vec::new(), unlisted_in, faults };
    let mut body = Vec::new();
    let unwritable = |cause| Error::invalid("the index", format!("cannot be written: {cause}"));
    for shard in &shards {
        serde_json::to_writer(&mut body, shard).map_err(unwritable)?;
        limits::at_most_bytes("the index's size", body.len() as u64, MAX_INDEX_BYTES)?;
        head.shard_ends.push(body.len() as u32);
        body.push(b',');
    }
    body.pop();
    head.check()?;
    let mut json = serde_json::to_vec(&head).map_err(unwritable)?;
    limits::at_most_bytes("the index's list of maps", (json.len() + SHARDS_KEY.len()) as u64, MAX_INDEX_HEAD_BYTES)?;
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
