//! A painting surface that wraps at its edges, so that whatever is painted on it tiles.
//!
//! Lengths are in 256ths of the side. A paint's fourth channel is its gloss.

use std::{f32::consts::TAU, ops::Range};

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};

use crate::{
    noise::{Slab, random_point, slab, tiling},
    wow::blp::Image,
};

/// Painted light comes from the south-west, like the sun's.
const TOWARDS_LIGHT: Vec2 = Vec2::new(-0.51, 0.86);

/// A paint from `0xRRGGBB` and a gloss.
pub fn paint(colour: u32, gloss: f32) -> Vec4 {
    let [_, red, green, blue] = colour.to_be_bytes();
    (Vec3::new(red.into(), green.into(), blue.into()) / 255.0).extend(gloss)
}

/// Many small marks of one kind.
pub struct Dabs<'a> {
    pub count: usize,
    /// Half the length of a mark.
    pub reach: Range<f32>,
    /// Its width over its length.
    pub roundness: f32,
    /// How far it stands up: 0 is flat paint, 1 a lit pebble with a shadow.
    pub relief: f32,
    pub opacity: f32,
    pub paints: &'a [Vec4],
}

pub struct Canvas {
    image: Image,
    random: fastrand::Rng,
}

impl Canvas {
    pub fn new(size: usize, seed: u64, ground: Vec4) -> Self {
        Self { image: Image { size, texels: vec![ground; size * size] }, random: fastrand::Rng::with_seed(seed) }
    }

    /// Repaints every texel from its place in the unit square and its paint so far.
    pub fn wash(mut self, repaint: impl Fn(u64, Vec2, Vec4) -> Vec4) -> Self {
        let (size, seed) = (self.image.size, self.random.u64(..1000));
        for (index, texel) in self.image.texels.iter_mut().enumerate() {
            *texel = repaint(seed, Vec2::new((index % size) as f32, (index / size) as f32) / size as f32, *texel);
        }
        self
    }

    /// Clouds of a paint, about `cells` to a side.
    pub fn mottle(self, paint: Vec4, cells: i32, opacity: f32) -> Self {
        self.wash(|seed, uv, below| below.lerp(paint, opacity * tiling(seed, uv, cells, 3).smoothstep(-0.2, 0.6)))
    }

    /// Repaints by the slab under each texel, in a crooked paving of `cells` to a side.
    pub fn pave(self, cells: i32, repaint: impl Fn(Slab, Vec2, Vec4) -> Vec4) -> Self {
        self.wash(|seed, uv, below| {
            let crook = Vec2::new(tiling(seed, uv, 2 * cells, 2), tiling(seed + 1, uv, 2 * cells, 2));
            repaint(slab(seed, uv * cells as f32 + 0.16 * crook, cells), uv, below)
        })
    }

    /// Splits the surface into tilted facets with cracks that come and go between them.
    pub fn fracture(self, cells: i32, depth: f32) -> Self {
        self.pave(cells, |mut slab, uv, below| {
            let open = tiling(cells as u64, uv, cells + 1, 1).smoothstep(-0.35, 0.45);
            let tilt = slab.from_centre.dot(random_point(&mut slab.random) - 0.5);
            let bevel = slab.from_centre.normalize_or_zero().dot(TOWARDS_LIGHT) * slab.to_edge.smoothstep(0.3, 0.04);
            let crack = slab.to_edge.smoothstep(0.07, 0.0) * open;
            let light = 0.2 * (slab.random.f32() - 0.5) + 0.35 * tilt + 0.2 * bevel * open - 0.5 * crack;
            let gloss = 1.0.lerp((0.3 + 1.4 * slab.random.f32()) * (1.0 - crack), depth);
            below * Vec3::splat(1.0 + depth * light).extend(gloss)
        })
    }

    pub fn dab(mut self, dabs: Dabs) -> Self {
        let scale = self.image.size as f32 / 256.0;
        for _ in 0..dabs.count {
            let uv = random_point(&mut self.random);
            // Neighbouring marks lean the same way, as brush strokes and grass do.
            let along = Vec2::from_angle(TAU * (0.45 * tiling(7, uv, 7, 1) + 0.3 * self.random.f32()));
            let reach = scale * dabs.reach.start.lerp(dabs.reach.end, self.random.f32().powi(2));
            let radii = Vec2::new(reach, reach * dabs.roundness);
            let centre = uv * self.image.size as f32;
            let paint = dabs.paints[self.random.usize(..dabs.paints.len())];
            let tone = 0.92 + 0.16 * self.random.f32();
            if dabs.relief > 0.0 {
                let shadow = centre - TOWARDS_LIGHT * (0.4 * radii.y + 0.6);
                let shade = Vec4::new(0.55, 0.58, 0.66, 0.3);
                self.ellipse(shadow, along, radii + 0.7, 0.7 * dabs.relief, |_, below| below * shade);
            }
            self.ellipse(centre, along, radii, dabs.opacity, |offset, _| {
                paint * Vec3::splat(tone + 0.22 * dabs.relief * offset.dot(TOWARDS_LIGHT) / reach).extend(1.0)
            });
        }
        self
    }

    fn ellipse(&mut self, centre: Vec2, along: Vec2, radii: Vec2, opacity: f32, paint: impl Fn(Vec2, Vec4) -> Vec4) {
        let (first, last) = ((centre - radii.x).floor().as_ivec2(), (centre + radii.x).ceil().as_ivec2());
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let offset = IVec2::new(x, y).as_vec2() - centre;
                let inside = 1.0 - (Vec2::new(offset.dot(along), offset.perp_dot(along)) / radii).length();
                if inside > 0.0 {
                    let index = self.wrapped(x, y);
                    let texel = &mut self.image.texels[index];
                    *texel = texel.lerp(paint(offset, *texel), opacity * (1.3 * inside * radii.y.max(1.0)).min(1.0));
                }
            }
        }
    }

    fn wrapped(&self, x: i32, y: i32) -> usize {
        let mask = self.image.size as i32 - 1;
        (y & mask) as usize * self.image.size + (x & mask) as usize
    }

    /// Takes out the broadest changes of colour, which the eye would pick out as a grid once the image repeats.
    pub fn finish(mut self) -> Image {
        const WAVES: i32 = 2;
        let size = self.image.size;
        let phases: Vec<Vec2> = (0..size).map(|step| Vec2::from_angle(TAU * step as f32 / size as f32)).collect();
        let waves = (0..=WAVES).flat_map(|down| (-WAVES..=WAVES).map(move |across| (down, across)));
        for (down, across) in waves.filter(|wave| *wave > (0, 0)) {
            let phase = |index: usize| {
                let (x, y) = (index as i32 & (size as i32 - 1), (index >> size.ilog2()) as i32);
                phases[(across * x + down * y) as usize & (size - 1)]
            };
            let (mut cosine, mut sine) = (Vec4::ZERO, Vec4::ZERO);
            for (index, texel) in self.image.texels.iter().enumerate() {
                cosine += *texel * phase(index).x;
                sine += *texel * phase(index).y;
            }
            for (index, texel) in self.image.texels.iter_mut().enumerate() {
                *texel -= (cosine * phase(index).x + sine * phase(index).y) * (2.0 / (size * size) as f32);
            }
        }
        self.image
    }
}
