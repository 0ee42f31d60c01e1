//! The user's own files. A script keeps them and gives each source an address, `local:NUMBER:NAME/`; from there on
//! it is a data root like any other. Workers get a loose file as it is, and the rest from the tools worker.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use js_sys::{Array, Function, Promise, Uint8Array};
use percent_encoding::percent_decode_str;
use realmview_formats::index;
use realmview_tools::source::Unpack;
use realmview_worker::{Failure, LOCAL_SCHEME};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::tools::answerer;
use super::workers::{Place, Workers};
use crate::stream::decode_reply;

#[wasm_bindgen]
extern "C" {
    /// The class of `www/scripts/local-files.js`.
    type Script;
    #[wasm_bindgen(method)]
    fn addresses(this: &Script, data: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    fn read(this: &Script, url: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn refresh(this: &Script, urls: Vec<String>) -> Promise;
    #[wasm_bindgen(method, js_name = keepOnly)]
    fn keep_only(this: &Script, urls: Vec<String>) -> bool;
}

pub struct LocalFiles {
    load_script: Function,
    script: OnceCell<Script>,
    workers: Rc<Workers>,
    generation: Cell<u32>,
}

/// What to call a data root.
pub fn name_of(root_url: &str) -> String {
    match root_url.strip_prefix(LOCAL_SCHEME).and_then(|rest| rest.split_once(':')) {
        Some((_, name)) => percent_decode_str(name.trim_end_matches('/')).decode_utf8_lossy().into_owned(),
        None => root_url.to_owned(),
    }
}

impl LocalFiles {
    pub fn new(load_script: Function, workers: Rc<Workers>) -> Rc<Self> {
        Rc::new(Self { load_script, script: OnceCell::new(), workers, generation: Cell::new(0) })
    }

    async fn script(&self) -> Result<&Script, JsValue> {
        if let Some(script) = self.script.get() {
            return Ok(script);
        }
        let script = JsFuture::from(Promise::resolve(&self.load_script.call0(&JsValue::NULL)?)).await?;
        Ok(self.script.get_or_init(|| script.unchecked_into()))
    }

    /// `data` with an address in place of each source among its files and folders.
    pub async fn addresses(&self, data: &JsValue) -> Result<Array, JsValue> {
        Ok(JsFuture::from(self.script().await?.addresses(data)).await?.unchecked_into())
    }

    /// Makes the next reads see the files as they are now.
    pub async fn refresh(&self, root_urls: Vec<String>) -> Result<(), JsValue> {
        let Some(script) = self.script.get() else { return Ok(()) };
        JsFuture::from(script.refresh(root_urls)).await?;
        self.generation.update(|generation| generation + 1);
        Ok(())
    }

    pub fn keep_only(&self, root_urls: Vec<String>) {
        if self.script.get().is_some_and(|script| script.keep_only(root_urls)) {
            self.generation.update(|generation| generation + 1);
        }
    }

    /// The answer to [`realmview_worker::Question::Local`].
    pub async fn read(self: Rc<Self>, url: String, range: Option<Range<u64>>) -> JsValue {
        let (Some(script), Some((root, name))) = (self.script.get(), url.split_once('/')) else { return JsValue::NULL };
        if name != index::FILE_NAME && !name.starts_with(Unpack::FOLDER) {
            return JsFuture::from(script.read(&url)).await.unwrap_or(JsValue::NULL);
        }
        let name = percent_decode_str(name).decode_utf8_lossy().into_owned();
        let request = Unpack { root_url: format!("{root}/"), generation: self.generation.get(), name, range };
        let request = postcard::to_allocvec(&request).unwrap_or_default();
        let answerer = answerer(Rc::downgrade(&self), None, Rc::new(drop));
        let reply = self.workers.run(Unpack::NAME, &request, Place::Tools, Default::default(), answerer).await;
        match decode_reply::<ByteBuf>(url, reply) {
            Ok(bytes) => Uint8Array::from(bytes.as_slice()).into(),
            Err(error) if error.failure == Failure::Missing => JsValue::NULL,
            Err(error) => error.cause.into(),
        }
    }
}
