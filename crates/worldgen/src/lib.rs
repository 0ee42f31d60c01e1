//! Writes the demo worlds in the games' real formats.
//!
//! The writers share no layout code with the parsers, so that one mistake cannot cancel another.

pub mod import;
pub mod island;
mod line;
mod noise;
pub mod town;
pub mod wow;

use std::{fs, path::Path};

use anyhow::{Context, Result};

/// Writes every demo world into the data root `root`. The same version always writes the same bytes.
pub fn generate(root: &Path) -> Result<()> {
    let (island, town) = rayon::join(|| island::generate(root), || town::generate(root));
    island.and(town)
}

/// Writes one file under `root`, making its folders.
pub fn write_file(root: &Path, path: &str, bytes: &[u8]) -> Result<()> {
    let file = root.join(path);
    fs::create_dir_all(file.parent().unwrap_or(root))
        .and_then(|()| fs::write(&file, bytes))
        .with_context(|| format!("cannot write {}", file.display()))
}
