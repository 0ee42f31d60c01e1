//! Seeded chance, for models that differ from each other but not between runs.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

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
