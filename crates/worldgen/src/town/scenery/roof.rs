//! Roofs: tiled, with hollow slopes and upswept corners, or thatched.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::{
    noise::wobble,
    town::art::{
        model::{Model, SIDES, spread},
        paint::{DARK_WOOD, Finish, Paint},
    },
};

const RIB_SPACING: f32 = 0.26;

/// The ridge runs along x.
#[derive(Clone, Copy)]
pub struct Roof {
    pub paint: Paint,
    pub half_size: Vec2,
    pub eave_height: f32,
    pub rise: f32,
    /// How far the end slopes climb before the gable: 0 for none, 1 for all the way.
    pub hip: f32,
}

impl Roof {
    fn is_thatch(&self) -> bool {
        self.paint.finish == Finish::Thatch
    }

    fn hip_depth(&self) -> f32 {
        self.hip * self.half_size.y
    }

    /// The point of the roof over (x, y), which lies `inset` from the eave of its slope.
    fn point(&self, x: f32, y: f32, inset: f32) -> Vec3 {
        let climb = inset / self.half_size.y;
        let height = if self.is_thatch() {
            self.rise * climb * (1.35 - 0.35 * climb) + 0.05 * wobble(vec2(x, y) * 3.0, 1)
        } else {
            let from_corner = (self.half_size - vec2(x, y).abs()).max_element();
            let sweep = (1.0 - from_corner / self.half_size.y.min(2.0)).max(0.0).powi(2);
            self.rise * climb * (0.5 + 0.5 * climb) + sweep * self.half_size.y.min(2.0) * 0.22
        };
        vec3(x, y, self.eave_height + height)
    }

    pub fn build(&self, model: &mut Model) {
        let Vec2 { x: length, y: depth } = self.half_size;
        let (hip, ridge) = (self.hip_depth(), length - self.hip_depth());
        let trim = self.paint.toned(if self.is_thatch() { 0.85 } else { 1.18 });
        for side in SIDES {
            self.slope(model, length, depth, &|along, inset| self.point(along, side * (depth - inset), inset));
            if hip > 0.0 {
                self.slope(model, depth, hip, &|along, inset| self.point(side * (length - inset), along, inset));
            }
            let gable = |y: f32| self.point(side * (ridge - 0.2).max(0.0), y, depth - y.abs()) - Vec3::Z * 0.05;
            if self.hip < 1.0 {
                let edge: Vec<_> = spread(hip - depth, depth - hip, 9).map(gable).collect();
                let foot = gable(depth - hip).with_y(0.0) - Vec3::Z * 0.3;
                edge.windows(2).for_each(|pair| model.face(Finish::Boards.of(0x8A5434), &[foot, pair[0], pair[1]]));
            }
            for front in SIDES {
                let edge = |inset: f32| {
                    self.point(side * (length - inset.min(hip)), front * (depth - inset), inset) + Vec3::Z * 0.06
                };
                if hip > 0.0 {
                    model.tube(trim, 7, [0.07, 0.11], &|t| edge(t * hip - 0.08));
                }
                if self.hip < 1.0 {
                    model.tube(trim, 6, [0.1, 0.1], &|t| edge(hip + t * (depth - hip) * 0.98));
                }
            }
        }
        if ridge > 0.1 {
            let curl = if self.is_thatch() { 0.0 } else { 0.3 };
            let crest = |x: f32| vec3(x * (ridge + 0.15), 0.0, self.eave_height + self.rise + 0.12 + curl * x.powi(8));
            model.tube(trim, 21, [0.14, 0.14], &|t| crest(t * 2.0 - 1.0));
            SIDES.into_iter().for_each(|side| model.ball(trim, crest(side), 0.16));
        }
    }

    /// One slope, as wide as `half_width` at the eave, that climbs `run` inwards.
    fn slope(&self, model: &mut Model, half_width: f32, run: f32, point: &dyn Fn(f32, f32) -> Vec3) {
        let hip = self.hip_depth();
        let under = self.paint.toned(if self.is_thatch() { 1.0 } else { 0.72 });
        model.sheet(under, [21, 11], &|u, v| {
            point((u * 2.0 - 1.0) * (half_width * 1.001 - (v * run).min(hip)), v * run)
        });
        let (fascia, thickness) = if self.is_thatch() { (self.paint.toned(0.8), 0.22) } else { (DARK_WOOD, 0.1) };
        model.sheet(fascia, [21, 2], &|u, v| point((u * 2.0 - 1.0) * half_width, 0.0) - Vec3::Z * v * thickness);
        if !self.is_thatch() {
            let last = half_width - 0.16;
            for along in spread(-last, last, (2.0 * last / RIB_SPACING) as usize + 2) {
                let room = half_width - along.abs();
                let length = if room < hip { room.min(run) } else { run };
                model.tube(self.paint, 7, [0.07, 0.07], &|t| point(along, t * length) + Vec3::Z * 0.015);
                model.ball(self.paint.toned(1.3), point(along, 0.0), 0.075);
            }
        }
    }
}
