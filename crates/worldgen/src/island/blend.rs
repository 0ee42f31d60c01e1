//! A chunk's blend maps: the cover's smooth shares, frayed with detail finer than its grid.

use glam::{FloatExt, Vec2, Vec3};

use super::{
    cover::Cover,
    grid::{Grid, Node, chunk_nodes},
    material::Material,
    patch::{self, TEXELS},
};
use crate::{
    noise::{block, tiling},
    wow::{BLEND_TEXELS, CHUNK_YARDS, Layer},
};

const GRAIN_TEXELS: usize = 512;
/// Few levels make long runs, and so small files.
const LEVELS: u8 = 15;

/// A repeating sheet of factors around 1 that decide which material wins where several meet.
pub struct Grain(Vec<f32>);

impl Grain {
    pub fn new() -> Self {
        let uv = |index| Vec2::new((index % GRAIN_TEXELS) as f32, (index / GRAIN_TEXELS) as f32) / GRAIN_TEXELS as f32;
        Self(
            (0..GRAIN_TEXELS * GRAIN_TEXELS)
                .map(|index| (0.8 * tiling(40, uv(index), 40, 2) + 1.0 * tiling(41, uv(index), 128, 2)).exp())
                .collect(),
        )
    }

    fn at(&self, material: Material, (x, y): Node, height: f32) -> f32 {
        let (x, y) = match material {
            // Read by height, the grain lies in beds across a cliff instead of running down it.
            Material::Rock | Material::DarkRock | Material::RedRock => ((x + y) / 3, (height + 100.0) as usize + y / 4),
            _ => (x + 97 * material as usize, y + 173 * material as usize),
        };
        self.0[y % GRAIN_TEXELS * GRAIN_TEXELS + x % GRAIN_TEXELS]
    }
}

/// The odds of dark rock against light that draw a face as blocks, each lit on top, with cracks between them.
///
/// The blocks fill space, so unlike a texture they do not stretch on a cliff.
fn jointing((x, y): Node, height: f32) -> f32 {
    const BLOCK_YARDS: Vec3 = Vec3::new(11.0, 11.0, 7.5);
    let across = Vec2::new(x as f32, y as f32) * CHUNK_YARDS / (BLEND_TEXELS - 1) as f32;
    let mut block = block(across.extend(height + 0.25 * across.x) / BLOCK_YARDS);
    let crack = block.to_edge.smoothstep(0.12, 0.02) * 1.4 * block.random.f32();
    (2.6 * (block.random.f32() - 0.62) - 3.0 * block.from_centre.z + 2.8 * crack).exp()
}

/// `first_chunk` is where the grids start on the map.
pub fn layers(chunk: Node, first_chunk: Node, cover: &Grid<Cover>, heights: &Grid<f32>, grain: &Grain) -> Vec<Layer> {
    let mut present = Material::ALL.map(|_| 0);
    for node in chunk_nodes(chunk) {
        present.iter_mut().zip(cover[node].shares).for_each(|(any, share)| *any |= share);
    }
    let materials: Vec<Material> =
        Material::ALL.into_iter().filter(|material| present[*material as usize] > 0).collect();
    let weights = if materials.len() == 1 {
        vec![vec![u8::MAX; TEXELS]]
    } else {
        let heights = patch::texels(chunk, |node| heights[node]);
        let on_map = |index: usize| {
            let texel = |chunk: usize, texel: usize| chunk * (BLEND_TEXELS - 1) + texel;
            (texel(first_chunk.0 + chunk.0, index % BLEND_TEXELS), texel(first_chunk.1 + chunk.1, index / BLEND_TEXELS))
        };
        let strength = |material: &Material| {
            let mut texels = patch::texels(chunk, |node| cover[node].shares[*material as usize].into());
            for (index, texel) in texels.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
                *texel = (*texel * grain.at(*material, on_map(index), heights[index])).powi(3);
                if *material == Material::DarkRock {
                    *texel *= jointing(on_map(index), heights[index]);
                }
            }
            texels
        };
        apportion(&materials.iter().map(strength).collect::<Vec<_>>())
    };
    let used = materials.into_iter().zip(weights).filter(|(_, weights)| weights.iter().any(|weight| *weight > 0));
    used.map(|(material, weights)| Layer {
        texture: material.texture(),
        weights,
        scroll: material.scroll(),
        glows: material.glows(),
    })
    .collect()
}

/// Turns strengths into weights that add up to exactly 255, by rounding their running total.
fn apportion(strengths: &[Vec<f32>]) -> Vec<Vec<u8>> {
    let mut totals = vec![0.0; TEXELS];
    for layer in strengths {
        totals.iter_mut().zip(layer).for_each(|(total, strength)| *total += strength);
    }
    let mut running = vec![0.0; TEXELS];
    let level = |sum: f32, total: f32| (sum / total * f32::from(LEVELS) + 0.5) as u8;
    let weights = |layer: &Vec<f32>| {
        let texels = running.iter_mut().zip(layer).zip(&totals).map(|((sum, strength), total)| {
            let before = level(*sum, *total);
            *sum += strength;
            (level(*sum, *total) - before) * (u8::MAX / LEVELS)
        });
        texels.collect()
    };
    strengths.iter().map(weights).collect()
}
