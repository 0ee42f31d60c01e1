//! How each ground texture is painted. One image covers one cell, a little over four yards.

use std::{f32::consts::TAU, ops::Range};

use anyhow::Result;
use glam::{FloatExt, Vec3, Vec4};

use super::{
    canvas::{Canvas, Dabs, paint},
    material::Material,
};
use crate::{
    noise::{Slab, tiling},
    wow::blp::{self, Image, Usage},
};

/// Hands the material's files to `save`, and gives its mean colour.
pub fn save(material: Material, save: impl Fn(&str, &[u8]) -> Result<()>) -> Result<Vec3> {
    let image = draw(material);
    let mean = image.mean();
    save(&material.texture(), &blp::encode(&image, Usage::Ground))?;
    if mean.w > 0.01 {
        save(&material.specular_texture(), &blp::encode(&image, Usage::GroundWithSpecular))?;
    }
    Ok(mean.truncate())
}

fn draw(material: Material) -> Image {
    let canvas = |size, colour, gloss| Canvas::new(size, material as u64, paint(colour, gloss));
    match material {
        Material::Grass => turf(canvas(512, 0x46662F, 0.0), [0x507334, 0x5E803B, 0x708F43, 0x87A052]),
        Material::Meadow => turf(canvas(256, 0x66822F, 0.0), [0x6C8A32, 0x7F983A, 0x93A544, 0xA9B155]).dab(pebbles(
            70,
            1.0..1.8,
            &matt([0xE9E3B8, 0xE6C84E, 0xC9B6D8]),
        )),
        Material::ForestFloor => canvas(256, 0x33401F, 0.0)
            .mottle(paint(0x2A4C26, 0.0), 8, 0.9)
            .dab(leaves(900, &matt([0x4E5029, 0x47562A, 0x3A5A28])))
            .dab(leaves(2400, &matt([0x2F5A2C, 0x386434, 0x447038])))
            .dab(leaves(500, &matt([0x4F7C3C, 0x5C8640, 0x587838]))),
        Material::Sand => ripples(canvas(256, 0xD9C595, 0.06).mottle(paint(0xCDB683, 0.1), 9, 0.6), 0.035)
            .dab(specks(5000, &[paint(0xEADBB2, 0.5), paint(0xBCA574, 0.0)]))
            .dab(pebbles(24, 0.9..1.8, &[paint(0xEFE6CF, 0.5), paint(0xB5A284, 0.3)])),
        Material::Mud => canvas(256, 0x514F31, 0.15)
            .mottle(paint(0x3E432B, 0.7), 8, 0.9)
            .fracture(11, 0.6)
            .dab(blades(700, &matt([0x55602C, 0x666A32]))),
        Material::Ash => canvas(256, 0x2F2B2D, 0.05)
            .mottle(paint(0x3D3737, 0.0), 9, 0.8)
            .fracture(9, 0.9)
            .dab(pebbles(420, 1.0..4.0, &[paint(0x2C292C, 0.6), paint(0x453F3E, 0.1), paint(0x40302C, 0.1)])),
        Material::Dust => canvas(256, 0xBC966A, 0.0)
            .mottle(paint(0xAD8359, 0.0), 9, 0.7)
            .fracture(12, 0.4)
            .dab(pebbles(170, 0.9..3.0, &matt([0xA8704A, 0xD3AE7E])))
            .dab(blades(260, &matt([0xA79A54, 0x8F8C48]))),
        Material::Gravel => canvas(256, 0x847B68, 0.05).dab(pebbles(
            3000,
            1.6..6.0,
            &[paint(0xABA491, 0.3), paint(0x98958A, 0.4), paint(0xB8AE94, 0.2), paint(0x8E8770, 0.2)],
        )),
        Material::Rock => stone(canvas(256, 0xACA89C, 0.16), [0xB4AE9E, 0xA4A49C, 0x9CA086]),
        Material::DarkRock => stone(canvas(256, 0x42454C, 0.08), [0x4A4A4A, 0x3E424A, 0x424A40]),
        Material::RedRock => stone(canvas(256, 0xBE8C6A, 0.12), [0xC69876, 0xB48062, 0xC8A47E]),
        Material::Snow => ripples(canvas(256, 0xD6DCE4, 0.06).mottle(paint(0xCAD2E0, 0.04), 8, 0.7), 0.015)
            .dab(specks(1300, &[paint(0xE8EEF8, 1.0)])),
        Material::Ice => canvas(256, 0x8CB0D0, 0.75)
            .mottle(paint(0x9CBCD8, 0.45), 11, 0.7)
            .fracture(11, 0.25)
            .pave(13, |slab, _, below| below.lerp(paint(0xEFF8FC, 1.0), 0.45 * slab.to_edge.smoothstep(0.06, 0.0))),
        Material::Surf => canvas(256, 0xC8DCD8, 0.0)
            .pave(12, |slab, _, below| below.lerp(paint(0xF8FCFC, 0.0), slab.to_edge.smoothstep(0.45, 0.1))),
        Material::Road => canvas(256, 0xA08558, 0.0)
            .mottle(paint(0x8B7049, 0.0), 9, 0.8)
            .pave(13, |slab, _, dirt| cobble(slab, dirt))
            .dab(pebbles(260, 0.8..2.2, &matt([0xB9A682, 0x857155]))),
        Material::Lava => canvas(256, 0x8A240C, 0.0).mottle(paint(0xC8380A, 0.0), 8, 0.8).pave(9, |slab, _, below| {
            let glow = below.lerp(paint(0xFF6410, 0.0), slab.to_edge.smoothstep(0.55, 0.1));
            glow.lerp(paint(0xFFC23A, 0.0), slab.to_edge.smoothstep(0.18, 0.02))
        }),
    }
    .finish()
}

