use glam::IVec2;
use realmview_formats::mir::Rect;

use crate::mir::load::Regions;

const OPEN_SECONDS: f64 = 5.0;

/// The open doors, by number, each with the time at which it shuts.
#[derive(Default)]
pub struct Doors(Vec<(u8, f64)>);

impl Doors {
    /// Opens the doors in and next to a cell, or holds them open.
    pub fn open_around(&mut self, at: IVec2, regions: &Regions, clock: f64) {
        for (_, cell) in regions.cells_in(Rect::around(at, 1)).filter(|(_, cell)| cell.door > 0) {
            self.0.retain(|(door, _)| *door != cell.door);
            self.0.push((cell.door, clock + OPEN_SECONDS));
        }
    }

    /// Shuts those whose time has come, unless someone stands in one. Tells how many seconds are left until the next.
    pub fn shut_due(&mut self, clock: f64, held: u8) -> Option<f64> {
        self.0.retain(|(door, shuts_at)| *shuts_at > clock || *door == held);
        self.0.iter().map(|(_, shuts_at)| shuts_at - clock).filter(|left| *left > 0.0).reduce(f64::min)
    }

    pub fn is_open(&self, door: u8) -> bool {
        self.0.iter().any(|(open, _)| *open == door)
    }
}
