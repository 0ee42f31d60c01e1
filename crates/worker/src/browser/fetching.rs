//! Reads from a host: it tries again, and never mixes the ranges of two versions of a file.

use std::{ops::Range, rc::Rc};

use js_sys::{Date, Math};

use super::request::{Attempt, Fault, Reply};
use super::{Reader, sleep};
use crate::retry::{self, Recheck, Trouble};
use crate::{Failure, FileRef, LoadError, Question};

/// Seconds of silence that end a request. The second stall of a read is its last.
const PATIENCE_SECONDS: [u32; 2] = [10, 20];
/// A host that asks for more time than this, in all, gets it while the view goes on without the file.
const LONGEST_WAIT_MS: f64 = 30_000.0;
/// A file that ends short of its size in the index so often may be newer than the index.
const SHORT_REPLIES_BELIEVED: u32 = 3;

impl Reader {
    pub(super) async fn fetch(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<Vec<u8>, LoadError> {
        let Some(range) = range else { return Ok(self.persist(file, None).await?.body.slice(0..u64::MAX)) };
        let (mut bytes, mut at) = (Vec::new(), range.start);
        while at < range.end {
            if let Some(whole) = self.session.whole_files.borrow().get(&file.url) {
                return Ok(whole.slice(range));
            }
            let Reply { body, is_whole, version } = self.persist(file, Some(at..range.end)).await?;
            let size = version.size;
            if !self.session.admits(&file.url, version) {
                self.tell(&Question::Trouble(Trouble::Replaced));
                return Err(file.failed(Failure::Network, "was replaced on the host while it was being read"));
            }
            if is_whole {
                self.session.whole_files.borrow_mut().insert(file.url.clone(), Rc::new(body));
                continue;
            }
            let part = body.slice(0..u64::MAX);
            if bytes.is_empty() {
                bytes = part
            } else {
                bytes.extend(part)
            }
            at += body.length;
            // A host may send less of a range than it has.
            if body.length == 0 || size.is_none_or(|size| at >= size) {
                break;
            }
        }
        Ok(bytes)
    }

    async fn persist(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<Reply, LoadError> {
        let (mut nth_try, mut stalls, mut short_replies, mut waited_ms) = (0, 0, 0, 0.0);
        loop {
            let fault = match self.attempt(file, range.clone(), nth_try > 0, PATIENCE_SECONDS[stalls]).await {
                Ok(reply) if !is_short(&reply, file, &range) => return Ok(reply),
                Ok(reply) if short_replies + 1 == SHORT_REPLIES_BELIEVED => {
                    self.leave_to_page(file, range, 0.0);
                    return Ok(reply);
                }
                Ok(_) => {
                    short_replies += 1;
                    Fault::CutOff
                }
                Err(fault) if fault.may_pass() => fault,
                Err(fault) => return Err(fault.of(file)),
            };
            stalls += usize::from(matches!(fault, Fault::Stalled));
            // Requests that failed together must not all come back together.
            let pause_ms =
                retry::pause_ms(nth_try).map(|ms| ms * (0.75 + Math::random() / 2.0) + fault.retry_after_ms());
            match pause_ms.filter(|ms| waited_ms + ms <= LONGEST_WAIT_MS && stalls < PATIENCE_SECONDS.len()) {
                Some(pause_ms) => {
                    sleep(pause_ms).await;
                    (nth_try, waited_ms) = (nth_try + 1, waited_ms + pause_ms);
                }
                None => {
                    self.leave_to_page(file, range, fault.retry_after_ms());
                    return Err(fault.of(file));
                }
            }
        }
    }

    fn leave_to_page(&self, file: &FileRef, range: Option<Range<u64>>, wait_ms: f64) {
        let recheck = Recheck { read: Some((file.clone(), range)), not_before_ms: Date::now() + wait_ms };
        self.tell(&Question::Trouble(Trouble::Unfetched(recheck)));
    }

    pub(super) async fn recheck(&self, recheck: Recheck) -> Option<Recheck> {
        let (file, range) = recheck.read.as_ref()?;
        // One byte shows whether the file is still short, or the host still down.
        let last_byte = (range.is_none() && file.size > 0).then(|| Some(file.size - 1..file.size));
        for range in last_byte.iter().chain([range]) {
            let is_within_file = range.as_ref().map_or(0, |range| range.start) < file.size;
            let wait_ms = match self.attempt(file, range.clone(), true, PATIENCE_SECONDS[1]).await {
                Ok(reply) if is_short(&reply, file, range) || (reply.body.length == 0 && is_within_file) => 0.0,
                Err(fault) if fault.may_pass() => fault.retry_after_ms(),
                _ => continue,
            };
            return Some(Recheck { not_before_ms: Date::now() + wait_ms, ..recheck.clone() });
        }
        None
    }

    fn attempt<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
        is_repeat: bool,
        patience_seconds: u32,
    ) -> impl Future<Output = Result<Reply, Fault>> {
        Attempt { file, range, is_repeat, patience_seconds, bytes_fetched: &self.bytes_fetched }.run()
    }
}

/// Whether bytes are missing that no further range can be relied on to bring.
fn is_short(reply: &Reply, file: &FileRef, range: &Option<Range<u64>>) -> bool {
    match (range.as_ref().filter(|_| !reply.is_whole), reply.version.size) {
        (None, _) => reply.body.length < file.size,
        (Some(range), Some(size)) => reply.body.length == 0 && range.start < size.min(file.size),
        (Some(range), None) => reply.body.length < range.end.min(file.size).saturating_sub(range.start),
    }
}
