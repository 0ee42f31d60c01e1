//! Trees, shrubs, flowers and crops. Foliage is thousands of single leaves, lit as the clumps that they form.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use crate::town::art::{
    chance::Chance,
    model::{Model, around, spread},
    paint::{Finish, Paint},
    picture::rgb,
    render::TO_CAMERA,
};

/// The colours of a plant's lowest and highest leaves.
pub type Foliage = [u32; 2];

pub const OAK: Foliage = [0x2C583C, 0x84A844];
pub const LIME: Foliage = [0x406C34, 0xA8B850];
pub const CHERRY: Foliage = [0xC8749C, 0xF4CCD8];
pub const MAPLE: Foliage = [0x983828, 0xDC9440];
const PINE: Foliage = [0x1C4438, 0x50884C];
const WILLOW: Foliage = [0x44703C, 0xA0B85C];
const BARK: Paint = Finish::Timber.of(0x6A4C34);

fn leaf_paint([low, high]: Foliage, level: f32) -> Paint {
    Paint { color: rgb(low).lerp(rgb(high), (level.clamp(0.0, 1.0) * 4.0).round() / 4.0), finish: Finish::Leaf }
}

fn leaf(model: &mut Model, paint: Paint, at: Vec3, along: Vec3, across: Vec3, normal: Vec3) {
    model.card(paint, &[at - along, at + across, at + along, at - across], normal);
}

/// `tone` lightens or darkens the whole clump.
fn clump(model: &mut Model, chance: &mut Chance, foliage: Foliage, center: Vec3, radii: Vec3, tone: f32) {
    model.egg(leaf_paint(foliage, tone + 0.1).toned(0.9), center, radii * 0.7);
    for _ in 0..(radii.x * radii.x * 1150.0) as usize {
        let out = chance.direction();
        if out.dot(TO_CAMERA) < -0.25 {
            continue;
        }
        let facing = (out + chance.direction() * 0.6 + Vec3::Z * 0.4).normalize();
        let along = facing.cross(chance.direction()).normalize() * chance.range(0.07, 0.105);
        let paint = leaf_paint(foliage, 0.3 + 0.5 * out.z + tone + chance.range(-0.1, 0.1));
        let at = center + out * radii * chance.range(0.8, 1.06);
        leaf(model, paint, at, along, along.cross(facing) * 0.65, out + facing * 0.2);
    }
}

/// Returns the fork, where the branches start.
fn trunk(model: &mut Model, chance: &mut Chance, height: f32, radius: f32) -> Vec3 {
    model.block(0.2, 0.2);
    let (lean, bend) = (chance.in_disc(0.35), chance.in_disc(0.2));
    let point = |t: f32| (lean * t + bend * (t * 5.0).sin()).extend(t * height);
    model.tube(BARK, 8, [radius, radius * 0.65], &point);
    for angle in around(5) {
        let toe = Vec2::from_angle(angle + chance.unit()) * radius * chance.range(1.9, 2.6);
        model.limb(BARK, (Vec3::Z * radius * 1.6, radius * 0.62), (toe.extend(0.0), 0.05));
    }
    point(1.0)
}

pub fn broadleaf(model: &mut Model, seed: u32, foliage: Foliage, radius: f32) {
    let chance = &mut Chance::new(seed);
    let fork = trunk(model, chance, 1.5 + radius * 0.35, 0.12 * radius + 0.03);
    let count = (radius * radius * 5.6) as usize;
    for (index, rise) in spread(0.0, 1.0, count).enumerate() {
        // A sunflower spiral covers the dome evenly.
        let out = (Vec2::from_angle(index as f32 * 2.4 + seed as f32) * (1.0 - rise * rise).sqrt()).extend(rise * 0.95);
        let center = fork + Vec3::Z * 0.75 + out * radius * chance.range(0.74, 1.0);
        model.limb(BARK, (fork - Vec3::Z * 0.2, 0.1), (center, 0.035));
        let size = chance.range(0.52, 0.74);
        clump(model, chance, foliage, center, vec3(size, size, size * 0.66), 0.3 * rise - 0.1);
    }
}

