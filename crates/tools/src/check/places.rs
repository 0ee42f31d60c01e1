//! Whether a player can get to the portals, spawns and NPCs of one map.

use std::cell::LazyCell;
use std::collections::{BTreeMap, VecDeque};

use glam::IVec2;
use realmview_formats::Problem;
use realmview_formats::index::MapEntry;
use realmview_formats::mir::Rect;
use realmview_formats::mir::server::{Place, Portal};

use super::areas::Areas;
use crate::usage::mir::{Ground, MirUse, at_cell};
use crate::usage::server::Line;

/// From this range on a spawn stands for a region, and it is no fault if its very middle is blocked.
const WIDE_RANGE: u16 = 10;

pub struct Said<'a> {
    pub file: &'a str,
    pub line: Line<'a>,
}

#[derive(Clone, Copy)]
pub enum Fault {
    Outside(Rect),
    Blocked,
    Unreachable,
}

pub fn point(place: &Place) -> IVec2 {
    place.cell.map(i32::from).into()
}

impl Said<'_> {
    pub fn landing(&self, portal: &Portal, fault: Fault, map: &MapEntry) -> Problem {
        self.problem(&format!("the portal from {} lands", portal.from.map), &portal.to, fault, map)
    }

    fn problem(&self, what: &str, place: &Place, fault: Fault, map: &MapEntry) -> Problem {
        let (code, why, fix) = match fault {
            Fault::Outside(Rect { max, .. }) => (
                "off-the-map",
                format!("outside the map's {}×{} cells", max.x, max.y),
                "Mend the coordinates, or check that this is the map that the line was written for.",
            ),
            Fault::Blocked => (
                "blocked-cell",
                "on a blocked cell".to_owned(),
                "Move it to an open cell, or open the cell in a map editor.",
            ),
            Fault::Unreachable => (
                "out-of-reach",
                "where no walk leads from any entrance".to_owned(),
                "Move it, open a way, or add a portal. If a script takes players there, leave it.",
            ),
        };
        let [x, y] = place.cell;
        let message = format!("line {}: {what} at {} {x},{y}, {why}", self.line.number, place.map);
        let problem = at_cell(Problem::warning(code, self.file, message, fix), Some(place.cell));
        Problem { map: Some(map.name.clone()), ..problem }
    }
}

/// `said` are the lines that name the map, and `is_here` tells its ids from others.
pub fn check(used: &MirUse, said: &[&Said<'_>], is_here: impl Fn(&str) -> bool) -> Vec<Problem> {
    let Some(open) = &used.ground else { return Vec::new() };
    let portals = said.iter().flat_map(|said| &said.line.says.portals);
    let (inner, entrances): (Vec<_>, Vec<_>) =
        portals.filter(|portal| is_here(&portal.to.map)).partition(|portal| is_here(&portal.from.map));
    let reached = reach(open, entrances.iter().map(|portal| point(&portal.to)).collect(), inner);
    let open_areas = LazyCell::new(|| Areas::of(open));
    let reached_areas = LazyCell::new(|| reached.as_ref().map(Areas::of));
    let fault = |place: &Place, range: u16| {
        let (at, area) = (point(place), Rect::around(point(place), range.into()));
        if !open.bounds.contains(at) {
            Some(Fault::Outside(open.bounds))
        } else if !(open.has(at) || range >= WIDE_RANGE && open_areas.has_any(area)) {
            Some(Fault::Blocked)
        } else if reached.as_ref()?.has(at) {
            None
        } else {
            (!reached_areas.as_ref()?.has_any(area)).then_some(Fault::Unreachable)
        }
    };

    let mut problems = Vec::new();
    for said in said {
        let says = &said.line.says;
        let exits = says.portals.iter().filter(|portal| is_here(&portal.from.map));
        let exits = exits.map(|portal| (format!("the portal to {} is", portal.to.map), &portal.from, 0));
        let spawns =
            says.spawns.iter().map(|spawn| (format!("the spawn of {} is", spawn.name), &spawn.place, spawn.range));
        let npcs = says.merchants.iter().map(|npc| (format!("the NPC {} is", npc.name), &npc.place, 0));
        for (what, place, range) in exits.chain(spawns).chain(npcs) {
            problems.extend(fault(place, range).map(|fault| said.problem(&what, place, fault, &used.map)));
        }
        for portal in says.portals.iter().filter(|portal| is_here(&portal.to.map)) {
            let fault = fault(&portal.to, 0).filter(|fault| !matches!(fault, Fault::Unreachable));
            problems.extend(fault.map(|fault| said.landing(portal, fault, &used.map)));
        }
    }
    problems
}

/// The cells that a player can walk to, through the map's `inner` portals too. `None` if no entrance leads anywhere.
fn reach(open: &Ground, entrances: Vec<IVec2>, inner: Vec<&Portal>) -> Option<Ground> {
    let mut landings = BTreeMap::<[i32; 2], Vec<IVec2>>::new();
    inner.iter().for_each(|portal| landings.entry(point(&portal.from).into()).or_default().push(point(&portal.to)));
    let (mut reached, mut front, mut is_any) = (Ground::empty(open.bounds), VecDeque::from(entrances), false);
    // A player who lands on a blocked cell can still step off it.
    while let Some(at) = front.pop_front() {
        for next in Rect::around(at, 1).points().filter(|next| open.has(*next) && reached.add(*next)) {
            front.push_back(next);
            front.extend(landings.remove(&next.to_array()).unwrap_or_default());
            is_any = true;
        }
    }
    is_any.then_some(reached)
}
