//! The demo town and the built-in actors, in Crystal's formats. Every sprite is rendered from a small 3D model.

mod actors;
mod art;
mod files;
mod ground;
mod maps;
mod scenery;

use std::path::Path;

use anyhow::Result;

use self::{
    files::{envir::write_envir, map::map_bytes},
    ground::Textures,
    maps::{cave, stage::Libraries, village},
};
use crate::write_file;

/// Writes the town, its cave, their libraries and the server's text files into the data root `root`.
pub fn generate(root: &Path) -> Result<()> {
    let textures = Textures::new();
    let mut libraries = Libraries::default();
    let maps = [village::build, cave::build].map(|build| build(&textures, &mut libraries));
    for map in &maps {
        write_file(root, &format!("Map/{}.map", map.listing.id), &map_bytes(&map.cells)?)?;
    }
    write_envir(root, &maps.each_ref().map(|map| &map.listing))?;
    libraries.write(root)
}

/// Writes the actor libraries that stand in when a user's data has none, as the data root `root`.
pub fn generate_builtin(root: &Path) -> Result<()> {
    actors::write(root)
}
