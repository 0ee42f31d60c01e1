//! Seeded chance, and noise that can repeat so that ground textures tile.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2};

/// A number from 0 to 1 that depends only on the point and the seed.
#[inline]
pub fn hash(at: IVec2, seed: u32) -> f32 {
    let mut bits = (at.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (at.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Value noise from 0 to 1 that repeats every `period`.
#[inline]
pub fn tiling(at: Vec2, period: IVec2, seed: u32) -> f32 {
    let corner = at.floor();
    let (x, y) = ((at.x - corner.x).smoothstep(0.0, 1.0), (at.y - corner.y).smoothstep(0.0, 1.0));
    let low = corner.as_ivec2().rem_euclid(period);
    let high = IVec2::select((low + 1).cmpeq(period), IVec2::ZERO, low + 1);
    let row = |y| hash(ivec2(low.x, y), seed) * (1.0 - x) + hash(ivec2(high.x, y), seed) * x;
    row(low.y) * (1.0 - y) + row(high.y) * y
}

/// Value noise from -1 to 1.
#[inline]
pub fn wobble(at: Vec2, seed: u32) -> f32 {
    tiling(at, IVec2::splat(1024), seed) * 2.0 - 1.0
}

pub struct Chance(fastrand::Rng);

impl Chance {
    pub fn new(seed: u32) -> Self {
        Self(fastrand::Rng::with_seed(seed.into()))
    }

    pub fn unit(&mut self) -> f32 {
        self.0.f32()
    }

    pub fn range(&mut self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.unit()
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.0.u32(..choices.len() as u32) as usize]
    }

    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        Vec2::from_angle(self.unit() * TAU) * self.unit().sqrt() * radius
    }

    pub fn direction(&mut self) -> Vec3 {
        let z = self.range(-1.0, 1.0);
        (Vec2::from_angle(self.unit() * TAU) * (1.0 - z * z).sqrt()).extend(z)
    }
}
