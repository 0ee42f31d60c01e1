//! The looping light that lamps, fires, crystals and portals add to the picture, and the smoke of chimneys.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};

use crate::town::art::{
    chance::Chance,
    model::Glow,
    picture::{Picture, pixel, rgb},
    radiance::Radiance,
    render::CELL_PX,
};

/// The client centres a cell's light at (36, 105) in its glow, so with this reach it falls on the ground below.
const REACH_PX: IVec2 = ivec2(36, 52);

/// Each frame is centred on the source of the light.
pub fn frames(glow: Glow, count: usize) -> impl Iterator<Item = Picture> {
    (0..count).map(move |frame| {
        let cycle = frame as f32 / count as f32;
        let pulse = 1.0 + 0.08 * (cycle * TAU).sin() + 0.05 * (cycle * TAU * 3.0).sin();
        let mut light = Radiance::dark(-REACH_PX, REACH_PX);
        match glow {
            Glow::Fire => {
                light.spot(vec2(0.0, -8.0), vec2(36.0, 42.0), rgb(0x582408) * pulse);
                flame(&mut light, Vec2::ZERO, vec2(10.0, 38.0), cycle);
            }
            Glow::Lantern => {
                light.spot(Vec2::ZERO, Vec2::splat(34.0), rgb(0x502408) * pulse);
                light.spot(Vec2::ZERO, vec2(10.0, 12.0), rgb(0x60A848) * pulse);
            }
            Glow::Crystal => light.spot(Vec2::ZERO, REACH_PX.as_vec2(), rgb(0x304870) * pulse),
            Glow::Portal => swirl(&mut light, cycle),
        }
        light.picture()
    })
}

/// Tongues of fire that rise from `base`. `size` is half their width and all their height.
pub fn flame(light: &mut Radiance, base: Vec2, size: Vec2, cycle: f32) {
    let mut chance = Chance::new(1);
    for _ in 0..44 {
        let (age, across) = ((chance.unit() + cycle).fract(), chance.range(-1.0, 1.0));
        let sway = 0.3 * age * (age * 6.0 - cycle * TAU + across * 2.0).sin();
        let at = base + vec2(across * (1.0 - age * 0.8) + sway, -age * (1.0 - 0.45 * across.abs())) * size;
        let color = rgb(0xA87020).lerp(rgb(0xA02804), age) * (age * 8.0).min(1.0);
        light.spot(at, vec2(0.62, 0.95) * size.x * (1.05 - age * 0.8), color);
    }
}

fn swirl(light: &mut Radiance, cycle: f32) {
    const ARMS: usize = 4;
    light.spot(Vec2::ZERO, REACH_PX.as_vec2(), rgb(0x4038B0));
    light.spot(Vec2::ZERO, vec2(13.0, 16.0), rgb(0xA0C0FF));
    for arm in 0..ARMS {
        for step in 0..48 {
            let out = step as f32 / 48.0;
            let at = Vec2::from_angle((arm as f32 - cycle) / ARMS as f32 * TAU + out * 4.5) * vec2(32.0, 40.0) * out;
            light.spot(at, Vec2::splat(5.5 - 2.0 * out), rgb(0x204868) * out.min(0.6) * (1.0 - out.powi(4)) * 1.6);
        }
    }
}

/// The frames of smoke that rises from `top`, in one column of cells whose foot is at y = 0.
pub fn smoke(top: IVec2, count: usize) -> Vec<Picture> {
    const RISE_PX: f32 = 96.0;
    const PUFFS: usize = 7;
    let frame = |frame: usize| {
        let mut density = Radiance::dark(ivec2(0, top.y - RISE_PX as i32), ivec2(CELL_PX.x, 0));
        for puff in 0..PUFFS * 2 {
            let age = ((puff / 2) as f32 + frame as f32 / count as f32) / PUFFS as f32;
            let sway = (age * 8.0 + (puff % 2) as f32 * 2.4).sin() * 7.0 * age;
            let x = top.x as f32 + (CELL_PX.x / 2 - top.x) as f32 * age.sqrt() + sway;
            let at = vec2(x, top.y as f32 - age * RISE_PX * 0.9 - (puff % 2) as f32 * 4.0);
            density.spot(at, Vec2::splat(10.0 + 11.0 * age), Vec3::splat(0.5 * (1.0 - age) * (age * 12.0).min(1.0)));
        }
        density.map(|density| pixel(rgb(0xE0DCDC), density.x)).moved_to(IVec2::ZERO)
    };
    (0..count).map(frame).collect()
}
