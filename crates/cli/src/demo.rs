//! The data that we generate ourselves, made once for each version and kept in the user's cache folder.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use realmview_formats::index;
use realmview_worldgen::write_file;
use tempfile::TempDir;

use crate::roots::Roots;

/// This one, and two that another copy of the program may still be serving.
const VERSIONS_KEPT: usize = 3;

/// The data root that holds the demo worlds.
pub fn worlds() -> Result<PathBuf> {
    cached("worlds", realmview_worldgen::generate)
}

/// Gives a built page its two data roots, each with its index.
pub fn copy_into(site: &Path) -> Result<()> {
    let builtin = cached("builtin", realmview_worldgen::town::generate_builtin)?;
    for (name, source) in [("data", worlds()?), ("builtin", builtin)] {
        let root = site.join(name);
        let listing = Roots::new(&[source])?.scan();
        for file in listing.files() {
            write_file(&root, &file.name, &file.read(None)?)?;
        }
        write_file(&root, index::FILE_NAME, &listing.index()?)?;
    }
    Ok(())
}

fn cached(name: &str, generate: fn(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder")?.join("realmview/generated");
    let prefix = format!("{name}-");
    let root = cache.join(format!("{prefix}{}", env!("REALMVIEW_WORLDS_VERSION")));
    if root.is_dir() {
        return Ok(root);
    }

    eprintln!("Generating {}, once for this version", root.display());
    // Made aside and renamed, so that an interrupted run leaves nothing that passes for whole.
    let draft = fs::create_dir_all(&cache)
        .and_then(|()| TempDir::with_prefix_in(&prefix, &cache))
        .with_context(|| format!("cannot write to {}", cache.display()))?;
    remove_older_versions(&cache, &prefix);
    generate(draft.path())?;
    match fs::rename(draft.path(), &root) {
        // If it is there all the same, another run finished first.
        Err(error) if !root.is_dir() => Err(error).with_context(|| format!("cannot write {}", root.display())),
        _ => Ok(root),
    }
}

/// The drafts of interrupted runs go the same way. What cannot be removed now is tried again with the next version.
fn remove_older_versions(cache: &Path, prefix: &str) {
    let mut versions: Vec<_> = fs::read_dir(cache).into_iter().flatten().flatten().collect();
    versions.retain(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    versions.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok()));
    versions.iter().skip(VERSIONS_KEPT).for_each(|entry| _ = fs::remove_dir_all(entry.path()));
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    #[cfg(unix)]
    fn only_the_newest_versions_of_one_name_stay() -> Result<()> {
        let cache = TempDir::new()?;
        let oldest_first = ["builtin-a", "worlds-c", "worlds-e", "worlds-a", "worlds-d", "worlds-b"];
        for (day, name) in (0..).zip(oldest_first) {
            write_file(cache.path(), &format!("{name}/Map/town.map"), b"map")?;
            fs::File::open(cache.path().join(name))?
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_hours(24 * day))?;
        }
        remove_older_versions(cache.path(), "worlds-");
        assert_eq!(oldest_first.map(|name| cache.path().join(name).exists()), [true, false, false, true, true, true]);
        Ok(())
    }
}
