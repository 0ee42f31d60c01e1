//! The pool of decoding workers, and the tools worker.
//!
//! A worker that dies does not say which job killed it. So each of its jobs runs again with a worker to itself, and only
//! one that kills that too has failed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use js_sys::{Array, Function, Uint8Array};
use realmview_worker::browser::REUSED_BYTES;
use realmview_worker::browser::sleep;
use realmview_worker::retry;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, MessageEvent, MessagePort, Worker};

use super::js::{self, Listener, window};
use super::slot::{Answerer, Loss, Running, Seat, Slot};
use crate::stream::NoReply;

const ASK_FOR_LIFE_EVERY_MS: f64 = 5000.0;
/// A worker cannot answer while it computes, and one export can take minutes.
const MOST_UNANSWERED: [u32; 2] = [4, 60];
const AWAIT_TURN_MS: f64 = 10.0;

pub enum Place<'a> {
    /// Jobs with the same affinity get the same decoder.
    Decoder {
        affinity: Option<&'a str>,
    },
    Tools,
}

/// Jobs of one session see each file as it was when the first of them read it.
#[derive(Clone, Copy, Default)]
pub struct SessionKey {
    pub number: u32,
    /// Whether a new `ETag` or `Last-Modified` stands for a new file.
    pub trusts_tags: bool,
}

struct Order {
    name: &'static str,
    request: Uint8Array,
    session: SessionKey,
    is_for_tools: bool,
    answerer: Answerer,
}

pub struct Workers {
    make_worker: Function,
    decoders: usize,
    /// The tools' seat, like that of a dead worker, stays empty until a job needs it.
    slots: RefCell<Vec<Slot>>,
    next_id: Cell<u32>,
    is_watching: Cell<bool>,
    is_stopped: Cell<bool>,
    pub bytes_fetched: Cell<f64>,
    pub jobs_done: Cell<u32>,
}

impl Workers {
    pub fn start(make_worker: Function) -> Rc<Self> {
        let workers = Rc::new(Self {
            make_worker,
            decoders: (window().navigator().hardware_concurrency() as usize).saturating_sub(1).clamp(2, 4),
            slots: RefCell::default(),
            next_id: Cell::default(),
            is_watching: Cell::default(),
            is_stopped: Cell::default(),
            bytes_fetched: Cell::default(),
            jobs_done: Cell::default(),
        });
        (0..workers.decoders).for_each(|nth| workers.fill(Seat::Decoder(nth), false));
        workers
    }

    /// Ends every worker; jobs under way and later ones fail.
    pub fn stop(&self) {
        self.is_stopped.set(true);
        self.slots.take();
    }

    pub fn new_id(&self) -> u32 {
        self.next_id.update(|id| id.wrapping_add(1));
        self.next_id.get()
    }

    /// Makes the workers forget the files that they have kept.
    pub fn end_session(&self, session: SessionKey) {
        for slot in self.slots.borrow_mut().iter_mut() {
            slot.post(Array::of2(&JsValue::NULL, &session.number.into()));
        }
    }

    /// Starts the job at once.
    pub fn run(
        self: &Rc<Self>,
        name: &'static str,
        request: &[u8],
        place: Place,
        session: SessionKey,
        answerer: Answerer,
    ) -> impl Future<Output = Result<Vec<u8>, NoReply>> + use<> {
        let mut seat = match place {
            Place::Tools => Seat::Tools,
            Place::Decoder { affinity: Some(key) } => {
                Seat::Decoder(key.bytes().map(usize::from).sum::<usize>() % self.decoders)
            }
            Place::Decoder { affinity: None } => {
                Seat::Decoder((0..self.decoders).min_by_key(|&nth| self.load_of(Seat::Decoder(nth))).unwrap_or(0))
            }
        };
        let order = Order { name, request: request.into(), session, is_for_tools: seat == Seat::Tools, answerer };
        let (mut reply, workers) = (self.post(seat, &order), Rc::clone(self));
        async move {
            let (mut failed_starts, mut has_stalled) = (0, false);
            loop {
                match reply.await {
                    Ok(bytes) => return Ok(bytes),
                    Err(_) if workers.is_stopped.get() => return Err(NoReply::Stopped),
                    Err(Loss::Died) if seat == Seat::Alone(name) => return Err(NoReply::KilledWorker),
                    Err(Loss::Died) => seat = Seat::Alone(name),
                    Err(Loss::StalledAtStart) if has_stalled => return Err(NoReply::NoWorker),
                    Err(Loss::StalledAtStart) => has_stalled = true,
                    Err(Loss::DidNotStart) => {
                        sleep(retry::pause_ms(failed_starts).ok_or(NoReply::NoWorker)?).await;
                        failed_starts += 1;
                    }
                }
                while seat == Seat::Alone(name) && workers.load_of(seat) > 0 {
                    sleep(AWAIT_TURN_MS).await;
                }
                reply = workers.post(seat, &order);
            }
        }
    }

    fn post(self: &Rc<Self>, seat: Seat, order: &Order) -> impl Future<Output = Result<Vec<u8>, Loss>> + use<> {
        let Order { name, request, session, is_for_tools, answerer } = order;
        let (id, (reply, replied)) = (self.new_id(), oneshot::channel());
        self.fill(seat, *is_for_tools);
        self.with_slot(seat, |slot| {
            slot.jobs.insert(id, Running { reply, answerer: Rc::clone(answerer) });
            let (number, trusts_tags) = (session.number.into(), session.trusts_tags.into());
            slot.post(Array::of5(&id.into(), &(*name).into(), request, &number, &trusts_tags));
        });
        if !self.is_watching.replace(true) {
            wasm_bindgen_futures::spawn_local(watch(Rc::downgrade(self)));
        }
        let abort = AbortOnDrop { workers: Rc::downgrade(self), seat, id };
        async move {
            let _abort = abort;
            replied.await.unwrap_or(Err(Loss::DidNotStart))
        }
    }

