use crate::{Error, Result};

/// One faulty editor spoils every chunk in the same way, so only the first few faults are spelled out.
const MAX_LISTED: usize = 4;

#[derive(Default)]
pub struct Warnings {
    listed: Vec<String>,
    unlisted: usize,
}

impl Warnings {
    pub fn add(&mut self, cause: &Error) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(cause.to_string());
        } else {
            self.unlisted += 1;
        }
    }

    pub fn tolerate<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|cause| self.add(cause)).ok()
    }

    pub fn finish(mut self) -> Vec<String> {
        if self.unlisted > 0 {
            self.listed.push(format!("further faults in this tile: {}", self.unlisted));
        }
        self.listed
    }
}
