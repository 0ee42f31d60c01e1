//! Models built from simple solids. A unit is one cell; x runs right, y down the map and z up.
//! A model's front is its +y side, and its origin stands on the centre of a cell.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{paint::Paint, render::TO_CAMERA};

pub struct Triangle {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub paint: Paint,
}

/// A rectangle of ground that a model stands on or spans.
#[derive(Clone, Copy)]
pub struct Footprint {
    local_from_model: Affine3A,
    half_size: Vec2,
    pub ground: Ground,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Blocked,
    /// Stepping here opens the model's door.
    Doorway,
    /// Open even over water.
    Deck,
}

impl Footprint {
    pub fn distance(&self, at: Vec2) -> f32 {
        (self.local_from_model.transform_point3(at.extend(0.0)).xy().abs() - self.half_size).max(Vec2::ZERO).length()
    }
}

/// Something that burns or shines, and lights the map at night.
#[derive(Clone, Copy)]
pub enum Glow {
    Fire,
    Lantern,
    Crystal,
    Portal,
}

/// The camera never moves, so a closed skin can leave out its far side.
#[derive(Clone, Copy, PartialEq)]
enum Hull {
    Open,
    Closed,
}

#[derive(Default)]
pub struct Model {
    pub triangles: Vec<Triangle>,
    /// This many of the first triangles hide what is behind them but are not drawn.
    pub held_out: usize,
    pub footprints: Vec<Footprint>,
    pub glows: Vec<(Glow, Vec3)>,
    pub chimneys: Vec<Vec3>,
    model_from_local: Affine3A,
}

pub fn shift(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

pub fn turn(angle: f32) -> Affine3A {
    Affine3A::from_rotation_z(angle)
}

/// Tips the top forwards.
pub fn pitch(angle: f32) -> Affine3A {
    Affine3A::from_rotation_x(-angle)
}

pub fn scale(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_scale(vec3(x, y, z))
}

/// `count` evenly spaced values from `from` to `to`, both included.
pub fn spread(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| from + (to - from) * step as f32 / (count - 1) as f32)
}

/// `count` angles evenly around a circle.
pub fn around(count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| TAU * step as f32 / count as f32)
}

pub const SIDES: [f32; 2] = [-1.0, 1.0];

impl Model {
    /// Turns the front to a Mir direction: 0 to 7, clockwise from up.
    pub fn heading(direction: usize) -> Affine3A {
        turn(direction as f32 * FRAC_PI_4 + PI)
    }

    pub fn facing(direction: usize, build: impl FnOnce(&mut Self)) -> Self {
        let mut model = Self { model_from_local: Self::heading(direction), ..Self::default() };
        build(&mut model);
        model
    }

    pub fn with(&mut self, outer_from_inner: Affine3A, build: impl FnOnce(&mut Self)) {
        let outer = self.model_from_local;
        self.model_from_local = outer * outer_from_inner;
        build(self);
        self.model_from_local = outer;
    }

    /// Turns all that is built so far into a mask, for a layer that is drawn over it separately.
    pub fn hold_out(&mut self) {
        self.held_out = self.triangles.len();
    }

    pub fn mark(&mut self, ground: Ground, center: Vec2, half_size: Vec2) {
        let local_from_model = (self.model_from_local * shift(center.x, center.y, 0.0)).inverse();
        self.footprints.push(Footprint { local_from_model, half_size, ground });
    }

    pub fn block(&mut self, half_width: f32, half_depth: f32) {
        self.mark(Ground::Blocked, Vec2::ZERO, vec2(half_width, half_depth));
    }

    pub fn glow(&mut self, glow: Glow, at: Vec3) {
        self.glows.push((glow, self.model_from_local.transform_point3(at)));
    }

    pub fn smoke(&mut self, at: Vec3) {
        self.chimneys.push(self.model_from_local.transform_point3(at));
    }

    /// A flat convex polygon that is lit as if it faced `normal`.
    pub fn card(&mut self, paint: Paint, corners: &[Vec3], normal: Vec3) {
        let normals = [self.model_from_local.transform_vector3(normal).normalize_or(Vec3::Z); 3];
        for pair in corners[1..].windows(2) {
            let corners = [corners[0], pair[0], pair[1]].map(|at| self.model_from_local.transform_point3(at));
            self.triangles.push(Triangle { corners, normals, paint });
        }
    }

