//! What the stack of sources holds, as the game would see it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::future::ready;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use futures_util::future::LocalBoxFuture;
use realmview_formats::index::{self, Fault, Listed, MapEntry};
use realmview_formats::{limits, path};
use realmview_tools::Data;
use realmview_tools::source::{Entry, Origin, read_range};
use realmview_worker::{Failure, FileRef, Files, LoadError};

use super::Layer;
use crate::terminal::counted;

#[derive(Default)]
pub struct Listing {
    layers: Vec<Arc<Layer>>,
    by_normalized_name: BTreeMap<String, GameFile>,
    maps: Vec<MapEntry>,
    /// What was left out, and why.
    pub warnings: BTreeSet<String>,
}

#[derive(Clone)]
pub struct GameFile {
    /// The game's path, with `/`.
    pub name: String,
    /// The folder or archive that it came from.
    pub source: PathBuf,
    entry: Entry,
    layer: Arc<Layer>,
}

impl GameFile {
    fn new(layer: &Arc<Layer>, entry: Entry) -> Self {
        let source = match entry.origin {
            Origin::Loose(_) => &layer.path,
            Origin::Packed(_) => &layer.files[layer.source.file_of(&entry)].location,
        };
        Self { name: entry.name.clone(), source: source.clone(), entry, layer: Arc::clone(layer) }
    }

    pub fn size(&self) -> u64 {
        self.entry.size
    }

    /// `None` for a file in an archive.
    pub fn location(&self) -> Option<&Path> {
        let Origin::Loose(at) = self.entry.origin else { return None };
        Some(&self.layer.files[at].location)
    }

    pub fn read(&self, range: Option<Range<u64>>) -> io::Result<Vec<u8>> {
        match (self.location(), range) {
            (Some(location), Some(range)) => read_range(File::open(location)?, range),
            (Some(location), None) => {
                limits::whole_file(&self.name, self.size()).map_err(io::Error::other)?;
                std::fs::read(location)
            }
            (None, range) => self.layer.source.read_packed(&self.entry, range),
        }
    }

    fn reference(&self) -> FileRef {
        FileRef { path: self.name.clone(), url: self.name.clone(), size: self.size() }
    }
}

impl Listing {
    pub(super) fn new(layers: Vec<Arc<Layer>>, mut warnings: BTreeSet<String>) -> Self {
        let mut by_normalized_name = BTreeMap::new();
        for layer in &layers {
            let named = |entry: &Entry| (path::normalize(&entry.name), GameFile::new(layer, entry.clone()));
            by_normalized_name.extend(layer.source.entries().map(named));
            for twins in &layer.source.twins {
                let [hidden, shown] = twins.map(|at| &layer.files[at].location);
                warnings.insert(format!("left out {hidden:?}: the games take {shown:?} for the same name"));
            }
            warnings.extend(layer.source.faults.iter().map(ToString::to_string));
        }
        let maps = index::maps(by_normalized_name.values().map(|file| file.name.as_str()));
        if maps.is_empty() {
            warnings.insert("found no map: no .map, .wdt or .adt file is in the folder or below it".to_owned());
        }
        Self { layers, by_normalized_name, maps, warnings }
    }

    pub fn files(&self) -> impl Iterator<Item = &GameFile> {
        self.by_normalized_name.values()
    }

    /// The file that the games would open for `name`.
    pub fn file(&self, name: &str) -> Option<GameFile> {
        self.layers.iter().rev().find_map(|layer| Some(GameFile::new(layer, layer.source.find(name)?)))
    }

    /// The archives that could not be opened.
    pub fn faults(&self) -> Vec<Fault> {
        self.layers.iter().flat_map(|layer| layer.source.faults.clone()).collect()
    }

    /// The bytes of `realmview.json`, for a host that has each file at the game's path.
    pub fn index(&self) -> Result<Vec<u8>> {
        self.index_with(|file| &file.name)
    }

    /// The same, for a host that has the files where they lie now.
    pub fn index_in_place(&self) -> Result<Vec<u8>> {
        self.index_with(|file| &file.layer.files[file.layer.source.file_of(&file.entry)].name)
    }

    fn index_with(&self, host_path: impl Fn(&GameFile) -> &str) -> Result<Vec<u8>> {
        let listed = self.files().map(|file| Listed {
            name: &file.name,
            size: file.size(),
            host_folder: path::split(host_path(file)).0.to_owned(),
        });
        let unlisted = self.layers.iter().any(|layer| layer.source.has_unlisted()).then(String::new);
        Ok(index::write_listed(listed.collect(), unlisted, self.faults())?)
    }

    pub fn summary(&self) -> String {
        format!("{}, {}", counted(self.maps.len(), "map"), counted(self.files().count(), "game file"))
    }
}

impl Files for Listing {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        let bytes =
            self.file(&file.url).ok_or_else(|| ErrorKind::NotFound.into()).and_then(|listed| listed.read(range));
        Box::pin(ready(bytes.map_err(|error| match error.kind() {
            ErrorKind::NotFound => file.failed(Failure::Missing, "is not there"),
            _ => file.unreadable(error),
        })))
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        Some(encoding_rs::Encoding::for_label(encoding.as_bytes())?.decode_with_bom_removal(bytes).0.into_owned())
    }
}

impl Data for Listing {
    fn maps(&self) -> Vec<MapEntry> {
        self.maps.clone()
    }

    fn list<'a>(&'a self, folder: &'a str) -> LocalBoxFuture<'a, Result<BTreeMap<String, FileRef>, LoadError>> {
        let prefix = path::join(&path::normalize(folder), "");
        let from_here = self.by_normalized_name.range(prefix.clone()..);
        let below = from_here.map_while(|(name, file)| Some((name.strip_prefix(&prefix)?, file)));
        let inside = below.filter(|(name, _)| !name.contains('/'));
        Box::pin(ready(Ok(inside.map(|(name, file)| (name.to_owned(), file.reference())).collect())))
    }

    fn find<'a>(&'a self, file: &'a str) -> LocalBoxFuture<'a, Result<Option<FileRef>, LoadError>> {
        Box::pin(ready(Ok(self.file(file).as_ref().map(GameFile::reference))))
    }
}
