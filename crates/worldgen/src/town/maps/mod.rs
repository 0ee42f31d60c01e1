//! The two maps, and the steps from a layout to cells.

pub mod cave;
mod outline;
mod prop;
pub mod stage;
pub mod village;

use glam::IVec2;

use super::{
    art::grid::Grid,
    files::{envir::Listing, map::Cell},
};

pub struct Map {
    pub cells: Grid<Cell>,
    pub listing: Listing,
}

/// A portal is the threshold of a cave mouth. Travellers arrive just before the other one.
const ARRIVAL: IVec2 = IVec2::new(0, 2);
