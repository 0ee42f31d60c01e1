//! A small tiling texture of waves, from which the shaders make ripples, magma and clouds.

use std::f32::consts::TAU;

use glam::{IVec2, UVec2, UVec3, Vec2, Vec4};

use crate::gpu::{Gpu, Texture, TextureSpec};

const SIDE: i32 = 128;
const WAVES: u32 = 48;

/// Slopes in red and green, their height in blue, and a broader height in alpha.
pub fn texture(gpu: &Gpu) -> Texture {
    let spec = TextureSpec::new(UVec2::splat(SIDE as u32), wgpu::TextureFormat::Rgba8Unorm);
    let texture = Texture::new(gpu, TextureSpec { mips: SIDE.ilog2() + 1, ..spec });
    let mut texels = waves();
    for mip in 0..texture.spec.mips {
        let side = SIDE as usize >> mip;
        let bytes: Vec<u8> =
            texels.iter().flat_map(|texel| (*texel * 127.5 + 128.0).to_array().map(|value| value as u8)).collect();
        texture.write(gpu, mip, UVec3::ZERO, UVec2::splat(side as u32), &bytes);
        let corner = |index: usize| index / (side / 2) * 2 * side + index % (side / 2) * 2;
        let mean = |at: usize| (texels[at] + texels[at + 1] + texels[at + side] + texels[at + side + 1]) / 4.0;
        texels = (0..side * side / 4).map(corner).map(mean).collect();
    }
    texture
}

/// Each wave fits the texture a whole number of times, so the sum tiles.
fn waves() -> Vec<Vec4> {
    let circle: Vec<Vec2> = (0..SIDE).map(|step| Vec2::from_angle(step as f32 / SIDE as f32 * TAU)).collect();
    let mut texels = vec![Vec4::ZERO; (SIDE * SIDE) as usize];
    for wave in 0..WAVES {
        // The golden angle spreads the directions evenly.
        let cycles = (Vec2::from_angle(wave as f32 * 2.399_963) * (1.5 * 1.06_f32.powi(wave as i32))).round();
        let (length, phase) = (cycles.length(), (wave * wave * 37 + wave * 11) as i32);
        let slope = cycles / length * 0.11;
        let heights = Vec2::new(0.21 * length.powf(-0.6), 0.36 / length);
        for (index, texel) in (0..).zip(&mut texels) {
            let along = cycles.as_ivec2().dot(IVec2::new(index % SIDE, index / SIDE));
            let turn = circle[((along + phase) & (SIDE - 1)) as usize];
            *texel += Vec4::new(slope.x * turn.x, slope.y * turn.x, heights.x * turn.y, heights.y * turn.x);
        }
    }
    texels
}
