//! The stack of sources in the public API.

use std::rc::Rc;

use js_sys::{Array, Promise};
use realmview_worker::LOCAL_SCHEME;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Url;

use super::js::{self, to_js};
use super::local::name_of;
use super::opening::{Request, root_url};
use super::session::Session;
use super::shell::Shell;
use super::viewer::Viewer;
use crate::stream::Catalog;

const MAX_SOURCES: u32 = 256;

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourceInfo {
    /// `open` takes it as `data`.
    url: String,
    name: String,
    /// The names of the maps in this source.
    maps: Vec<String>,
    /// It holds no game file.
    is_empty: bool,
    /// Why each of its broken archives could not be opened.
    faults: Vec<String>,
}

impl Shell {
    /// The address of each data root in `data`, as `open` takes it.
    pub async fn root_urls(&self, data: &JsValue) -> Result<Vec<String>, JsValue> {
        let address = |item: &JsValue| item.as_string().or_else(|| Some(item.dyn_ref::<Url>()?.href()));
        let mut items = if Array::is_array(data) { data.clone().unchecked_into() } else { Array::of1(data) };
        if items.iter().any(|item| address(&item).is_none()) {
            items = self.local.addresses(&items).await?;
        }
        if items.length() > MAX_SOURCES {
            return Err(js::error(format!("data holds more than the limit of {MAX_SOURCES} sources")));
        }
        let absolute =
            |address: String| if address.starts_with(LOCAL_SCHEME) { Ok(address) } else { root_url(&address) };
        items.iter().filter_map(|item| address(&item)).map(|address| absolute(address).map_err(js::error)).collect()
    }
}

#[wasm_bindgen]
impl Viewer {
    /// The sources that are open, lowest first. Given `data`, those in it instead, with nothing opened.
    #[wasm_bindgen(unchecked_return_type = "Promise<SourceInfo[]>")]
    pub fn sources(&self, #[wasm_bindgen(unchecked_optional_param_type = "Data")] data: JsValue) -> Promise {
        let shell = Rc::clone(&self.0);
        future_to_promise(async move {
            let catalog = if data.is_undefined() {
                shell.source.borrow().catalog.clone()
            } else {
                let opened = Catalog::open(&Session::new(&shell, 0).loader(), &shell.root_urls(&data).await?).await;
                Some(opened.map_err(|error| js::load_error(&error))?)
            };
            let roots = catalog.iter().flat_map(Catalog::heads).map(|(url, head)| SourceInfo {
                url: url.to_owned(),
                name: name_of(url),
                maps: head.maps.iter().map(|map| map.name.clone()).collect(),
                is_empty: head.is_empty(),
                faults: head.faults.iter().map(ToString::to_string).collect(),
            });
            Ok(to_js(&roots.collect::<Vec<_>>()))
        })
    }

    /// Reads the sources again, and keeps the map and the camera.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn reload(&self) -> Promise {
        self.open_request(Ok(Request::reload()))
    }
}
