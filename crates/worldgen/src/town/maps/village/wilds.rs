//! What grows and lies about by itself: forest, undergrowth, rocks and waterside plants.

use glam::{IVec2, vec2};

use super::land::{forest, town_distance};
use crate::{
    noise::wobble,
    town::{
        art::{chance::Chance, grid::points, paint::Finish},
        files::envir::Listing,
        maps::{
            prop::{Prop, SOUTH, variants},
            stage::Stage,
        },
        scenery::{
            plants::{self, LIME, MAPLE, OAK},
            rocks::{self, MOSSY},
        },
    },
};

pub struct Wilds {
    broadleaves: Vec<Prop>,
    pines: Vec<Prop>,
    crags: Vec<Prop>,
    bushes: Vec<Prop>,
    stones: Vec<Prop>,
    reeds: Vec<Prop>,
    lotuses: Vec<Prop>,
    flowers: Vec<Prop>,
    litter: Vec<Prop>,
}

impl Wilds {
    pub fn new() -> Self {
        let crowns = [(OAK, 2.1), (OAK, 1.8), (LIME, 1.9), (OAK, 2.0), (LIME, 1.6), (MAPLE, 1.7)];
        let petals = [0xF8F4E8, 0xF8D848, 0xB090F0, 0xF07878];
        Self {
            broadleaves: variants(6, |seed| {
                let (foliage, radius) = crowns[seed as usize];
                Prop::still(SOUTH, |model| plants::broadleaf(model, seed, foliage, radius))
            }),
            pines: variants(3, |seed| Prop::still(SOUTH, |model| plants::pine(model, seed, 5.6 + seed as f32 * 0.7))),
            crags: variants(3, |seed| {
                Prop::still(SOUTH, |model| rocks::boulder(model, seed, MOSSY, 1.5, 1.8 + seed as f32 * 0.8))
            }),
            bushes: variants(3, |seed| {
                Prop::still(SOUTH, |model| plants::bush(model, seed, crowns[seed as usize].0, None))
            }),
            stones: variants(4, |seed| {
                Prop::still(SOUTH, |model| rocks::boulder(model, seed, MOSSY, 0.36 + seed as f32 * 0.08, 0.55))
            }),
            reeds: variants(3, |seed| Prop::still(SOUTH, |model| plants::reeds(model, seed))),
            lotuses: variants(3, |seed| Prop::flat(seed as usize, |model| plants::lotus(model, seed))),
            flowers: variants(4, |seed| Prop::flat(SOUTH, |model| plants::flowers(model, seed, petals[seed as usize]))),
            litter: variants(8, |seed| {
                Prop::flat(SOUTH, |model| match seed {
                    0 => plants::mushrooms(model, seed, Finish::Matte.of(0xC84830)),
                    1 => rocks::rubble(model, seed, MOSSY),
                    _ => plants::tussock(model, seed),
                })
            }),
        }
    }

    pub fn grow<'a>(&'a self, stage: &mut Stage<'a>, size: IVec2, listing: &Listing) {
        let mut chance = Chance::new(1);
        for cell in points(IVec2::ZERO, size).filter(|&cell| !listing.is_near(cell)) {
            if let Some(choices) = self.choices(stage, cell, chance.unit()) {
                stage.place_if_free(chance.pick(choices), cell);
            }
        }
    }

    /// The props that may stand on a cell, given a roll from 0 to 1.
    fn choices(&self, stage: &Stage, cell: IVec2, roll: f32) -> Option<&[Prop]> {
        let (at, land) = (cell.as_vec2(), stage.terrain.land(cell));
        let verge = land.earth.min(land.cobbles).min(land.tilled);
        if verge < 0.6 {
            return None;
        }
        if land.water < 0.6 {
            return match land.water {
                ..-1.7 => None,
                ..-0.8 => (roll < 0.3 * wobble(at * 0.25, 4) + 0.06 && land.cobbles > 1.5).then_some(&self.lotuses),
                ..-0.35 => None,
                _ if roll < 0.2 => Some(&self.stones),
                _ => (roll < 0.42).then_some(&self.reeds),
            };
        }
        if !stage.is_clear(cell, 0) {
            return None;
        }
        let (forest, from_town) = (forest(at), town_distance(at));
        // A crown would hide the road behind it.
        let behind = stage.terrain.land(cell - IVec2::Y * 4);
        let has_room = verge > 2.0 && behind.earth.min(behind.tilled) > 1.0 && stage.is_clear(cell, 2);
        // Behind the cave's mouth the ground breaks into crags.
        let is_craggy = at.distance(super::portal().as_vec2() + vec2(2.0, -5.0)) < 6.5;
        let trees = if at.distance(super::PLAZA.center) < 30.0 { 0.0 } else { 0.03 + forest * 0.4 };
        let blooms = wobble(at * 0.22, 5);
        if is_craggy && verge > 1.5 && land.water > 2.5 && roll < 0.7 {
            Some(&self.crags)
        } else if has_room && roll < trees {
            // Pines and maples each keep to their own groves.
            Some(match wobble(at * 0.11, 6) + roll {
                0.2.. if forest > 0.2 => &self.pines,
                ..-0.35 => &self.broadleaves[4..],
                _ => &self.broadleaves[..5],
            })
        } else if roll > 0.978 && verge > 1.2 && stage.is_clear(cell, 1) {
            Some(if roll > 0.994 && from_town > 0.0 { &self.stones } else { &self.bushes })
        } else if roll > 1.0 - 0.5 * blooms * (1.0 - forest) {
            Some(&self.flowers)
        } else {
            (roll > 0.9 + 0.05 * forest).then_some(&self.litter)
        }
    }
}