pub fn pine(model: &mut Model, seed: u32, height: f32) {
    let chance = &mut Chance::new(seed);
    let top = trunk(model, chance, height - 0.6, 0.2);
    for level in spread(0.0, 1.0, 7) {
        let reach = height * 0.25 * (1.0 - level * 0.84);
        let hub = top.with_z(0.0) * level + Vec3::Z * (2.3 + (height - 2.3) * level);
        model.lathe(leaf_paint(PINE, 0.0), hub, &[(reach * 0.75, -0.85), (0.0, 0.1)]);
        for angle in around(5 + (reach * 7.0) as usize) {
            let out = Vec2::from_angle(angle + chance.range(0.0, 0.4) + level * 9.0).extend(0.0);
            let length = reach * chance.range(0.85, 1.15);
            for _ in 0..(length * 40.0) as usize {
                let t = chance.unit().sqrt();
                let aside = out.cross(Vec3::Z) * chance.range(-1.0, 1.0);
                let at = hub + out * length * t + aside * 0.3 * (1.15 - t) + Vec3::Z * (0.2 - t * (1.5 - 0.55 * t));
                let along = (out + aside * 0.8 - Vec3::Z * 0.4) * 0.15;
                let paint = leaf_paint(PINE, t * t + chance.range(-0.2, 0.2));
                leaf(model, paint, at, along, along.cross(Vec3::Z) * 0.32, out + Vec3::Z * 0.7 + aside * 0.4);
            }
        }
    }
}

pub fn willow(model: &mut Model, seed: u32) {
    let chance = &mut Chance::new(seed);
    let fork = trunk(model, chance, 2.9, 0.27);
    for (bough, angle) in around(10).enumerate() {
        let high = f32::from(bough % 3 == 0);
        let crown = fork + (Vec2::from_angle(angle) * (1.35 - high * 0.85)).extend(chance.range(0.7, 1.2) + high);
        model.limb(BARK, (fork, 0.12), (crown, 0.04));
        clump(model, chance, WILLOW, crown, vec3(0.42, 0.42, 0.22), 0.15);
        for _ in 0..20 {
            let out = Vec2::from_angle(angle + chance.range(-1.9, 1.9)).extend(0.0);
            let (reach, length, tone) = (chance.range(0.45, 0.85), chance.range(1.5, 2.9), chance.range(-0.2, 0.2));
            for t in spread(0.0, 1.0, 26) {
                let at = crown + out * reach * (1.0 - (1.0 - t).powi(3)) + Vec3::Z * (0.3 - length * t.powf(1.4));
                let along = (chance.direction() * 0.45 - Vec3::Z) * 0.11;
                leaf(model, leaf_paint(WILLOW, 0.95 - t * 0.6 + tone), at, along, Vec3::X * 0.035, out + Vec3::Z * 0.6);
            }
        }
    }
}

pub fn bamboo(model: &mut Model, seed: u32) {
    let chance = &mut Chance::new(seed);
    model.block(0.3, 0.3);
    for _ in 0..9 {
        let (root, height) = (chance.in_disc(0.5), chance.range(3.2, 5.2));
        let point = |t: f32| (root * (1.0 + 1.8 * t * t)).extend(t * height);
        model.tube(Finish::Leaf.of(0x8CA844), 6, [0.05, 0.02], &point);
        spread(0.1, 0.6, 6).for_each(|t| model.egg(Finish::Leaf.of(0x506C2C), point(t), vec3(0.055, 0.055, 0.025)));
        for _ in 0..90 {
            let (t, out) = (chance.range(0.45, 1.02), chance.direction() * vec3(1.0, 1.0, 0.3));
            let along = (out - Vec3::Z * 0.35).normalize() * 0.17;
            let paint = leaf_paint(LIME, t - chance.range(0.0, 0.5));
            leaf(
                model,
                paint,
                point(t) + out * chance.range(0.15, 0.5),
                along,
                along.cross(Vec3::Z) * 0.25,
                out + Vec3::Z,
            );
        }
    }
}

fn blossom(model: &mut Model, color: u32, at: Vec3) {
    model.egg(Finish::Leaf.of(color), at, vec3(0.055, 0.055, 0.04));
}

pub fn bush(model: &mut Model, seed: u32, foliage: Foliage, blossoms: Option<u32>) {
    let chance = &mut Chance::new(seed);
    model.block(0.2, 0.2);
    for angle in around(3) {
        let size = chance.range(0.4, 0.56);
        let center = (Vec2::from_angle(angle + seed as f32) * 0.32).extend(size * 0.7);
        clump(model, chance, foliage, center, Vec3::splat(size), 0.0);
        if let Some(color) = blossoms {
            (0..26).for_each(|_| blossom(model, color, center + chance.direction() * size * 1.08));
        }
    }
}

