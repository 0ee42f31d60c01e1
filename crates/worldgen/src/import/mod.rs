//! Turns a heightmap into a terrain map, clothed as the demo island is.
//!
//! Each tile is made from a window of ground a little larger than itself, so memory does not grow with the map.

mod cover;
mod ground;
mod heightmap;
mod raster;
mod window;

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

pub use self::cover::{Mask, Painting};
pub use self::ground::{DEFAULT_SCALE_YARDS, Ground, MAX_HEIGHT_YARDS};
pub use self::heightmap::{RawLayout, read_heightmap};
pub use self::raster::{Png, Raster};
use self::window::Window;
pub use crate::island::material::Material;
use crate::island::{blend::Grain, textures};
use crate::wow::{adt, wdl, wdt};

/// The folders that hold all files of the map `name`.
pub fn folders(name: &str) -> [String; 2] {
    [format!("World/Maps/{name}"), format!("Tileset/{name}")]
}

/// Hands each file of the map `name` to `save`, with its path under the data root.
pub fn generate(
    name: &str,
    ground: &Ground,
    painting: &Painting,
    save: &(dyn Fn(&str, &[u8]) -> Result<()> + Sync),
) -> Result<()> {
    let [_, tileset] = folders(name);
    let own_path = |path: &str| format!("{tileset}/{}", path.rsplit('/').next().unwrap_or(path));
    let (ids, grain) = (ground.tile_ids(), Grain::new());
    let write_tile = |id: &_| {
        let mut tile = Window::around(*id, ground, painting).tile(&grain);
        let mut used = BTreeSet::new();
        for layer in tile.chunks.iter_mut().flat_map(|chunk| &mut chunk.layers) {
            let own = own_path(&layer.texture);
            used.insert(std::mem::replace(&mut layer.texture, own));
        }
        save(&adt::path(name, *id), &adt::encode(&tile))?;
        Ok((wdl::Outline::of(&tile), used))
    };
    let (outlines, used): (Vec<_>, Vec<_>) = ids.par_iter().map(write_tile).collect::<Result<_>>()?;
    save(&wdl::path(name), &wdl::encode(&outlines))?;
    save(&wdt::path(name), &wdt::encode(&ids))?;

    let used: BTreeSet<String> = used.into_iter().flatten().collect();
    let materials = Material::ALL.into_par_iter().filter(|material| used.contains(&material.texture()));
    materials.try_for_each(|material| textures::save(material, |path, bytes| save(&own_path(path), bytes)).map(drop))
}
