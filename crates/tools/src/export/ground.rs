//! The colours of the ground from straight above, by the law of `shaders/terrain`.

use futures_util::{Stream, StreamExt, stream};
use glam::{Vec3, Vec4};
use realmview_formats::wow::adt::{Chunk, across_cell};
use realmview_formats::wow::grid::{CHUNK_CELLS, TILE_CHUNKS};

use super::region::{Placed, Region};
use super::swatches::{Swatch, Swatches};
use crate::Crew;

const GLOWS: u32 = 0x80;
/// With fewer samples along a tile, roads and shores would break up.
const TILE_SAMPLES: usize = 384;
/// Along the whole picture, which bounds the time. Even a map of 64 tiles a side gets one every three yards.
const MOST_SAMPLES: usize = 12_288;
const UNPAINTED: Vec3 = Vec3::splat(0.5);

/// Paints tiles of one size.
pub struct Painter {
    tile_px: usize,
    /// Samples along a pixel.
    taps: usize,
    swatch_side: usize,
    /// The samples along either side of a tile.
    steps: Vec<Step>,
}

struct Step {
    pixel: usize,
    chunk: usize,
    /// Within the chunk.
    t: f32,
    swatch_texel: usize,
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

pub struct Textured {
    pub placed: Placed,
    swatches: Vec<Swatch>,
}

impl Painter {
    pub fn new(region: &Region<'_>, tile_px: usize) -> Self {
        let [across, down] = region.size();
        let taps = TILE_SAMPLES.min(MOST_SAMPLES / across.max(down)).div_ceil(tile_px);
        let (samples, swatch_side) = (tile_px * taps, (tile_px / (TILE_CHUNKS * CHUNK_CELLS)).max(1));
        let step = |nth: usize| {
            let chunks = (nth as f32 + 0.5) / samples as f32 * TILE_CHUNKS as f32;
            // A texture repeats with every cell.
            let swatch_texel = (chunks.fract() * (CHUNK_CELLS * swatch_side) as f32) as usize % swatch_side;
            Step { pixel: nth / taps, chunk: chunks as usize, t: chunks.fract(), swatch_texel }
        };
        Self { tile_px, taps, swatch_side, steps: (0..samples).map(step).collect() }
    }

    /// Textures are read in the tiles' order, so that the stand-ins for missing ones do not depend on the crew.
    pub fn tiles(&self, region: &Region<'_>, crew: &impl Crew) -> impl Stream<Item = Textured> {
        let start = (Box::pin(region.read(crew)), Swatches::new(region.work, self.swatch_side));
        stream::unfold(start, |(mut tiles, mut known)| async {
            let placed = tiles.next().await?;
            Some((Textured { swatches: known.of_tile(&placed.tile).await, placed }, (tiles, known)))
        })
    }

    /// The tile's pixels, each the mean of what `shade` makes of the spots in it, which is premultiplied.
    pub fn paint(&self, Textured { placed, swatches }: &Textured, shade: impl Fn(Spot<'_>) -> Vec4) -> Vec<[u8; 4]> {
        let (tile, share) = (&placed.tile, 1.0 / (self.taps * self.taps) as f32);
        let mut pixels = Vec::with_capacity(self.tile_px * self.tile_px);
        for rows in self.steps.chunks(self.taps) {
            let mut sums = vec![Vec4::ZERO; self.tile_px];
            for y in rows {
                for x in &self.steps {
                    let texel = y.swatch_texel * self.swatch_side + x.swatch_texel;
                    let color_of = |texture: u16| swatches[usize::from(texture)][texel];
                    let chunk = &tile.chunks[y.chunk * TILE_CHUNKS + x.chunk];
                    sums[x.pixel] += shade(spot(chunk, [x.t, y.t], tile.big_alpha, color_of)).min(Vec4::ONE);
                }
            }
            pixels.extend(sums.into_iter().map(|sum| straight(sum * share)));
        }
        pixels
    }
}

fn spot(chunk: &Chunk, t: [f32; 2], big_alpha: bool, color_of: impl Fn(u16) -> Vec3) -> Spot<'_> {
    let (mut lit, mut glowing) = (if chunk.layers.is_empty() { UNPAINTED } else { Vec3::ZERO }, Vec3::ZERO);
    for (layer, weight) in chunk.layers.iter().zip(chunk.weights_at(t, big_alpha)) {
        *(if layer.flags & GLOWS == 0 { &mut lit } else { &mut glowing }) += weight * color_of(layer.texture);
    }
    if let tints @ [_, ..] = chunk.colors.as_chunks::<3>().0 {
        lit *= across_cell(t, |vertex| Vec3::from(tints[vertex].map(f32::from))) / 127.0;
    }
    Spot { chunk, t, lit, glowing }
}

/// On the world's axes, and of any length.
#[inline]
pub fn normal(chunk: &Chunk, vertex: usize) -> Vec3 {
    Vec3::from(chunk.normals.as_chunks::<3>().0[vertex].map(|axis| f32::from(axis.cast_signed())))
}

/// A premultiplied colour as PNG has it.
#[inline]
fn straight(color: Vec4) -> [u8; 4] {
    (color.truncate() / color.w.max(1e-6)).extend(color.w).to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}
