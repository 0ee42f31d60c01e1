//! A four-legged body, which the horse, the wolf and the boar all build on.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3, vec3};

use super::{Action, Pose, person::swung};
use crate::town::art::{
    model::{Model, SIDES, pitch, shift},
    paint::{BLACK, Paint},
};

pub struct Beast {
    pub coat: Paint,
    /// The mane, the tail and the feet.
    pub points: Paint,
    pub muzzle: Paint,
    /// Of the middle of the body.
    pub height: f32,
    /// From the middle of the body to the shoulders.
    pub reach: f32,
    pub girth: f32,
    /// From the shoulders to the head.
    pub neck: Vec3,
    pub head_radius: f32,
    pub snout: Vec3,
    /// From the rump to the tail's tip.
    pub tail: Vec3,
    pub tail_radius: f32,
}

impl Beast {
    /// Has its origin in the middle of the body.
    pub fn body(&self, pose: Pose) -> Affine3A {
        let (lunge, gallop) = (pose.swell(Action::Attack), f32::from(pose.action == Action::Run));
        let bob = gallop * 0.07 * pose.phase.cos() + pose.stride() * 0.04 * (pose.phase * 2.0).cos();
        shift(0.0, lunge * 0.35, self.height + bob) * pitch(gallop * 0.08 * pose.phase.sin() - lunge * 0.2)
    }

    /// Has its origin in the middle of the head.
    pub fn head(&self, pose: Pose) -> Affine3A {
        let nod = 0.05 * pose.swell(Action::Stand);
        self.body(pose) * Affine3A::from_translation(Vec3::Y * self.reach + self.neck - Vec3::Z * nod)
    }

    pub fn build(&self, model: &mut Model, pose: Pose) {
        let Self { coat, points, girth, reach, head_radius, .. } = *self;
        model.with(self.body(pose), |model| {
            let (chest, rump) = (Vec3::Y * reach, Vec3::Y * -reach);
            model.egg(coat, chest * 0.8, vec3(girth, girth * 1.2, girth * 1.12));
            model.ball(coat, rump * 0.9, girth * 0.98);
            model.rod(coat, rump * 0.9, chest * 0.8, girth * 0.93);
            model.limb(coat, (chest * 0.9, girth * 0.8), (chest + self.neck, head_radius * 0.9));
            let withers = chest * 0.55 + Vec3::Z * girth * 0.95;
            model.limb(points, (withers, 0.07), (chest + self.neck + vec3(0.0, -0.5, 0.8) * head_radius, 0.085));
            let wag = 0.1 * (pose.phase.cos() - 0.5);
            let tail = self.tail + vec3(wag, -0.3, 0.35) * vec3(1.0, pose.stride(), pose.stride());
            let (dock, bend) = (rump + vec3(0.0, -0.8, 0.45) * girth, tail * vec3(0.4, 0.7, 0.35));
            model.limb(points, (dock, self.tail_radius * 0.5), (dock + bend, self.tail_radius));
            model.limb(points, (dock + bend, self.tail_radius), (dock + tail, self.tail_radius * 0.3));
            for (side, end) in SIDES.into_iter().flat_map(|side| SIDES.map(|end| (side, end))) {
                self.leg(model, pose, side, end);
            }
        });
        model.with(self.head(pose), |model| {
            model.ball(coat, Vec3::ZERO, head_radius);
            model.limb(coat, (Vec3::ZERO, head_radius * 0.85), (self.snout, head_radius * 0.5));
            model.ball(self.muzzle, self.snout * 1.08, head_radius * 0.52);
            for side in SIDES {
                let ear = vec3(side * 0.6, -0.2, 0.7) * head_radius;
                model.limb(coat.toned(0.8), (ear, 0.065), (ear + vec3(side * 0.04, 0.0, 0.2), 0.01));
                model.ball(BLACK, vec3(side * 0.68, 0.6, 0.3) * head_radius, 0.04);
            }
        });
    }

    fn leg(&self, model: &mut Model, pose: Pose, side: f32, end: f32) {
        // A walk moves the legs in diagonal pairs, and a gallop in front and hind pairs.
        let lag = if pose.action == Action::Run { end * PI / 2.0 + side * 0.35 } else { side * end * PI / 2.0 };
        let (swing, lift) = (pose.phase + lag).sin_cos();
        let (upper, crook) = (swing * pose.stride() * 0.85, (1.0 - end) * 0.12);
        let top = vec3(side * self.girth * 0.55, end * self.reach, 0.0);
        let knee = top + swung(self.height * 0.56, upper - crook);
        let foot = knee + swung(self.height * 0.4, upper + crook * 0.5 - lift.max(0.0) * pose.stride() * 1.4);
        model.limb(self.coat, (top, self.girth * 0.48), (knee, 0.07));
        model.limb(self.coat.toned(0.85), (knee, 0.065), (foot, 0.05));
        model.ball(self.points.toned(0.7), foot, 0.078);
    }
}
