//! How a job in a web worker reads files.

use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, ops::Range, rc::Rc};

use futures_util::{FutureExt, future::LocalBoxFuture};
use gloo_net::http::Request;
use js_sys::Uint8Array;
use realmview_formats::read;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, TextDecoder};

use crate::{Failure, FileRef, Files, LOCAL_SCHEME, LoadError, Question};

const MAX_READ_BYTES: u64 = 512 << 20;
pub const CHANGED_SINCE_CHOSEN: &str = "has changed since it was opened, so press Reload";

/// Files that a host sent whole when asked for a range, by URL. They stay outside wasm memory, which never shrinks.
#[derive(Default)]
pub struct WholeFiles {
    session: Cell<u32>,
    by_url: RefCell<BTreeMap<String, Uint8Array>>,
}

impl WholeFiles {
    /// Each opening of a map is a session, and sees the files as they are then.
    pub fn enter_session(&self, session: u32) {
        if self.session.replace(session) != session {
            self.by_url.take();
        }
    }
}

/// The reads of one job.
pub struct Reader {
    job: u32,
    abort: AbortSignal,
    whole_files: Rc<WholeFiles>,
    bytes_fetched: Cell<u64>,
}

impl Reader {
    pub(super) fn new(job: u32, abort: AbortSignal, whole_files: Rc<WholeFiles>) -> Self {
        Self { job, abort, whole_files, bytes_fetched: Cell::new(0) }
    }

    pub fn tell(&self, news: &Question) {
        drop(super::ask(self.job, news));
    }

    pub async fn ask<T: DeserializeOwned>(&self, question: Question) -> Result<T, LoadError> {
        let answer = super::ask(self.job, &question).await.dyn_into::<Uint8Array>().ok();
        answer.and_then(|answer| postcard::from_bytes(&answer.to_vec()).ok()).unwrap_or_else(|| {
            Err(LoadError { file: "data".to_owned(), failure: Failure::Missing, cause: "none is open".to_owned() })
        })
    }

    pub(super) fn bytes_fetched(&self) -> u64 {
        self.bytes_fetched.get()
    }

    /// What the page has for a local address: see [`Question::Local`].
    pub async fn local(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<JsValue, LoadError> {
        let answer = super::ask(self.job, &Question::Local { url: file.url.clone(), range }).await;
        match answer.as_string() {
            Some(cause) => Err(file.unreadable(cause)),
            None if answer.is_null() => Err(file.failed(Failure::Missing, "is not there")),
            None => Ok(answer),
        }
    }

    async fn get_local(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<Vec<u8>, LoadError> {
        let bytes: Uint8Array = match self.local(file, range.clone()).await?.dyn_into::<Blob>() {
            Ok(blob) => {
                let changed = |_| file.unreadable(CHANGED_SINCE_CHOSEN);
                let Range { start, end } = range.unwrap_or(0..blob.size() as u64);
                let part = blob.slice_with_f64_and_f64(start as f64, end as f64).map_err(changed)?;
                read::at_most("the file's size", part.size() as u64, MAX_READ_BYTES)
                    .map_err(|error| file.unreadable(error))?;
                Uint8Array::new(&JsFuture::from(part.array_buffer()).await.map_err(changed)?)
            }
            Err(bytes) => bytes.unchecked_into(),
        };
        self.bytes_fetched.update(|count| count + u64::from(bytes.length()));
        Ok(bytes.to_vec())
    }

    async fn get(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<Vec<u8>, LoadError> {
        if file.url.starts_with(LOCAL_SCHEME) {
            return self.get_local(file, range).await;
        }
        let mut request = Request::get(&file.url).abort_signal(Some(&self.abort));
        if let Some(range) = &range {
            if range.is_empty() {
                return Ok(Vec::new());
            }
            if let Some(whole) = self.whole_files.by_url.borrow().get(&file.url) {
                return Ok(slice(whole, range));
            }
            request = request.header("Range", &format!("bytes={}-{}", range.start, range.end - 1));
            // Chromium's cache cuts a range off at the length that the file had before it was saved again.
            request = request.cache(web_sys::RequestCache::NoStore);
        }
        let network = |cause: &str| file.failed(Failure::Network, cause);
        let response = request.send().await.map_err(|_| {
            network("could not be fetched: the host is out of reach, or does not allow this page to read it (CORS)")
        })?;
        let status = response.status();
        match status {
            200 | 206 => {}
            416 => return Ok(Vec::new()),
            // `realmview serve` says so why it cannot unpack a file.
            422 => {
                return Err(
                    file.unreadable(response.text().await.unwrap_or_default().chars().take(300).collect::<String>())
                );
            }
            404 | 410 => return Err(file.failed(Failure::Missing, format!("is not on the host (HTTP {status})"))),
            _ => return Err(network(&format!("was refused by the host (HTTP {status})"))),
        }
        let cut_off = |_| network("was cut off before its end");
        let body = web_sys::Response::from(response).array_buffer().map_err(cut_off)?;
        let body = Uint8Array::new(JsFuture::from(body).await.map_err(cut_off)?.unchecked_ref());
        self.bytes_fetched.update(|bytes| bytes + u64::from(body.length()));
        Ok(match range {
            Some(range) if status == 200 => {
                let bytes = slice(&body, &range);
                self.whole_files.by_url.borrow_mut().insert(file.url.clone(), body);
                bytes
            }
            _ => body.to_vec(),
        })
    }
}

fn slice(whole: &Uint8Array, range: &Range<u64>) -> Vec<u8> {
    let within = |at: u64| at.min(whole.length().into()) as u32;
    whole.subarray(within(range.start), within(range.end)).to_vec()
}

impl Files for Reader {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        self.get(file, range).boxed_local()
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        TextDecoder::new_with_label(encoding).ok()?.decode_with_u8_array(bytes).ok()
    }
}
