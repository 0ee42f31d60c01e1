//! Paints the ground. A map describes its land by distances to smooth outlines, and textures meet along those
//! outlines pixel by pixel, so that no edge follows the grid of cells.

mod textures;

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4, Vec4Swizzles, ivec2, vec2, vec4};

use self::textures::PERIOD_PX;
pub use self::textures::Textures;
use super::art::{
    grid::{Grid, points},
    paint::courses,
    picture::{Picture, opacity, pixel, rgb},
    render::CELL_PX,
};
use crate::noise::blobs;

const SAMPLE_PX: i32 = 16;
pub const RIPPLE_FRAMES: u8 = 12;
const RIPPLE_PERIOD_PX: IVec2 = ivec2(192, 128);
/// How far the water lies below the land, on screen.
const BANK_PX: i32 = 11;

/// The ground at one point. Distances are in cells to the edge of each surface, negative on it. The rest is grass.
#[derive(Clone, Copy)]
pub struct Land {
    pub water: f32,
    pub earth: f32,
    pub cobbles: f32,
    pub tilled: f32,
    /// Multiplies the colour of grass and earth.
    pub tint: Vec3,
}

impl Land {
    fn new(distances: Vec4, tint: Vec3) -> Self {
        let [water, earth, cobbles, tilled] = distances.to_array();
        Self { water, earth, cobbles, tilled, tint }
    }
}

/// A round square, paved in rings.
#[derive(Clone, Copy)]
pub struct Plaza {
    pub center: Vec2,
    pub radius: f32,
}

pub struct Terrain<'a> {
    textures: &'a Textures,
    plaza: Option<Plaza>,
    distances: Grid<Vec4>,
    tints: Grid<Vec3>,
    ripples: Vec<Grid<f32>>,
}

impl<'a> Terrain<'a> {
    /// `land` takes a position in cells, where whole numbers are the centres of cells.
    pub fn new(textures: &'a Textures, cells: IVec2, plaza: Option<Plaza>, land: &dyn Fn(Vec2) -> Land) -> Self {
        let size = cells * CELL_PX / SAMPLE_PX + 1;
        let lands = Grid::from_fn(IVec2::ZERO, size, |at| land((at * SAMPLE_PX).as_vec2() / CELL_PX.as_vec2() - 0.5));
        Self {
            textures,
            plaza,
            distances: lands.map(|land| vec4(land.water, land.earth, land.cobbles, land.tilled)),
            tints: lands.map(|land| land.tint),
            ripples: (0..RIPPLE_FRAMES).map(ripples).collect(),
        }
    }

    fn samples(&self, px: IVec2) -> (Vec4, Vec3) {
        let at = px.as_vec2() / SAMPLE_PX as f32;
        (self.distances.between(at), self.tints.between(at))
    }

    pub fn land(&self, cell: IVec2) -> Land {
        let (distances, tint) = self.samples((cell * CELL_PX + CELL_PX / 2).max(IVec2::ZERO));
        Land::new(distances, tint)
    }

    /// The distance to the water's ragged edge.
    fn shore(&self, px: IVec2) -> f32 {
        let px = px.max(IVec2::ZERO);
        self.distances.between(px.as_vec2() / SAMPLE_PX as f32).x + 0.5 * (self.textures.earth[px % PERIOD_PX].w - 0.5)
    }

    /// The back tile that covers 2×2 cells from `cell`.
    pub fn tile(&self, cell: IVec2) -> Picture {
        let mut values = Vec::with_capacity(4 * CELL_PX.element_product() as usize);
        for span in points(IVec2::ZERO, CELL_PX * 2 / ivec2(SAMPLE_PX, 1)) {
            // Between two samples of a row, the land changes linearly.
            let start = cell * CELL_PX + span * ivec2(SAMPLE_PX, 1);
            let [left, right] = [start, start + ivec2(SAMPLE_PX, 0)].map(|px| self.samples(px));
            values.extend((0..SAMPLE_PX).map(|step| {
                let part = step as f32 / SAMPLE_PX as f32;
                let land = Land::new(left.0.lerp(right.0, part), left.1.lerp(right.1, part));
                pixel(self.color(start.with_x(start.x + step), land), 1.0)
            }));
        }
        Picture { origin: IVec2::ZERO, size: CELL_PX * 2, values }
    }

    #[inline]
    fn color(&self, px: IVec2, land: Land) -> Vec3 {
        let texel = px % PERIOD_PX;
        let (grass, earth) = (self.textures.grass[texel], self.textures.earth[texel]);
        let ragged = earth.w - 0.5;
        let mut color = grass.xyz();
        let bare = land.earth.min(land.tilled - 0.3).min(land.cobbles - 0.35).min(land.water - 0.2) + ragged * 1.1;
        if bare < 0.7 {
            // Grass yellows as it thins, and its tallest blades are the last to go.
            color = color.lerp(rgb(0xA0A250), 0.4 * bare.smoothstep(0.7, -0.1));
            let soil = earth.xyz() * (1.0 - 0.16 * bare.smoothstep(-0.45, 0.0));
            color = color.lerp(soil, (bare + grass.w * 0.4).smoothstep(0.2, 0.08));
        }
        if land.tilled < 0.3 {
            let furrow = (px.as_vec2() / CELL_PX.as_vec2()).element_sum() * TAU + ragged * 2.0;
            let soil = earth.xyz() * rgb(0xB09C90) * (1.0 + 0.2 * furrow.sin());
            color = color.lerp(soil, (land.tilled + ragged * 0.4).smoothstep(0.1, -0.1));
        }
        color *= land.tint;
        if land.cobbles < 0.4 {
            let stone = self.textures.cobbles[texel];
            if land.cobbles < if stone.w > 0.0 { stone.w * 0.7 - 0.35 } else { -0.25 } {
                color = stone.xyz() * (0.96 + 0.2 * ragged) * land.tint.y.min(1.0);
            }
            color = self.flagstones(px, ragged).unwrap_or(color);
        }
        if land.water < 0.6 { self.flooded(px, color, land.tint) } else { color }
    }

