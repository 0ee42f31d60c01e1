//! A jointed figure, which the hero, the villagers and the skeleton all dress.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3, vec3};

use super::{Action, Pose};
use crate::town::art::{
    model::{Model, SIDES, pitch, scale, shift, turn},
    paint::{BLACK, Finish, GOLD, Paint},
};

pub const SKIN: Paint = Finish::Leaf.of(0xECB890);
pub const LEATHER: Paint = Finish::Matte.of(0x5C3C28);
const HEAD_RADIUS: f32 = 0.21;
const HIP_HEIGHT: f32 = 0.98;

/// Where the joints are. Pairs hold the right side first.
pub struct Figure {
    /// Has its origin between the hips.
    pub torso: Affine3A,
    pub head: Affine3A,
    /// Hip, knee, ankle.
    pub legs: [[Vec3; 3]; 2],
    /// Shoulder, elbow, hand.
    pub arms: [[Vec3; 3]; 2],
    /// Has its origin in the right hand, and z along what the hand holds.
    pub grip: Affine3A,
}

pub struct Outfit {
    pub coat: Paint,
    pub sleeves: Paint,
    pub trousers: Paint,
    pub belt: Paint,
    /// How far the coat hangs below the hips.
    pub hem: f32,
}

/// A limb of this length that hangs down, swung forwards by `angle`.
pub fn swung(length: f32, angle: f32) -> Vec3 {
    vec3(0.0, angle.sin(), -angle.cos()) * length
}

impl Figure {
    pub fn on_foot(pose: Pose) -> Self {
        let (stride, strike) = (pose.stride(), pose.swell(Action::Attack));
        let hips = Vec3::Z * (HIP_HEIGHT - stride * 0.1 * pose.phase.sin().abs() - 0.03 * pose.swell(Action::Stand));
        let legs = SIDES.map(|side| {
            let thigh = side * stride * pose.phase.sin() + stride * 0.2;
            let bend = stride * (0.3 + 1.3 * (side * (pose.phase + 0.5).cos()).max(0.0));
            let hip = hips + Vec3::X * side * 0.11;
            let knee = hip + swung(0.45, thigh) + Vec3::X * side * 0.025;
            [hip, knee, knee + swung(0.44, thigh - bend)]
        });
        let torso = Affine3A::from_translation(hips) * pitch(stride * stride * 0.3);
        let right = stride * pose.phase.sin() * 0.7 + strike * 1.9;
        Self::new(torso, legs, [right, -stride * pose.phase.sin()], 0.35 + stride)
    }

    /// Astride a saddle, whose seat is the origin of `seat`.
    pub fn astride(seat: Affine3A, lean: f32) -> Self {
        let leg = [vec3(0.12, 0.0, 0.08), vec3(0.38, 0.24, -0.2), vec3(0.42, 0.14, -0.62)];
        let legs = SIDES.map(|side| leg.map(|joint| seat.transform_point3(joint.with_x(joint.x * side))));
        Self::new(seat * shift(0.0, 0.0, 0.1) * pitch(lean), legs, [0.45; 2], 0.95)
    }

    fn new(torso: Affine3A, legs: [[Vec3; 3]; 2], swings: [f32; 2], bend: f32) -> Self {
        let arms = [0, 1].map(|arm| {
            let out = Vec3::X * SIDES[arm];
            let shoulder = out * 0.26 + Vec3::Z * 0.54;
            let elbow = shoulder + swung(0.3, swings[arm] - 0.1) + out * 0.07;
            [shoulder, elbow, elbow + swung(0.29, swings[arm] + bend)].map(|joint| torso.transform_point3(joint))
        });
        let grip = Affine3A::from_translation(arms[0][2]) * turn(0.35) * pitch(PI / 2.0 - swings[0] * 0.6 - bend * 0.5);
        // The chin is lifted, since the camera looks down on every face.
        Self { torso, head: torso * shift(0.0, 0.02, 0.87) * pitch(-0.3), legs, arms, grip }
    }

    pub fn dress(&self, model: &mut Model, outfit: &Outfit) {
        for [hip, knee, ankle] in self.legs {
            model.limb(outfit.trousers, (hip, 0.12), (knee, 0.09));
            model.limb(LEATHER, (knee, 0.09), (ankle, 0.07));
            model.egg(LEATHER, ankle + vec3(0.0, 0.06, -0.03), vec3(0.075, 0.15, 0.07));
        }
        for [shoulder, elbow, hand] in self.arms {
            model.limb(outfit.sleeves, (shoulder, 0.095), (elbow, 0.08));
            model.limb(outfit.sleeves, (elbow, 0.075), (elbow.lerp(hand, 0.72), 0.07));
            model.ball(SKIN, hand, 0.068);
        }
        model.with(self.torso * scale(1.0, 0.76, 1.0), |model| {
            let flare = 0.25 + outfit.hem * 0.14;
            let coat = [(flare, -outfit.hem), (0.23, -0.05), (0.19, 0.14), (0.26, 0.44), (0.22, 0.6), (0.06, 0.68)];
            model.lathe(outfit.coat, Vec3::ZERO, &coat);
            model.lathe(outfit.belt, Vec3::ZERO, &[(0.235, 0.04), (0.22, 0.16)]);
            model.lathe(outfit.belt, Vec3::Z * -outfit.hem, &[(flare + 0.02, 0.0), (flare + 0.005, 0.06)]);
            model.ball(GOLD, vec3(0.0, 0.22, 0.1), 0.055);
        });
        self.face(model);
    }

    pub fn face(&self, model: &mut Model) {
        model.with(self.head, |model| {
            model.ball(SKIN, Vec3::ZERO, HEAD_RADIUS);
            model.ball(SKIN.toned(0.9), vec3(0.0, 0.2, -0.05), 0.035);
            eyes(model, 0.03);
        });
    }
}

pub fn eyes(model: &mut Model, width: f32) {
    SIDES.into_iter().for_each(|side| model.egg(BLACK, vec3(side * 0.085, 0.185, 0.0), vec3(width, 0.025, 0.045)));
}

/// Covers the back and top of a head, and leaves the face.
pub fn hair(model: &mut Model, paint: Paint) {
    model.egg(paint, vec3(0.0, -0.05, 0.05), vec3(0.23, 0.215, 0.215));
}
