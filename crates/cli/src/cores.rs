//! Runs the tools on every core, with a progress bar where standard error is a terminal.

use anyhow::{Context, Result, anyhow};
use futures_util::{FutureExt, Stream, StreamExt, stream};
use indicatif::{ParallelProgressIterator, ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use realmview_tools::{Crew, Data};
use realmview_worker::LoadError;

use crate::roots::Listing;
use crate::terminal::plain;

const NEVER_WAITS: &str = "files on disk are read at once";
/// In one batch. More would keep the cores busier, and hold more in memory.
const ITEMS_A_CORE: usize = 2;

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

    fn flow<T: Send, R: Send>(
        &self,
        items: impl Stream<Item = T>,
        most_at_once: usize,
        work: &(impl AsyncFn(&dyn Data, T) -> R + Sync),
    ) -> impl Stream<Item = R> {
        let run = move |item| work(self.0, item).now_or_never().expect(NEVER_WAITS);
        let batches = items.chunks(most_at_once.min(ITEMS_A_CORE * rayon::current_num_threads()));
        batches.flat_map(move |batch| stream::iter(batch.into_par_iter().map(run).collect::<Vec<_>>()))
    }
}

pub fn finish<T>(task: impl Future<Output = Result<T, LoadError>>) -> Result<T> {
    task.now_or_never().context(NEVER_WAITS)?.map_err(|error| anyhow!("{error}"))
}
