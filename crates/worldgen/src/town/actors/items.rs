//! Loot on the ground: gold, two potions, a sword, a scroll, a ring, a shield and a ruby, in that order.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};

use super::person::LEATHER;
use crate::town::{
    art::{
        model::{Model, SIDES, around, pitch, shift, turn},
        paint::{BONE, Finish, GOLD, STEEL, WOOD},
        picture::Picture,
        render::render,
    },
    scenery::furniture::coins,
};

/// Held at the origin, with its blade along z.
pub fn sword(model: &mut Model) {
    model.rod(LEATHER, Vec3::Z * -0.14, Vec3::Z * 0.1, 0.03);
    model.ball(GOLD, Vec3::Z * -0.16, 0.045);
    model.egg(GOLD, Vec3::Z * 0.11, vec3(0.06, 0.15, 0.04));
    model.lathe(STEEL.toned(1.2), Vec3::Z * 0.12, &[(0.055, 0.0), (0.05, 0.72), (0.0, 0.92)]);
}

/// Lies face up.
pub fn shield(model: &mut Model) {
    model.drum(STEEL.toned(0.8), Vec3::ZERO, 0.32, 0.04);
    model.egg(Finish::Matte.of(0x985430), Vec3::Z * 0.04, vec3(0.27, 0.27, 0.05));
    model.ball(GOLD, Vec3::Z * 0.06, 0.085);
}

fn potion(model: &mut Model, color: u32) {
    model.ball(Finish::Shiny.of(color), Vec3::Z * 0.16, 0.17);
    model.drum(STEEL, Vec3::Z * 0.28, 0.06, 0.16);
    model.drum(WOOD, Vec3::Z * 0.44, 0.05, 0.06);
}

fn scroll(model: &mut Model) {
    model.cuboid(BONE, Vec3::ZERO, vec3(0.44, 0.34, 0.02));
    for side in SIDES {
        model.rod(BONE, vec3(side * 0.22, -0.17, 0.06), vec3(side * 0.22, 0.17, 0.06), 0.06);
    }
    model.drum(Finish::Matte.of(0xC02C2C), Vec3::ZERO, 0.07, 0.03);
}

fn ring(model: &mut Model) {
    model.lathe(GOLD, Vec3::ZERO, &[(0.17, 0.0), (0.17, 0.06), (0.11, 0.06), (0.11, 0.0)]);
    model.ball(Finish::Shiny.of(0x30C880), vec3(0.0, 0.15, 0.09), 0.085);
}

fn ruby(model: &mut Model) {
    let corner = |angle: f32| (Vec2::from_angle(angle) * 0.17).extend(0.2);
    for (from, to) in around(6).zip(around(6).cycle().skip(1)) {
        for tip in [Vec3::ZERO, Vec3::Z * 0.4] {
            model.face(Finish::Shiny.of(0xE02040), &[corner(from), corner(to), tip]);
        }
    }
}

pub fn images() -> Vec<Picture> {
    let items: [fn(&mut Model); 8] = [
        coins,
        |model| potion(model, 0xE02C30),
        |model| potion(model, 0x3060E8),
        |model| model.with(turn(1.4) * shift(0.0, -0.42, 0.06) * pitch(FRAC_PI_2) * turn(FRAC_PI_2), sword),
        scroll,
        ring,
        shield,
        ruby,
    ];
    items.map(|build| render(&Model::facing(5, build)).with_shadow()).into()
}
