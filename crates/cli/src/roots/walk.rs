//! Finds the game files and archives at a path, without opening any.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use realmview_formats::{kinds, limits, path};
use realmview_tools::source::{is_archive, terrain_map_of};
use walkdir::{DirEntry, WalkDir};

use super::Roots;

/// Folders that link to each other in pairs make a tree that doubles with each of them.
const MAX_FOLDER_LINKS: usize = 1000;

#[derive(PartialEq, Eq)]
pub struct Found {
    /// From the path that was given, with `/`.
    pub name: String,
    pub location: PathBuf,
    pub size: u64,
    modified: Option<SystemTime>,
}

pub fn is_wanted(name: &str) -> bool {
    kinds::access(name).is_some() || is_archive(name)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name of `file` in the source at `path`. A WDT stands for its whole map, and a tile brings its WDT along.
pub fn name_within(path: &Path, file: &Path) -> Option<String> {
    match file.strip_prefix(path) {
        Ok(rest) if !rest.as_os_str().is_empty() => Some(rest.to_string_lossy().replace('\\', "/")),
        Ok(_) => Some(name_of(file)),
        Err(_) => {
            let (given, name) = (name_of(path).to_lowercase(), name_of(file));
            let is_same_map = terrain_map_of(&given)? == terrain_map_of(&name.to_lowercase())?;
            let is_another_tile = given.ends_with(".adt") && path::normalize(&name).ends_with(".adt");
            (file.parent() == path.parent() && is_same_map && !is_another_tile).then_some(name)
        }
    }
}

impl Roots {
    pub(super) fn walk(&self, path: &Path, warnings: &mut BTreeSet<String>) -> Vec<Found> {
        let walk = match path.parent() {
            Some(folder) if path.is_file() && terrain_map_of(&name_of(path)).is_some() => {
                WalkDir::new(folder).max_depth(1)
            }
            _ => WalkDir::new(path),
        };
        let (mut walk, mut files) = (walk.follow_links(true).sort_by_file_name().into_iter(), Vec::new());
        let mut links = 0;
        while let Some(entry) = walk.next() {
            let outcome = entry.map_err(|error| error.to_string()).and_then(|entry| {
                let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
                if !entry.file_type().is_dir() {
                    self.found(path, &entry).map(|found| files.extend(found))
                } else if is_hidden {
                    walk.skip_current_dir();
                    Ok(())
                } else {
                    links += usize::from(entry.path_is_symlink());
                    let too_many =
                        || format!("left out links to folders in {path:?} after the first {MAX_FOLDER_LINKS}");
                    let is_too_many = entry.path_is_symlink() && links > MAX_FOLDER_LINKS;
                    let followed = if is_too_many { Err(too_many()) } else { self.check_link(&entry) };
                    followed.inspect_err(|_| walk.skip_current_dir())
                }
            });
            warnings.extend(outcome.err());
        }
        files
    }

    fn found(&self, path: &Path, entry: &DirEntry) -> Result<Option<Found>, String> {
        let name = name_within(path, entry.path()).filter(|name| is_wanted(name));
        let (Some(name), true) = (name, entry.file_type().is_file()) else { return Ok(None) };
        limits::short_path(&name).map_err(|cause| format!("left out {:?}: {cause}", entry.path()))?;
        self.check_link(entry)?;
        let metadata = entry.metadata().map_err(|error| error.to_string())?;
        Ok(Some(Found {
            name,
            location: entry.path().to_owned(),
            size: metadata.len(),
            modified: metadata.modified().ok(),
        }))
    }

    fn check_link(&self, entry: &DirEntry) -> Result<(), String> {
        if !entry.path_is_symlink() {
            return Ok(());
        }
        let real = entry.path().canonicalize().map_err(|error| format!("left out {:?}: {error}", entry.path()))?;
        if self.names_of(&real).any(|name| entry.file_type().is_dir() || is_wanted(&name)) {
            return Ok(());
        }
        Err(format!("left out {:?}: it links to {real:?}, which is not among the game files given", entry.path()))
    }
}
