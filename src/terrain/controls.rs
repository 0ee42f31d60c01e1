//! How keys, pointer and touch move the fly, orbit and walk cameras.

use glam::{DVec2, DVec3, Vec2};

use super::camera::Camera;
use super::settings::CameraMode;
use super::tiles::Tiles;
use crate::gpu::Viewport;
use crate::scene::{Button, Help, Input, Keys};

const EYE_HEIGHT_YARDS: f64 = 2.0;
const CLEARANCE_YARDS: f64 = 1.0;
const WALK_YARDS_A_SECOND: f64 = 7.0;
const HURRY: f64 = 4.0;
const KEY_TURN_RADIANS_A_SECOND: f64 = 1.4;

pub const HELP: &[Help] = &[
    Help { keys: "Drag", action: "Look around, or orbit" },
    Help { keys: "Right drag, two fingers", action: "Slide over the ground" },
    Help { keys: "Wheel, pinch", action: "Move in and out" },
    Help { keys: "W A S D, arrows", action: "Move" },
    Help { keys: "I J K L", action: "Look around" },
    Help { keys: "E, Space", action: "Rise" },
    Help { keys: "Q, C", action: "Sink" },
    Help { keys: "Shift", action: "Hurry" },
];

pub struct Controls<'a> {
    pub camera: &'a mut Camera,
    pub mode: CameraMode,
    pub tiles: &'a Tiles,
}

impl Controls<'_> {
    pub fn input(&mut self, input: &Input, viewport: Viewport) {
        let radians_a_px = self.camera.fov_degrees.to_radians() / f64::from(viewport.size_css().y);
        let radians = |from: Vec2, to: Vec2| (to - from).as_dvec2() * radians_a_px;
        match *input {
            Input::Drag { from, to, button: Button::Primary } => self.turn(radians(from, to) * DVec2::new(2.0, -2.0)),
            Input::Drag { from, to, button: Button::Secondary } => self.slide(radians(from, to)),
            Input::Pinch { from, to, scale } => {
                self.slide(radians(from, to));
                self.approach(f64::from(scale.ln()));
            }
            Input::Wheel { notches, .. } => self.approach(f64::from(notches) * 0.15),
            Input::Tap { .. } | Input::Hover(_) | Input::Key(_) => {}
        }
    }

    /// Tells whether any key moved the camera.
    pub fn hold(&mut self, keys: &Keys, seconds: f64) -> bool {
        let turn = Vec2::new(keys.axis(&["KeyJ"], &["KeyL"]), keys.axis(&["KeyK"], &["KeyI"])).as_dvec2();
        let rise = keys.axis(&["KeyQ", "KeyC", "PageDown"], &["KeyE", "Space", "PageUp"]);
        let step = keys.direction().extend(rise).as_dvec3();
        if turn != DVec2::ZERO {
            self.turn(turn * KEY_TURN_RADIANS_A_SECOND * seconds);
        }
        if step != DVec3::ZERO {
            let [forward, right, _] = self.camera.axes();
            let forward = if self.mode == CameraMode::Fly { forward } else { DVec3::Z.cross(right) };
            let speed = if self.mode == CameraMode::Walk { WALK_YARDS_A_SECOND } else { self.reach() * 0.6 };
            let yards = speed * seconds * if keys.shift() { HURRY } else { 1.0 };
            self.shift((right * step.x + forward * step.y + DVec3::Z * step.z).normalize_or_zero() * yards);
        }
        turn != DVec2::ZERO || step != DVec3::ZERO
    }

    /// Puts a walker on the ground, or an orbit's pivot on the ground in view. False while the ground is not loaded.
    pub fn enter_mode(&mut self) -> bool {
        let Camera { eye, .. } = *self.camera;
        match self.mode {
            CameraMode::Fly => {}
            CameraMode::Walk if self.tiles.ground_height(eye.truncate()).is_some() => {
                self.camera.target = eye + self.camera.turned(0.0, -self.camera.axes()[0].z.asin() - 0.1);
                self.shift(DVec3::ZERO);
            }
            CameraMode::Walk => return false,
            CameraMode::Orbit => {
                let hit = super::probe::cast_ray(|key| self.tiles.get(key), eye, self.camera.axes()[0], false);
                self.camera.target = hit.filter(|hit| hit.distance(eye) > 1.0).unwrap_or(self.camera.target);
            }
        }
        true
    }

    /// The size of the scene as the visitor feels it, in yards: speeds grow with it.
    fn reach(&self) -> f64 {
        let eye = self.camera.eye;
        match self.mode {
            CameraMode::Fly => 60.0 + (eye.z - self.tiles.surface_height(eye.truncate()).unwrap_or(0.0)).abs().min(5e3),
            CameraMode::Orbit => eye.distance(self.camera.target),
            CameraMode::Walk => 30.0,
        }
    }

    fn turn(&mut self, radians: DVec2) {
        let to_target = self.camera.turned(radians.x, radians.y);
        match self.mode {
            CameraMode::Orbit => self.move_eye(self.camera.target - to_target),
            CameraMode::Fly | CameraMode::Walk => self.camera.target = self.camera.eye + to_target,
        }
    }

    fn slide(&mut self, radians: DVec2) {
        let right = self.camera.axes()[1];
        self.shift((DVec3::Z.cross(right) * radians.y - right * radians.x) * self.reach());
    }

    fn approach(&mut self, amount: f64) {
        let forward = self.camera.axes()[0];
        match self.mode {
            CameraMode::Orbit => {
                self.move_eye(self.camera.target - forward * (self.reach() * (-amount).exp()).clamp(2.0, 2e4))
            }
            CameraMode::Fly | CameraMode::Walk => self.shift(forward * self.reach() * amount),
        }
    }

    fn shift(&mut self, by: DVec3) {
        self.camera.shift(self.kept_off_ground(self.camera.eye + by) - self.camera.eye);
    }

    fn move_eye(&mut self, to: DVec3) {
        self.camera.eye = self.kept_off_ground(to);
    }

    fn kept_off_ground(&self, eye: DVec3) -> DVec3 {
        let Some(ground) = self.tiles.ground_height(eye.truncate()) else { return eye };
        let was_above =
            self.tiles.ground_height(self.camera.eye.truncate()).is_none_or(|ground| self.camera.eye.z > ground);
        match self.mode {
            CameraMode::Walk => eye.with_z(ground + EYE_HEIGHT_YARDS),
            _ if was_above => eye.with_z(eye.z.max(ground + CLEARANCE_YARDS)),
            _ => eye,
        }
    }
}
