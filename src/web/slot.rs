//! One worker, and the jobs that it has in hand. The messages are described in `realmview_worker::browser`.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::future::LocalBoxFuture;
use js_sys::Array;
use realmview_worker::Question;
use wasm_bindgen::JsValue;
use web_sys::Worker;

use super::js::Listener;

/// Answers what a job asks while it runs.
pub type Answerer = Rc<dyn Fn(Question) -> LocalBoxFuture<'static, JsValue>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Tools,
    Decoder(usize),
    /// For one job of this name at a time. A job may wait for others, but never for one of its own name.
    Alone(&'static str),
}

/// How a worker came to drop its jobs.
#[derive(Clone, Copy)]
pub enum Loss {
    DidNotStart,
    StalledAtStart,
    Died,
}

pub struct Running {
    pub reply: oneshot::Sender<Result<Vec<u8>, Loss>>,
    pub answerer: Answerer,
}

pub struct Slot {
    pub seat: Seat,
    pub is_for_tools: bool,
    pub worker: Worker,
    /// Messages held back until the worker is ready, when this becomes `None`.
    pub backlog: Option<Vec<Array>>,
    pub jobs: BTreeMap<u32, Running>,
    /// How often it has been asked for a sign of life since it gave one.
    pub unanswered: u32,
    pub _listeners: [Listener; 2],
}

impl Slot {
    pub fn post(&mut self, message: Array) {
        match &mut self.backlog {
            Some(backlog) => backlog.push(message),
            None => drop(self.worker.post_message(&message)),
        }
    }

    /// `loss` is the one to tell of if the worker was never ready.
    pub fn give_up(mut self, loss: Loss) {
        let loss = if self.backlog.is_some() { loss } else { Loss::Died };
        for job in std::mem::take(&mut self.jobs).into_values() {
            let _ = job.reply.send(Err(loss));
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
