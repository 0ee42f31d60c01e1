//! The player, in the layers that the client stacks: mount, body, hair, weapon and wings.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};

use super::{
    Action::{Run, Stand, Walk},
    Pose, Sequence,
    beast::Beast,
    draw_sequences,
    items::sword,
    person::{Figure, LEATHER, Outfit, hair},
};
use crate::town::art::{
    model::{Model, SIDES, shift, spread, turn},
    paint::{Finish, GOLD, Paint, STEEL},
    picture::{Picture, rgb},
    radiance::Radiance,
    render::{px_from_model, render},
};

const ON_FOOT: [Sequence; 3] = [(Stand, 0, 4), (Walk, 32, 6), (Run, 80, 6)];
const MOUNT: [Sequence; 3] = [(Stand, 0, 4), (Walk, 32, 8), (Run, 96, 6)];
const WINGS: [Sequence; 3] = [(Stand, 0, 8), (Walk, 64, 6), (Run, 112, 6)];
/// Where the mounted frames start, among the body's and among the wings'.
const RIDER_START: usize = 416;
const RIDER_WINGS_START: usize = 448;

const CRIMSON: Paint = Finish::Matte.of(0xC02C2C);
const OUTFIT: Outfit = Outfit {
    coat: Finish::Matte.of(0x2C58A8),
    sleeves: Finish::Matte.of(0x2C58A8),
    trousers: Finish::Matte.of(0xD8D0BC),
    belt: GOLD,
    hem: 0.28,
};
const HORSE: Beast = Beast {
    coat: Finish::Matte.of(0xA0602F),
    points: Finish::Matte.of(0x382820),
    muzzle: Finish::Matte.of(0xE0D4C4),
    height: 1.12,
    reach: 0.52,
    girth: 0.32,
    neck: vec3(0.0, 0.42, 0.68),
    head_radius: 0.17,
    snout: vec3(0.0, 0.32, -0.24),
    tail: vec3(0.0, -0.28, -0.75),
    tail_radius: 0.11,
};

fn horse(model: &mut Model, pose: Pose) {
    HORSE.build(model, pose);
    model.with(HORSE.body(pose), |model| {
        for (paint, radius, length, wrap) in [(GOLD, 0.345, 0.36, 1.9), (CRIMSON, 0.365, 0.3, 1.7)] {
            model.sheet(paint, [9, 2], &|u, v| {
                let out = Vec2::from_angle((u * 2.0 - 1.0) * wrap) * radius;
                vec3(out.y, (v * 2.0 - 1.0) * length, out.x)
            });
        }
        model.egg(LEATHER, Vec3::Z * 0.34, vec3(0.22, 0.3, 0.1));
    });
    model.with(HORSE.head(pose), |model| model.rod(CRIMSON, HORSE.snout * 0.6, HORSE.snout * 0.66, 0.125));
}

fn rider(pose: Pose) -> Figure {
    Figure::astride(HORSE.body(pose) * shift(0.0, -0.04, 0.38), pose.stride().powi(2) * 0.4)
}

fn body(model: &mut Model, figure: &Figure, pose: Pose) {
    figure.dress(model, &OUTFIT);
    model.with(figure.torso, |model| {
        model.egg(STEEL, vec3(0.0, 0.06, 0.4), vec3(0.22, 0.18, 0.22));
        model.egg(CRIMSON, Vec3::Z * 0.64, vec3(0.18, 0.16, 0.07));
        SIDES.into_iter().for_each(|side| model.egg(GOLD, vec3(side * 0.29, 0.0, 0.58), vec3(0.13, 0.13, 0.09)));
        model.sheet(CRIMSON, [7, 5], &|u, v| {
            let billow = pose.stride() * v * (0.5 + 0.1 * (v * 4.0).sin() * (pose.phase * 2.0).cos());
            let fold = 0.035 * v * (u * 14.0).sin();
            vec3((u - 0.5) * (0.42 + 0.2 * v), -0.18 - 0.16 * v - billow + fold, 0.62 - v * 0.95 + billow * 0.5)
        });
    });
}

