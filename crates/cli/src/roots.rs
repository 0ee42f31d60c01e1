//! Stacked folders of game files, and the list of what they hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use realmview_formats::kinds::{self, Access};
use realmview_formats::{index, path};
use walkdir::{DirEntry, WalkDir};

/// Where two folders hold the same path, the later one wins.
pub struct Roots {
    /// With links resolved, so that a prefix test tells whether a file is inside.
    folders: Vec<PathBuf>,
}

pub struct GameFile {
    /// The path from its root, with `/`.
    pub name: String,
    pub location: PathBuf,
    pub size: u64,
    /// The folder or archive that it came from.
    pub source: PathBuf,
}

#[derive(Default)]
pub struct Listing {
    by_normalized_name: BTreeMap<String, GameFile>,
    /// What was left out, and why.
    pub warnings: BTreeSet<String>,
}

impl Roots {
    pub fn new(folders: &[PathBuf]) -> Result<Self> {
        let resolve = |folder: &PathBuf| {
            fs::read_dir(folder)
                .and_then(|_| folder.canonicalize())
                .with_context(|| format!("cannot open the folder {}", folder.display()))
        };
        Ok(Self { folders: folders.iter().map(resolve).collect::<Result<_>>()? })
    }

    pub fn scan(&self) -> Listing {
        let mut listing = Listing::default();
        for folder in &self.folders {
            let mut upper = self.scan_folder(folder);
            listing.by_normalized_name.append(&mut upper.by_normalized_name);
            listing.warnings.append(&mut upper.warnings);
        }
        if listing.map_count() == 0 {
            listing.warnings.insert("found no map: no .map, .wdt or .adt file is in the folder or below it".to_owned());
        }
        listing
    }

    /// Where `location` really is, if that is a game file in one of the folders that may be served.
    /// A link can lead anywhere, and can appear at any time after a scan.
    pub fn servable(&self, location: &Path) -> Option<PathBuf> {
        let real = location.canonicalize().ok()?;
        let is_served = self.names_of(&real).any(|name| kinds::access(&name) == Some(Access::Served));
        (is_served && real.is_file()).then_some(real)
    }

    fn names_of(&self, real: &Path) -> impl Iterator<Item = String> {
        self.folders.iter().filter_map(|folder| name_within(folder, real))
    }

    fn scan_folder(&self, folder: &Path) -> Listing {
        let mut listing = Listing::default();
        let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let outcome = entry.map_err(|error| error.to_string()).and_then(|entry| {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                if !entry.file_type().is_dir() {
                    self.add_file(folder, &entry, &mut listing)
                } else if is_hidden {
                    walk.skip_current_dir();
                    Ok(())
                } else {
                    self.check_link(&entry).inspect_err(|_| walk.skip_current_dir())
                }
            });
            listing.warnings.extend(outcome.err());
        }
        listing
    }

    fn add_file(&self, folder: &Path, entry: &DirEntry, listing: &mut Listing) -> Result<(), String> {
        let name = name_within(folder, entry.path()).filter(|name| kinds::access(name).is_some());
        let (Some(name), true) = (name, entry.file_type().is_file()) else { return Ok(()) };
        self.check_link(entry)?;
        let size = entry.metadata().map_err(|error| error.to_string())?.len();
        let file = GameFile { name, location: entry.path().to_owned(), size, source: folder.to_owned() };
        match listing.by_normalized_name.insert(path::normalize(&file.name), file) {
            Some(hidden) => {
                Err(format!("left out {:?}: the games take {:?} for the same name", hidden.location, entry.path()))
            }
            None => Ok(()),
        }
    }

    fn check_link(&self, entry: &DirEntry) -> Result<(), String> {
        if !entry.path_is_symlink() {
            return Ok(());
        }
        let real = entry.path().canonicalize().map_err(|error| format!("left out {:?}: {error}", entry.path()))?;
        if self.names_of(&real).any(|name| entry.file_type().is_dir() || kinds::access(&name).is_some()) {
            return Ok(());
        }
        Err(format!("left out {:?}: it links to {real:?}, which is not among the game files given", entry.path()))
    }
}

fn name_within(folder: &Path, file: &Path) -> Option<String> {
    Some(file.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/"))
}

impl Listing {
    pub fn files(&self) -> impl Iterator<Item = &GameFile> {
        self.by_normalized_name.values()
    }

    /// Those directly in `folder`.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &GameFile> {
        let prefix = path::join(&path::normalize(folder), "");
        let start = prefix.len();
        let below =
            self.by_normalized_name.range(prefix.clone()..).take_while(move |(name, _)| name.starts_with(&prefix));
        below.filter(move |(name, _)| !name[start..].contains('/')).map(|(_, file)| file)
    }

    /// The file that the games would open for `name`.
    pub fn file(&self, name: &str) -> Option<&GameFile> {
        self.by_normalized_name.get(&path::normalize(name))
    }

    /// The bytes of `realmview.json`.
    pub fn index(&self) -> Result<Vec<u8>> {
        Ok(index::write(&self.files().map(|file| (file.name.clone(), file.size)).collect())?)
    }

    pub fn summary(&self) -> String {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        format!("{}, {}", counted(self.map_count(), "map"), counted(self.files().count(), "game file"))
    }

    fn map_count(&self) -> usize {
        index::maps(self.files().map(|file| file.name.as_str())).len()
    }
}
