//! The real `realmview` program, run as a user runs it.

#![cfg(test)]

mod archives;
#[path = "../../../formats/tests/wow/build.rs"]
#[expect(dead_code, reason = "the parsers' tests use the rest")]
mod build;
mod changes;
mod check;
mod export;
mod heightmaps;
mod import;
mod index;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod names;
mod packing;
mod privacy;
mod roots;
mod serve;
mod support;
