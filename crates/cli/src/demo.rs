//! The data that we generate ourselves, made once for each version and kept in the user's cache folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use realmview_formats::index;
use realmview_worldgen::write_file;

use crate::roots::Roots;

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
    let root = cache.join(format!("{name}-{}", env!("REALMVIEW_WORLDS_VERSION")));
    if root.is_dir() {
        return Ok(root);
    }

    eprintln!("Generating {}, once for this version", root.display());
    // Made aside and renamed, so that an interrupted run leaves nothing that passes for whole.
    let draft = fs::create_dir_all(&cache)
        .and_then(|()| tempfile::tempdir_in(&cache))
        .with_context(|| format!("cannot write to {}", cache.display()))?;
    generate(draft.path())?;
    match fs::rename(draft.path(), &root) {
        // If it is there all the same, another run finished first.
        Err(error) if !root.is_dir() => Err(error).with_context(|| format!("cannot write {}", root.display())),
        _ => Ok(root),
    }
}
