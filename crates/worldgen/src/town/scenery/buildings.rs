//! Timber-framed houses, the hall, the pagoda and the pavilion.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{furniture::paper_lantern, roof::Roof};
use crate::town::art::{
    model::{Glow, Ground, Model, SIDES, shift, spread, turn},
    paint::{DARK_WOOD, Finish, GOLD, LACQUER, MASONRY, Paint, STONE, STRAW, WOOD},
};

pub const SLATE: Paint = Finish::RoofTile.of(0x5A708C);
pub const CLAY: Paint = Finish::RoofTile.of(0xB8603C);
pub const JADE: Paint = Finish::RoofTile.of(0x3C7C6C);
const PLASTER: Paint = Finish::Plaster.of(0xEEE2C4);
const WINDOW_PAPER: Paint = Finish::Glowing.of(0xF0CC84);
const STOREY: f32 = 2.75;
const PLINTH: f32 = 0.28;

/// Draws on the plane y = 0, facing forwards.
fn window(model: &mut Model, frame: Paint, width: f32, sill: f32) {
    let height = 0.8;
    model.cuboid(frame, vec3(0.0, 0.0, sill - 0.08), vec3(width + 0.16, 0.08, height + 0.16));
    model.cuboid(frame, vec3(0.0, 0.0, sill - 0.1), vec3(width + 0.24, 0.24, 0.07));
    model.cuboid(WINDOW_PAPER, vec3(0.0, 0.0, sill), vec3(width, 0.1, height));
    for x in spread(-width / 4.0, width / 4.0, 3) {
        model.cuboid(frame, vec3(x, 0.0, sill), vec3(0.04, 0.12, height));
    }
    for z in spread(0.2, 0.62, 3) {
        model.cuboid(frame, vec3(0.0, 0.0, sill + z), vec3(width, 0.12, 0.04));
    }
}

/// Two leaves hinged on the plane y = 0, which swing forwards.
pub fn door_leaves(model: &mut Model, paint: Paint, size: Vec2, open: bool) {
    for side in SIDES {
        model.with(shift(side * size.x / 2.0, 0.08, 0.0) * turn(if open { -side * 1.9 } else { 0.0 }), |model| {
            let middle = -side * size.x / 4.0;
            model.cuboid(paint, vec3(middle, 0.0, 0.0), vec3(size.x / 2.0 - 0.03, 0.07, size.y));
            for z in [0.18, 0.78] {
                model.cuboid(DARK_WOOD, vec3(middle, 0.0, size.y * z), vec3(size.x / 2.0 - 0.03, 0.1, 0.08));
            }
            model.ball(GOLD, vec3(-side * (size.x / 2.0 - 0.14), 0.06, size.y * 0.48), 0.06);
        });
    }
}

fn doorway(model: &mut Model, frame: Paint, open: bool) {
    model.cuboid(frame, Vec3::ZERO, vec3(1.45, 0.08, 2.05));
    for (color, height, depth) in [(0x603414, 1.92, 0.09), (0xA06024, 1.2, 0.1), (0xE0A048, 0.55, 0.11)] {
        model.cuboid(Finish::Glowing.of(color), Vec3::ZERO, vec3(1.2, depth, height));
    }
    door_leaves(
        model,
        Paint { finish: Finish::Boards, color: frame.color.lerp(WOOD.color, 0.5) },
        vec2(1.24, 1.92),
        open,
    );
}

struct Storey {
    half_size: Vec2,
    floor: f32,
    height: f32,
    frame: Paint,
    /// Whether the front door is open, if there is one.
    door: Option<bool>,
}

impl Storey {
    fn build(&self, model: &mut Model) {
        let Vec2 { x: length, y: depth } = self.half_size;
        model.cuboid(PLASTER, Vec3::Z * self.floor, (self.half_size * 2.0).extend(self.height));
        for (quarter, half_width, out) in [(0.0, length, depth), (1.0, depth, length), (-1.0, depth, length)] {
            model.with(turn(quarter * FRAC_PI_2) * shift(0.0, out, self.floor), |model| {
                self.wall(model, half_width, self.door.filter(|_| quarter == 0.0));
            });
        }
    }

