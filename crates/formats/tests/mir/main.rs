//! The Mir parsers, against real files, files built here byte by byte, and damaged copies of those.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod build;
mod damage;
mod drawing;
mod libraries;
mod maps;
mod samples;
mod server;

use build::{LibraryFiles, whole_map};
