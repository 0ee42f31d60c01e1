//! The real `realmview` program, run as a user runs it.

#![cfg(test)]

mod export;
mod heightmaps;
mod import;
mod index;
mod privacy;
mod serve;
mod support;
