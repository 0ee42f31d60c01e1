//! A chunk's blend maps: the cover's smooth shares, frayed with detail finer than its grid.

use glam::{FloatExt, Vec2};

use super::{
    cover::Cover,
    crags::Crag,
    grid::{Grid, Node, chunk_nodes},
    material::Material,
    patch::{self, TEXELS},
};
use crate::{
    noise::{slab, tiling},
    wow::{BLEND_TEXELS, CHUNK_YARDS, Layer},
};

const GRAIN_TEXELS: usize = 512;
/// Few levels make long runs, and so small files.
const LEVELS: f32 = 8.0;

/// A smaller share, out of 255, never shows.
const FAINTEST_STONE: f32 = 50.0;

/// Repeating sheets of odds that decide which material wins where several meet.
pub struct Grain {
    patches: Vec<f32>,
    cracks: Vec<f32>,
}

impl Grain {
    pub fn new() -> Self {
        const PLATES: i32 = 44;
        let uv = |index| Vec2::new((index % GRAIN_TEXELS) as f32, (index / GRAIN_TEXELS) as f32) / GRAIN_TEXELS as f32;
        let sheet =
            |odds: fn(Vec2) -> f32| (0..GRAIN_TEXELS * GRAIN_TEXELS).map(|index| odds(uv(index)).exp()).collect();
        Self {
            patches: sheet(|uv| 2.0 * tiling(40, uv, 40, 2) + 3.4 * tiling(41, uv, 128, 2)),
            cracks: sheet(|uv| 2.5.lerp(-4.0, slab(42, uv * PLATES as f32, PLATES).to_edge.smoothstep(0.0, 0.36))),
        }
    }

    fn odds(&self, material: Material, (x, y): Node, crag: Crag) -> f32 {
        let (x, y) = (x + 97 * material as usize, y + 173 * material as usize);
        let index = y % GRAIN_TEXELS * GRAIN_TEXELS + x % GRAIN_TEXELS;
        match material {
            Material::Rock | Material::RedRock => crag.bareness * (1.0 - crag.shade),
            Material::DarkRock => crag.bareness * crag.shade,
            Material::Lava => self.cracks[index],
            Material::Road | Material::Surf => 2.0 * self.patches[index].sqrt(),
            _ => self.patches[index],
        }
    }
}

/// Favours the larger shares, so that materials meet along edges instead of fading through each other.
pub fn strength(share: f32) -> f32 {
    share.powi(3)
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
        let on_map = |index: usize| {
            let texel = |chunk: usize, texel: usize| chunk * (BLEND_TEXELS - 1) + texel;
            (texel(first_chunk.0 + chunk.0, index % BLEND_TEXELS), texel(first_chunk.1 + chunk.1, index / BLEND_TEXELS))
        };
        let crags = crags(chunk, on_map, cover, heights);
        let strengths = |material: &Material| {
            let mut texels = patch::texels(chunk, |node| cover[node].shares[*material as usize].into());
            for (index, texel) in texels.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
                *texel = strength(*texel) * grain.odds(*material, on_map(index), crags[index]);
            }
            texels
        };
        apportion(&materials.iter().map(strengths).collect::<Vec<_>>())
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

/// One for each texel of a chunk.
fn crags(chunk: Node, on_map: impl Fn(usize) -> Node, cover: &Grid<Cover>, heights: &Grid<f32>) -> Vec<Crag> {
    let share = |materials: &[Material]| {
        patch::texels(chunk, |node| {
            materials.iter().map(|material| f32::from(cover[node].shares[*material as usize])).sum()
        })
    };
    let stone = share(&Material::STONES);
    if stone.iter().all(|share| *share < FAINTEST_STONE) {
        return vec![Crag::PLAIN; TEXELS];
    }
    let bedded = share(&[Material::RedRock]);
    let slopes = patch::texels(chunk, |node| heights.gradient(node).length());
    let crag = |index: usize| {
        let (x, y) = on_map(index);
        let across = Vec2::new(x as f32, y as f32) * CHUNK_YARDS / (BLEND_TEXELS - 1) as f32;
        let bedded = (2.0 * bedded[index] / stone[index]).min(1.0);
        Crag::at(across.extend(patch::mesh_height(chunk, index, heights)), slopes[index], bedded)
    };
    (0..TEXELS).map(|index| if stone[index] < FAINTEST_STONE { Crag::PLAIN } else { crag(index) }).collect()
}

/// Turns strengths into weights that add up to exactly 255, by rounding their running total.
fn apportion(strengths: &[Vec<f32>]) -> Vec<Vec<u8>> {
    let mut totals = vec![0.0; TEXELS];
    for layer in strengths {
        totals.iter_mut().zip(layer).for_each(|(total, strength)| *total += strength);
    }
    let scales: Vec<f32> = totals.iter().map(|total| LEVELS / total).collect();
    let (mut sums, mut given) = (vec![0.0; TEXELS], vec![0; TEXELS]);
    let weights = |layer: &Vec<f32>| {
        let texels =
            layer.iter().zip(&scales).zip(sums.iter_mut().zip(&mut given)).map(|((strength, scale), (sum, given))| {
                *sum += strength;
                let due = (u16::from((*sum * scale + 0.5) as u8) * 255 / LEVELS as u16) as u8;
                due - std::mem::replace(given, due)
            });
        texels.collect()
    };
    strengths.iter().map(weights).collect()
}
