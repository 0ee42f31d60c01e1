//! Boulders, crags, crystals and the cave's mouth.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::town::art::{
    chance::Chance,
    grid::{Grid, points},
    model::{Glow, Ground, Model, SIDES, around, pitch, shift, spread, turn},
    paint::{Finish, Paint, STONE, WOOD},
};

pub const MOSSY: Paint = Finish::MossyRock.of(0x948C7C);
pub const CAVE_ROCK: Paint = Finish::CaveRock.of(0x988878);

/// A faceted lump with steep sides and a blunt top.
fn lump(model: &mut Model, chance: &mut Chance, paint: Paint, base: Vec3, size: Vec3) {
    const FACETS: IVec2 = ivec2(11, 6);
    let start = chance.unit();
    let corners = Grid::from_fn(IVec2::ZERO, FACETS + IVec2::Y, |at| {
        let climb = at.y as f32 / FACETS.y as f32 * FRAC_PI_2;
        let out = Vec2::from_angle((at.x as f32 + 0.5 * at.y as f32) / FACETS.x as f32 * TAU + start);
        let jitter = if at.y == FACETS.y { Vec3::ZERO } else { chance.direction() * vec3(0.19, 0.19, 0.09) };
        base + ((out * climb.cos().max(0.0).powf(0.6)).extend(climb.sin() * 1.1 - 0.1) + jitter) * size
    });
    let paint = paint.toned(chance.range(0.88, 1.08));
    for at in points(IVec2::ZERO, FACETS) {
        let next = at.with_x((at.x + 1) % FACETS.x);
        model.face(paint, &[corners[at], corners[next], corners[at + IVec2::Y]]);
        model.face(paint, &[corners[next], corners[next + IVec2::Y], corners[at + IVec2::Y]]);
    }
}

/// A rock with smaller ones around its foot.
pub fn boulder(model: &mut Model, seed: u32, paint: Paint, radius: f32, height: f32) {
    let chance = &mut Chance::new(seed);
    model.block(radius * 0.7, radius * 0.7);
    lump(model, chance, paint, Vec3::ZERO, vec3(radius, radius * 0.85, height));
    for angle in around(2 + (radius * 3.0) as usize) {
        let at = Vec2::from_angle(angle + chance.range(0.0, 1.5)) * radius * 0.85;
        let size = vec3(radius, radius, height * chance.range(0.6, 1.4)) * chance.range(0.25, 0.52);
        lump(model, chance, paint, at.extend(0.0), size);
    }
}

pub fn rubble(model: &mut Model, seed: u32, paint: Paint) {
    let chance = &mut Chance::new(seed);
    for _ in 0..5 {
        let (at, size) = (chance.in_disc(0.55), chance.range(0.07, 0.2));
        lump(model, chance, paint, at.extend(0.0), vec3(size, size, size * 0.9));
    }
}

pub fn stalagmites(model: &mut Model, seed: u32) {
    let chance = &mut Chance::new(seed);
    model.block(0.3, 0.3);
    for height in [2.3, 1.4, 0.9, 0.6] {
        let profile: Vec<_> = spread(0.0, 1.0, 9)
            .map(|t| ((1.0 - t).powf(1.3) * chance.range(0.16, 0.21) * (0.6 + height * 0.7), t * height))
            .collect();
        model.lathe(Finish::Rock.of(0x988870), chance.in_disc(0.55).extend(0.0), &profile);
    }
}

pub fn crystals(model: &mut Model, seed: u32, color: u32) {
    let chance = &mut Chance::new(seed);
    model.block(0.3, 0.3);
    lump(model, chance, CAVE_ROCK, Vec3::ZERO, vec3(0.55, 0.5, 0.3));
    for (index, angle) in around(7).enumerate() {
        let (lean, length) = if index == 0 { (0.1, 1.6) } else { (chance.range(0.35, 0.85), chance.range(0.6, 1.15)) };
        model.with(turn(angle) * pitch(lean), |model| {
            let edge = |angle: f32, z: f32| (Vec2::from_angle(angle) * (0.06 + length * 0.08)).extend(z * length);
            for (from, tone) in around(5).zip([0.55, 0.9, 0.7, 1.0, 0.45]) {
                let (to, paint) = (from + TAU / 5.0, Finish::Glowing.of(color));
                model.face(paint.toned(tone), &[edge(from, 0.0), edge(to, 0.0), edge(to, 0.78), edge(from, 0.78)]);
                model.face(paint.toned(tone + 0.45), &[edge(from, 0.78), edge(to, 0.78), Vec3::Z * length]);
            }
        });
    }
    model.glow(Glow::Crystal, Vec3::Z * 0.7);
}

/// A timbered opening in a crag. The cell at the origin is its threshold.
pub fn cave_mouth(model: &mut Model, paint: Paint) {
    let chance = &mut Chance::new(11);
    model.mark(Ground::Blocked, vec2(0.0, -2.2), vec2(3.2, 1.4));
    lump(model, chance, paint, vec3(0.0, -2.7, 0.0), vec3(3.0, 2.0, 5.0));
    lump(model, chance, paint, vec3(0.0, -1.35, 2.8), vec3(1.9, 1.0, 1.2));
    model.cuboid(Finish::Glowing.of(0x0C0A14), vec3(0.0, -0.9, 0.0), vec3(2.1, 0.9, 2.6));
    model.cuboid(WOOD.toned(0.85), vec3(0.0, -0.3, 2.5), vec3(2.9, 0.34, 0.3));
    for side in SIDES {
        model.mark(Ground::Blocked, vec2(side * 2.2, -0.6), vec2(1.1, 0.5));
        lump(model, chance, paint, vec3(side * 2.2, -1.2, 0.0), vec3(1.25, 1.3, 3.5));
        lump(model, chance, paint, vec3(side * 3.1, -0.6, 0.0), vec3(0.9, 0.8, 1.5));
        model.cuboid(WOOD.toned(0.8), vec3(side * 1.08, -0.3, 0.0), vec3(0.28, 0.28, 2.5));
        model.with(shift(side * 1.0, -0.3, 1.9) * turn(side * PI / 2.0) * pitch(0.8), |model| {
            model.cuboid(WOOD.toned(0.7), Vec3::ZERO, vec3(0.16, 0.14, 0.85));
        });
    }
    model.cuboid(STONE.toned(0.8), vec3(0.0, -0.3, 0.0), vec3(1.9, 0.5, 0.06));
    model.glow(Glow::Portal, vec3(0.0, -0.4, 1.25));
}