    /// A flat convex polygon.
    pub fn face(&mut self, paint: Paint, corners: &[Vec3]) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        self.card(paint, corners, normal * self.model_from_local.transform_vector3(normal).dot(TO_CAMERA).signum());
    }

    /// A box that stands on `base`, the centre of its underside.
    pub fn cuboid(&mut self, paint: Paint, base: Vec3, size: Vec3) {
        let center = base + Vec3::Z * size.z / 2.0;
        let [x, y, z] = Vec3::AXES.map(|axis| axis * size / 2.0);
        for (out, u, v) in [(x, y, z), (y, z, x), (z, x, y)] {
            for middle in [center - out, center + out] {
                self.face(paint, &[middle - u - v, middle + u - v, middle + u + v, middle - u + v]);
            }
        }
    }

    /// Joins rows of `columns` points, each with its normal, into a smooth skin.
    fn skin(&mut self, paint: Paint, hull: Hull, columns: usize, points: impl Iterator<Item = (Vec3, Vec3)>) {
        let normal_from_local = self.model_from_local.matrix3.inverse().transpose();
        let points: Vec<_> = points
            .map(|(at, normal)| {
                (self.model_from_local.transform_point3(at), (normal_from_local * normal).normalize_or(Vec3::Z))
            })
            .collect();
        for first in (0..points.len() - columns).filter(|first| first % columns != columns - 1) {
            for indices in [[first, first + 1, first + columns], [first + 1, first + columns + 1, first + columns]] {
                let corners = indices.map(|index| points[index].0);
                let normals = indices.map(|index| points[index].1);

                let flat = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
                let side = (flat.dot(TO_CAMERA) * flat.dot(normals[0] + normals[1] + normals[2])).signum();
                if side > 0.0 || hull == Hull::Open {
                    self.triangles.push(Triangle { corners, normals: normals.map(|normal| normal * side), paint });
                }
            }
        }
    }

    /// A smooth sheet through `point(u, v)`, for u and v from 0 to 1.
    pub fn sheet(&mut self, paint: Paint, [columns, rows]: [usize; 2], point: &dyn Fn(f32, f32) -> Vec3) {
        let vertex = |u: f32, v: f32| {
            let at = point(u, v);
            (at, ((point(u + 0.002, v) - at) * 500.0).cross((point(u, v + 0.002) - at) * 500.0))
        };
        let points = spread(0.0, 1.0, rows).flat_map(|v| spread(0.0, 1.0, columns).map(move |u| (u, v)));
        self.skin(paint, Hull::Open, columns, points.map(|(u, v)| vertex(u, v)));
    }

    /// Turns a profile of (radius, height) around the upright through `base`. A repeated point makes a crease.
    pub fn lathe(&mut self, paint: Paint, base: Vec3, profile: &[(f32, f32)]) {
        self.turned(paint, Hull::Open, base, profile);
    }

    fn turned(&mut self, paint: Paint, hull: Hull, base: Vec3, profile: &[(f32, f32)]) {
        let widest = profile.iter().fold(0.0, |widest, &(radius, _)| radius.max(widest));
        let columns = (6.0 + widest * 22.0).min(32.0) as usize;
        let ring: Vec<_> = spread(0.0, TAU, columns).map(Vec2::from_angle).collect();
        let points = profile.iter().enumerate().flat_map(|(row, &(radius, height))| {
            let slope =
                Vec2::from(profile[(row + 1).min(profile.len() - 1)]) - Vec2::from(profile[row.saturating_sub(1)]);
            ring.iter().map(move |&out| (base + (out * radius).extend(height), (out * slope.y).extend(-slope.x)))
        });
        self.skin(paint, hull, columns, points);
    }

    /// An upright cylinder with a flat top.
    pub fn drum(&mut self, paint: Paint, base: Vec3, radius: f32, height: f32) {
        self.lathe(paint, base, &[(radius, 0.0), (radius, height), (radius, height), (0.0, height)]);
    }

    pub fn egg(&mut self, paint: Paint, center: Vec3, radii: Vec3) {
        let radius = radii.max_element();
        let rows = (4.0 + radius * 16.0).min(10.0) as usize;
        let profile: Vec<_> =
            spread(0.0, PI, rows).map(|angle| (angle.sin() * radius, -angle.cos() * radius)).collect();
        let place = Affine3A::from_translation(center) * Affine3A::from_scale(radii / radius);
        self.with(place, |model| model.turned(paint, Hull::Closed, Vec3::ZERO, &profile));
    }

    pub fn ball(&mut self, paint: Paint, center: Vec3, radius: f32) {
        self.egg(paint, center, Vec3::splat(radius));
    }

    /// A tapering rod with rounded ends.
    pub fn limb(&mut self, paint: Paint, (from, start): (Vec3, f32), (to, end): (Vec3, f32)) {
        let length = from.distance(to);
        let place = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Z, (to - from) / length), from);
        let profile = [(0.0, -start * 0.8), (start, 0.0), (end, length), (0.0, length + end * 0.8)];
        self.with(place, |model| model.turned(paint, Hull::Closed, Vec3::ZERO, &profile));
    }

    pub fn rod(&mut self, paint: Paint, from: Vec3, to: Vec3, radius: f32) {
        self.limb(paint, (from, radius), (to, radius));
    }

    /// A bent rod along `point(t)` for t from 0 to 1, which tapers from one radius to the other.
    pub fn tube(&mut self, paint: Paint, joints: usize, [start, end]: [f32; 2], point: &dyn Fn(f32) -> Vec3) {
        let columns = if start > 0.1 { 9 } else { 6 };
        let across = (point(1.0) - point(0.0)).cross(point(0.3) - point(0.0) + vec3(1e-3, 2e-3, 3e-3)).normalize();
        let points = spread(0.0, 1.0, joints).flat_map(|t| {
            let at = point(t);
            let up = across.cross(point(t + 0.01) - at).normalize();
            spread(0.0, TAU, columns).map(move |angle| {
                let out = across * angle.cos() + up * angle.sin();
                (at + out * (start + (end - start) * t), out)
            })
        });
        self.skin(paint, Hull::Closed, columns, points);
    }
}
