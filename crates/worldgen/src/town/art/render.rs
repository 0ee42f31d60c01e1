//! Renders a model as a sprite, from the angle at which a square of ground is one 48×32 cell.
//!
//! Edges take four samples a pixel. The sun casts through a shadow map, and differences in depth add ink lines and
//! shaded creases, which gives the drawn look.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, ivec2, vec2, vec3, vec3a};

use super::{
    grid::Grid,
    model::{Model, Triangle},
    paint::Finish,
    picture::{Picture, pixel, rgb},
};

pub const CELL_PX: IVec2 = ivec2(48, 32);
pub const TO_CAMERA: Vec3 = vec3(0.0, 0.745_356, 0.666_667);
const TO_SUN: Vec3 = vec3(-0.56, 0.38, 0.736);
const SUNLIGHT: Vec3 = vec3(0.62, 0.53, 0.33);
const SKYLIGHT: Vec3 = vec3(0.58, 0.60, 0.69);
const SHADOW: Vec3 = rgb(0x081020);
/// Room around a sprite for its shadow to blur into.
const MARGIN_PX: i32 = 10;
const NOTHING: f32 = -1e3;

/// Where a point is drawn, in pixels from the top left of the model's cell.
#[inline]
pub fn px_from_model(at: Vec3) -> Vec2 {
    vec2(24.0 + at.x * 48.0, 16.0 + at.y * 32.0 - at.z * 48.0 * TO_CAMERA.y)
}

#[inline]
fn shadow_px_from_model(at: Vec3) -> Vec2 {
    px_from_model(at - TO_SUN * (at.z / TO_SUN.z))
}

/// The origin and size of the pixels that the triangles reach.
fn extent(triangles: &[Triangle], project: impl Fn(Vec3) -> Vec2, margin: i32) -> (IVec2, IVec2) {
    let corners = triangles.iter().flat_map(|triangle| triangle.corners).map(project);
    let (min, max) = corners.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
    let origin = min.floor().as_ivec2() - margin;
    (origin, max.ceil().as_ivec2() + margin - origin)
}

