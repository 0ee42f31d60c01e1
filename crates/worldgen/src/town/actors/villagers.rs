//! The elder, the smith, the market woman, the guard, the fisher and the innkeeper, numbered in that order.

use glam::{Vec3, vec3};

use super::{
    Action, Pose,
    person::{Figure, LEATHER, Outfit, SKIN, hair},
};
use crate::town::art::{
    model::{Model, SIDES, around},
    paint::{BONE, DARK_WOOD, Finish, GOLD, IRON, Paint, STEEL, WOOD},
    picture::Picture,
    render::render,
};

/// The directions of an NPC's three stances.
const FACINGS: [usize; 3] = [5, 4, 3];
const DARK_HAIR: Paint = Finish::Matte.of(0x302828);
const WICKER: Paint = Finish::Matte.of(0xD4B068);

fn outfit(coat: u32, belt: u32, hem: f32) -> Outfit {
    let coat = Finish::Matte.of(coat);
    Outfit { coat, sleeves: coat, trousers: Finish::Matte.of(0x585048), belt: Finish::Matte.of(belt), hem }
}

/// Stands a pole in the right hand, and returns its top.
fn pole(model: &mut Model, figure: &Figure, above_hand: f32) -> Vec3 {
    let hand = figure.arms[0][2];
    let top = hand + vec3(-0.06, 0.05, above_hand);
    model.rod(DARK_WOOD, hand - Vec3::Z * 0.9, top, 0.032);
    top
}

fn elder(model: &mut Model, figure: &Figure) {
    figure.dress(model, &outfit(0x784C98, 0xE8C868, 0.85));
    model.with(figure.head, |model| {
        hair(model, BONE);
        model.ball(BONE, Vec3::Z * 0.28, 0.09);
        model.limb(BONE, (vec3(0.0, 0.15, -0.17), 0.1), (vec3(0.0, 0.16, -0.52), 0.02));
    });
    let top = pole(model, figure, 1.0);
    model.ball(Finish::Shiny.of(0x48C890), top, 0.09);
}

fn smith(model: &mut Model, figure: &Figure) {
    figure.dress(model, &Outfit { sleeves: SKIN, ..outfit(0x845430, 0x382820, 0.5) });
    model.with(figure.head, |model| {
        hair(model, Finish::Matte.of(0xB83828));
        model.egg(DARK_HAIR, vec3(0.0, 0.11, -0.16), vec3(0.14, 0.11, 0.1));
    });
    model.with(figure.grip, |model| {
        model.rod(WOOD, Vec3::Z * -0.1, Vec3::Z * 0.5, 0.03);
        model.cuboid(IRON, Vec3::Z * 0.42, vec3(0.16, 0.3, 0.16));
    });
}

fn market_woman(model: &mut Model, figure: &Figure) {
    figure.dress(model, &Outfit { sleeves: BONE, ..outfit(0xD86880, 0x48946C, 0.85) });
    model.with(figure.head, |model| {
        hair(model, DARK_HAIR);
        SIDES.into_iter().for_each(|side| model.ball(DARK_HAIR, vec3(side * 0.18, -0.04, 0.2), 0.1));
        model.ball(GOLD, vec3(0.13, 0.08, 0.2), 0.045);
    });
    let basket = figure.arms[1][2] + vec3(0.05, 0.05, -0.3);
    model.lathe(WICKER, basket, &[(0.12, 0.0), (0.19, 0.2), (0.0, 0.15)]);
    model.egg(Finish::Matte.of(0xE07828), basket + Vec3::Z * 0.2, vec3(0.13, 0.13, 0.07));
}

fn guard(model: &mut Model, figure: &Figure) {
    const PLUME: Paint = Finish::Matte.of(0xC83028);
    figure.dress(model, &Outfit { coat: STEEL.toned(0.7), ..outfit(0xA83028, 0xA83028, 0.42) });
    figure.arms.iter().for_each(|arm| model.ball(STEEL, arm[0], 0.125));
    model.with(figure.head, |model| {
        hair(model, STEEL);
        model.limb(PLUME, (Vec3::Z * 0.28, 0.05), (vec3(0.0, -0.12, 0.42), 0.08));
    });
    let top = pole(model, figure, 1.45);
    model.lathe(STEEL, top, &[(0.02, 0.0), (0.07, 0.1), (0.0, 0.4)]);
    model.egg(PLUME, top - Vec3::Z * 0.06, vec3(0.075, 0.075, 0.1));
}

fn fisher(model: &mut Model, figure: &Figure) {
    figure.dress(model, &outfit(0x4C8480, 0xC8B488, 0.3));
    model.with(figure.head, |model| {
        hair(model, DARK_HAIR);
        model.lathe(WICKER, Vec3::Z * 0.14, &[(0.38, 0.0), (0.0, 0.24)]);
    });
    model.with(figure.torso, |model| model.egg(LEATHER, vec3(0.28, -0.08, -0.08), vec3(0.12, 0.14, 0.17)));
    model.with(figure.grip, |model| {
        model.tube(WICKER, 6, [0.03, 0.015], &|t| vec3(0.0, (t * t * 0.5 - t) * 1.9, t * 1.3 - 0.1))
    });
}

fn innkeeper(model: &mut Model, figure: &Figure) {
    figure.dress(model, &Outfit { sleeves: BONE, ..outfit(0x3C7848, 0xE8E0C8, 0.7) });
    model.with(figure.head, |model| {
        hair(model, DARK_HAIR);
        model.drum(Finish::Matte.of(0x283C58), vec3(0.0, -0.04, 0.17), 0.16, 0.16);
    });
    let jug = figure.arms[0][2] + vec3(0.0, 0.08, -0.28);
    model.lathe(Finish::Shiny.of(0x5890B8), jug, &[(0.07, 0.0), (0.15, 0.12), (0.05, 0.27), (0.08, 0.34)]);
}

pub fn libraries() -> impl Iterator<Item = (String, Vec<Picture>)> {
    [elder, smith, market_woman, guard, fisher, innkeeper].into_iter().enumerate().map(|(number, build)| {
        let frames = |direction, action, count| {
            around(count).map(move |phase| {
                render(&Model::facing(direction, |model| build(model, &Figure::on_foot(Pose { action, phase }))))
                    .with_shadow()
            })
        };
        let standing = FACINGS.into_iter().flat_map(|direction| frames(direction, Action::Stand, 4));
        (format!("NPC/{number:02}"), standing.chain(frames(FACINGS[0], Action::Attack, 10)).collect())
    })
}
