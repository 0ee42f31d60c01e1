//! The colours of clear liquids, shallow and deep, for the shaders and the exports alike.

use glam::{Vec3, vec3};

pub const WATER: [Vec3; 2] = [vec3(0.20, 0.47, 0.42), vec3(0.06, 0.25, 0.31)];
pub const OCEAN: [Vec3; 2] = [vec3(0.13, 0.55, 0.58), vec3(0.04, 0.22, 0.40)];
