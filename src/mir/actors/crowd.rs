//! Monsters, NPCs and items. Where each one is follows from the time alone, so any moment can be drawn again.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::Rect;
use realmview_worker::mir::MapServerData;

use super::{Gait, Look, Pose, STEP_MS, Wardrobe, nearest_walkable, step_toward};
use crate::mir::load::Regions;

const MOST_ACTORS: usize = 20_000;
/// How far an actor that was put on a blocked cell looks for an open one.
const SEARCH_CELLS: i32 = 4;
const LONGEST_STROLL: i32 = 2;
/// Around where the visitor starts: clear of the player, and within a screen.
const ITEM_PLACES: [[i32; 2]; 4] = [[1, 4], [4, 4], [-5, -2], [-6, 1]];
const MONSTER_PLACES: [[i32; 2]; 4] = [[-8, 5], [8, -5], [-7, -7], [7, 7]];
const NPC_PLACES: [[i32; 2]; 2] = [[-4, -6], [6, 1]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Item,
    Npc,
    Monster,
}

pub struct Actor {
    pub role: Role,
    pub name: Rc<str>,
    pub look: Look,
    /// It lives on the nearest open cell to this one, of those in `bounds`.
    pub wish: IVec2,
    bounds: Rect,
    seed: u32,
    /// Known once the cells around have loaded.
    haunt: OnceCell<Option<Haunt>>,
}

/// A monster strolls from its home and back.
#[derive(Clone, Copy)]
struct Haunt {
    home: IVec2,
    direction: u8,
    steps: u32,
}

impl Actor {
    /// How far from `wish` it can be.
    pub const REACH: i32 = SEARCH_CELLS + LONGEST_STROLL;

    pub fn pose(&self, clock_ms: u32, regions: &Regions) -> Option<Pose> {
        if self.haunt.get().is_none() && !regions.has_all(Rect::around(self.wish, Self::REACH)) {
            return None;
        }
        let Haunt { home, direction, steps } = (*self.haunt.get_or_init(|| self.find_haunt(regions)))?;
        let rest_ms = 100 * (3 + self.seed % 24);
        let leg_ms = rest_ms + steps * STEP_MS;
        let is_on_way_back = (clock_ms / leg_ms) % 2 == 1;
        let (start, direction) = if is_on_way_back {
            (home + step_toward(direction) * steps as i32, (direction + 4) % 8)
        } else {
            (home, direction)
        };
        let Some(walked_ms) = (clock_ms % leg_ms).checked_sub(rest_ms) else {
            return Some(Pose::standing(start, if steps == 0 { self.facing() } else { (direction + 4) % 8 }));
        };
        let from = start + step_toward(direction) * (walked_ms / STEP_MS) as i32;
        let progress = (walked_ms % STEP_MS) as f32 / STEP_MS as f32;
        Some(Pose { from, to: from + step_toward(direction), progress, direction, gait: Gait::Walk })
    }

    fn facing(&self) -> u8 {
        if self.role == Role::Monster { (self.seed >> 8) as u8 % 8 } else { 0 }
    }

    fn find_haunt(&self, regions: &Regions) -> Option<Haunt> {
        let area = Rect::around(self.wish, SEARCH_CELLS).intersection(self.bounds);
        // An NPC whose server puts it on a blocked cell stands there all the same.
        let home = nearest_walkable(self.wish, area, |at| {
            regions.is_walkable(at) || (self.role == Role::Npc && area.size() == IVec2::ONE)
        })?;
        let longest = if self.role == Role::Monster { LONGEST_STROLL } else { 0 };
        let haunts = (0..8).map(|turn| (self.facing() + turn) % 8).map(|direction| {
            let steps =
                (1..=longest).take_while(|nth| regions.is_walkable(home + step_toward(direction) * nth)).count();
            Haunt { home, direction, steps: steps as u32 }
        });
        haunts.max_by_key(|haunt| haunt.steps)
    }
}

fn scrambled(seed: u32) -> u32 {
    let mixed = (seed ^ seed >> 16).wrapping_add(0x9E37_79B9).wrapping_mul(0x7FEB_352D);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x846C_A68B);
    mixed ^ mixed >> 16
}

/// The actors of a map: those of its server's files or, with none, a few to look at; and `extras` more monsters.
pub fn populate(
    wardrobe: &Wardrobe,
    server: Option<&MapServerData>,
    map: Rect,
    start: IVec2,
    extras: Option<(usize, Rect)>,
) -> Vec<Actor> {
    let mut actors = Vec::new();
    let mut add = |role, name: &str, look, area: Rect, bounds: Rect, count: usize| {
        let (name, area) = (Rc::<str>::from(name), area.intersection(map));
        for _ in 0..count.min(MOST_ACTORS.saturating_sub(actors.len())) * usize::from(!area.is_empty()) {
            let seed = scrambled(actors.len() as u32);
            let wish =
                area.min + IVec2::new((scrambled(seed) >> 1) as i32, (scrambled(!seed) >> 1) as i32) % area.size();
            actors.push(Actor { role, name: Rc::clone(&name), look, wish, bounds, seed, haunt: OnceCell::new() });
        }
    };
    let near_start = |place: [i32; 2]| Rect::around(start + IVec2::from(place), 0);
    let close_to = |place: [i32; 2]| Rect::around(start + IVec2::from(place), 1);
    for (place, (name, look)) in ITEM_PLACES.into_iter().zip(wardrobe.items.iter().cycle()) {
        add(Role::Item, name, *look, near_start(place), close_to(place), 1);
    }
    if let Some((count, area)) = extras {
        let kinds = wardrobe.monsters.len();
        for (nth, (name, look)) in wardrobe.monsters.iter().enumerate() {
            add(Role::Monster, name, *look, area, map, (count + nth) / kinds);
        }
    }
    let cell = |cell: [u16; 2]| IVec2::from(cell.map(i32::from));
    if let Some(server) = server {
        for merchant in &server.merchants {
            let place = Rect::around(cell(merchant.place.cell), 0);
            add(Role::Npc, &merchant.name, wardrobe.npc(merchant.appearance), place, place, 1);
        }
        for spawn in &server.spawns {
            let area = Rect::around(cell(spawn.place.cell), spawn.range.into());
            add(Role::Monster, &spawn.name, wardrobe.monster(&spawn.name), area, area, spawn.count.into());
        }
    } else if extras.is_none() {
        for (place, (name, look)) in MONSTER_PLACES.into_iter().zip(wardrobe.monsters.iter().cycle()) {
            add(Role::Monster, name, *look, near_start(place), close_to(place), 1);
        }
        for (place, appearance) in NPC_PLACES.into_iter().zip(wardrobe.users_npcs().iter().copied().chain(0..)) {
            add(
                Role::Npc,
                &format!("NPC {appearance}"),
                wardrobe.npc(appearance),
                near_start(place),
                close_to(place),
                1,
            );
        }
    }
    actors
}
