//! The visitor's stay on a map: the player, the doors and skills that answer to them, and the company they find.

use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::Rect;
use realmview_worker::mir::MapServerData;

use super::actors::{Actor, Doors, Effects, Player, Steer, Wardrobe, nearest_walkable, populate};
use super::load::{Libraries, Regions};
use crate::stream::Task;

/// How far from where they were put the player looks for an open cell.
const LANDING_CELLS: i32 = 12;
/// How much of the map is kept around a player on the move.
const ROAMING_CELLS: i32 = 24;

/// What the visitor has asked of the player.
#[derive(Clone, Copy)]
pub enum Order {
    Steer(Steer),
    GoTo(IVec2),
}

#[derive(Default)]
pub struct Visit {
    pub player: Option<Player>,
    pub has_moved: bool,
    pub doors: Doors,
    pub effects: Effects,
    pub wardrobe: Option<Wardrobe>,
    pub actors: Option<Vec<Actor>>,
    /// Where the player is to appear, once the cells there have loaded.
    landing: Option<IVec2>,
    order: Option<Order>,
    /// Where the player first appeared.
    start: Option<IVec2>,
    extras: Option<(usize, Rect)>,
    opening_wardrobe: Option<Task<Wardrobe>>,
}

impl Visit {
    pub fn land_at(&mut self, cell: IVec2, map: Rect) {
        (self.player, self.landing) = (None, Some(cell.clamp(map.min, map.max - 1)));
    }

    /// Keeps where the visitor has been, unless the player was only put down on cells that had not loaded.
    pub fn take_over(&mut self, earlier: Self, its_regions: &Regions) {
        if earlier.has_moved || earlier.player.as_ref().is_some_and(|player| its_regions.is_walkable(player.pose.to)) {
            (self.player, self.has_moved, self.doors) = (earlier.player, earlier.has_moved, earlier.doors);
            (self.landing, self.order) = (earlier.landing, earlier.order);
        }
        (self.start, self.extras, self.actors) = (earlier.start.or(self.start), earlier.extras, None);
    }

    pub fn order(&mut self, order: Order) {
        (self.order, self.has_moved) = (Some(order), true);
    }

    pub fn is_busy(&self) -> bool {
        self.player.as_ref().is_some_and(Player::is_busy)
    }

    pub fn is_landing(&self) -> bool {
        self.landing.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.opening_wardrobe.is_some()
    }

    /// The cells that must be loaded for the player's sake, wherever the camera is.
    pub fn cells_needed(&self) -> Option<Rect> {
        let roaming = self.player.as_ref().filter(|player| player.is_busy() || self.order.is_some());
        roaming
            .map(|player| Rect::around(player.pose.to, ROAMING_CELLS))
            .or(self.landing.map(|cell| Rect::around(cell, LANDING_CELLS)))
    }

    /// Moves the player on. Gives the cells of a step that has just ended.
    pub fn walk(
        &mut self,
        (clock, elapsed): (f64, f64),
        held: Option<Steer>,
        is_mounted: bool,
        regions: &Regions,
        is_exit: &dyn Fn(IVec2) -> bool,
    ) -> Vec<IVec2> {
        let is_walkable = |cell| regions.is_walkable(cell);
        let has_cells = regions.cache.pending() == 0;
        if let Some(cell) = self.landing.take_if(|_| has_cells) {
            // In front of an obstacle the player can be seen, and behind it not.
            let wish = if is_walkable(cell) { cell } else { cell + IVec2::Y };
            let cell = nearest_walkable(wish, Rect::around(cell, LANDING_CELLS), is_walkable).unwrap_or(cell);
            self.player = Some(Player::at(cell));
            self.start.get_or_insert(cell);
        }
        let Some(player) = &mut self.player else { return Vec::new() };
        match self.order.take() {
            Some(Order::Steer(steer)) => player.steer(steer),
            Some(Order::GoTo(goal)) => player.go_to(goal),
            None => {}
        }
        if has_cells {
            // A route must not lead through a portal by chance.
            player.plan(&|cell| is_walkable(cell) && !is_exit(cell));
        }
        let crossed = player.advance(elapsed, held, if is_mounted { 3 } else { 2 }, &is_walkable);
        if player.is_busy() || !crossed.is_empty() {
            for cell in [player.pose.from, player.pose.to] {
                self.doors.open_around(cell, regions, clock);
            }
        }
        crossed
    }

    /// Finds the actors' libraries, then the actors. `extras` more monsters go into `view_cells`.
    pub fn gather(
        &mut self,
        libraries: &Rc<Libraries>,
        server: Option<&MapServerData>,
        map: Rect,
        extras: Option<usize>,
        view_cells: Rect,
    ) {
        if self.wardrobe.is_none() && self.opening_wardrobe.is_none() {
            self.opening_wardrobe = Some(libraries.loader.spawn(Wardrobe::open(Rc::clone(libraries))));
        }
        if let Some(wardrobe) = Task::take_from(&mut self.opening_wardrobe) {
            self.wardrobe = Some(wardrobe);
        }
        let Some((wardrobe, start)) = self.wardrobe.as_ref().zip(self.start) else { return };
        if extras != self.extras.map(|(count, _)| count) {
            (self.extras, self.actors) = (extras.map(|count| (count, view_cells)), None);
        }
        self.actors.get_or_insert_with(|| populate(wardrobe, server, map, start, self.extras));
    }
}
