//! Work in the background. Dropping a job's future, or the task that awaits it, aborts its request.

use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::future::{AbortHandle, LocalBoxFuture, abortable};
use realmview_worker::{Failure, Job, LoadError};
use serde::de::DeserializeOwned;

/// What loading needs from the browser.
pub trait Host {
    fn spawn(&self, future: LocalBoxFuture<'static, ()>);

    /// Asks for the scene to be updated soon.
    fn wake(&self);

    /// Runs an encoded job in a worker; jobs with the same `affinity` get the same one.
    fn run(
        &self,
        name: &'static str,
        request: &[u8],
        affinity: Option<&str>,
    ) -> LocalBoxFuture<'static, Result<Vec<u8>, NoReply>>;

    /// The size of a loose file on the user's own disk.
    fn local_size(&self, url: &str) -> LocalBoxFuture<'static, u64>;
}

pub enum NoReply {
    /// The viewer has been disposed.
    Stopped,
    KilledWorker,
    NoWorker,
}

#[derive(Clone)]
pub struct Loader(Rc<dyn Host>);

impl Loader {
    pub fn new(host: Rc<dyn Host>) -> Self {
        Self(host)
    }

    /// Starts the job at once.
    pub fn run<J: Job>(&self, job: J) -> impl Future<Output = Result<J::Output, LoadError>> + use<J> {
        let file = job.file().map_or_else(|| J::NAME.to_owned(), |file| file.path.clone());
        let affinity = job.file().filter(|_| job.reads_ranges()).map(|file| file.url.as_str());
        let reply = self.0.run(J::NAME, &postcard::to_allocvec(&job).unwrap_or_default(), affinity);
        async move { decode_reply(file, reply.await) }
    }

    pub fn local_size(&self, url: &str) -> LocalBoxFuture<'static, u64> {
        self.0.local_size(url)
    }

    /// Drives `future` in the background, and wakes the scene when it is done.
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> Task<T> {
        let (sender, result) = oneshot::channel();
        let host = Rc::clone(&self.0);
        let future: LocalBoxFuture<'static, ()> = Box::pin(async move {
            if sender.send(future.await).is_ok() {
                host.wake();
            }
        });
        Task { result, abort: self.spawn_abortable(future) }
    }

    fn spawn_abortable(&self, future: LocalBoxFuture<'static, ()>) -> AbortHandle {
        let (future, abort) = abortable(future);
        self.0.spawn(Box::pin(async { future.await.unwrap_or_default() }));
        abort
    }
}

/// A worker's reply. `file` takes the blame if there is none.
pub fn decode_reply<T: DeserializeOwned>(file: String, reply: Result<Vec<u8>, NoReply>) -> Result<T, LoadError> {
    let decoded = reply.map(|bytes| postcard::from_bytes(&bytes).ok());
    match decoded {
        Ok(Some(result)) => result,
        failed => Err(blame(file, failed.err())),
    }
}

fn blame(file: String, no_reply: Option<NoReply>) -> LoadError {
    let (failure, cause) = match no_reply {
        None => (Failure::Unreadable, "could not be decoded: the page and its worker are of different builds"),
        Some(NoReply::Stopped) => (Failure::Unreadable, "was not read: the viewer has been disposed"),
        Some(NoReply::KilledWorker) => (Failure::Unreadable, "could not be decoded: its worker stopped, twice"),
        Some(NoReply::NoWorker) => (Failure::Network, "could not be decoded: the viewer's worker does not start"),
    };
    LoadError { file, failure, cause: cause.to_owned() }
}

pub struct Task<T> {
    result: oneshot::Receiver<T>,
    abort: AbortHandle,
}

impl<T> Task<T> {
    /// The result, once.
    pub fn take(&mut self) -> Option<T> {
        self.result.try_recv().ok().flatten()
    }

    /// Takes the result of the task in `slot`, if there is one and it is done, and empties the slot.
    pub fn take_from(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.take()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.abort.abort();
    }
}
