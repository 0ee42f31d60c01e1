//! The small things of streets, markets and farms.

use std::f32::consts::{FRAC_PI_2, PI, SQRT_2};

use glam::{Vec2, Vec3, vec3};

use crate::town::art::{
    chance::Chance,
    model::{Glow, Model, SIDES, around, pitch, scale, shift, spread, turn},
    paint::{BOARDS, DARK_WOOD, Finish, GOLD, IRON, LACQUER, Paint, STEEL, STONE, STRAW, WOOD},
};

const CANVAS: Paint = Finish::Plaster.of(0xDCD0B8);

pub fn paper_lantern(model: &mut Model, at: Vec3) {
    model.egg(Finish::Glowing.of(0xD83C20), at, vec3(0.2, 0.2, 0.25));
    model.drum(GOLD, at - Vec3::Z * 0.28, 0.09, 0.56);
    model.rod(DARK_WOOD, at, at + Vec3::Z * 0.6, 0.015);
    model.rod(GOLD, at, at - Vec3::Z * 0.5, 0.025);
    model.glow(Glow::Lantern, at);
}

pub fn lamp_post(model: &mut Model) {
    model.block(0.1, 0.1);
    model.lathe(STONE, Vec3::ZERO, &[(0.26, 0.0), (0.24, 0.2), (0.24, 0.2), (0.13, 0.36)]);
    model.drum(DARK_WOOD, Vec3::ZERO, 0.07, 3.1);
    model.rod(DARK_WOOD, vec3(-0.15, 0.0, 2.9), vec3(0.62, 0.0, 2.9), 0.05);
    model.rod(DARK_WOOD, vec3(0.0, 0.0, 2.5), vec3(0.32, 0.0, 2.9), 0.03);
    paper_lantern(model, vec3(0.5, 0.0, 2.32));
}

pub fn water_lantern(model: &mut Model) {
    model.block(0.1, 0.1);
    model.cuboid(LACQUER, Vec3::ZERO, vec3(0.5, 0.5, 0.06));
    model.cuboid(Finish::Glowing.of(0xE89848), Vec3::ZERO, vec3(0.3, 0.3, 0.42));
    for corner in around(4) {
        model.with(turn(corner), |model| model.rod(DARK_WOOD, vec3(0.16, 0.16, 0.0), vec3(0.16, 0.16, 0.46), 0.022));
    }
    model.glow(Glow::Lantern, Vec3::Z * 0.26);
}

pub fn brazier(model: &mut Model) {
    model.block(0.2, 0.2);
    model.cuboid(STONE.toned(0.9), Vec3::ZERO, vec3(0.62, 0.62, 0.2));
    model.lathe(STONE, Vec3::ZERO, &[(0.26, 0.2), (0.16, 0.35), (0.15, 0.95), (0.26, 1.1)]);
    model.lathe(IRON, Vec3::Z * 1.1, &[(0.2, 0.0), (0.36, 0.14), (0.4, 0.3), (0.33, 0.3), (0.3, 0.2)]);
    model.egg(Finish::Glowing.of(0x983010), Vec3::Z * 1.33, vec3(0.3, 0.3, 0.08));
    model.glow(Glow::Fire, Vec3::Z * 1.38);
}

pub fn campfire(model: &mut Model) {
    model.block(0.3, 0.3);
    for angle in around(9) {
        model.with(turn(angle), |model| {
            model.egg(STONE.toned(0.75), vec3(0.0, 0.5, 0.06), vec3(0.16, 0.12, 0.13));
            model.rod(DARK_WOOD.toned(0.7), vec3(0.1, 0.32, 0.03), vec3(0.0, 0.03, 0.25), 0.05);
        });
    }
    model.glow(Glow::Fire, Vec3::Z * 0.15);
}

pub fn banner(model: &mut Model, phase: f32) {
    model.block(0.1, 0.1);
    model.drum(STONE, Vec3::ZERO, 0.22, 0.25);
    model.drum(DARK_WOOD, Vec3::ZERO, 0.05, 4.0);
    model.ball(GOLD, Vec3::Z * 4.05, 0.1);
    model.rod(DARK_WOOD, Vec3::Z * 3.8, vec3(0.75, 0.0, 3.8), 0.03);
    let cloth = |u: f32, v: f32| {
        let wave = (v * 6.0 + u * 2.0 - phase).sin() * v;
        vec3(0.08 + u * 0.62 + 0.07 * wave + 0.1 * v * v, 0.13 * wave, 3.78 - v * (2.0 - 0.5 * (u - 0.5).abs()))
    };
    for (from, to, color) in [(0.0, 0.14, 0xE8B640), (0.14, 0.86, 0xB82C28), (0.86, 1.0, 0xE8B640)] {
        model.sheet(Finish::Matte.of(color), [3, 12], &|u, v| cloth(from + u * (to - from), v));
    }
    model.egg(GOLD, cloth(0.5, 0.3), vec3(0.14, 0.05, 0.17));
}

