//! The models of everything that stands on a map.

pub mod buildings;
pub mod furniture;
pub mod glows;
pub mod plants;
pub mod rocks;
mod roof;
pub mod structures;
