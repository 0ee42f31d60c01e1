//! The boar, the wolf, the toadstool and the skeleton, numbered in that order.

use glam::{Vec2, Vec3, vec3};

use super::{
    Action::{Attack, Stand, Walk},
    Pose, Sequence,
    beast::Beast,
    draw_sequences,
    items::{shield, sword},
    person::{Figure, eyes},
};
use crate::town::art::{
    model::{Model, SIDES, pitch, scale, shift, spread},
    paint::{BLACK, BONE, Finish},
    picture::Picture,
    render::render,
};

const DEFAULT_TABLE: [Sequence; 3] = [(Stand, 0, 4), (Walk, 32, 6), (Attack, 80, 6)];

fn boar(model: &mut Model, pose: Pose) {
    const BOAR: Beast = Beast {
        coat: Finish::Matte.of(0x78543C),
        points: Finish::Matte.of(0x3C2C24),
        muzzle: Finish::Matte.of(0xD89888),
        height: 0.52,
        reach: 0.27,
        girth: 0.29,
        neck: vec3(0.0, 0.24, 0.02),
        head_radius: 0.22,
        snout: vec3(0.0, 0.26, -0.1),
        tail: vec3(0.0, -0.12, -0.16),
        tail_radius: 0.035,
    };
    BOAR.build(model, pose);
    model.with(BOAR.body(pose), |model| {
        spread(-0.3, 0.3, 5)
            .for_each(|y| model.limb(BOAR.points, (vec3(0.0, y, 0.25), 0.07), (vec3(0.0, y - 0.08, 0.42), 0.01)));
    });
    model.with(BOAR.head(pose), |model| {
        for side in SIDES {
            model.limb(BONE, (vec3(side * 0.12, 0.22, -0.12), 0.04), (vec3(side * 0.21, 0.32, 0.08), 0.015));
        }
    });
}

fn wolf(model: &mut Model, pose: Pose) {
    const WOLF: Beast = Beast {
        coat: Finish::Matte.of(0x9098A4),
        points: Finish::Matte.of(0x5C6470),
        muzzle: Finish::Matte.of(0x383840),
        height: 0.62,
        reach: 0.32,
        girth: 0.22,
        neck: vec3(0.0, 0.24, 0.2),
        head_radius: 0.175,
        snout: vec3(0.0, 0.24, -0.05),
        tail: vec3(0.0, -0.42, -0.22),
        tail_radius: 0.085,
    };
    WOLF.build(model, pose);
    model.with(WOLF.body(pose), |model| model.egg(BONE, vec3(0.0, 0.42, 0.02), vec3(0.18, 0.16, 0.21)));
}

fn toadstool(model: &mut Model, pose: Pose) {
    let (hop, squash) = (0.2 * pose.swell(Walk), 1.0 - 0.08 * pose.swell(Stand));
    for side in SIDES {
        model.egg(
            BONE.toned(0.75),
            vec3(side * 0.14, 0.08 + side * pose.stride() * 0.3 * pose.phase.sin(), 0.06 + hop * 0.6),
            vec3(0.09, 0.14, 0.07),
        );
    }
    model.with(shift(0.0, 0.0, hop) * pitch(pose.swell(Attack) * 0.8 - 0.1) * scale(1.0, 1.0, squash), |model| {
        model.egg(BONE, Vec3::Z * 0.42, vec3(0.23, 0.22, 0.4));
        model.with(shift(0.0, 0.03, 0.4), |model| eyes(model, 0.035));
        model.with(shift(0.0, -0.02, 0.74) * pitch(-0.25), |model| {
            let cap = [(0.1, 0.0), (0.4, -0.02), (0.42, 0.06), (0.33, 0.22), (0.17, 0.32), (0.0, 0.35)];
            model.lathe(Finish::Matte.of(0xC83C30), Vec3::ZERO, &cap);
            for (index, out) in spread(0.1, 0.36, 8).enumerate() {
                let at = (Vec2::from_angle(index as f32 * 2.4) * out).extend(0.34 - out * out * 1.35);
                model.egg(Finish::Leaf.of(0xF8F0DC), at, vec3(0.07, 0.07, 0.035));
            }
        });
    });
}

fn skeleton(model: &mut Model, pose: Pose) {
    let figure = Figure::on_foot(pose);
    for [top, joint, end] in figure.legs.into_iter().chain(figure.arms) {
        model.rod(BONE, top, joint, 0.045);
        model.rod(BONE, joint, end, 0.04);
        [top, joint, end].into_iter().for_each(|at| model.ball(BONE, at, 0.062));
    }
    model.with(figure.torso, |model| {
        model.rod(BONE, Vec3::ZERO, Vec3::Z * 0.7, 0.045);
        model.lathe(Finish::Matte.of(0x584068), Vec3::ZERO, &[(0.22, -0.22), (0.16, 0.06), (0.0, 0.06)]);
        model.egg(BLACK, Vec3::Z * 0.42, vec3(0.15, 0.11, 0.18));
        for (z, width) in [(0.27, 0.16), (0.42, 0.2), (0.57, 0.22)] {
            model.egg(BONE, Vec3::Z * z, vec3(width, 0.14, 0.035));
        }
    });
    model.with(figure.head * scale(0.9, 0.9, 0.9), |model| {
        model.ball(BONE, Vec3::ZERO, 0.2);
        model.egg(BONE, vec3(0.0, 0.08, -0.16), vec3(0.11, 0.11, 0.09));
        eyes(model, 0.055);
    });
    model.with(figure.grip * scale(0.9, 0.9, 0.75), sword);
    let hand = figure.arms[1][2];
    model.with(shift(hand.x + 0.05, hand.y + 0.05, hand.z + 0.08) * pitch(1.4) * scale(0.75, 0.75, 0.75), shield);
}

pub fn libraries() -> impl Iterator<Item = (String, Vec<Picture>)> {
    [boar, wolf, toadstool, skeleton].into_iter().enumerate().map(|(number, build)| {
        let mut images = Vec::new();
        draw_sequences(&mut images, &DEFAULT_TABLE, &|direction, pose| {
            render(&Model::facing(direction, |model| build(model, pose))).with_shadow()
        });
        (format!("Monster/{number:03}"), images)
    })
}