/// Blades that fan out from around the origin. Returns their tips.
fn blades(
    model: &mut Model,
    chance: &mut Chance,
    foliage: Foliage,
    count: usize,
    radius: f32,
    height: f32,
) -> Vec<Vec3> {
    let mut blade = || {
        let root = chance.in_disc(radius);
        let tip = (root * 1.2 + chance.in_disc(0.2)).extend(height * chance.range(0.55, 1.0));
        let corners = [root.extend(0.0) - Vec3::X * 0.035, root.extend(0.0) + Vec3::X * 0.035, tip];
        model.card(leaf_paint(foliage, chance.unit()), &corners, Vec3::Z + chance.direction() * 0.5);
        tip
    };
    (0..count).map(|_| blade()).collect()
}

pub fn flowers(model: &mut Model, seed: u32, color: u32) {
    let tips = blades(model, &mut Chance::new(seed), OAK, 36, 0.5, 0.32);
    tips.into_iter().step_by(3).for_each(|tip| blossom(model, color, tip));
}

pub fn tussock(model: &mut Model, seed: u32) {
    blades(model, &mut Chance::new(seed), LIME, 34, 0.22, 0.5);
}

pub fn reeds(model: &mut Model, seed: u32) {
    model.block(0.0, 0.0);
    for tip in blades(model, &mut Chance::new(seed), WILLOW, 50, 0.36, 1.25).into_iter().step_by(7) {
        model.egg(Finish::Leaf.of(0x70482C), tip - Vec3::Z * 0.1, vec3(0.035, 0.035, 0.12));
    }
}

pub fn wheat(model: &mut Model, seed: u32) {
    const RIPE: Foliage = [0xA88438, 0xD8B860];
    model.block(0.0, 0.0);
    for tip in blades(model, &mut Chance::new(seed), RIPE, 260, 0.95, 0.95) {
        model.egg(leaf_paint(RIPE, tip.z), tip, vec3(0.028, 0.028, 0.09));
    }
}

pub fn cabbages(model: &mut Model) {
    for x in [-0.35, 0.35] {
        model.ball(Finish::Matte.of(0xA8CC78), vec3(x, 0.0, 0.14), 0.15);
        for angle in around(6) {
            let at = (Vec2::from_angle(angle + x) * 0.17 + Vec2::X * x).extend(0.08);
            model.egg(Finish::Matte.of(0x54904C), at, vec3(0.12, 0.12, 0.07));
        }
    }
}

pub fn lotus(model: &mut Model, seed: u32) {
    let chance = &mut Chance::new(seed);
    for index in 0..5 {
        let at =
            (Vec2::from_angle(index as f32 * 2.4) * (index as f32 * 0.13).sqrt()).extend(0.01 + chance.unit() * 0.03);
        model.drum(leaf_paint(OAK, chance.range(0.5, 1.0)), at, chance.range(0.14, 0.25), 0.01);
    }
    let heart = chance.in_disc(0.3).extend(0.1);
    for angle in spread(0.0, TAU, 8) {
        model.limb(
            Finish::Leaf.of(0xF8B4CC),
            (heart, 0.05),
            (heart + (Vec2::from_angle(angle) * 0.14).extend(0.12), 0.02),
        );
    }
    blossom(model, 0xF8D848, heart + Vec3::Z * 0.1);
}

pub fn fallen_petals(model: &mut Model, foliage: Foliage) {
    let chance = &mut Chance::new(9);
    for _ in 0..170 {
        let at = (chance.in_disc(2.3) * chance.range(0.5, 1.0)).extend(0.01);
        leaf(model, leaf_paint(foliage, chance.range(0.3, 0.9)), at, Vec3::X * 0.055, Vec3::Y * 0.045, Vec3::Z);
    }
}

pub fn mushrooms(model: &mut Model, seed: u32, cap: Paint) {
    let chance = &mut Chance::new(seed);
    for (angle, size) in around(4).zip([0.16, 0.08, 0.12, 0.07]) {
        let root = (Vec2::from_angle(angle + 0.4) * chance.range(0.2, 0.4)).extend(0.0);
        model.drum(Finish::Matte.of(0xE0D4B8), root, size * 0.3, size * 2.4);
        model.egg(cap, root + Vec3::Z * size * 2.5, vec3(size, size, size * 0.55));
    }
}
