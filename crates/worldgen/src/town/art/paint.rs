//! Surface colours and their patterns. Patterns are laid out from position and normal, so models need no UVs.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};

use super::picture::rgb;
use crate::noise::{hash, wobble};

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Matte,
    Shiny,
    /// Gives its own light, so shade leaves it alone.
    Glowing,
    /// Soft light and no ink lines, which would turn foliage into scribble.
    Leaf,
    Plaster,
    Masonry,
    Boards,
    Timber,
    RoofTile,
    Thatch,
    Rock,
    MossyRock,
    /// Fades upwards into the dark.
    CaveRock,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub color: Vec3,
    pub finish: Finish,
}

impl Finish {
    pub const fn of(self, hex: u32) -> Paint {
        Paint { color: rgb(hex), finish: self }
    }
}

pub const WOOD: Paint = Finish::Timber.of(0x9A6B3E);
pub const DARK_WOOD: Paint = Finish::Timber.of(0x5A3A26);
pub const BOARDS: Paint = Finish::Boards.of(0xA87C4C);
pub const LACQUER: Paint = Finish::Timber.of(0xBC3A28);
pub const STONE: Paint = Finish::Rock.of(0xB4AC98);
pub const MASONRY: Paint = Finish::Masonry.of(0xACA48C);
pub const STRAW: Paint = Finish::Thatch.of(0xD0AA5C);
pub const GOLD: Paint = Finish::Shiny.of(0xE8B640);
pub const IRON: Paint = Finish::Shiny.of(0x4A4C56);
pub const STEEL: Paint = Finish::Shiny.of(0xC4CEDA);
pub const BONE: Paint = Finish::Matte.of(0xE8E0C8);
pub const BLACK: Paint = Finish::Matte.of(0x161214);

impl Paint {
    pub fn toned(self, factor: f32) -> Self {
        Self { color: self.color * factor, ..self }
    }

    pub fn color_at(&self, at: Vec3, normal: Vec3) -> Vec3 {
        // Level faces are laid out along the diagonals, which is how buildings stand.
        let uv = || match normal.z.abs() > 0.95 {
            true => vec2(at.x + at.y, at.x - at.y) * FRAC_1_SQRT_2,
            false => vec2(normal.xy().normalize().perp_dot(at.xy()), at.z),
        };
        let mottle = |scale: f32| wobble(vec2(at.x + at.z * 0.37, at.y * 0.7 - at.z) * scale, 1);
        let mossy = |amount: f32| self.color.lerp(rgb(0x6C8438), amount);
        match self.finish {
            Finish::Matte | Finish::Shiny | Finish::Glowing | Finish::Leaf => self.color,
            Finish::Plaster => {
                let damp = (at.z + 0.4 * wobble(uv() * vec2(5.0, 1.0), 2)).smoothstep(1.3, 0.3);
                self.color.lerp(rgb(0x9A8664), damp * 0.45) * (1.0 + 0.04 * mottle(2.5) + 0.025 * mottle(14.0))
            }
            Finish::Masonry => {
                let moss = (mottle(1.3) + 0.3 * mottle(7.0) + 0.3 - at.z * 0.35).smoothstep(0.1, 0.9);
                mossy(moss * 0.45) * (courses(uv() / vec2(0.55, 0.28), vec2(0.07, 0.16)) + 0.06 * mottle(12.0))
            }
            Finish::Boards => {
                let across = uv().x / 0.24;
                let gap = (across - across.floor()).smoothstep(0.0, 0.22);
                let tone = 0.86 + 0.24 * hash(ivec2(across.floor() as i32, 0), 3);
                self.color * (tone * (0.55 + 0.45 * gap) + 0.07 * wobble(uv() * vec2(24.0, 2.0), 4))
            }
            Finish::Timber => self.color * (1.0 + 0.08 * mottle(3.0) + 0.08 * mottle(17.0)),
            Finish::RoofTile => {
                let course = at.z / 0.17;
                let tile =
                    hash(ivec2(((at.x + at.y) * 2.6) as i32 + 64 * ((at.x - at.y) * 2.6) as i32, course as i32), 5);
                let lap = 0.74 + 0.26 * course.fract().smoothstep(1.0, 0.6);
                mossy(0.3 * mottle(0.9).smoothstep(0.2, 0.9)) * lap * (0.94 + 0.2 * tile + 0.08 * mottle(1.7))
            }
            Finish::Thatch => {
                let straws = wobble(vec2(at.x * 26.0, (at.z - at.y) * 2.5), 6);
                let layer = (at.z / 0.42 + 0.16 * straws).rem_euclid(1.0);
                self.color * (1.02 - 0.24 * layer * layer + 0.13 * straws + 0.08 * mottle(1.5))
            }
            Finish::Rock => self.color * (1.0 + 0.09 * mottle(3.0) + 0.07 * mottle(13.0)),
            Finish::CaveRock => {
                let strata = wobble(vec2(at.x * 1.4, at.z * 7.0 + at.x), 7);
                self.color * (1.0 + 0.12 * strata + 0.08 * mottle(13.0)) * (0.12 + 0.88 * at.z.smoothstep(3.6, 0.4))
            }
            Finish::MossyRock => {
                let strata = wobble(vec2(at.x * 0.9, at.z * 3.0 + at.x * 0.5), 7).abs().smoothstep(0.12, 0.0);
                let moss = (normal.z * 0.6 + 0.28 + 0.25 * mottle(1.4) + 0.14 * mottle(9.0)).smoothstep(0.72, 0.92);
                // Warm where the sun has bleached it, and cool and damp towards its foot.
                let weathering = normal.z * 0.35 - normal.x * 0.4 + 0.4 * at.z.smoothstep(0.0, 2.2);
                self.color.lerp(rgb(0x587434), moss * 0.9)
                    * rgb(0x9CA4B8).lerp(Vec3::new(1.22, 1.18, 1.08), weathering.smoothstep(-0.25, 0.85))
                    * (1.0 + 0.1 * mottle(3.0) + 0.08 * mottle(13.0) - 0.2 * strata)
            }
        }
    }
}

/// The brightness of staggered blocks, each one unit square, with a dark joint and a lit upper edge.
pub fn courses(at: Vec2, joint: Vec2) -> f32 {
    let row = at.y.floor();
    let shifted = vec2(at.x + row * 0.5 + 0.3 * hash(ivec2(0, row as i32), 8), at.y);
    let inside = shifted - shifted.floor();
    let face = inside.x.smoothstep(0.0, joint.x * 1.6) * inside.y.smoothstep(0.0, joint.y * 1.6);
    let tone = 0.88 + 0.22 * hash(shifted.floor().as_ivec2(), 9) + 0.08 * inside.y.smoothstep(0.7, 0.95);
    0.56 + (tone - 0.56) * face
}
