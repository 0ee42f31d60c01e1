//! How a job in a web worker reads files.

use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, ops::Range, rc::Rc};

use futures_util::{FutureExt, future::LocalBoxFuture};
use gloo_net::http::Request;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, TextDecoder};

use crate::{Failure, FileRef, Files, LoadError, Question};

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

    async fn get(&self, file: &FileRef, range: Option<Range<u64>>) -> Result<Vec<u8>, LoadError> {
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