    fn wall(&self, model: &mut Model, half_width: f32, door: Option<bool>) {
        let bays = (half_width * 2.0 / 1.45) as usize | usize::from(door.is_some());
        let bay = half_width * 2.0 / bays as f32;
        for x in spread(-half_width, half_width, bays + 1) {
            model.cuboid(self.frame, vec3(x, 0.0, 0.0), vec3(0.17, 0.17, self.height));
        }
        for z in [0.0, 0.5, self.height - 0.6] {
            model.cuboid(self.frame, Vec3::Z * z, vec3(half_width * 2.0, 0.07, 0.11));
        }
        model.cuboid(Finish::Boards.of(0x94683E), Vec3::ZERO, vec3(half_width * 2.0, 0.03, 0.5));
        for index in 0..bays {
            model.with(shift((index as f32 + 0.5) * bay - half_width, 0.0, 0.0), |model| match door {
                Some(open) if index == bays / 2 => doorway(model, self.frame, open),
                _ => window(model, self.frame, 0.66, 0.85),
            });
        }
    }
}

/// A stone platform with steps up its front.
fn plinth(model: &mut Model, half_size: Vec2, steps: usize) {
    let height = PLINTH * steps as f32;
    model.cuboid(MASONRY, Vec3::ZERO, (half_size * 2.0).extend(height - 0.07));
    model.cuboid(STONE, Vec3::Z * (height - 0.07), (half_size * 2.0 + 0.08).extend(0.07));
    for step in 1..steps * 2 {
        let size = vec3(1.0 + steps as f32 * 0.7, 0.5 * step as f32, height - PLINTH / 2.0 * step as f32);
        model.cuboid(STONE.toned(0.62), Vec3::Y * half_size.y, size);
        model.cuboid(STONE.toned(1.05), vec3(0.0, half_size.y, size.z), size.with_z(0.01));
    }
    model.block(half_size.x, half_size.y);
    model.mark(Ground::Doorway, vec2(0.0, half_size.y + 0.7), vec2(0.5, 0.4));
}

/// A roof that runs round a building between two storeys.
fn skirt(model: &mut Model, paint: Paint, half_size: Vec2, eave_height: f32) {
    Roof { paint, half_size, eave_height, rise: half_size.y * 0.72, hip: 1.0 }.build(model);
}

fn lanterns(model: &mut Model, at: Vec3) {
    SIDES.into_iter().for_each(|side| paper_lantern(model, at.with_x(at.x * side)));
}

fn chimney(model: &mut Model, base: Vec3, height: f32) {
    model.cuboid(MASONRY, base, vec3(0.65, 0.65, height));
    model.cuboid(DARK_WOOD.toned(0.4), base.with_z(height), vec3(0.4, 0.4, 0.01));
    model.smoke(base.with_z(height));
}

pub fn house(model: &mut Model, roof: Paint, half_size: Vec2, hip: f32, open: bool) {
    plinth(model, half_size + 0.22, 1);
    Storey { half_size, floor: PLINTH, height: STOREY, frame: DARK_WOOD, door: Some(open) }.build(model);
    Roof { paint: roof, half_size: half_size + 0.55, eave_height: STOREY + 0.15, rise: half_size.y * 1.05, hip }
        .build(model);
    paper_lantern(model, vec3(0.95, half_size.y + 0.45, 2.15));
}

pub fn cottage(model: &mut Model, open: bool) {
    let half_size = vec2(2.2, 1.5);
    plinth(model, half_size + 0.15, 1);
    Storey { half_size, floor: PLINTH, height: STOREY, frame: WOOD.toned(0.8), door: Some(open) }.build(model);
    Roof { paint: STRAW, half_size: half_size + 0.5, eave_height: STOREY + 0.3, rise: 1.8, hip: 0.7 }.build(model);
    chimney(model, vec3(-0.7, -0.7, 0.0), 5.4);
}

pub fn inn(model: &mut Model, open: bool) {
    let half_size = vec2(3.0, 1.9);
    plinth(model, half_size + 0.22, 1);
    Storey { half_size, floor: PLINTH, height: STOREY, frame: DARK_WOOD, door: Some(open) }.build(model);
    skirt(model, CLAY, half_size + 0.6, STOREY + 0.1);
    Storey { half_size: half_size - 0.35, floor: 3.2, height: 2.5, frame: DARK_WOOD, door: None }.build(model);
    Roof { paint: CLAY, half_size: half_size + 0.25, eave_height: 5.55, rise: 1.7, hip: 0.45 }.build(model);
    lanterns(model, vec3(1.0, half_size.y + 0.5, 2.15));
}

