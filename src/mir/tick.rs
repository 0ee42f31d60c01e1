//! One tick of the scene: move, say what is wanted, and compose the picture from what has come.

use std::rc::Rc;

use glam::{DVec2, IVec2};
use realmview_formats::mir::CELL_SIZE_PX;
use realmview_formats::mir::draw::{ROWS_BELOW, TICK_MS};

use super::MirScene;
use super::actors::Steer;
use super::camera::{cell_at, middle_of};
use super::compose::Composer;
use super::controls::steer;
use super::load::first_view;
use super::passes::COARSEST_LEVEL_WITH_ACTORS;
use super::scene::Opening;
use super::settings::MirSettings;
use super::visit::Order;
use crate::scene::{Status, Tick};

/// How fast the camera closes in on the player, as the share of the gap that is left after a second.
const GAP_AFTER_A_SECOND: f64 = 0.02;

impl MirScene {
    pub(super) fn tick(&mut self, tick: &Tick) -> Status {
        let settings = self.settings.get();
        if self.server.update(settings.encoding) {
            self.visit.actors = None;
        }
        self.open_view(tick);
        self.take_keys(tick, settings);
        self.want_regions(tick, settings);
        self.walk(tick, settings);
        // The camera may have followed the player, and what they need may have changed.
        self.want_regions(tick, settings);
        if settings.layers.actors || self.visit.is_loading() {
            let server = self.server.exist().then_some(&self.server.data);
            let (extras, view_cells) =
                (settings.crowd.map(|count| count as usize), self.camera.projection(tick.viewport).view_cells());
            self.visit.gather(&self.libraries, server, self.regions.bounds(), extras, view_cells);
        }
        let standing_on = self.visit.player.as_ref().and_then(|player| self.regions.cell(player.pose.to));
        let next_door = self.visit.doors.shut_due(tick.clock, standing_on.map_or(0, |cell| cell.door));

        let running_ms = (tick.clock * 1000.0) as u64;
        let clock_ms = match settings.time {
            Some(seconds) => (seconds * 1000.0).round().rem_euclid(f64::from(u32::MAX)) as u32,
            None => (running_ms / u64::from(TICK_MS) * u64::from(TICK_MS)) as u32,
        };
        self.sprites.begin();
        let (list, is_animated) = self.compose(tick.viewport, settings, clock_ms);
        let changed = list != self.list;
        self.list = list;

        let others = [
            matches!(self.opening, Opening::Surveying(_)),
            self.server.is_loading(),
            self.visit.is_loading(),
            self.visit.is_landing(),
        ];
        let pending = self.sprites.finish()
            + self.regions.cache.pending()
            + self.pages.cache.pending()
            + others.map(u32::from).iter().sum::<u32>();
        if pending == 0 {
            self.overview.allow();
        }
        let can_land = self.visit.is_landing() && self.regions.cache.pending() == 0;
        let is_moving = can_land || self.visit.is_busy() || self.follow.is_some_and(|gap| gap != DVec2::ZERO);
        let next_frame = (u64::from(TICK_MS) - running_ms % u64::from(TICK_MS)) as f64 / 1000.0;
        let next_frame = (is_animated && settings.time.is_none()).then_some(next_frame);
        let tick_again_in = [is_moving.then_some(0.0), next_frame, next_door].into_iter().flatten().reduce(f64::min);
        Status { changed, pending, tick_again_in, leave_for: self.leave_for.take() }
    }

    fn open_view(&mut self, tick: &Tick) {
        if let Opening::Undecided = self.opening {
            let survey = first_view(self.regions.map.clone(), Rc::clone(&self.libraries));
            self.opening = Opening::Surveying(self.context.loader.spawn(survey));
        }
        if let Opening::Surveying(task) = &mut self.opening
            && let Some(cell) = task.take()
        {
            self.camera.center_px = cell.map_or(self.camera.center_px, middle_of);
            self.opening = Opening::Decided;
        }
        // Until the visitor has walked, the player turns up wherever they are sent to look.
        let view_cells = self.camera.projection(tick.viewport).view_cells();
        let is_left_behind = !self.visit.has_moved
            && !self.visit.player.as_ref().is_some_and(|player| view_cells.contains(player.pose.to));
        if matches!(self.opening, Opening::Decided) || (std::mem::take(&mut self.has_jumped) && is_left_behind) {
            self.visit.land_at(cell_at(self.camera.center_px), self.regions.bounds());
            (self.opening, self.has_jumped) = (Opening::Over, false);
        }
    }

    fn take_keys(&mut self, tick: &Tick, settings: MirSettings) {
        let pressed = steer(&std::mem::take(&mut self.pressed));
        let pressed = pressed.map(|steer| Steer { runs: steer.runs || tick.keys.shift(), ..steer });
        let held = steer(tick.keys);
        // A key can also have been down since the last map.
        let pressed = pressed.or(held.filter(|_| !self.visit.has_moved));
        if let Some(pressed) = pressed.filter(|_| settings.layers.actors) {
            // During a step, a key that stays down is seen when the step ends; one that is let go must not add another.
            let is_stepping = self.visit.is_busy() && held.is_some();
            self.order((!is_stepping).then(|| Order::Steer(held.unwrap_or(pressed))), tick.viewport);
        }
    }

    fn want_regions(&mut self, tick: &Tick, settings: MirSettings) {
        let projection = self.camera.projection(tick.viewport);
        let reach = Composer::LIGHT_REACH_CELLS;
        let in_view = projection.view_cells().grown(reach, reach.with_y(ROWS_BELOW));
        let in_view = (projection.level(settings.lod) <= COARSEST_LEVEL_WITH_ACTORS).then_some(in_view);
        let areas: Vec<_> = in_view.into_iter().chain(self.visit.cells_needed()).collect();
        self.regions.want(&areas, cell_at(self.camera.center_px));
    }

    fn walk(&mut self, tick: &Tick, settings: MirSettings) {
        let exits = &self.server.data.exits;
        let exit_at = |cell: IVec2| exits.iter().position(|exit| exit.cell.map(i32::from) == cell.to_array());
        let held = steer(tick.keys).filter(|_| settings.layers.actors);
        let crossed =
            self.visit.walk((tick.clock, tick.elapsed), held, settings.player.mounted, &self.regions, &|cell| {
                exit_at(cell).is_some()
            });
        if let Some(exit) = crossed.into_iter().find_map(exit_at) {
            return self.take_exit(exit);
        }
        let Some(player) = &self.visit.player else { return self.follow = None };
        let player_px = (player.pose.anchor_px() + CELL_SIZE_PX / 2).as_dvec2();
        if std::mem::take(&mut self.wants_follow) {
            self.follow.get_or_insert(self.camera.center_px - player_px);
        }
        if let Some(gap) = &mut self.follow {
            *gap = if gap.length() < 1.0 { DVec2::ZERO } else { *gap * GAP_AFTER_A_SECOND.powf(tick.elapsed) };
            self.camera.center_px = player_px + gap.round();
        }
    }
}
