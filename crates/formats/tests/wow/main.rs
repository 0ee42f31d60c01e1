//! The terrain parsers, on real files, on hand-built ones and on damaged ones.
#![cfg(test)]

mod build;
mod damaged;
mod liquids;
mod samples;
mod tables;
mod textures;
mod tiles;