pub fn hall(model: &mut Model, open: bool) {
    let (half_size, floor) = (vec2(3.7, 2.0), PLINTH * 2.0);
    plinth(model, half_size + vec2(0.6, 0.9), 2);
    Storey { half_size, floor, height: 3.3, frame: LACQUER, door: Some(open) }.build(model);
    for x in spread(-half_size.x, half_size.x, 6) {
        let foot = vec3(x, half_size.y + 0.6, floor);
        model.drum(STONE, foot, 0.22, 0.14);
        model.drum(LACQUER, foot, 0.14, 3.1);
    }
    skirt(model, JADE, half_size + vec2(0.9, 1.0), 3.65);
    Storey { half_size: half_size - 0.6, floor: 4.0, height: 2.4, frame: LACQUER, door: None }.build(model);
    Roof { paint: JADE, half_size: half_size + 0.2, eave_height: 6.2, rise: 1.8, hip: 0.5 }.build(model);
    finial(model, 8.1);
    lanterns(model, vec3(2.4, half_size.y + 0.1, 5.4));
    lanterns(model, vec3(1.48, half_size.y + 0.9, 2.85));
}

fn finial(model: &mut Model, height: f32) {
    let profile = [(0.24, 0.0), (0.1, 0.16), (0.22, 0.34), (0.07, 0.52), (0.13, 0.64), (0.04, 0.76), (0.0, 1.1)];
    model.lathe(GOLD, Vec3::Z * height, &profile);
}

pub fn pagoda(model: &mut Model, open: bool) {
    plinth(model, Vec2::splat(2.7), 2);
    let mut floor = PLINTH * 2.0;
    for level in 0..4 {
        let half_size = Vec2::splat(2.2 - 0.3 * level as f32);
        let height = if level == 0 { 3.0 } else { 2.55 };
        Storey { half_size, floor, height, frame: LACQUER, door: (level == 0).then_some(open) }.build(model);
        skirt(model, SLATE, half_size + 0.8, floor + height - 0.25);
        floor += height + 0.05;
    }
    finial(model, floor + 1.1);
    lanterns(model, vec3(1.2, 2.85, 2.55));
}

pub fn pavilion(model: &mut Model) {
    model.cuboid(MASONRY, Vec3::ZERO, vec3(3.2, 3.2, PLINTH));
    model.block(1.6, 1.6);
    for quarter in 0..4 {
        model.with(turn(quarter as f32 * FRAC_PI_2), |model| {
            model.drum(LACQUER, vec3(1.3, 1.3, 0.0), 0.11, 3.1);
            for z in [0.55, 0.85, 2.6].into_iter().filter(|&z| quarter > 0 || z > 1.0) {
                model.cuboid(LACQUER, vec3(0.0, 1.3, z), vec3(2.6, 0.08, 0.09));
            }
        });
    }
    model.lathe(STONE, Vec3::Z * PLINTH, &[(0.3, 0.0), (0.18, 0.5), (0.55, 0.6), (0.55, 0.7), (0.55, 0.7), (0.0, 0.7)]);
    Roof { paint: JADE, half_size: Vec2::splat(1.95), eave_height: 2.9, rise: 1.7, hip: 1.0 }.build(model);
    finial(model, 4.5);
    lanterns(model, vec3(1.75, 1.75, 2.45));
}

/// An open shed over a forge and an anvil.
pub fn smithy(model: &mut Model) {
    model.block(1.7, 1.2);
    model.cuboid(MASONRY, vec3(0.0, -1.1, 0.0), vec3(3.4, 0.3, 2.9));
    for side in SIDES {
        model.cuboid(DARK_WOOD, vec3(side * 1.6, 1.0, 0.0), vec3(0.18, 0.18, 3.0));
    }
    model.cuboid(MASONRY, vec3(-0.8, 0.6, 0.0), vec3(1.2, 1.2, 0.8));
    model.cuboid(Finish::Glowing.of(0xE05818), vec3(-0.8, 0.65, 0.8), vec3(0.75, 0.75, 0.02));
    model.glow(Glow::Fire, vec3(-0.8, 0.7, 0.85));
    chimney(model, vec3(-0.9, -0.5, 0.0), 4.6);
    model.with(shift(0.7, 1.1, 0.0), super::furniture::anvil);
    Roof { paint: SLATE, half_size: vec2(2.0, 1.4), eave_height: 2.9, rise: 1.0, hip: 0.0 }.build(model);
}