fn topknot(model: &mut Model, figure: &Figure) {
    const DARK: Paint = Finish::Matte.of(0x443028);
    model.with(figure.head, |model| {
        hair(model, DARK);
        model.ball(GOLD, vec3(0.0, -0.06, 0.27), 0.065);
        model.limb(DARK, (vec3(0.0, -0.12, 0.32), 0.07), (vec3(0.0, -0.32, 0.2), 0.075));
        model.limb(DARK, (vec3(0.0, -0.32, 0.2), 0.075), (vec3(0.0, -0.32, -0.12), 0.02));
    });
}

fn wings(direction: usize, figure: &Figure, pose: Pose) -> Picture {
    // On the diagonals one wing would be seen edge on, so there both turn a little towards the camera.
    let cheat = turn(-0.42 * (direction as f32 * FRAC_PI_2).sin());
    let place = |at: Vec3| px_from_model((Model::heading(direction) * figure.torso * cheat).transform_point3(at));
    let root = vec3(0.0, -0.16, 0.32);
    let mut light = Radiance::dark(place(root).as_ivec2() - 70, place(root).as_ivec2() + 70);
    for side in SIDES {
        let out =
            (Vec2::from_angle(-0.4 - 0.2 * pose.phase.cos() - pose.stride() * 0.2) * Vec2::new(side, 1.0)).extend(0.0);
        let bone = |t: f32| root + out * (0.2 + t * 0.42) + Vec3::Z * 0.52 * t.sqrt();
        for t in spread(0.1, 1.0, 6) {
            let fan = Vec2::from_angle(-1.3 + 1.6 * t) * (0.45 + 0.22 * t);
            let (quill, tip) = (place(bone(t)), place(bone(t) + out * fan.x + Vec3::Z * fan.y));
            for along in spread(0.0, 1.0, 14) {
                let width = 1.6 + 3.2 * (along * 2.9).sin();
                light.spot(quill.lerp(tip, along), Vec2::splat(width), rgb(0x484028).lerp(rgb(0x683810), along));
            }
            light.line(place(bone((t - 0.18).max(0.0))), quill, 3.0, rgb(0xC0B070));
        }
    }
    // Few shades keep the hundreds of frames small.
    light.map(|&color| (color * 6.0).round() / 6.0).trimmed_picture()
}

/// Renders only what `shown` adds, hidden where `holding` stands before it.
fn layer(direction: usize, holding: impl FnOnce(&mut Model), shown: impl FnOnce(&mut Model)) -> Picture {
    let model = Model::facing(direction, |model| {
        holding(model);
        model.hold_out();
        shown(model);
    });
    render(&model).picture
}

pub fn libraries() -> Vec<(String, Vec<Picture>)> {
    let mounted = |start: usize| MOUNT.map(|(action, first, count)| (action, start + first, count));
    let [mut bodies, mut hairs, mut weapons, mut feathers, mut mounts] = Default::default();
    let hair_of =
        |direction, figure: Figure| layer(direction, |model| figure.face(model), |model| topknot(model, &figure));
    draw_sequences(&mut bodies, &ON_FOOT, &|direction, pose| {
        render(&Model::facing(direction, |model| body(model, &Figure::on_foot(pose), pose))).with_shadow()
    });
    draw_sequences(&mut bodies, &mounted(RIDER_START), &|direction, pose| {
        layer(direction, |model| horse(model, pose), |model| body(model, &rider(pose), pose))
    });
    draw_sequences(&mut hairs, &ON_FOOT, &|direction, pose| hair_of(direction, Figure::on_foot(pose)));
    draw_sequences(&mut hairs, &mounted(RIDER_START), &|direction, pose| hair_of(direction, rider(pose)));
    draw_sequences(&mut weapons, &ON_FOOT, &|direction, pose| {
        let figure = Figure::on_foot(pose);
        layer(direction, |model| body(model, &figure, pose), |model| model.with(figure.grip, sword))
    });
    draw_sequences(&mut feathers, &WINGS, &|direction, pose| wings(direction, &Figure::on_foot(pose), pose));
    draw_sequences(&mut feathers, &mounted(RIDER_WINGS_START), &|direction, pose| wings(direction, &rider(pose), pose));
    draw_sequences(&mut mounts, &MOUNT, &|direction, pose| {
        render(&Model::facing(direction, |model| horse(model, pose))).with_shadow()
    });
    [("CArmour", bodies), ("CHair", hairs), ("CWeapon", weapons), ("CHumEffect", feathers), ("Mount", mounts)]
        .map(|(folder, images)| (format!("{folder}/00"), images))
        .into()
}
