//! Jobs for World of Warcraft terrain.

pub mod overview;