pub fn barrel(model: &mut Model) {
    let staves = [(0.25, 0.0), (0.31, 0.22), (0.32, 0.4), (0.31, 0.58), (0.25, 0.8), (0.21, 0.8), (0.21, 0.75)];
    model.lathe(WOOD, Vec3::ZERO, &staves);
    model.drum(BOARDS, Vec3::ZERO, 0.22, 0.76);
    for z in [0.18, 0.56] {
        model.lathe(IRON, Vec3::Z * z, &[(0.32, 0.0), (0.32, 0.06)]);
    }
}

fn chest(model: &mut Model, size: f32) {
    model.cuboid(BOARDS, Vec3::ZERO, Vec3::splat(size));
    for angle in around(4) {
        model.with(turn(angle) * shift(0.0, size / 2.0, 0.0), |model| {
            model.cuboid(WOOD.toned(0.8), Vec3::X * size / 2.0, vec3(0.09, 0.09, size + 0.02));
            [0.0, size - 0.06]
                .into_iter()
                .for_each(|z| model.cuboid(WOOD.toned(0.8), Vec3::Z * z, vec3(size, 0.07, 0.08)));
        });
    }
}

fn sack(model: &mut Model, at: Vec3) {
    model.lathe(
        Finish::Timber.of(0xCCB484),
        at,
        &[(0.2, 0.0), (0.28, 0.15), (0.24, 0.4), (0.07, 0.55), (0.13, 0.66), (0.0, 0.62)],
    );
}

pub fn barrels(model: &mut Model) {
    model.block(0.4, 0.3);
    for (x, y) in [(-0.33, -0.1), (0.33, -0.15), (0.05, 0.42)] {
        model.with(shift(x, y, 0.0), barrel);
    }
}

pub fn crates(model: &mut Model) {
    model.block(0.5, 0.3);
    model.with(shift(-0.35, 0.0, 0.0), |model| chest(model, 0.72));
    model.with(shift(0.42, -0.05, 0.0) * turn(0.2), |model| chest(model, 0.6));
    model.with(shift(-0.25, 0.0, 0.72) * turn(-0.35), |model| chest(model, 0.52));
    sack(model, vec3(0.2, 0.6, 0.0));
}

pub fn jars(model: &mut Model) {
    model.block(0.3, 0.2);
    let profile = [(0.15, 0.0), (0.3, 0.3), (0.3, 0.5), (0.14, 0.7), (0.19, 0.78), (0.13, 0.78), (0.0, 0.4)];
    for (x, y, size, color) in [(-0.25, -0.1, 1.15, 0x8C5434), (0.35, 0.0, 0.85, 0x4C7C8C), (0.0, 0.4, 0.65, 0xB47848)]
    {
        model.with(shift(x, y, 0.0) * scale(size, size, size), |model| {
            model.lathe(Finish::Shiny.of(color), Vec3::ZERO, &profile)
        });
    }
}

pub fn stall(model: &mut Model, stripe: u32, wares: [u32; 3]) {
    model.block(1.2, 0.6);
    model.cuboid(BOARDS, vec3(0.0, 0.45, 0.0), vec3(2.3, 0.8, 0.75));
    let awning = |u: f32, v: f32| vec3(u * 2.7 - 1.35, v * 1.45 - 0.85, 2.85 - 0.55 * v - 0.12 * (v * PI).sin());
    for (u, v) in [(0.05, 0.05), (0.95, 0.05), (0.05, 0.95), (0.95, 0.95)] {
        model.rod(WOOD.toned(0.8), awning(u, v).with_z(0.0), awning(u, v) + Vec3::Z * 0.08, 0.05);
    }
    for band in 0..9 {
        let paint = if band % 2 == 0 { Finish::Plaster.of(stripe) } else { CANVAS };
        let across = |u: f32| (band as f32 + u) / 9.0;
        model.sheet(paint, [2, 6], &|u, v| awning(across(u), v));
        model.sheet(paint, [5, 2], &|u, v| awning(across(u), 1.0) - Vec3::Z * v * (0.14 + 0.12 * (u * PI).sin()));
    }
    let mut chance = Chance::new(stripe);
    for (x, color) in spread(-0.75, 0.75, 3).zip(wares) {
        model.lathe(STRAW, vec3(x, 0.55, 0.75), &[(0.24, 0.0), (0.35, 0.15), (0.3, 0.15), (0.0, 0.05)]);
        for _ in 0..16 {
            let at = chance.in_disc(0.24);
            let paint = Finish::Shiny.of(color).toned(chance.range(0.85, 1.1));
            model.ball(paint, vec3(x + at.x, 0.55 + at.y, 1.1 - at.length() * 0.7), 0.085);
        }
    }
    sack(model, vec3(1.45, 0.7, 0.0));
    model.with(shift(-1.5, 0.2, 0.0), barrel);
}

