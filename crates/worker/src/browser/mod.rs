//! A web worker's side of the conversation with the page, for the decoder and the tools alike.
//!
//! In: `[id, name, request, session, trusts tags]` starts a job, and `[id]` aborts it. `[null, session]` ends a session,
//! `[null, buffer]` gives a result's buffer back, and `[]` asks for a sign of life.
//! Out: `[]` when ready and as a sign of life, and `[id, result, bytes fetched]` for each job. A running job can also
//! send `[id, question, null, port]`, and the page answers on the port. While its module downloads, the worker's script
//! sends `[null]`.

mod body;
mod envelope;
mod fetching;
mod reading;
mod request;
mod session;
mod stall;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use envelope::Envelopes;
pub use envelope::REUSED_BYTES;
use futures_util::future::{AbortHandle, LocalBoxFuture, abortable};
use js_sys::{Array, Promise, Reflect, Uint8Array};
pub use reading::{CHANGED_SINCE_CHOSEN, Reader};
use session::Session;
pub use stall::sleep;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageChannel, MessageEvent};

use crate::Question;
use crate::retry::Recheck;

/// Runs the job of that name on its encoded request.
pub type Run = fn(String, Vec<u8>, Rc<Reader>) -> LocalBoxFuture<'static, Option<Vec<u8>>>;

struct Worker {
    run: Run,
    running: RefCell<BTreeMap<u32, AbortHandle>>,
    sessions: RefCell<BTreeMap<u32, Rc<Session>>>,
    envelopes: Envelopes,
}

pub fn listen(run: Run) {
    console_error_panic_hook::set_once();
    let worker = Rc::new(Worker {
        run,
        running: RefCell::default(),
        sessions: RefCell::default(),
        envelopes: Envelopes::default(),
    });
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        wasm_bindgen_futures::spawn_local(Rc::clone(&worker).handle(event.data().unchecked_into()));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    // Unlike an error, it would not reach the page, which would wait for a job that has died.
    let on_rejection = Closure::<dyn Fn(Event)>::new(|event: Event| {
        event.prevent_default();
        report_error(&Reflect::get(&event, &"reason".into()).unwrap_or_default());
    });
    let _ =
        scope().add_event_listener_with_callback("unhandledrejection", on_rejection.into_js_value().unchecked_ref());
    show_life();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: &JsValue);
}

fn show_life() {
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
        let number = |index| message.get(index).as_f64().map(|number| number as u32);
        match (number(0), message.get(1).as_string(), number(1)) {
            (Some(id), Some(name), _) => self.run_job(id, name, &message).await,
            (Some(id), None, _) => drop(self.running.borrow_mut().remove(&id).inspect(AbortHandle::abort)),
            (None, _, Some(session)) => drop(self.sessions.borrow_mut().remove(&session)),
            (None, _, None) => match message.get(1).dyn_into() {
                Ok(buffer) => self.envelopes.spare.set(Some(buffer)),
                Err(_) => show_life(),
            },
        }
    }

    async fn run_job(&self, id: u32, name: String, message: &Array) {
        let request = message.get(2).unchecked_into::<Uint8Array>().to_vec();
        let (number, trusts_tags) = (message.get(3).as_f64().unwrap_or_default() as u32, message.get(4).is_truthy());
        let session =
            Rc::clone(self.sessions.borrow_mut().entry(number).or_insert_with(|| Rc::new(Session::new(trusts_tags))));
        let reader = Rc::new(Reader::new(id, session));
        let (job, abort) = abortable(async {
            if name == Recheck::NAME {
                postcard::to_allocvec(&reader.recheck(postcard::from_bytes(&request).ok()?).await).ok()
            } else {
                (self.run)(name, request, Rc::clone(&reader)).await
            }
        });
        self.running.borrow_mut().insert(id, abort);

        let Ok(result) = job.await else { return };
        self.running.borrow_mut().remove(&id);
        let result = self.envelopes.pack(&result.unwrap_or_default());
        let reply = Array::of3(&id.into(), &result, &(reader.bytes_fetched.get() as f64).into());
        scope().post_message_with_transfer(&reply, &Array::of1(&result.buffer())).unwrap_throw();
    }
}
