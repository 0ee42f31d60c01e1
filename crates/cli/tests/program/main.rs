//! The real `realmview` program, run as a user runs it.

#![cfg(test)]

mod archives;
mod changes;
mod export;
mod heightmaps;
mod import;
mod index;
mod privacy;
mod roots;
mod serve;
mod support;
