//! The pool of decoding workers, and the tools worker. The messages are described in `realmview_worker::browser`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use futures_util::future::LocalBoxFuture;
use js_sys::{Array, Function, Uint8Array};
use realmview_worker::Question;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, MessagePort, Worker};

use super::js::{Listener, window};

type Reply = Result<Vec<u8>, String>;

/// Answers what a job asks while it runs.
pub type Answerer = Rc<dyn Fn(Question) -> LocalBoxFuture<'static, JsValue>>;

/// The decoders' slots follow it.
const TOOLS_SLOT: usize = 0;

pub enum Place<'a> {
    /// Jobs with the same affinity get the same decoder.
    Decoder {
        affinity: Option<&'a str>,
    },
    Tools,
}

pub struct Workers {
    make_worker: Function,
    /// The tools' slot, like that of a dead worker, stays empty until a job needs it.
    slots: RefCell<Vec<Option<Slot>>>,
    next_id: Cell<u32>,
    session: Cell<u32>,
    pub bytes_fetched: Cell<f64>,
    pub jobs_done: Cell<u32>,
}

struct Slot {
    worker: Worker,
    /// Messages held back until the worker is ready, when this becomes `None`.
    backlog: Option<Vec<Array>>,
    jobs: BTreeMap<u32, (oneshot::Sender<Reply>, Answerer)>,
    _listeners: [Listener; 2],
}

impl Slot {
    fn post(&mut self, message: Array) {
        match &mut self.backlog {
            Some(backlog) => backlog.push(message),
            None => drop(self.worker.post_message(&message)),
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Workers {
    pub fn start(make_worker: Function) -> Rc<Self> {
        let count = (window().navigator().hardware_concurrency() as usize).saturating_sub(1).clamp(2, 4);
        let workers = Rc::new(Self {
            make_worker,
            slots: RefCell::default(),
            next_id: Cell::new(0),
            session: Cell::new(0),
            bytes_fetched: Cell::new(0.0),
            jobs_done: Cell::new(0),
        });
        workers
            .slots
            .replace((0..=count).map(|index| (index != TOOLS_SLOT).then(|| workers.start_slot(index))?).collect());
        workers
    }

    /// Ends every worker; jobs under way and later ones fail.
    pub fn stop(&self) {
        self.slots.take();
    }

    /// Makes the workers forget the files that they have kept.
    pub fn start_session(&self) {
        self.session.update(|session| session + 1);
    }

    pub fn run(
        self: &Rc<Self>,
        name: &str,
        request: &[u8],
        place: Place,
        answerer: Answerer,
    ) -> impl Future<Output = Reply> + use<> {
        let id = self.next_id.replace(self.next_id.get().wrapping_add(1));
        let (sender, reply) = oneshot::channel();
        let mut slots = self.slots.borrow_mut();
        let decoders = TOOLS_SLOT + 1..slots.len();
        let index = match place {
            _ if slots.is_empty() => None,
            Place::Tools => Some(TOOLS_SLOT),
            Place::Decoder { affinity: Some(key) } => {
                Some(decoders.start + key.bytes().map(usize::from).sum::<usize>() % decoders.len())
            }
            Place::Decoder { affinity: None } => {
                decoders.min_by_key(|&index| slots[index].as_ref().map_or(0, |slot| slot.jobs.len()))
            }
        };
        if let Some(index) = index {
            slots[index] = slots[index].take().or_else(|| self.start_slot(index));
            if let Some(slot) = &mut slots[index] {
                slot.jobs.insert(id, (sender, answerer));
                slot.post(Array::of4(&id.into(), &name.into(), &Uint8Array::from(request), &self.session.get().into()));
            }
        }
        let abort = AbortOnDrop { workers: Rc::downgrade(self), id };
        async move {
            let _abort = abort;
            reply.await.unwrap_or_else(|_| Err("could not be decoded: its worker stopped or did not start".to_owned()))
        }
    }

    fn start_slot(self: &Rc<Self>, index: usize) -> Option<Slot> {
        let kind = if index == TOOLS_SLOT { "tools" } else { "decoder" };
        let worker: Worker = self.make_worker.call1(&JsValue::NULL, &kind.into()).ok()?.dyn_into().ok()?;
        let (on_message, on_error) = (Rc::downgrade(self), Rc::downgrade(self));
        let listeners = [
            Listener::new(&worker, "message", move |event: MessageEvent| {
                on_message.upgrade().inspect(|workers| workers.receive(index, &event.data().unchecked_into()));
            }),
            Listener::new(&worker, "error", move |_: Event| {
                let Some(workers) = on_error.upgrade() else { return };
                let _dead = workers.slots.borrow_mut().get_mut(index).map(Option::take);
            }),
        ];
        Some(Slot { worker, backlog: Some(Vec::new()), jobs: BTreeMap::new(), _listeners: listeners })
    }

    fn receive(&self, index: usize, message: &Array) {
        let mut slots = self.slots.borrow_mut();
        let Some(Some(slot)) = slots.get_mut(index) else { return };
        let Some(id) = message.get(0).as_f64() else {
            slot.backlog.take().into_iter().flatten().for_each(|message| slot.post(message));
            return;
        };
        let body = message.get(1).unchecked_into::<Uint8Array>().to_vec();
        if let Ok(port) = message.get(3).dyn_into::<MessagePort>() {
            if let (Some((_, answerer)), Ok(question)) = (slot.jobs.get(&(id as u32)), postcard::from_bytes(&body)) {
                let answer = answerer(question);
                wasm_bindgen_futures::spawn_local(async move { drop(port.post_message(&answer.await)) });
            }
            return;
        }
        self.bytes_fetched.update(|bytes| bytes + message.get(2).as_f64().unwrap_or_default());
        self.jobs_done.update(|jobs| jobs + 1);
        let ended = slot.jobs.remove(&(id as u32));
        // An answerer can own other jobs, and dropping those comes back here.
        drop(slots);
        if let Some((job, _)) = ended {
            let _ = job.send(Ok(body));
        }
    }
}

struct AbortOnDrop {
    workers: Weak<Workers>,
    id: u32,
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        let Some(workers) = self.workers.upgrade() else { return };
        let _aborted = workers
            .slots
            .borrow_mut()
            .iter_mut()
            .flatten()
            .find_map(|slot| slot.jobs.remove(&self.id).inspect(|_| slot.post(Array::of1(&self.id.into()))));
    }
}
