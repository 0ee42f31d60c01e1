//! World of Warcraft terrain. `docs/formats.md` lists what is read.

pub mod adt;
pub mod blp;
pub mod dbc;
pub mod grid;
pub mod minimap;
mod names;
pub mod problems;
mod sections;
pub mod wdl;
pub mod wdt;