pub fn cart(model: &mut Model) {
    model.block(1.0, 0.6);
    model.cuboid(BOARDS, Vec3::Z * 0.55, vec3(1.9, 1.1, 0.4));
    model.egg(STRAW, Vec3::Z * 0.95, vec3(0.95, 0.58, 0.55));
    for side in SIDES {
        model.rod(WOOD, vec3(0.8, side * 0.45, 0.6), vec3(2.1, side * 0.4, 0.06), 0.045);
        model.with(shift(-0.1, side * 0.66, 0.52) * pitch(FRAC_PI_2), |model| {
            model.lathe(
                DARK_WOOD,
                Vec3::ZERO,
                &[(0.42, -0.04), (0.52, -0.04), (0.52, 0.04), (0.42, 0.04), (0.42, -0.04)],
            );
            around(8)
                .for_each(|angle| model.with(turn(angle), |model| model.rod(WOOD, Vec3::ZERO, Vec3::X * 0.45, 0.03)));
        });
    }
}

pub fn bench(model: &mut Model) {
    model.block(0.6, 0.1);
    model.cuboid(WOOD.toned(1.1), Vec3::Z * 0.42, vec3(1.6, 0.46, 0.09));
    SIDES.into_iter().for_each(|side| model.cuboid(STONE, Vec3::X * side * 0.55, vec3(0.2, 0.38, 0.42)));
}

pub fn anvil(model: &mut Model) {
    model.drum(DARK_WOOD, Vec3::ZERO, 0.3, 0.45);
    model.cuboid(IRON, Vec3::Z * 0.45, vec3(0.28, 0.2, 0.2));
    model.cuboid(STEEL.toned(0.6), Vec3::Z * 0.63, vec3(0.55, 0.26, 0.14));
    model.limb(IRON, (vec3(0.25, 0.0, 0.7), 0.08), (vec3(0.55, 0.0, 0.74), 0.01));
}

/// One diagonal step of fence.
pub fn fence(model: &mut Model) {
    model.block(SQRT_2 / 2.0, 0.35);
    for side in SIDES {
        model.drum(WOOD.toned(0.9), Vec3::X * side * SQRT_2 / 2.0, 0.075, 1.0);
    }
    for z in [0.38, 0.75] {
        model.rod(WOOD.toned(1.1), vec3(-0.7, 0.05, z), vec3(0.7, 0.05, z + 0.04), 0.048);
    }
}

pub fn haystack(model: &mut Model) {
    model.block(0.6, 0.6);
    model.lathe(STRAW, Vec3::ZERO, &[(0.85, 0.0), (0.92, 0.4), (0.8, 0.95), (0.5, 1.45), (0.15, 1.75), (0.0, 1.8)]);
    model.drum(DARK_WOOD, Vec3::ZERO, 0.04, 2.2);
}

pub fn signpost(model: &mut Model) {
    model.block(0.1, 0.1);
    model.drum(DARK_WOOD, Vec3::ZERO, 0.07, 2.0);
    for (z, angle) in [(1.6, 0.7), (1.25, 2.5)] {
        model.with(turn(angle), |model| model.cuboid(WOOD.toned(1.25), vec3(0.25, 0.0, z), vec3(0.95, 0.16, 0.24)));
    }
}

pub fn boat(model: &mut Model) {
    let hull = |u: f32, v: f32| {
        let (along, round) = (u * 2.0 - 1.0, v * PI);
        vec3(
            along * 1.5,
            round.cos() * 0.55 * (1.001 - along.powi(4)),
            0.36 + 0.25 * along * along - round.sin() * 0.33,
        )
    };
    model.sheet(WOOD.toned(0.9), [13, 7], &hull);
    [0.0, 1.0].into_iter().for_each(|side| model.tube(LACQUER.toned(0.8), 13, [0.05; 2], &|u| hull(u, side)));
    [-0.9, 0.9].into_iter().for_each(|x| model.cuboid(WOOD.toned(1.2), vec3(x, 0.0, 0.33), vec3(0.22, 0.9, 0.05)));
    model.sheet(STRAW, [2, 9], &|u, v| vec3(u * 1.1 - 0.6, (v * PI).cos() * 0.55, 0.36 + (v * PI).sin() * 0.7));
    model.rod(WOOD, vec3(0.3, 0.2, 0.3), vec3(2.1, 0.5, 0.75), 0.03);
}

pub fn treasure(model: &mut Model) {
    model.block(0.4, 0.3);
    model.cuboid(Finish::Boards.of(0x8C3C24), Vec3::ZERO, vec3(1.0, 0.62, 0.5));
    model.with(shift(0.0, -0.31, 0.5) * pitch(-0.3), |model| model.cuboid(DARK_WOOD, Vec3::ZERO, vec3(1.0, 0.12, 0.6)));
    SIDES.into_iter().for_each(|side| model.cuboid(GOLD, Vec3::X * side * 0.36, vec3(0.08, 0.66, 0.52)));
    model.egg(GOLD, Vec3::Z * 0.5, vec3(0.44, 0.27, 0.16));
    model.with(shift(0.5, 0.6, 0.0), coins);
}

pub fn coins(model: &mut Model) {
    let mut chance = Chance::new(3);
    for (index, out) in spread(0.0, 0.3, 26).enumerate() {
        let at = Vec2::from_angle(index as f32 * 2.4) * out;
        model.drum(GOLD.toned(chance.range(0.8, 1.15)), at.extend(0.2 - at.length() * 0.66), 0.075, 0.035);
    }
}
