//! What all terrain shaders know about a frame. `terrain/common.wgsl` explains the fields.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use realmview_formats::wow::dbc::LIQUID_FRAMES;
use realmview_formats::wow::grid::{CELL_YARDS, TILE_YARDS};

use super::Shot;
use crate::terrain::daylight::Daylight;
use crate::terrain::geometry::tiles_from_world;

use crate::terrain::water_colors::{OCEAN, WATER};

const UNDER_WATER_SIGHT_YARDS: f64 = 180.0;
/// Scrolling restarts this often, before a float's seconds get too coarse for it.
const CLOCK_PERIOD_SECONDS: f64 = 16_000.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Globals {
    pub clip_from_eye: Mat4,
    pub forward: Vec4,
    pub right: Vec4,
    pub up: Vec4,
    pub eye_cell: Vec4,
    pub to_sun: Vec4,
    pub sun: Vec4,
    pub specular: Vec4,
    pub ambient: Vec4,
    pub fog_color: Vec4,
    pub haze_color: Vec4,
    pub zenith_color: Vec4,
    pub layers_shown: Vec4,
    pub water_colors: [[Vec4; 2]; 2],
    pub fog_center: Vec2,
    pub frame_turn: Vec2,
    pub fog_per_yard: f32,
    pub least_fog: f32,
    pub eye_height: f32,
    pub void_height: f32,
    pub seconds: f32,
    pub shadows: f32,
    pub vertex_colors: f32,
    pub least_mask: f32,
    pub void_top: f32,
    pub overlays: u32,
    padding: [u32; 2],
}

impl Globals {
    pub(super) fn new(shot: &Shot, liquid_frame: u32) -> Self {
        let (sight, layers) = (&shot.sight, shot.settings.layers);
        let is_submerged = layers.water
            && layers.fog
            && shot.tiles.chunk_at(sight.eye.truncate()).is_some_and(|(chunk, within)| {
                let eye = sight.eye.z as f32;
                chunk.height_at(within) < eye && chunk.liquid_at(within).is_some_and(|(height, _)| eye < height)
            });
        let daylight = Daylight::at(shot.settings.hour);
        let (light, fog_yards) = match is_submerged {
            true => (daylight.submerged(), shot.settings.view_distance.min(UNDER_WATER_SIGHT_YARDS)),
            false => (daylight, shot.settings.view_distance),
        };
        let sun = if layers.lighting { light.sun } else { Vec3::ZERO };
        let cell = tiles_from_world(sight.eye.truncate()) * (TILE_YARDS / CELL_YARDS);
        let bits = shot.settings.overlay_switches().into_iter().chain([layers.holes, layers.sky]);
        let fog_center = (shot.culling.eye - sight.eye).truncate().as_vec2();
        let fog_per_yard = f32::from(layers.fog) / fog_yards as f32;
        let void_height = shot.tiles.void_below(sight.eye);
        Self {
            clip_from_eye: sight.clip_from_eye(),
            forward: sight.forward.extend(0.0),
            right: sight.right.extend(0.0),
            up: sight.up.extend(0.0),
            eye_cell: (cell.floor().as_vec2(), (cell - cell.floor()).as_vec2()).into(),
            to_sun: light.to_sun.extend(0.0),
            sun: sun.extend(0.0),
            specular: sun.extend(0.0) * f32::from(layers.specular),
            ambient: if layers.lighting { light.ambient.extend(0.0) } else { Vec4::ONE },
            fog_color: light.fog.extend(0.0),
            haze_color: light.haze.extend(0.0),
            zenith_color: light.zenith.extend(0.0),
            layers_shown: [layers.layer0, layers.layer1, layers.layer2, layers.layer3].map(f32::from).into(),
            water_colors: [WATER, OCEAN].map(|colors| colors.map(|color| color.extend(0.0))),
            fog_center,
            frame_turn: Vec2::from_angle(liquid_frame as f32 / LIQUID_FRAMES as f32 * std::f32::consts::TAU),
            fog_per_yard,
            least_fog: if is_submerged { 0.35 } else { 0.0 },
            eye_height: sight.eye.z as f32,
            void_height,
            seconds: (shot.seconds % CLOCK_PERIOD_SECONDS) as f32,
            shadows: layers.shadows.into(),
            vertex_colors: layers.vertex_colors.into(),
            least_mask: (!layers.specular_mask).into(),
            void_top: sight.clip_height_of_slope(void_height / (fog_per_yard.recip() + fog_center.length())),
            overlays: bits.rev().fold(0, |bits, on| bits << 1 | u32::from(on)),
            padding: [0; 2],
        }
    }

    /// What shows where nothing is drawn.
    pub(super) fn background(&self) -> wgpu::Color {
        let [r, g, b, _] = self.fog_color.as_dvec4().to_array();
        wgpu::Color { r, g, b, a: 1.0 }
    }
}
