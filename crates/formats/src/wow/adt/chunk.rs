use serde::{Deserialize, Serialize};
use zerocopy::little_endian::F32;

use super::mcnk::{IMPASSABLE, Mcnk, NO_EDGE_FIX};
use super::{Liquid, TileTexture, alpha, is_height, no_height};
use crate::wow::grid::CHUNK_VERTICES;
use crate::{Error, Result, read};

pub const MAX_LAYERS: usize = 4;
const NORMAL_UP: [u8; 3] = [0, 0, 127];
const NEUTRAL_TINT: u8 = 127;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    /// 145 absolute heights, all finite.
    pub heights: Vec<f32>,
    /// 145 × world X, Y and Z, each really an `i8`.
    #[serde(with = "serde_bytes")]
    pub normals: Vec<u8>,
    /// 145 × R, G and B, where 127 is neutral. Empty if all are.
    #[serde(with = "serde_bytes")]
    pub colors: Vec<u8>,
    /// Bit `row * 8 + column` is set for a cell that is not drawn.
    pub holes: u64,
    pub area: u32,
    pub impassable: bool,
    /// None to four.
    pub layers: Vec<Layer>,
    /// 64×64 alphas for each layer after the first. `layer_weights` turns them into weights.
    #[serde(with = "serde_bytes")]
    pub alphas: Vec<u8>,
    /// 64×64 bits, low bit first. Empty if none is set.
    #[serde(with = "serde_bytes")]
    pub shadow: Vec<u8>,
    pub liquids: Vec<Liquid>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// A valid index into the tile's textures.
    pub texture: u16,
    pub flags: u32,
}

impl Chunk {
    pub(super) fn decode(
        mcnk: &Mcnk<'_>,
        textures: &[TileTexture],
        big_alpha: bool,
        liquids: Vec<Liquid>,
        warn: &mut dyn FnMut(Error),
    ) -> Result<Self> {
        mcnk.soundness.clone().unwrap_or_else(&mut *warn);
        let (layers, alphas) = layers(mcnk, textures, big_alpha, warn);
        Ok(Self {
            heights: heights(mcnk, warn)?,
            normals: normals(mcnk, warn),
            colors: colors(mcnk),
            holes: mcnk.holes,
            area: mcnk.header.area.get(),
            impassable: mcnk.header.has(IMPASSABLE),
            layers,
            alphas,
            shadow: alpha::decode_shadow(mcnk.shadow, !mcnk.header.has(NO_EDGE_FIX)),
            liquids,
        })
    }
}

fn heights(mcnk: &Mcnk<'_>, warn: &mut dyn FnMut(Error)) -> Result<Vec<f32>> {
    if mcnk.heights.is_empty() {
        return Err(Error::invalid("MCVT", "(the heights) is missing"));
    }
    let base = mcnk.header.base_height.get();
    let offsets = read::records::<F32>(mcnk.heights, "MCVT", 0, CHUNK_VERTICES as u64)?;
    let mut heights: Vec<f32> = offsets.iter().map(|offset| base + offset.get()).collect();
    if !heights.iter().all(|&height| is_height(height)) {
        warn(no_height(if is_height(base) { "MCVT" } else { "MCNK's base for MCVT" }));
        let stand_in = heights.iter().copied().find(|&height| is_height(height)).unwrap_or(0.0);
        heights.iter_mut().filter(|height| !is_height(**height)).for_each(|height| *height = stand_in);
    }
    Ok(heights)
}

fn normals(mcnk: &Mcnk<'_>, warn: &mut dyn FnMut(Error)) -> Vec<u8> {
    let stored = mcnk.normals.get(..CHUNK_VERTICES * 3).map(<[u8]>::to_vec);
    stored.unwrap_or_else(|| {
        warn(Error::invalid("MCNR", "(the normals) is missing or short"));
        NORMAL_UP.repeat(CHUNK_VERTICES)
    })
}

fn colors(mcnk: &Mcnk<'_>) -> Vec<u8> {
    let stored = mcnk.colors.as_chunks().0.get(..CHUNK_VERTICES).unwrap_or_default();
    let colors = stored.iter().map(|&[b, g, r, _]| [r, g, b]).collect::<Vec<_>>().into_flattened();
    if colors.iter().all(|&channel| channel == NEUTRAL_TINT) { Vec::new() } else { colors }
}

fn layers(
    mcnk: &Mcnk<'_>,
    textures: &[TileTexture],
    big_alpha: bool,
    warn: &mut dyn FnMut(Error),
) -> (Vec<Layer>, Vec<u8>) {
    if mcnk.layers.len() > MAX_LAYERS {
        warn(Error::invalid("MCLY", "has more than the four layers that are drawn"));
    }
    let records = &mcnk.layers[..mcnk.layers.len().min(MAX_LAYERS)];
    let mut layers = Vec::with_capacity(records.len());
    let mut alphas = Vec::with_capacity(records.len().saturating_sub(1) * alpha::PLANE_BYTES);
    for record in records {
        let index = record.texture.get();
        if textures.get(index as usize).is_none_or(|texture| texture.path.is_empty()) {
            warn(Error::invalid("MCLY", format!("names texture {index}, which the tile does not list")));
            continue;
        }
        if !layers.is_empty() {
            let fix_edges = !mcnk.header.has(NO_EDGE_FIX);
            alpha::decode(record, mcnk.alphas, big_alpha, fix_edges, &mut alphas).unwrap_or_else(&mut *warn);
            alphas.resize(layers.len() * alpha::PLANE_BYTES, 0);
        }
        layers.push(Layer { texture: index as u16, flags: record.flags.get() });
    }
    (layers, alphas)
}
