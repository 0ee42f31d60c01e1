use glam::DVec3;

use crate::scene::View;
use crate::settings::Value;

pub const DEFAULT_FOV_DEGREES: f64 = 55.0;
/// Several times a map's size, and small enough to stay exact on the GPU.
const MAX_COORDINATE_YARDS: f64 = 1e6;
const MAX_PITCH: f64 = 89.0_f64.to_radians();

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    /// Vertical.
    pub fov_degrees: f64,
}

impl Camera {
    pub fn new(eye: DVec3, target: DVec3, fov_degrees: f64) -> Result<Self, String> {
        if eye.abs().max(target.abs()).max_element() > MAX_COORDINATE_YARDS {
            return Err(format!("eye and target must be within {MAX_COORDINATE_YARDS} yards of the origin"));
        }
        if eye.distance(target) < 1e-6 {
            return Err("eye and target must differ".to_owned());
        }
        Ok(Self { eye, target, fov_degrees })
    }

    /// This camera, changed in what `view` names.
    pub fn with(self, view: &Value) -> Result<Self, String> {
        let [eye, target, fov] = view.fields("a terrain view", ["eye", "target", "fov"])?;
        let point = |value: Option<&Value>, name, current| {
            value.map_or(Ok(current), |value| value.point(name, MAX_COORDINATE_YARDS).map(DVec3::from))
        };
        let fov = fov.map_or(Ok(self.fov_degrees), |fov| fov.number_in("fov", 0.1..=170.0))?;
        Self::new(point(eye, "eye", self.eye)?, point(target, "target", self.target)?, fov)
    }

    pub fn view(self) -> View {
        View::Terrain { eye: self.eye.into(), target: self.target.into(), fov: self.fov_degrees }
    }

    /// Forward, right and up. Looking straight down, north is up.
    pub fn axes(self) -> [DVec3; 3] {
        let forward = (self.target - self.eye).normalize_or(DVec3::X);
        let right = if forward.truncate().length() < 1e-9 { DVec3::NEG_Y } else { forward.cross(DVec3::Z).normalize() };
        [forward, right, right.cross(forward)]
    }

    /// Radians clockwise from north.
    pub fn heading(self) -> f64 {
        let right = self.axes()[1];
        (-right.x).atan2(-right.y)
    }

    pub fn shift(&mut self, by: DVec3) {
        let limit = DVec3::splat(MAX_COORDINATE_YARDS);
        let by = by.min(limit - self.eye.max(self.target)).max(-limit - self.eye.min(self.target));
        self.eye += by;
        self.target += by;
    }

    /// From the eye to the target, after turning right and up by these angles.
    pub fn turned(self, right: f64, up: f64) -> DVec3 {
        let heading = self.heading() + right;
        let pitch = (self.axes()[0].z.clamp(-1.0, 1.0).asin() + up).clamp(-MAX_PITCH, MAX_PITCH);
        DVec3::new(heading.cos() * pitch.cos(), -heading.sin() * pitch.cos(), pitch.sin())
            * self.eye.distance(self.target)
    }
}
