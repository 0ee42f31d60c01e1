//! How a job in a web worker reads files.

use std::{cell::Cell, ops::Range, rc::Rc};

use futures_util::{FutureExt, future::LocalBoxFuture};
use js_sys::Uint8Array;
use realmview_formats::limits;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, TextDecoder};

use super::session::Session;
use crate::{Failure, FileRef, Files, LOCAL_SCHEME, LoadError, Question};

pub const CHANGED_SINCE_CHOSEN: &str = "has changed since it was opened, so press Reload";

/// The reads of one job.
pub struct Reader {
    job: u32,
    pub(super) session: Rc<Session>,
    pub(super) bytes_fetched: Cell<u64>,
}

impl Reader {
    pub(super) fn new(job: u32, session: Rc<Session>) -> Self {
        Self { job, session, bytes_fetched: Cell::new(0) }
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
                limits::whole_file(&file.path, part.size() as u64).map_err(|error| file.unreadable(error))?;
                Uint8Array::new(&JsFuture::from(part.array_buffer()).await.map_err(changed)?)
            }
            Err(bytes) => bytes.unchecked_into(),
        };
        self.bytes_fetched.update(|count| count + u64::from(bytes.length()));
        Ok(bytes.to_vec())
    }
}

impl Files for Reader {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        if file.url.starts_with(LOCAL_SCHEME) {
            self.get_local(file, range).boxed_local()
        } else {
            self.fetch(file, range).boxed_local()
        }
    }

    fn size(&self, file: &FileRef) -> u64 {
        self.session.size(&file.url).unwrap_or(file.size)
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        TextDecoder::new_with_label(encoding).ok()?.decode_with_u8_array(bytes).ok()
    }
}
