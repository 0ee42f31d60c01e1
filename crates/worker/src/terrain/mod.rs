//! Jobs for World of Warcraft terrain.

pub mod overview;

pub mod blend_map;
pub mod folder;
pub mod image;
pub mod map;
pub mod tile;