/// Calls `plot` with each point of `grid` that a triangle covers, and the weights of its corners there.
#[inline]
fn fill<T>(grid: &mut Grid<T>, corners: [Vec2; 3], mut plot: impl FnMut(&mut T, Vec3A)) {
    let [a, b, c] = corners.map(|corner| corner - grid.origin.as_vec2());
    let area = (b - a).perp_dot(c - a);
    if area.abs() < 1e-4 {
        return;
    }
    let min = (a.min(b).min(c) + 0.5).as_ivec2().max(IVec2::ZERO);
    let max = (a.max(b).max(c) + 0.5).as_ivec2().min(grid.size);
    if min.x >= max.x {
        return;
    }
    let step = vec3a(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    for y in min.y..max.y {
        let at = vec2(min.x as f32, y as f32) + 0.5;
        let mut weights = vec3a((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at)) / area;
        let row = (y * grid.size.x) as usize;
        for value in &mut grid.values[row + min.x as usize..row + max.x as usize] {
            if weights.cmpgt(Vec3A::splat(-1e-4)).all() {
                plot(value, weights);
            }
            weights += step;
        }
    }
}

/// The height of the topmost surface over each pixel of the ground, along the lines of `project`.
fn heights(triangles: &[Triangle], project: impl Fn(Vec3) -> Vec2 + Copy) -> Grid<f32> {
    let (origin, size) = extent(triangles, project, MARGIN_PX);
    let mut heights = Grid::filled(origin, size, NOTHING);
    for triangle in triangles {
        let z = Vec3A::from(triangle.corners.map(|corner| corner.z));
        fill(&mut heights, triangle.corners.map(project), |height, weights| *height = height.max(z.dot(weights)));
    }
    heights
}

#[derive(Clone, Copy)]
struct Sample {
    depth: f32,
    triangle: u32,
    weights: Vec2,
}

fn nearest_surfaces(model: &Model, origin: IVec2, size: IVec2) -> Grid<Sample> {
    let mut samples = Grid::filled(origin * 2, size * 2, Sample { depth: NOTHING, triangle: 0, weights: Vec2::ZERO });
    for (index, triangle) in (1..).zip(&model.triangles) {
        let depths = Vec3A::from(triangle.corners.map(|corner| corner.dot(TO_CAMERA)));
        let z = Vec3A::from(triangle.corners.map(|corner| corner.z));
        fill(&mut samples, triangle.corners.map(|corner| px_from_model(corner) * 2.0), |sample, weights| {
            let depth = depths.dot(weights);
            if depth > sample.depth && z.dot(weights) > -1e-3 {
                *sample = Sample { depth, triangle: index, weights: weights.yz() };
            }
        });
    }
    samples
}

/// Rounds a value from 0 to 1 to the flat tones of a painted cel, which also compress well.
#[inline]
fn banded(value: f32, steps: f32) -> f32 {
    (value * steps + 0.5) as i32 as f32 / steps
}

fn shade(triangle: &Triangle, weights: Vec2, sun_heights: &Grid<f32>) -> Vec3 {
    let mix = |[a, b, c]: [Vec3; 3]| a + (b - a) * weights.x + (c - a) * weights.y;
    let (at, normal) = (mix(triangle.corners), mix(triangle.normals).normalize_or(Vec3::Z));
    let color = triangle.paint.color_at(at, normal);
    let finish = triangle.paint.finish;
    if finish == Finish::Glowing {
        return color;
    }
    let lifted = at + normal * 0.06;
    let center = shadow_px_from_model(lifted).floor().as_ivec2();
    let is_lit = |tap: &IVec2| sun_heights.get(center + *tap).is_none_or(|&height| height < lifted.z + 0.06);
    let unshadowed = IVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(is_lit).count() as f32 / 4.0;
    let facing = normal.dot(TO_SUN);
    let sun = match finish {
        Finish::Leaf => banded(facing.smoothstep(-0.35, 1.0) * (0.4 + 0.6 * unshadowed), 4.0),
        Finish::Matte | Finish::Shiny => banded(facing.smoothstep(-0.15, 0.95) * unshadowed, 2.0),
        _ => facing.smoothstep(-0.15, 0.95) * unshadowed,
    };
    let glint = match finish {
        Finish::Shiny => 0.3 * f32::from(normal.dot((TO_SUN + TO_CAMERA).normalize()) > 0.95),
        Finish::RoofTile => 0.07 * sun.powi(6),
        _ => 0.0,
    };
    color * (SKYLIGHT + SUNLIGHT * sun) + glint
}

#[derive(Clone, Copy, Default)]
struct Shaded {
    /// Premultiplied by coverage, which is the fourth value.
    color: Vec4,
    depth: f32,
    ink: f32,
}

/// Averages a pixel's four samples, shading each triangle among them once.
fn resolve(model: &Model, samples: [Sample; 4], sun_heights: &Grid<f32>) -> Shaded {
    let mut shaded = Shaded { depth: NOTHING, ..Shaded::default() };
    let mut last = (0, Vec3::ZERO);
    for sample in samples.into_iter().filter(|sample| sample.triangle > 0) {
        shaded.depth = shaded.depth.max(sample.depth);
        if sample.triangle as usize > model.held_out {
            let triangle = &model.triangles[sample.triangle as usize - 1];
            if last.0 != sample.triangle {
                last = (sample.triangle, shade(triangle, sample.weights, sun_heights));
            }
            shaded.color += last.1.extend(1.0) / 4.0;
            shaded.ink += match triangle.paint.finish {
                Finish::Glowing => 0.0,
                Finish::Leaf => 0.08,
                _ => 0.25,
            };
        }
    }
    shaded
}

pub struct Sprite {
    pub picture: Picture,
    sun_heights: Grid<f32>,
}

pub fn render(model: &Model) -> Sprite {
    let sun_heights = heights(&model.triangles, shadow_px_from_model);
    let (origin, size) = extent(&model.triangles[model.held_out..], px_from_model, 1);
    let samples = nearest_surfaces(model, origin, size);
    let shaded = Grid::from_fn(origin, size, |at| {
        resolve(model, [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|part| samples[at * 2 + part]), &sun_heights)
    });
    let nearby = shaded.map(|here| if here.depth > NOTHING { vec2(here.depth, 1.0) } else { Vec2::ZERO }).blurred(5);
    let picture = Picture::from_fn(origin, size, |at| {
        let Shaded { color, depth, ink } = shaded[at];
        if color.w == 0.0 {
            return 0;
        }
        let crease = (nearby[at].x / nearby[at].y - depth).min(0.3);
        let drop = |step: IVec2| shaded.get(at + step).map_or(1.0, |beside| depth - beside.depth);
        let edge = drop(IVec2::X).max(drop(IVec2::Y)).max(drop(-IVec2::X)).max(drop(-IVec2::Y)).smoothstep(0.14, 0.4);
        let ink = ink / color.w;
        pixel(
            color.xyz() / color.w * (1.0 - banded((crease * (ink * 3.0).min(1.0)).max(0.4 * edge * ink), 7.0)),
            color.w,
        )
    });
    Sprite { picture: picture.trimmed(0), sun_heights }
}

fn coverage(heights: &Grid<f32>) -> Grid<f32> {
    heights.map(|&height| f32::from(height > 0.02))
}

impl Sprite {
    /// The picture over the shadow that it casts.
    pub fn with_shadow(&self) -> Picture {
        let shadow = coverage(&self.sun_heights).blurred(1).map(|&cover| pixel(SHADOW, banded(cover, 1.0) * 0.3));
        let origin = shadow.origin.min(self.picture.origin);
        let mut both = shadow.cropped(origin, shadow.end().max(self.picture.end()) - origin);
        both.draw(&self.picture, IVec2::ZERO);
        both.trimmed(0)
    }

    /// The sun's shadow alone, deepened where the model also hides the sky.
    pub fn ground_shadow(&self, model: &Model) -> Picture {
        let sun = coverage(&self.sun_heights).blurred(2);
        let sky = coverage(&heights(&model.triangles, |at| px_from_model(at.with_z(0.0)))).blurred(4).blurred(4);
        let origin = sun.origin.min(sky.origin);
        let darkness = |at| pixel(SHADOW, (sun.at(at) * 0.36 + sky.at(at) * 0.24).min(0.48));
        Picture::from_fn(origin, sun.end().max(sky.end()) - origin, darkness).trimmed(0)
    }
}
