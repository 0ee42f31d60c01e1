//! Jobs for World of Warcraft terrain.

pub mod blend_map;
pub mod daylight;
pub mod folder;
pub mod horizon;
pub mod image;
pub mod map;
pub mod overview;
pub mod stand_in;
pub mod tile;
pub mod water_colors;
