//! A web worker's side of the conversation with the page, for the decoder and the tools alike.
//!
//! In: `[id, name, request, session]` starts a job, and `[id]` aborts it.
//! Out: `[]` once when ready, then `[id, result, bytes fetched]` for each job. A running job can also send
//! `[id, question, null, port]`, and the page answers on the port.

mod reading;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use futures_util::future::{AbortHandle, LocalBoxFuture, abortable};
use js_sys::{Array, Promise, Uint8Array};
use reading::WholeFiles;
pub use reading::{CHANGED_SINCE_CHOSEN, Reader};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use crate::Question;

/// Runs the job of that name on its encoded request.
pub type Run = fn(String, Vec<u8>, Rc<Reader>) -> LocalBoxFuture<'static, Option<Vec<u8>>>;

struct Worker {
    run: Run,
    running: RefCell<BTreeMap<u32, (AbortController, AbortHandle)>>,
    whole_files: Rc<WholeFiles>,
}

pub fn listen(run: Run) {
    console_error_panic_hook::set_once();
    let worker = Rc::new(Worker { run, running: RefCell::default(), whole_files: Rc::default() });
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        wasm_bindgen_futures::spawn_local(Rc::clone(&worker).handle(event.data().unchecked_into()));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&Array::new()).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Sends the question at once. The answer may be left unread.
fn ask(job: u32, question: &Question) -> impl Future<Output = JsValue> + use<> {
    let channel = MessageChannel::new().unwrap_throw();
    let question = Uint8Array::from(postcard::to_allocvec(question).unwrap_or_default().as_slice());
    let message = Array::of4(&job.into(), &question, &JsValue::NULL, &channel.port2());
    scope().post_message_with_transfer(&message, &Array::of1(&channel.port2())).unwrap_throw();
    async move {
        let answered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
        let event = JsFuture::from(answered).await.unwrap_throw();
        channel.port1().close();
        event.unchecked_into::<MessageEvent>().data()
    }
}

impl Worker {
    async fn handle(self: Rc<Self>, message: Array) {
        let number = |index| message.get(index).as_f64().unwrap_or_default() as u32;
        let id = number(0);
        let Some(name) = message.get(1).as_string() else {
            if let Some((requests, job)) = self.running.borrow_mut().remove(&id) {
                requests.abort();
                job.abort();
            }
            return;
        };
        let request = message.get(2).unchecked_into::<Uint8Array>().to_vec();
        let requests = AbortController::new().unwrap_throw();
        self.whole_files.enter_session(number(3));
        let reader = Rc::new(Reader::new(id, requests.signal(), Rc::clone(&self.whole_files)));
        let (job, abort) = abortable((self.run)(name, request, Rc::clone(&reader)));
        self.running.borrow_mut().insert(id, (requests, abort));

        let Ok(result) = job.await else { return };
        self.running.borrow_mut().remove(&id);
        let result = Uint8Array::from(result.unwrap_or_default().as_slice());
        let reply = Array::of3(&id.into(), &result, &(reader.bytes_fetched() as f64).into());
        scope().post_message_with_transfer(&reply, &Array::of1(&result.buffer())).unwrap_throw();
    }
}
