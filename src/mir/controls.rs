//! What keys, clicks and gestures do.

use glam::{IVec2, Vec2};
use realmview_formats::mir::CELL_SIZE_PX;

use super::MirScene;
use super::actors::{Role, Skill, Steer, direction_of};
use super::camera::{cell_at, middle_of};
use super::compose::Target;
use super::visit::Order;
use crate::gpu::Viewport;
use crate::scene::{Button, Help, Input, Keys};

pub const HELP: &[Help] = &[
    Help { keys: "Drag", action: "Pan" },
    Help { keys: "Wheel, pinch, + −", action: "Zoom" },
    Help { keys: "0", action: "Zoom to 1:1" },
    Help { keys: "W A S D, arrows", action: "Walk" },
    Help { keys: "Shift", action: "Run" },
    Help { keys: "Click, tap", action: "Go there, go through a portal, or strike a monster" },
    Help { keys: "1 2 3", action: "Cast flame, lightning or healing" },
    Help { keys: "Right click", action: "Cast lightning there" },
    Help { keys: "M", action: "Mount or dismount" },
];

const NOTCHES_TO_DOUBLE: f64 = 4.0;
const CELLS_AHEAD_OF_CASTER: i32 = 3;
/// How near a click must come to a portal that is too small to hit.
const PORTAL_SLOP_CSS_PX: f64 = 6.0;

pub fn steer(keys: &Keys) -> Option<Steer> {
    let direction = direction_of((keys.direction() * Vec2::new(1.0, -1.0)).as_ivec2())?;
    Some(Steer { direction, runs: keys.shift() })
}

impl MirScene {
    pub(super) fn handle(&mut self, input: Input, viewport: Viewport) {
        match input {
            Input::Drag { from, to, .. } => self.pull(from, to, 1.0, viewport),
            Input::Pinch { from, to, scale } => self.pull(from, to, scale.into(), viewport),
            Input::Wheel { at, notches } => {
                self.pull(at, at, (f64::from(notches) / NOTCHES_TO_DOUBLE).exp2(), viewport)
            }
            Input::Hover(point) => self.pointer = point,
            Input::Tap { at, button } => self.tap(at, button, viewport),
            Input::Key(code) => self.key(&code, viewport),
        }
    }

    fn pull(&mut self, from: Vec2, to: Vec2, factor: f64, viewport: Viewport) {
        self.camera.pull(from, to, factor, viewport, self.regions.bounds().times(CELL_SIZE_PX));
        self.follow = None;
        self.pointer = self.pointer.and(Some(to));
        self.keep_view();
    }

    fn key(&mut self, code: &str, viewport: Viewport) {
        let middle = viewport.size_css() / 2.0;
        let aim = self.pointer.map(|point| cell_at(self.camera.map_px_from_css(point, viewport)));
        match code {
            "Equal" | "NumpadAdd" => self.pull(middle, middle, std::f64::consts::SQRT_2, viewport),
            "Minus" | "NumpadSubtract" => self.pull(middle, middle, std::f64::consts::FRAC_1_SQRT_2, viewport),
            "Digit0" => self.camera.zoom = 1.0,
            "Digit1" => self.cast(Skill::FlameBurst, aim),
            "Digit2" => self.cast(Skill::Lightning, aim),
            "Digit3" => self.cast(Skill::HealingRing, None),
            "KeyM" => self.settings.update(|mut settings| {
                settings.player.mounted ^= true;
                settings
            }),
            // A key can be up again before the next tick.
            _ => self.pressed.set(code, true),
        }
    }

    fn tap(&mut self, at: Vec2, button: Button, viewport: Viewport) {
        let map_px = self.camera.map_px_from_css(at, viewport);
        let target = Target::under(&self.targets, map_px.floor().as_ivec2()).map(|target| (target.role, target.cell));
        // A finger cannot hover, so a tap names what it hits.
        self.pointer = Some(at);
        match (button, self.exit_under(at, viewport), target) {
            (Button::Secondary, ..) => self.cast(Skill::Lightning, Some(cell_at(map_px))),
            (_, Some(exit), _) => self.take_exit(exit),
            (_, _, Some((Role::Monster, cell))) => self.cast(Skill::FlameBurst, Some(cell)),
            _ if self.settings.get().layers.actors => self.order(Some(Order::GoTo(cell_at(map_px))), viewport),
            _ => {}
        }
    }

    /// Of the portals on show.
    pub(super) fn exit_under(&self, point: Vec2, viewport: Viewport) -> Option<usize> {
        let map_px = self.camera.map_px_from_css(point, viewport);
        let reach = (CELL_SIZE_PX.as_dvec2() / 2.0).max(glam::DVec2::splat(PORTAL_SLOP_CSS_PX / self.camera.zoom));
        let is_under = |cell: [u16; 2]| (middle_of(IVec2::from(cell.map(i32::from))) - map_px).abs().cmple(reach).all();
        self.server
            .data
            .exits
            .iter()
            .position(|exit| is_under(exit.cell))
            .filter(|_| self.settings.get().overlays.portals)
    }

    /// A player who is out of sight comes to the middle of the view first, so that the camera never jumps back.
    pub(super) fn order(&mut self, order: Option<Order>, viewport: Viewport) {
        let view_cells = self.camera.projection(viewport).view_cells();
        if self.visit.player.as_ref().is_some_and(|player| !view_cells.contains(player.pose.to)) {
            self.visit.land_at(cell_at(self.camera.center_px), self.regions.bounds());
        }
        self.keep_view();
        order.inspect(|order| self.visit.order(*order));
        self.wants_follow = true;
    }

    fn cast(&mut self, skill: Skill, aim: Option<IVec2>) {
        let Some(player) = &mut self.visit.player else { return };
        let cell = aim.unwrap_or(player.ahead(if skill == Skill::HealingRing { 0 } else { CELLS_AHEAD_OF_CASTER }));
        player.face(cell);
        self.visit.effects.cast(skill, cell);
    }
}
