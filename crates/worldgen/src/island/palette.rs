//! Fits the ground cover into four layers a chunk without leaving a seam.
//!
//! Each chunk keeps the materials that it would miss most. One that it drops fades out in its neighbours before it
//! reaches the border. Each chunk corner has an anchor material that all four chunks keep, to fill what is left bare.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};

use super::{
    blend,
    cover::Cover,
    grid::{FINE_STEPS_PER_CHUNK, Grid, Node, chunk_nodes, nodes},
    material::{MATERIALS, Material},
};
use crate::{
    noise::{Noise, neighbourhood},
    wow::MAX_LAYERS,
};

/// Changes the shares so that no chunk, with its borders, holds more than four materials.
pub fn limit(cover: &Grid<Cover>, importance: impl Fn(Material) -> f32 + Sync) -> Grid<Cover> {
    let chunks = cover.side() / FINE_STEPS_PER_CHUNK;
    let needs = Grid::over(cover.extent, chunks, |chunk, _| need(cover, chunk, &importance));
    let anchors = Grid::over(cover.extent, chunks + 1, |(column, row), _| {
        let around = |at: usize| at.saturating_sub(1)..=at.min(chunks - 1);
        // The material that the chunk with least use for it needs most costs the fewest layers.
        let worth = |material: &usize| {
            let needed = || nodes(around(column), around(row)).map(|chunk| needs[chunk][*material]);
            (needed().min(), needed().sum::<u32>())
        };
        (0..MATERIALS).filter(|material| *material != Material::Road as usize).max_by_key(worth).unwrap_or(0)
    });
    let dropped = Grid::over(cover.extent, chunks, |(column, row), _| {
        let need = needs[(column, row)];
        let anchored = |material| nodes(column..=column + 1, row..=row + 1).any(|corner| anchors[corner] == material);
        let mut ranked: Vec<usize> = (0..MATERIALS).collect();
        ranked.sort_by_key(|material| std::cmp::Reverse((anchored(*material), need[*material])));
        ranked.split_off(MAX_LAYERS).into_iter().filter(|material| need[*material] > 0).collect::<Vec<_>>()
    });

    let fray = Noise::new(30, 17.0, 1);
    Grid::over(cover.extent, cover.side(), |node, point| {
        let mut shares = cover[node].shares;
        let at = Vec2::new(node.0 as f32, node.1 as f32) / FINE_STEPS_PER_CHUNK as f32;
        for chunk in neighbourhood(at.as_ivec2()).map(|chunk| chunk.clamp(IVec2::ZERO, IVec2::splat(chunks as i32 - 1)))
        {
            for &material in &dropped[(chunk.x as usize, chunk.y as usize)] {
                if shares[material] > 0 {
                    let distance = at.distance(at.clamp(chunk.as_vec2(), chunk.as_vec2() + 1.0));
                    let start = 0.1 + 0.1 * fray.at(point).max(-1.0);
                    shares[material] = (f32::from(shares[material]) * distance.smoothstep(start, start + 0.3)) as u8;
                }
            }
        }
        let bare = 40.0 - shares.iter().map(|share| f32::from(*share)).sum::<f32>();
        if bare > 0.0 {
            for (corner, weight) in anchors.corners(point) {
                shares[anchors[corner]] += (bare * weight) as u8;
            }
        }
        Cover { shares, ..cover[node] }
    })
}

/// How much a chunk would miss each material.
fn need(cover: &Grid<Cover>, chunk: Node, importance: impl Fn(Material) -> f32) -> [u32; MATERIALS] {
    let mut totals = [0; MATERIALS];
    for node in chunk_nodes(chunk) {
        totals.iter_mut().zip(cover[node].shares).for_each(|(total, share)| *total += u32::from(share));
    }
    Material::ALL.map(|material| (totals[material as usize] as f32 * importance(material)).ceil() as u32)
}

/// Where a plant or a stone was dropped, tints those of its kind towards the colour that was wanted, so that no patch
/// shows. `colours` are the means of the materials' textures.
pub fn restore_colours(wanted: &Grid<Cover>, limited: &Grid<Cover>, colours: &[Vec3; MATERIALS]) -> Grid<Cover> {
    Grid::over(wanted.extent, wanted.side(), |node, _| {
        let Cover { shares, mut tint } = limited[node];
        if shares != wanted[node].shares {
            let total: f32 = shares.iter().map(|share| blend::strength((*share).into())).sum();
            for kind in [Material::PLANTS, Material::STONES] {
                let [before, after] = [wanted[node].shares, shares].map(|shares| {
                    let part =
                        |material: usize| colours[material].extend(1.0) * blend::strength(shares[material].into());
                    kind.iter().map(|material| part(*material as usize)).sum::<Vec4>()
                });
                if before.w > 0.0 && after.w > 0.0 {
                    tint *= Vec3::ONE.lerp((before / before.w / (after / after.w)).truncate(), after.w / total);
                }
            }
        }
        Cover { shares, tint }
    })
}
