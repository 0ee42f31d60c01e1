//! The worker's side of the conversation with the page.
//!
//! In: `[id, name, request, session]` starts a job, and `[id]` aborts it.
//! Out: `[]` once when ready, then `[id, result, bytes fetched]` for each job.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, DedicatedWorkerGlobalScope, MessageEvent};

use crate::http::{Http, WholeFiles};

#[derive(Default)]
struct Decoder {
    running: RefCell<BTreeMap<u32, AbortController>>,
    whole_files: Rc<WholeFiles>,
}

pub fn listen() {
    console_error_panic_hook::set_once();
    let decoder = Rc::new(Decoder::default());
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        wasm_bindgen_futures::spawn_local(Rc::clone(&decoder).handle(event.data().unchecked_into()));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&Array::new()).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

impl Decoder {
    async fn handle(self: Rc<Self>, message: Array) {
        let number = |index| message.get(index).as_f64().unwrap_or_default() as u32;
        let id = number(0);
        let Some(name) = message.get(1).as_string() else {
            if let Some(controller) = self.running.borrow_mut().remove(&id) {
                controller.abort();
            }
            return;
        };
        let request = message.get(2).unchecked_into::<Uint8Array>().to_vec();
        let controller = AbortController::new().unwrap_throw();
        self.whole_files.enter_session(number(3));
        let http = Http::new(controller.signal(), Rc::clone(&self.whole_files));
        self.running.borrow_mut().insert(id, controller);

        let result = realmview_worker::run(&name, &request, &http).await.unwrap_or_default();
        if self.running.borrow_mut().remove(&id).is_some() {
            let result = Uint8Array::from(result.as_slice());
            let reply = Array::of3(&id.into(), &result, &(http.bytes_fetched() as f64).into());
            scope().post_message_with_transfer(&reply, &Array::of1(&result.buffer())).unwrap_throw();
        }
    }
}
