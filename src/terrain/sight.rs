//! A camera on a canvas: its projection, its rays and its frustum.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::camera::Camera;
use super::geometry::Bounds;
use crate::gpu::Viewport;

const NEAR_YARDS: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sight {
    pub eye: DVec3,
    /// The ray through clip point (x, y) is `forward + x * right + y * up`.
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub size_px: Vec2,
    /// Inward normals of the frustum's sides, which all pass through the eye.
    sides: [Vec3; 4],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    Outside,
    Partly,
    Inside,
}

impl Sight {
    pub fn new(camera: Camera, viewport: Viewport) -> Self {
        let [forward, right, up] = camera.axes().map(|axis| axis.as_vec3());
        let size_px = viewport.size_px.as_vec2();
        let half = (camera.fov_degrees.to_radians() / 2.0).tan() as f32 * Vec2::new(size_px.x / size_px.y, 1.0);
        let sides = [forward * half.x + right, forward * half.x - right, forward * half.y + up, forward * half.y - up];
        Self { eye: camera.eye, forward, right: right * half.x, up: up * half.y, size_px, sides }
    }

    /// Depth runs from 1 at the near plane to 0 at infinity, which spreads a float's precision evenly.
    pub fn clip_from_eye(&self) -> Mat4 {
        let row = |axis: Vec3| (axis / axis.length_squared()).extend(0.0);
        Mat4::from_cols(row(self.right), row(self.up), Vec4::W * NEAR_YARDS, row(self.forward)).transpose()
    }

    pub fn ray(&self, clip: Vec2) -> Vec3 {
        self.forward + self.right * clip.x + self.up * clip.y
    }

    /// The clip height of the ray straight ahead that rises by `slope`. Rays to the side of it are no steeper.
    pub fn clip_height_of_slope(&self, slope: f32) -> f32 {
        let ahead = (self.forward - self.up * self.forward.z).truncate().normalize_or_zero().extend(slope);
        self.up.dot(ahead) / self.up.length_squared() / self.forward.dot(ahead).max(1e-6)
    }

    pub fn eye_from_world(&self, point: Vec3) -> Vec3 {
        (point.as_dvec3() - self.eye).as_vec3()
    }

    /// `None` outside the picture.
    pub fn px_from_world(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_eye() * self.eye_from_world(point).extend(1.0);
        let at = Vec2::new(clip.x, -clip.y) / clip.w;
        (clip.w > 0.0 && at.abs().max_element() <= 1.0).then(|| (at + 1.0) / 2.0 * self.size_px)
    }

    /// How many pixels a yard covers at this distance.
    pub fn px_a_yard(&self, distance_yards: f32) -> f32 {
        self.size_px.y / (2.0 * self.up.length() * distance_yards)
    }

    pub fn overlap(&self, bounds: Bounds) -> Overlap {
        let (center, half) = (self.eye_from_world(bounds.min.midpoint(bounds.max)), (bounds.max - bounds.min) / 2.0);
        let mut overlap = Overlap::Inside;
        for side in self.sides {
            let (distance, radius) = (side.dot(center), side.abs().dot(half));
            if distance < -radius {
                return Overlap::Outside;
            }
            if distance < radius {
                overlap = Overlap::Partly;
            }
        }
        overlap
    }
}
