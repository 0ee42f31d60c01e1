//! The sun and the colours of the air, by the hour.

use glam::{Vec3, vec3};

const NOON_SUN: Vec3 = vec3(-0.55, 0.33, 0.77);
const SETTING_SUN: Vec3 = vec3(0.514, 0.857, 0.0);
const MOON: Vec3 = vec3(-0.45, -0.45, 0.77);
const DAY_HOURS: f32 = 13.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Daylight {
    /// Or to the moon, at night.
    pub to_sun: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    pub fog: Vec3,
    /// The sky just above the horizon: lighter than the fog, so that far hills stand against it.
    pub haze: Vec3,
    pub zenith: Vec3,
}

/// By the sine of the sun's height: sun, ambient, fog, haze and zenith. No light is direct while sun and moon swap.
#[rustfmt::skip]
const KEYS: [(f32, [Vec3; 5]); 5] = [
    (-0.30, [vec3(0.14, 0.17, 0.26), vec3(0.17, 0.20, 0.31), vec3(0.06, 0.08, 0.15), vec3(0.10, 0.13, 0.24), vec3(0.02, 0.03, 0.09)]),
    (-0.04, [vec3(0.00, 0.00, 0.00), vec3(0.36, 0.33, 0.44), vec3(0.36, 0.30, 0.42), vec3(0.78, 0.48, 0.42), vec3(0.13, 0.17, 0.38)]),
    ( 0.08, [vec3(0.85, 0.48, 0.24), vec3(0.44, 0.40, 0.48), vec3(0.66, 0.52, 0.53), vec3(1.00, 0.72, 0.48), vec3(0.27, 0.37, 0.63)]),
    ( 0.30, [vec3(0.80, 0.66, 0.46), vec3(0.48, 0.49, 0.55), vec3(0.67, 0.69, 0.75), vec3(0.93, 0.87, 0.78), vec3(0.27, 0.48, 0.80)]),
    ( 0.60, [vec3(0.70, 0.66, 0.56), vec3(0.50, 0.53, 0.58), vec3(0.60, 0.72, 0.85), vec3(0.80, 0.89, 0.97), vec3(0.24, 0.49, 0.86)]),
];

impl Daylight {
    pub fn at(hour: f64) -> Self {
        let angle = (hour as f32 - 12.0) / DAY_HOURS * std::f32::consts::PI;
        let to_sun = (NOON_SUN * angle.cos() + SETTING_SUN * angle.sin()).normalize();
        let above = KEYS.iter().position(|(height, _)| *height > to_sun.z).unwrap_or(KEYS.len() - 1).max(1);
        let ((low, from), (high, to)) = (KEYS[above - 1], KEYS[above]);
        let along = ((to_sun.z - low) / (high - low)).clamp(0.0, 1.0);
        let [sun, ambient, fog, haze, zenith] = std::array::from_fn(|index| from[index].lerp(to[index], along));
        Self { to_sun: if to_sun.z > KEYS[1].0 { to_sun } else { MOON.normalize() }, sun, ambient, fog, haze, zenith }
    }

    /// The same hour, seen from under water.
    pub fn submerged(self) -> Self {
        let water = vec3(0.07, 0.30, 0.40) * (self.ambient + self.sun * 0.7);
        Self { fog: water, haze: water * 1.3, zenith: water * 2.2, ..self }
    }
}
