//! Painting with light, for art that is drawn additively.

use glam::{IVec2, Vec2, Vec3};

use super::{
    grid::{Grid, points},
    picture::{Picture, pixel},
};

const OPAQUE_BLACK: u32 = 0xFF00_0000;

pub type Radiance = Grid<Vec3>;

impl Radiance {
    pub fn dark(min: IVec2, max: IVec2) -> Self {
        Self::filled(min, max - min, Vec3::ZERO)
    }

    /// Adds a soft ellipse of light.
    pub fn spot(&mut self, center: Vec2, radii: Vec2, color: Vec3) {
        let (min, max) = ((center - radii).floor().as_ivec2(), (center + radii).ceil().as_ivec2());
        for at in points(min.max(self.origin), max.min(self.end())) {
            let strength = (1.0 - ((at.as_vec2() + 0.5 - center) / radii).length_squared()).max(0.0);
            self[at] += color * strength.powi(3);
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Vec3) {
        let spots = (from.distance(to) * 2.0 / radius).ceil();
        for step in 0..spots as u32 {
            self.spot(from.lerp(to, step as f32 / spots), Vec2::splat(radius), color * 0.55);
        }
    }

    /// The light on opaque black, as the games store effects: only additive blending hides the box.
    pub fn picture(&self) -> Picture {
        self.map(|&light| pixel(light, 1.0))
    }

    pub fn trimmed_picture(&self) -> Picture {
        self.picture().trimmed(OPAQUE_BLACK)
    }
}
