//! The terrain parsers, on real files, on hand-built ones and on damaged ones.
#![cfg(test)]

mod absurd;
mod build;
mod damaged;
mod drawable;
mod liquids;
mod samples;
mod tables;
mod textures;
mod tiles;
