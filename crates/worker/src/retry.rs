//! When a failed request is made again, and what the page hears of those that stay failed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::FileRef;

const TRIES: u32 = 7;
const FIRST_PAUSE_MS: f64 = 60.0;

/// How long to wait after the try with this number, counted from 0. `None` after the last.
pub fn pause_ms(nth_try: u32) -> Option<f64> {
    (nth_try + 1 < TRIES).then(|| FIRST_PAUSE_MS * f64::from(1 << nth_try))
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Trouble {
    /// A read failed for a cause that may pass.
    Unfetched(Recheck),
    /// A file is no longer the one that earlier ranges came from.
    Replaced,
}

impl Trouble {
    /// No one file is at fault, and the map is worth opening again once a worker answers.
    pub fn for_later() -> Self {
        Self::Unfetched(Recheck::default())
    }
}

/// A read to try now and then. Any worker runs it, with no second try. The reply is a `Recheck` for the next time, or
/// `None` if the read works again.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Recheck {
    /// Without it, a worker that answers at all is the good news.
    pub read: Option<(FileRef, Option<Range<u64>>)>,
    /// As the host's `Retry-After` has it, on the clock of `Date.now()`.
    pub not_before_ms: f64,
}

impl Recheck {
    pub const NAME: &str = "recheck";

    pub fn url(&self) -> Option<&str> {
        self.read.as_ref().map(|(file, _)| file.url.as_str())
    }
}
