//! Finds a good first view: open ground, with art that exists.

use glam::IVec2;
use realmview_formats::mir::{Art, Cell, Layer, Rect, draw};
use serde::{Deserialize, Serialize};

use super::RawCells;
use crate::{FileRef, Files, Job, LoadError};

/// About a screen, in cells.
const WINDOW: IVec2 = IVec2::new(24, 20);
const STRIDE: i32 = 4;

#[derive(Debug, Serialize, Deserialize)]
pub struct Survey {
    /// Whether the middle of the cells will do.
    pub is_middle_good: bool,
    pub best_cell: [i32; 2],
}

#[derive(Serialize, Deserialize)]
pub struct SurveyJob {
    pub cells: RawCells,
    /// In order. `None` where there is no art at all, and only the layout counts.
    pub existing: Option<Vec<Art>>,
}

#[derive(Default)]
struct Tally {
    cells: i32,
    open: i32,
    /// In cells covered.
    drawn: i32,
    missing: i32,
}

impl Tally {
    fn is_good(&self) -> bool {
        self.open * 4 >= self.cells && self.drawn * 2 >= self.cells && self.missing * 10 <= self.drawn
    }

    fn score(&self) -> i32 {
        self.drawn - self.missing + 2 * self.open.min(self.cells / 2)
    }
}

impl SurveyJob {
    fn add(&self, tally: &mut Tally, at: IVec2, cell: &Cell) {
        tally.cells += 1;
        tally.open += i32::from(!cell.blocked);
        let Some(existing) = &self.existing else { return tally.drawn += 1 };
        for piece in draw::floor(cell, at, false) {
            let total =
                if existing.binary_search(&piece.art(0)).is_ok() { &mut tally.drawn } else { &mut tally.missing };
            *total += if piece.layer == Layer::Back { 4 } else { 1 };
        }
    }
}

impl Job for SurveyJob {
    const NAME: &'static str = "mir-survey";
    type Output = Survey;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.cells.map.file)
    }

    async fn run(self, _: &dyn Files) -> Result<Survey, LoadError> {
        let cells = self.cells.parse()?;
        let area = cells.rect();
        let tally = |window: Rect| {
            let mut tally = Tally::default();
            window.points().for_each(|at| cells.get(at).into_iter().for_each(|cell| self.add(&mut tally, at, cell)));
            tally
        };
        let blocks = area.in_units_of(IVec2::splat(STRIDE));
        let scores: Vec<i32> =
            blocks.points().map(|at| tally(Rect::at(at * STRIDE, IVec2::splat(STRIDE))).score()).collect();
        let score = |at: IVec2| scores[((at.y - blocks.min.y) * blocks.size().x + at.x - blocks.min.x) as usize];
        let window = |at: IVec2| Rect::at(at - WINDOW / STRIDE / 2, WINDOW / STRIDE).intersection(blocks);
        // The middle of a window counts most, since that is where the player will stand.
        let rank = |at: &IVec2| {
            (window(*at).points().map(score).sum::<i32>() + 2 * score(*at), -at.distance_squared(blocks.center()))
        };
        let best = blocks.points().max_by_key(rank).map_or(area, |at| window(at).times(IVec2::splat(STRIDE)));
        Ok(Survey {
            is_middle_good: tally(Rect::at(area.center() - WINDOW / 2, WINDOW)).is_good(),
            best_cell: best.intersection(area).center().into(),
        })
    }
}
