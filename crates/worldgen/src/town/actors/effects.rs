//! Three skills: a burst of flame, a lightning strike and a healing ring, in that order.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3, ivec2, vec2};

use crate::town::{
    art::{
        chance::Chance,
        model::{around, spread},
        picture::{Picture, rgb},
        radiance::Radiance,
    },
    scenery::glows::flame,
};

/// The middle of the cell, on the ground.
const FOOT: Vec2 = vec2(24.0, 16.0);
/// A circle on the ground is this ellipse on screen.
const GROUND: Vec2 = vec2(1.0, 2.0 / 3.0);

fn ring(light: &mut Radiance, center: Vec2, radius: f32, width: f32, color: Vec3) {
    let point = |angle: f32| center + Vec2::from_angle(angle) * radius * GROUND;
    around(32).zip(around(32).cycle().skip(1)).for_each(|(from, to)| light.line(point(from), point(to), width, color));
}

fn flame_burst(light: &mut Radiance, age: f32) {
    let strength = (age.sqrt() * PI).sin();
    light.spot(FOOT, GROUND * 70.0, rgb(0xA04810) * strength);
    ring(light, FOOT, 10.0 + 46.0 * age.sqrt(), 6.0, rgb(0xC05010) * (1.0 - age));
    flame(light, FOOT, vec2(24.0, 140.0) * strength, age * 1.5);
    let mut chance = Chance::new(1);
    for _ in 0..24 {
        let spark = chance.in_disc(58.0) * GROUND * age - Vec2::Y * chance.range(90.0, 220.0) * age * (1.0 - 0.5 * age);
        light.spot(FOOT + spark, Vec2::splat(3.5), rgb(0xFFC060) * 1.6 * (1.0 - age));
    }
}

fn bolt(light: &mut Radiance, chance: &mut Chance, [from, to]: [Vec2; 2], strength: f32) {
    let joints = (from.distance(to) / 16.0) as usize + 2;
    let points: Vec<_> =
        spread(0.0, 1.0, joints).map(|t| from.lerp(to, t) + chance.in_disc(16.0) * (t * PI).sin()).collect();
    for (index, pair) in points.windows(2).enumerate() {
        let strength = strength * (pair[0].y + 250.0).smoothstep(-10.0, 50.0);
        light.line(pair[0], pair[1], 13.0, rgb(0x203890) * strength);
        light.line(pair[0], pair[1], 3.2, rgb(0xE0F0FF) * strength);
        if index % 4 == 3 && joints > 8 {
            let tip = pair[0] + vec2(chance.range(-42.0, 42.0), 45.0);
            bolt(light, chance, [pair[0], tip], strength * 0.45);
        }
    }
}

fn lightning(light: &mut Radiance, age: f32) {
    let strength = age.smoothstep(1.05, 0.4);
    bolt(light, &mut Chance::new((age * 4.0) as u32), [FOOT - vec2(-14.0, 260.0), FOOT], strength);
    light.spot(FOOT, GROUND * 54.0, rgb(0x6888F0) * strength);
    ring(light, FOOT, 12.0 + 40.0 * age, 3.5, rgb(0x90B8FF) * (1.0 - age));
}

fn healing_ring(light: &mut Radiance, age: f32) {
    let strength = (age * PI).sin().sqrt();
    ring(light, FOOT, 40.0, 4.0, rgb(0x40D070) * strength);
    ring(light, FOOT - Vec2::Y * 84.0 * age, 36.0 - 16.0 * age, 3.5, rgb(0x90E080) * strength);
    light.spot(FOOT - Vec2::Y * 24.0, vec2(42.0, 62.0), rgb(0x104824) * strength);
    for (index, angle) in around(14).enumerate() {
        let rise = (age + index as f32 * 0.38).fract();
        let at = FOOT + Vec2::from_angle(angle + age * 2.5) * GROUND * 32.0 - Vec2::Y * rise * 90.0;
        for radii in [vec2(8.0, 2.0), vec2(2.0, 8.0)] {
            light.spot(at, radii, rgb(0xC0FFB0) * strength * (rise * PI).sin());
        }
    }
}

pub fn images() -> Vec<Picture> {
    let frames = |draw: fn(&mut Radiance, f32), count: usize| {
        (0..count).map(move |frame| {
            let mut light = Radiance::dark(ivec2(-56, -260), ivec2(104, 72));
            draw(&mut light, (frame as f32 + 0.5) / count as f32);
            light.trimmed_picture()
        })
    };
    frames(flame_burst, 12).chain(frames(lightning, 8)).chain(frames(healing_ring, 12)).collect()
}
