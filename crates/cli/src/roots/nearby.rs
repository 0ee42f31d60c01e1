//! The rest of a data root, when the user names something inside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::walk::name_of;

const TERRAIN_FOLDERS: &[&str] = &["dbfilesclient", "textures", "tileset", "xtextures"];
const MIR_FOLDERS: &[&str] = &["data", "envir"];

/// For `World`, `Map`, or anything in `World/Maps` or `Map`: the folders of art and tables that lie beside them.
pub fn folders(path: &Path) -> Vec<PathBuf> {
    let is_called = |path: &Path, name: &str| name_of(path).eq_ignore_ascii_case(name);
    let beside = |folder: &Path, names: &[&str]| -> Vec<PathBuf> {
        let siblings = folder.parent().and_then(|root| fs::read_dir(root).ok()).into_iter().flatten().flatten();
        let folders =
            siblings.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
        folders.filter(|folder| names.iter().any(|name| is_called(folder, name))).collect()
    };
    let is_in_maps = |world: &Path| {
        path.strip_prefix(world)
            .is_ok_and(|rest| rest.iter().next().is_none_or(|first| first.eq_ignore_ascii_case("maps")))
    };
    let mir_maps = if path.is_file() { path.parent().unwrap_or(path) } else { path };
    match path.ancestors().take(4).find(|folder| is_called(folder, "world") && is_in_maps(folder)) {
        Some(world) => beside(world, TERRAIN_FOLDERS),
        None if is_called(mir_maps, "map") => beside(mir_maps, MIR_FOLDERS),
        None => Vec::new(),
    }
}
