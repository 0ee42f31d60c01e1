//! The town's walls, bridge, fountain and mill wheel.

use std::f32::consts::{SQRT_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::{
    buildings::{SLATE, door_leaves},
    furniture::paper_lantern,
    roof::Roof,
};
use crate::town::art::{
    chance::Chance,
    model::{Ground, Model, SIDES, around, scale, shift, spread, turn},
    paint::{BLACK, BOARDS, DARK_WOOD, Finish, GOLD, LACQUER, MASONRY, Paint, STONE, WOOD},
};

const BRIDGE_HALF_LENGTH: f32 = 3.6;

/// A box as long as a piece of wall, without the ends that would show at each joint.
fn course(model: &mut Model, paint: Paint, base: Vec3, depth: f32, height: f32) {
    let section =
        [(-0.5, 0.0), (-0.5, 1.0), (0.5, 1.0), (0.5, 0.0)].map(|(y, z)| base + vec3(0.0, y * depth, z * height));
    let end = Vec3::X * (SQRT_2 + 0.02);
    section
        .windows(2)
        .for_each(|pair| model.face(paint, &[pair[0] - end, pair[0] + end, pair[1] + end, pair[1] - end]));
}

/// Two diagonal steps of battlement.
pub fn wall(model: &mut Model) {
    model.block(SQRT_2, 0.75);
    course(model, MASONRY, Vec3::ZERO, 1.2, 2.6);
    course(model, MASONRY.toned(0.9), Vec3::ZERO, 1.4, 0.56);
    for side in SIDES {
        course(model, STONE, vec3(0.0, side * 0.56, 2.52), 0.3, 0.2);
        for x in spread(-SQRT_2 * 2.0 / 3.0, SQRT_2 * 2.0 / 3.0, 3) {
            model.cuboid(STONE, vec3(x, side * 0.56, 2.72), vec3(0.55, 0.26, 0.4));
        }
    }
}

pub fn tower(model: &mut Model) {
    model.block(1.45, 1.45);
    model.cuboid(MASONRY, Vec3::ZERO, vec3(2.9, 2.9, 3.9));
    model.cuboid(STONE, Vec3::Z * 3.9, vec3(3.1, 3.1, 0.16));
    model.cuboid(BLACK, Vec3::Z * 2.2, vec3(0.22, 2.92, 0.8));
    model.cuboid(BLACK, Vec3::Z * 2.2, vec3(2.92, 0.22, 0.8));
    model.cuboid(BOARDS, Vec3::Z * 4.06, vec3(2.5, 2.5, 0.6));
    for corner in around(4) {
        model.with(turn(corner), |model| model.drum(LACQUER, vec3(1.25, 1.25, 4.0), 0.12, 1.9));
    }
    Roof { paint: SLATE, half_size: Vec2::splat(1.9), eave_height: 5.7, rise: 1.5, hip: 1.0 }.build(model);
    model.ball(GOLD, Vec3::Z * 7.35, 0.2);
}

pub fn gate(model: &mut Model, open: bool) {
    for side in SIDES {
        model.cuboid(MASONRY, vec3(side * 2.9, 0.0, 0.0), vec3(2.7, 1.8, 3.7));
        model.mark(Ground::Blocked, vec2(side * 2.95, 0.0), vec2(1.3, 0.9));
        model.drum(LACQUER, vec3(side * 1.6, 0.9, 0.0), 0.17, 3.6);
        paper_lantern(model, vec3(side * 2.3, 1.2, 2.5));
    }
    model.mark(Ground::Doorway, Vec2::ZERO, vec2(1.2, 0.6));
    model.cuboid(MASONRY, Vec3::Z * 3.1, vec3(3.2, 1.78, 0.6));
    model.cuboid(LACQUER, Vec3::Z * 3.7, vec3(8.0, 1.5, 0.7));
    model.cuboid(GOLD, vec3(0.0, 0.92, 3.15), vec3(1.3, 0.08, 0.5));
    model.cuboid(Finish::Matte.of(0x203858), vec3(0.0, 0.94, 3.21), vec3(1.16, 0.08, 0.38));
    model.with(shift(0.0, 0.5, 0.0), |model| door_leaves(model, Finish::Boards.of(0xA8402C), vec2(3.0, 3.05), open));
    Roof { paint: SLATE, half_size: vec2(4.6, 1.5), eave_height: 4.3, rise: 1.3, hip: 0.55 }.build(model);
}

/// Actors walk at ground level, so the arch stays low.
fn bridge_height(x: f32) -> f32 {
    0.06 + 0.42 * (1.0 - (x / BRIDGE_HALF_LENGTH).powi(2))
}

pub fn bridge_deck(model: &mut Model) {
    model.mark(Ground::Deck, Vec2::ZERO, vec2(BRIDGE_HALF_LENGTH, 0.8));
    let mut chance = Chance::new(1);
    for x in spread(-BRIDGE_HALF_LENGTH, BRIDGE_HALF_LENGTH, 25) {
        let size = vec3(0.275, chance.range(3.0, 3.16), 0.06);
        model.cuboid(WOOD.toned(chance.range(0.95, 1.25)), vec3(x, 0.0, bridge_height(x) - 0.06), size);
    }
    model.sheet(DARK_WOOD, [12, 2], &|u, v| {
        let x = (u * 2.0 - 1.0) * BRIDGE_HALF_LENGTH;
        vec3(x, v * 2.9 - 1.45, bridge_height(x) - 0.05)
    });
}

pub fn bridge_rail(model: &mut Model) {
    model.block(BRIDGE_HALF_LENGTH, 0.1);
    for x in spread(-BRIDGE_HALF_LENGTH, BRIDGE_HALF_LENGTH, 7) {
        let height = bridge_height(x) + 1.05;
        model.cuboid(LACQUER, vec3(x, 0.0, 0.0), vec3(0.2, 0.2, height));
        model.lathe(GOLD, vec3(x, 0.0, height), &[(0.1, 0.0), (0.06, 0.05), (0.12, 0.14), (0.0, 0.3)]);
    }
    for x in SIDES.map(|side| side * BRIDGE_HALF_LENGTH) {
        model.drum(LACQUER, Vec3::X * x, 0.06, 1.7);
        paper_lantern(model, vec3(x, 0.0, 1.8));
    }
    for (rise, radius) in [(0.0, 0.11), (0.45, 0.045), (0.85, 0.07)] {
        model.tube(LACQUER, 13, [radius; 2], &|t| {
            let x = (t * 2.0 - 1.0) * BRIDGE_HALF_LENGTH;
            vec3(x, 0.0, bridge_height(x) + rise)
        });
    }
}

pub fn fountain(model: &mut Model, phase: f32) {
    let (water, foam) = (Finish::Shiny.of(0x3C94A8), Finish::Glowing.of(0xD4F0F8));
    let cycle = phase / TAU;
    for angle in around(12) {
        model.with(turn(angle), |model| {
            model.mark(Ground::Blocked, Vec2::ZERO, vec2(1.7, 0.4));
            model.cuboid(STONE.toned(0.9), vec3(0.0, 1.85, 0.0), vec3(1.12, 0.5, 0.12));
            model.cuboid(MASONRY.toned(1.1), vec3(0.0, 1.7, 0.0), vec3(0.95, 0.22, 0.5));
            model.cuboid(STONE.toned(1.06), vec3(0.0, 1.7, 0.5), vec3(0.95, 0.36, 0.1));
        });
    }
    model.drum(water, Vec3::ZERO, 1.66, 0.34);
    for ring in 0..3 {
        let radius = 0.55 + (ring as f32 + cycle) * 0.36;
        model.lathe(water.toned(1.3), Vec3::Z * 0.345, &[(radius + 0.05, 0.0), (radius, 0.0)]);
    }
    let bowl = [
        (0.5, 0.0),
        (0.42, 0.2),
        (0.2, 0.35),
        (0.22, 0.7),
        (0.7, 0.95),
        (0.86, 1.12),
        (0.86, 1.2),
        (0.72, 1.2),
        (0.7, 1.1),
    ];
    for (height, size) in [(0.3, 1.0), (1.45, 0.55)] {
        model.with(shift(0.0, 0.0, height) * scale(size, size, size * 0.5 + 0.5), |model| {
            model.lathe(STONE.toned(1.08), Vec3::ZERO, &bowl);
            model.lathe(water.toned(1.15), Vec3::Z * 1.15, &[(0.74, 0.0), (0.0, 0.0)]);
        });
    }
    model.lathe(GOLD, Vec3::Z * 2.3, &[(0.08, 0.0), (0.19, 0.2), (0.12, 0.36), (0.0, 0.55)]);
    for (jets, lip, reach, top, fall) in [(8, 0.84, 0.45, 1.5, 1.15), (4, 0.44, 0.2, 2.38, 0.9)] {
        for (jet, angle) in around(jets).enumerate() {
            let path = |t: f32| (Vec2::from_angle(angle + 0.4) * (lip + reach * t)).extend(top - fall * t * t);
            model.tube(Finish::Glowing.of(0x8CCCE0), 6, [0.03, 0.018], &path);
            for drop in 0..3 {
                model.ball(foam, path(((drop as f32 + cycle) / 3.0 + jet as f32 * 0.37).fract()), 0.042);
            }
            let splash = 0.11 + 0.035 * (phase * 2.0 + jet as f32 * 2.0).sin();
            model.egg(foam, path(1.0), vec3(splash, splash, 0.04));
        }
    }
}

/// Turns about y, by one spoke in each loop.
pub fn mill_wheel(model: &mut Model, phase: f32) {
    const SPOKES: usize = 10;
    model.block(1.3, 0.4);
    model.rod(DARK_WOOD, vec3(0.0, -1.6, 1.15), vec3(0.0, 0.55, 1.15), 0.14);
    for angle in around(SPOKES) {
        model.with(shift(0.0, 0.0, 1.15) * Affine3A::from_rotation_y(angle + phase / SPOKES as f32), |model| {
            for side in SIDES {
                model.cuboid(WOOD.toned(1.15), vec3(0.0, side * 0.33, 0.0), vec3(0.1, 0.07, 1.4));
                model.cuboid(WOOD.toned(1.3), vec3(0.0, side * 0.35, 1.2), vec3(0.9, 0.08, 0.17));
            }
            model.cuboid(WOOD, Vec3::Z * 1.1, vec3(0.06, 0.72, 0.5));
        });
    }
    for (index, x) in spread(-1.1, 1.1, 15).enumerate() {
        let size = 0.08 + 0.05 * (phase + index as f32 * 2.4).sin();
        model.egg(
            Finish::Glowing.of(0xD4F0F8),
            vec3(x, 0.45 + 0.1 * (index as f32 * 1.7).sin(), 0.02),
            vec3(size * 1.4, size, size * 0.6),
        );
    }
}
