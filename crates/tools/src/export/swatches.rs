//! Ground textures, shrunk to the few samples that a cell of an export gets.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use realmview_formats::wow::adt::{Tile, TileTexture};
use realmview_formats::wow::blp::Blp;
use realmview_worker::terrain::stand_in;

use super::Work;

/// A square of colours, row by row.
pub type Swatch = Arc<[Vec3]>;

/// Reads each texture once.
pub struct Swatches<'a> {
    work: &'a Work<'a>,
    side: usize,
    known: BTreeMap<String, Swatch>,
    stand_ins: Vec<[u8; 3]>,
}

impl<'a> Swatches<'a> {
    pub fn new(work: &'a Work<'a>, side: usize) -> Self {
        Self { work, side, known: BTreeMap::new(), stand_ins: Vec::new() }
    }

    /// One for each of the tile's textures, empty for those that no chunk uses.
    pub async fn of_tile(&mut self, tile: &Tile) -> Vec<Swatch> {
        let mut swatches = vec![Swatch::default(); tile.textures.len()];
        for texture in tile.chunks.iter().flat_map(|chunk| &chunk.layers).map(|layer| usize::from(layer.texture)) {
            if swatches[texture].is_empty() {
                swatches[texture] = self.of_texture(&tile.textures[texture]).await;
            }
        }
        swatches
    }

    async fn of_texture(&mut self, texture: &TileTexture) -> Swatch {
        let path = &texture.path;
        if let Some(known) = self.known.get(path) {
            return Arc::clone(known);
        }
        let swatch = self.read(texture).await.unwrap_or_else(|| {
            let color = stand_in::color(path, &self.stand_ins);
            self.stand_ins.push(color);
            vec![Vec3::from(color.map(f32::from)) / 255.0; self.side * self.side].into()
        });
        self.known.insert(path.to_owned(), Arc::clone(&swatch));
        swatch
    }

    async fn read(&self, texture: &TileTexture) -> Option<Swatch> {
        let (work, path) = (self.work, &texture.path);
        for candidate in texture.masked_path().into_iter().chain([path.clone()]) {
            let Some(file) = work.tolerate(work.data.find(&candidate).await).flatten() else { continue };
            let Some(bytes) = work.tolerate(work.data.read(&file, None).await) else { continue };
            if let Some(blp) = work.tolerate(Blp::parse(&bytes).map_err(|cause| file.unreadable(cause))) {
                return Some(shrunk(&blp, self.side));
            }
        }
        work.warn(format!("{path}: a plain colour stands in for this missing or unreadable texture"));
        None
    }
}

fn shrunk(blp: &Blp<'_>, side: usize) -> Swatch {
    let level = (0..blp.mips()).rfind(|level| blp.mip_size(*level).iter().all(|texels| *texels >= 64)).unwrap_or(0);
    let (rgba, [width, height]) = (blp.rgba(level), blp.mip_size(level).map(|texels| texels as usize));
    let mut sums = vec![Vec4::ZERO; side * side];
    for (index, &[red, green, blue, _]) in rgba.as_chunks().0.iter().enumerate() {
        sums[index / width * side / height * side + index % width * side / width] +=
            Vec4::from([red, green, blue, u8::MAX].map(f32::from));
    }
    // A texture smaller than the swatch leaves gaps, which take its mean.
    let whole: Vec4 = sums.iter().sum();
    let mean = |sum: Vec4| if sum.w > 0.0 { sum.truncate() / sum.w } else { whole.truncate() / whole.w };
    sums.into_iter().map(mean).collect()
}
