//! Who does the many like steps of a long task: every core in the program, and one worker in the page.

use std::cell::Cell;

use futures_util::future::join_all;
use futures_util::{Stream, StreamExt, stream};

use crate::{Data, Progress};

/// Leaves a browser's other connections to the view itself.
const PARALLEL_READS: usize = 3;

pub trait Crew {
    fn data(&self) -> &dyn Data;

    /// The result of `work` for each item, in order. `what` names the items, for a progress bar.
    fn each<T: Sync, R: Send>(
        &self,
        what: &str,
        items: &[T],
        work: impl AsyncFn(&dyn Data, &T) -> R + Sync,
    ) -> impl Future<Output = Vec<R>>;

    /// The same a few items at a time, for items or results that would not all fit in memory.
    fn flow<T: Send, R: Send>(
        &self,
        items: impl Stream<Item = T>,
        most_at_once: usize,
        work: &(impl AsyncFn(&dyn Data, T) -> R + Sync),
    ) -> impl Stream<Item = R>;
}

pub struct OneThread<'a> {
    data: &'a dyn Data,
    progress: Progress<'a>,
    done: Cell<u32>,
}

impl<'a> OneThread<'a> {
    pub fn new(data: &'a dyn Data, progress: Progress<'a>) -> Self {
        Self { data, progress, done: Cell::new(0) }
    }
}

impl Crew for OneThread<'_> {
    fn data(&self) -> &dyn Data {
        self.data
    }

    async fn each<T: Sync, R: Send>(
        &self,
        _: &str,
        items: &[T],
        work: impl AsyncFn(&dyn Data, &T) -> R + Sync,
    ) -> Vec<R> {
        let total = self.done.get() + items.len() as u32;
        let results = stream::iter(items).map(|item| work(self.data, item)).buffered(PARALLEL_READS);
        let count = |_: &R| {
            self.done.update(|done| done + 1);
            (self.progress)(self.done.get(), total);
        };
        results.inspect(count).collect().await
    }

    fn flow<T: Send, R: Send>(
        &self,
        items: impl Stream<Item = T>,
        most_at_once: usize,
        work: &(impl AsyncFn(&dyn Data, T) -> R + Sync),
    ) -> impl Stream<Item = R> {
        // A read left half done while the caller works on a result would pass for a stalled one.
        let run = |batch: Vec<T>| join_all(batch.into_iter().map(|item| work(self.data, item)));
        items.chunks(PARALLEL_READS.min(most_at_once)).then(run).flat_map(stream::iter)
    }
}
