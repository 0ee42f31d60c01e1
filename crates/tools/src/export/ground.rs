//! The colours of the ground and its liquids from straight above, by the law of `shaders/terrain`.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use realmview_formats::wow::adt::{Chunk, LIQUID_SIDE, Liquid, Tile, TileTexture, across_cell};
use realmview_formats::wow::blp::Blp;
use realmview_formats::wow::dbc::{self, LiquidKind, LiquidType};
use realmview_formats::wow::grid::{CHUNK_CELLS, TILE_CHUNKS, bilinear};
use realmview_worker::terrain::{stand_in, water_colors};

use super::Work;

const GLOWS: u32 = 0x80;
const TILE_CELLS: usize = TILE_CHUNKS * CHUNK_CELLS;
/// With fewer samples along a tile, roads and shores would break up.
const LEAST_SAMPLES: usize = 384;
const UNPAINTED: Vec3 = Vec3::splat(0.5);

/// A texture, which repeats with every cell, shrunk to the samples that a cell gets.
struct Swatch {
    side: usize,
    texels: Vec<Vec3>,
}

/// Paints tiles of one size, reading each texture once.
pub struct Painter<'a> {
    work: &'a Work<'a>,
    tile_px: usize,
    swatches: BTreeMap<String, Rc<Swatch>>,
    stand_ins: Vec<[u8; 3]>,
    liquid_types: Vec<LiquidType>,
}

/// One sample of the ground.
pub struct Spot<'a> {
    pub chunk: &'a Chunk,
    /// Within the chunk.
    pub t: [f32; 2],
    /// The colour that takes light, and the colour that needs none.
    pub lit: Vec3,
    pub glowing: Vec3,
}

impl<'a> Painter<'a> {
    pub async fn new(work: &'a Work<'a>, tile_px: usize) -> Self {
        let table = async {
            let file = work.tolerate(work.data.find("DBFilesClient/LiquidType.dbc").await)??;
            let bytes = work.tolerate(work.data.read(&file, None).await)?;
            work.tolerate(dbc::liquid_types(&bytes).map_err(|cause| file.unreadable(cause)))
        };
        let liquid_types = table.await.unwrap_or_default();
        Self { work, tile_px, swatches: BTreeMap::new(), stand_ins: Vec::new(), liquid_types }
    }

