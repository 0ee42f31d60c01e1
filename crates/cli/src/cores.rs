//! Runs the tools on every core, with a progress bar where standard error is a terminal.

use anyhow::{Context, Result, anyhow};
use futures_util::FutureExt;
use indicatif::{ParallelProgressIterator, ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use realmview_tools::{Crew, Data};
use realmview_worker::LoadError;

use crate::roots::Listing;
use crate::terminal::plain;

const NEVER_WAITS: &str = "files on disk are read at once";

pub struct Cores<'a>(pub &'a Listing);

impl Crew for Cores<'_> {
    fn data(&self) -> &dyn Data {
        self.0
    }

    async fn each<T: Sync, R: Send>(
        &self,
        what: &str,
        items: &[T],
        work: impl AsyncFn(&dyn Data, &T) -> R + Sync,
    ) -> Vec<R> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
        let bar = ProgressBar::new(items.len() as u64).with_style(style).with_message(plain(what));
        bar.tick();
        let run = |item| work(self.0, item).now_or_never().expect(NEVER_WAITS);
        // Items differ a hundredfold in size, so each is a task of its own.
        items.par_iter().with_max_len(1).progress_with(bar.with_finish(ProgressFinish::AndClear)).map(run).collect()
    }
}

pub fn finish<T>(task: impl Future<Output = Result<T, LoadError>>) -> Result<T> {
    task.now_or_never().context(NEVER_WAITS)?.map_err(|error| anyhow!("{error}"))
}
