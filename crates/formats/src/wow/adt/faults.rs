use super::in_chunk;
use crate::{Error, Result};

/// One faulty editor spoils every chunk in the same way, so only the first few faults are spelled out.
const MAX_LISTED: usize = 4;

/// What a tile is read in spite of.
#[derive(Default)]
pub struct Faults {
    pub errors: List,
    pub warnings: List,
}

#[derive(Default)]
pub struct List {
    listed: Vec<String>,
    unlisted: usize,
}

impl Faults {
    pub fn add(&mut self, cause: &Error, chunk: Option<usize>) {
        let is_lapse = matches!(cause, Error::Invalid { .. } | Error::Unsupported(_));
        let list = if is_lapse { &mut self.warnings } else { &mut self.errors };
        if list.listed.len() < MAX_LISTED {
            list.listed.push(chunk.map_or_else(|| cause.clone(), |index| in_chunk(index, cause)).to_string());
        } else {
            list.unlisted += 1;
        }
    }

    pub fn tolerate<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|cause| self.add(cause, None)).ok()
    }
}

impl List {
    pub fn finish(mut self, kind: &str) -> Vec<String> {
        if self.unlisted > 0 {
            self.listed.push(format!("further {kind} in this tile: {}", self.unlisted));
        }
        self.listed
    }
}