fn matt<const N: usize>(colours: [u32; N]) -> [Vec4; N] {
    colours.map(|colour| paint(colour, 0.0))
}

/// Grass in coats, from the shaded roots to the lit tips, gathered into tufts.
fn turf(canvas: Canvas, greens: [u32; 4]) -> Canvas {
    let greens = matt(greens);
    canvas
        .dab(strokes(500, &greens[..3]))
        .dab(blades(3600, &greens[..2]))
        .dab(blades(2600, &greens[1..3]))
        .dab(blades(900, &greens[2..]))
        .pave(13, |mut tuft, _, below| {
            let light =
                0.05 * (tuft.random.f32() - 0.5) + 0.12 * (tuft.from_centre.length().smoothstep(0.75, 0.1) - 0.55);
            below * (1.0 + light)
        })
}

fn stone(canvas: Canvas, [warm, cool, lichen]: [u32; 3]) -> Canvas {
    canvas
        .dab(strokes(900, &[paint(warm, 0.3), paint(cool, 0.2)]))
        .fracture(8, 0.42)
        .fracture(17, 0.36)
        .dab(specks(1500, &matt([lichen, cool])))
        .dab(specks(700, &[paint(warm, 1.0)]))
}

/// Wind-blown ridges.
fn ripples(canvas: Canvas, depth: f32) -> Canvas {
    canvas.wash(|seed, uv, below| {
        let phase = 5.0 * uv.x + 12.0 * uv.y + 0.9 * tiling(seed, uv, 5, 2);
        below * Vec3::splat(1.0 + depth * (TAU * phase).sin()).extend(1.0)
    })
}

/// Worn stones, some sunk out of sight in the dirt.
fn cobble(mut slab: Slab, dirt: Vec4) -> Vec4 {
    let showing = slab.random.f32().smoothstep(0.15, 0.6);
    let stone = paint(0xC2B08C, 0.2).lerp(paint(0xA39884, 0.3), slab.random.f32());
    let lit = stone * Vec3::splat(1.0 + 0.2 * slab.from_centre.y).extend(1.0);
    let joint = dirt * (1.0 - 0.2 * showing * slab.to_edge.smoothstep(0.0, 0.12));
    joint.lerp(lit, showing * slab.to_edge.smoothstep(0.12, 0.22))
}

fn marks(count: usize, reach: Range<f32>, [roundness, relief, opacity]: [f32; 3], paints: &[Vec4]) -> Dabs<'_> {
    Dabs { count, reach, roundness, relief, opacity, paints }
}

fn strokes(count: usize, paints: &[Vec4]) -> Dabs<'_> {
    marks(count, 6.0..15.0, [0.45, 0.0, 0.4], paints)
}

fn blades(count: usize, paints: &[Vec4]) -> Dabs<'_> {
    marks(count, 4.0..8.0, [0.16, 0.25, 0.9], paints)
}

fn leaves(count: usize, paints: &[Vec4]) -> Dabs<'_> {
    marks(count, 2.8..5.5, [0.5, 0.6, 1.0], paints)
}

fn specks(count: usize, paints: &[Vec4]) -> Dabs<'_> {
    marks(count, 0.8..1.6, [0.9, 0.0, 0.7], paints)
}

fn pebbles(count: usize, reach: Range<f32>, paints: &[Vec4]) -> Dabs<'_> {
    marks(count, reach, [0.75, 1.0, 1.0], paints)
}