    fn with_slot<T>(&self, seat: Seat, call: impl FnOnce(&mut Slot) -> T) -> Option<T> {
        self.slots.borrow_mut().iter_mut().find(|slot| slot.seat == seat).map(call)
    }

    fn load_of(&self, seat: Seat) -> usize {
        self.with_slot(seat, |slot| slot.jobs.len()).unwrap_or(0)
    }

    /// Starts a worker, if the seat has none.
    fn fill(self: &Rc<Self>, seat: Seat, is_for_tools: bool) {
        if self.is_stopped.get() || self.with_slot(seat, |_| ()).is_some() {
            return;
        }
        let made = self.make_worker.call1(&JsValue::NULL, &if is_for_tools { "tools" } else { "decoder" }.into());
        let Ok(worker) = made.and_then(JsCast::dyn_into::<Worker>) else { return };
        let (on_message, on_error) = (Rc::downgrade(self), Rc::downgrade(self));
        let _listeners = [
            Listener::new(&worker, "message", move |event: MessageEvent| {
                on_message.upgrade().inspect(|workers| workers.receive(seat, &event.data().unchecked_into()));
            }),
            Listener::new(&worker, "error", move |event: Event| {
                // Left alone, it would count as an uncaught error of the page.
                event.prevent_default();
                event.dyn_ref::<ErrorEvent>().inspect(|event| js::log_error(&event.message()));
                on_error.upgrade().inspect(|workers| workers.vacate(seat, Loss::DidNotStart));
            }),
        ];
        let (backlog, jobs) = (Some(Vec::new()), BTreeMap::new());
        self.slots.borrow_mut().push(Slot { seat, is_for_tools, worker, backlog, jobs, unanswered: 0, _listeners });
    }

    fn vacate(&self, seat: Seat, loss: Loss) {
        let gone = self.slots.borrow_mut().extract_if(.., |slot| slot.seat == seat).next();
        gone.into_iter().for_each(|slot| slot.give_up(loss));
    }

    // An answerer can own other jobs, and dropping those comes back here, so none is run or dropped in `with_slot`.
    fn receive(&self, seat: Seat, message: &Array) {
        self.with_slot(seat, |slot| {
            slot.unanswered = 0;
            if message.length() == 0 {
                slot.backlog.take().into_iter().flatten().for_each(|message| slot.post(message));
            }
        });
        let Some(id) = message.get(0).as_f64().map(|id| id as u32) else { return };
        let envelope = message.get(1).unchecked_into::<Uint8Array>();
        let body = envelope.to_vec();
        if let Ok(port) = message.get(3).dyn_into::<MessagePort>() {
            let answerer = self.with_slot(seat, |slot| slot.jobs.get(&id).map(|job| Rc::clone(&job.answerer)));
            if let (Some(answerer), Ok(question)) = (answerer.flatten(), postcard::from_bytes(&body)) {
                let answer = answerer(question);
                wasm_bindgen_futures::spawn_local(async move { drop(port.post_message(&answer.await)) });
            }
            return;
        }
        if REUSED_BYTES.contains(&envelope.length()) {
            let (back, buffers) = (Array::of2(&JsValue::NULL, &envelope.buffer()), Array::of1(&envelope.buffer()));
            self.with_slot(seat, |slot| slot.worker.post_message_with_transfer(&back, &buffers).ok());
        }
        self.bytes_fetched.update(|bytes| bytes + message.get(2).as_f64().unwrap_or_default());
        self.jobs_done.update(|jobs| jobs + 1);
        if let Some(job) = self.with_slot(seat, |slot| slot.jobs.remove(&id)).flatten() {
            let _ = job.reply.send(Ok(body));
        }
    }
}

/// While there are jobs, looks for workers that hang or have ended with no word, and for those no longer needed.
async fn watch(workers: Weak<Workers>) {
    loop {
        sleep(ASK_FOR_LIFE_EVERY_MS).await;
        let Some(workers) = workers.upgrade() else { return };
        let mut to_vacate = Vec::new();
        for slot in workers.slots.borrow_mut().iter_mut() {
            let is_busy = !slot.jobs.is_empty();
            slot.unanswered = if is_busy { slot.unanswered + 1 } else { 0 };
            let is_spare = !is_busy && matches!(slot.seat, Seat::Alone(_));
            if is_spare || slot.unanswered > MOST_UNANSWERED[usize::from(slot.is_for_tools && slot.backlog.is_none())] {
                to_vacate.push(slot.seat);
            } else if is_busy {
                slot.post(Array::new());
            }
        }
        to_vacate.into_iter().for_each(|seat| workers.vacate(seat, Loss::StalledAtStart));
        if workers.slots.borrow().iter().all(|slot| slot.jobs.is_empty()) {
            return workers.is_watching.set(false);
        }
    }
}

struct AbortOnDrop {
    workers: Weak<Workers>,
    seat: Seat,
    id: u32,
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        let abort = |slot: &mut Slot| slot.jobs.remove(&self.id).inspect(|_| slot.post(Array::of1(&self.id.into())));
        let _aborted = self.workers.upgrade().map(|workers| workers.with_slot(self.seat, abort));
    }
}