    fn flagstones(&self, px: IVec2, wear: f32) -> Option<Vec3> {
        const RING: f32 = 0.62;
        let plaza = self.plaza?;
        let from_center = px.as_vec2() / CELL_PX.as_vec2() - 0.5 - plaza.center;
        let inwards = (plaza.radius - from_center.length()) / RING;
        if inwards < -0.08 {
            return None;
        }
        let ring = inwards.floor();
        let stones = ((plaza.radius - ring * RING) * TAU / 0.85).round();
        let along = (-from_center).perp().to_angle() / TAU * stones;
        let color = match ring as i32 {
            0 | 5 => rgb(0xA49C8C),
            4 => rgb(0xBC9678),
            _ => rgb(0xD0C09C),
        };
        let light = courses(vec2(along, inwards) + wear * 0.06, vec2(0.04, 0.06));
        Some(color * (0.25 + 0.75 * light + 0.16 * wear))
    }

    fn flooded(&self, px: IVec2, dry: Vec3, tint: Vec3) -> Vec3 {
        let shore = self.shore(px);
        if shore > 0.0 {
            return dry * (1.0 - 0.18 * shore.smoothstep(0.25, 0.0));
        }
        // Seen from the south, the northern bank shows its face and hides nothing.
        let level = self.shore(px - ivec2(0, BANK_PX));
        let stones = self.textures.cobbles[px * 2 % PERIOD_PX].xyz();
        if level > 0.0 {
            return stones * rgb(0xB49C7C) * (0.6 + 0.4 * level.smoothstep(0.0, 0.22)) * tint.y;
        }
        let depth = -shore.max(level);
        let shallows = (stones * rgb(0x90C8B4)).lerp(rgb(0x48A0A0), 0.35 + 0.65 * depth.smoothstep(0.0, 1.0));
        shallows.lerp(rgb(0x2A6C8C), depth.smoothstep(0.3, 2.0)) * (1.0 - 0.3 * level.smoothstep(-0.4, 0.0))
    }

    /// The frames of light on the water in a cell, if it has any. They leave clear what `floating` covers.
    pub fn ripples(&self, cell: IVec2, floating: &Picture) -> Option<Vec<Picture>> {
        if self.land(cell).water > 0.9 {
            return None;
        }
        let depths =
            Grid::from_fn(cell * CELL_PX, CELL_PX, |px| -self.shore(px).max(self.shore(px - ivec2(0, BANK_PX))));
        let frame = |(frame, ripples): (usize, &Grid<f32>)| {
            let tide = frame as f32 / RIPPLE_FRAMES as f32 * TAU;
            Picture::from_fn(IVec2::ZERO, CELL_PX, |at| {
                let px = depths.origin + at;
                let depth = depths[px];
                if depth < 0.0 {
                    return 0;
                }
                let mut light = ripples[px % RIPPLE_PERIOD_PX] * depth.smoothstep(0.0, 0.5);
                if depth < 0.25 {
                    let reach = 0.1 + 0.06 * (tide + self.textures.earth[px % PERIOD_PX].w * 14.0).sin();
                    light = light.max(0.45 * (depth - reach).abs().smoothstep(0.06, 0.02));
                }
                pixel(rgb(0xD8F8F8), (light * (1.0 - opacity(floating[at])) * 7.5).round() / 7.5)
            })
        };
        let frames: Vec<_> = self.ripples.iter().enumerate().map(frame).collect();
        (!frames[0].is_blank()).then_some(frames)
    }
}

/// Wavelets that swell and fade out of step with each other, so that the loop has no beat.
fn ripples(frame: u8) -> Grid<f32> {
    Grid::from_fn(IVec2::ZERO, RIPPLE_PERIOD_PX, |px| {
        let at = px.as_vec2() / RIPPLE_PERIOD_PX.as_vec2();
        let noise = |at: Vec2, count: IVec2, seed| blobs(at * count.as_vec2(), count, seed);
        let phase = (frame as f32 / RIPPLE_FRAMES as f32 + 2.0 * noise(at, ivec2(3, 4), 1)) * TAU;
        let swayed = at + Vec2::from_angle(phase) * vec2(0.012, 0.008) + vec2(0.0, 0.03 * noise(at, ivec2(12, 6), 2));
        let crest = noise(swayed, ivec2(9, 30), 3) + 0.07 * phase.sin();
        0.13 * crest.smoothstep(0.6, 0.66) + 0.34 * crest.smoothstep(0.84, 0.95)
    })
}