    /// The tile's pixels, each the mean of what `shade` makes of the spots in it. Colours are premultiplied.
    pub async fn paint(&mut self, tile: &Tile, shade: impl Fn(&Self, Spot<'_>) -> Vec4) -> Vec<[u8; 4]> {
        let mut swatches = vec![None; tile.textures.len()];
        for texture in tile.chunks.iter().flat_map(|chunk| &chunk.layers).map(|layer| usize::from(layer.texture)) {
            swatches[texture] = Some(self.swatch(&tile.textures[texture]).await);
        }
        let (side, taps) = (self.tile_px, LEAST_SAMPLES.div_ceil(self.tile_px));
        let pixel = |index: usize| {
            let sample = |tap: usize| {
                let at =
                    Vec2::new((index % side * taps + tap % taps) as f32, (index / side * taps + tap / taps) as f32);
                shade(self, spot(tile, &swatches, (at + 0.5) / (side * taps) as f32)).min(Vec4::ONE)
            };
            straight((0..taps * taps).map(sample).sum::<Vec4>() / (taps * taps) as f32)
        };
        (0..side * side).map(pixel).collect()
    }

    /// Its kind, and its colour and opacity at a point of its chunk.
    pub fn liquid(&self, liquid: &Liquid, t: [f32; 2]) -> (LiquidKind, Vec4) {
        let row = self.liquid_types.iter().find(|row| row.id == liquid.type_id);
        let kind = row.map_or_else(|| LiquidKind::of_id(liquid.type_id), |row| row.kind);
        let depth = bilinear(&liquid.depths, LIQUID_SIDE, t) / 255.0;
        let clear = |[shallow, deep]: [Vec3; 2]| {
            shallow.lerp(deep, 1.0 - (-3.5 * depth).exp()).extend(1.0 - 0.65 * (-5.5 * depth).exp())
        };
        let color = match kind {
            LiquidKind::Water => clear(water_colors::WATER),
            LiquidKind::Ocean => clear(water_colors::OCEAN),
            LiquidKind::Magma => Vec4::new(0.9, 0.32, 0.04, 1.0),
            LiquidKind::Slime => Vec4::new(0.3, 0.5, 0.07, 1.0),
        };
        (kind, color)
    }

    async fn swatch(&mut self, texture: &TileTexture) -> Rc<Swatch> {
        let path = &texture.path;
        if let Some(known) = self.swatches.get(path) {
            return Rc::clone(known);
        }
        let swatch = Rc::new(self.read_swatch(texture).await.unwrap_or_else(|| {
            let color = stand_in::color(path, &self.stand_ins);
            self.stand_ins.push(color);
            Swatch { side: 1, texels: vec![Vec3::from(color.map(f32::from)) / 255.0] }
        }));
        self.swatches.insert(path.to_owned(), Rc::clone(&swatch));
        swatch
    }

    async fn read_swatch(&self, texture: &TileTexture) -> Option<Swatch> {
        let (work, path) = (self.work, &texture.path);
        for candidate in texture.masked_path().into_iter().chain([path.clone()]) {
            let Some(file) = work.tolerate(work.data.find(&candidate).await).flatten() else { continue };
            let Some(bytes) = work.tolerate(work.data.read(&file, None).await) else { continue };
            if let Some(blp) = work.tolerate(Blp::parse(&bytes).map_err(|cause| file.unreadable(cause))) {
                return Some(Swatch::of(&blp, (self.tile_px / TILE_CELLS).max(1)));
            }
        }
        work.warn(format!("{path}: a plain colour stands in for this missing or unreadable texture"));
        None
    }
}

impl Swatch {
    fn of(blp: &Blp<'_>, side: usize) -> Self {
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
        Self { side, texels: sums.into_iter().map(mean).collect() }
    }

    fn at(&self, t: [f32; 2]) -> Vec3 {
        let [x, y] = t.map(|t| (t * (CHUNK_CELLS * self.side) as f32) as usize % self.side);
        self.texels[y * self.side + x]
    }
}

fn spot<'a>(tile: &'a Tile, swatches: &[Option<Rc<Swatch>>], tile_t: Vec2) -> Spot<'a> {
    let (chunk, t) = tile.chunk_at(tile_t.into());
    let (mut lit, mut glowing) = (if chunk.layers.is_empty() { UNPAINTED } else { Vec3::ZERO }, Vec3::ZERO);
    for (layer, weight) in chunk.layers.iter().zip(chunk.weights_at(t, tile.big_alpha)) {
        let color = swatches[usize::from(layer.texture)].as_ref().map_or(UNPAINTED, |swatch| swatch.at(t));
        *(if layer.flags & GLOWS == 0 { &mut lit } else { &mut glowing }) += weight * color;
    }
    if let tints @ [_, ..] = chunk.colors.as_chunks::<3>().0 {
        lit *= across_cell(t, |vertex| Vec3::from(tints[vertex].map(f32::from))) / 127.0;
    }
    Spot { chunk, t, lit, glowing }
}

/// On the world's axes, and of any length.
pub fn normal(chunk: &Chunk, vertex: usize) -> Vec3 {
    Vec3::from(chunk.normals.as_chunks::<3>().0[vertex].map(|axis| f32::from(axis.cast_signed())))
}

/// A premultiplied colour as PNG has it.
fn straight(color: Vec4) -> [u8; 4] {
    (color.truncate() / color.w.max(1e-6)).extend(color.w).to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}
