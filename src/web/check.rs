use std::rc::Rc;

use js_sys::{Function, JSON, Promise};
use realmview_tools::check::Check;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::js;
use super::tools::tell_progress;
use super::viewer::Viewer;

#[wasm_bindgen]
impl Viewer {
    /// Scans the whole of the open map.
    #[wasm_bindgen(unchecked_return_type = "Promise<Problem[]>")]
    pub fn check(
        &self,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(done: number, total: number) => void")]
        on_progress: Option<Function>,
    ) -> Promise {
        let shell = Rc::clone(&self.0);
        let map = self.ask_scene(|_| ()).map(|()| shell.shown.borrow().as_ref().map(|shown| shown.map.clone()));
        let checked = map.map(|map| {
            let encoding = shell.games.text_encoding().to_owned();
            let check = Check { maps: map.into_iter().collect(), all_lines: false, encoding };
            shell.run_tool(check, move |news| tell_progress(on_progress.as_ref(), &news))
        });
        future_to_promise(async { JSON::parse(&checked?.await.map_err(|error| js::load_error(&error))?) })
    }
}
