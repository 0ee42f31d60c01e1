//! Jobs for World of Warcraft terrain.

pub mod overview;

pub mod blend_map;
pub mod daylight;
pub mod folder;
pub mod image;
pub mod map;
pub mod stand_in;
pub mod tile;
