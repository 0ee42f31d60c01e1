//! Ticks only when woken, and draws only when the picture has changed.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use js_sys::Function;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::js::{self, to_js};
use super::shell::Shell;
use crate::gpu::{DrawCounts, Viewport};
use crate::scene::{Status, Tick, View};

/// More would only queue up stale pictures behind a slow GPU.
const MAX_FRAMES_IN_FLIGHT: u32 = 2;
/// For an animation frame, which a frame that is out of sight may never get, though its tab is not hidden.
const LONGEST_WAIT_MS: i32 = 2000;
/// A GPU that is busy, or compiling shaders, holds animation frames back. After this long, loading goes on without one.
const LOADING_WAIT_MS: i32 = 20;
const LONGEST_STEP_SECONDS: f64 = 0.25;
const USUAL_STEP_SECONDS: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Tsify)]
pub struct Progress {
    pending: u32,
    done: u32,
}

#[derive(Clone, Copy, Default)]
pub struct LastFrame {
    pub counts: DrawCounts,
    pub main_thread_ms: f64,
    pub gpu_ms: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Drawing {
    Never,
    IfChanged,
    /// The canvas holds a fresh picture when the tick returns.
    Always,
}

pub struct FrameLoop {
    on_frame: Closure<dyn Fn()>,
    on_late_frame: Closure<dyn Fn()>,
    on_wake: Closure<dyn Fn()>,
    frame_request: Cell<Option<i32>>,
    /// Stands in for the animation frame that was asked for.
    frame_timer: Cell<Option<i32>>,
    loading_timer: Cell<Option<i32>>,
    timer: Cell<Option<i32>>,
    started_ms: f64,
    /// When the last tick was, if it asked for another.
    running_since_ms: Cell<Option<f64>>,
    /// The size at which the picture on the canvas is up to date.
    drawn_at: Cell<Option<Viewport>>,
    drawn_view: Cell<Option<View>>,
    submitted: Cell<u32>,
    finished: Cell<u32>,
    /// Callers of `settled`, each with the frame that completed its picture, once there is one.
    waiting: RefCell<Vec<(Option<u32>, oneshot::Sender<()>)>>,
    pub last: Cell<LastFrame>,
    announced: Cell<Announced>,
    announced_title: RefCell<Option<String>>,
}

/// What listeners were last told.
#[derive(Clone, Copy, Default)]
struct Announced {
    view: Option<View>,
    problems: usize,
    progress: Progress,
    jobs_done_when_idle: u32,
}

impl FrameLoop {
    pub fn new(shell: &Weak<Shell>) -> Self {
        let callback = |call: fn(&Rc<Shell>)| {
            let shell = shell.clone();
            Closure::<dyn Fn()>::new(move || drop(shell.upgrade().inspect(call)))
        };
        Self {
            on_frame: callback(|shell| {
                shell.frames.cancel_frame();
                shell.tick(Drawing::IfChanged);
            }),
            on_late_frame: callback(|shell| {
                shell.frames.loading_timer.take();
                shell.tick(Drawing::Never);
            }),
            on_wake: callback(|shell| shell.wake()),
            frame_request: Cell::default(),
            frame_timer: Cell::default(),
            loading_timer: Cell::default(),
            timer: Cell::default(),
            started_ms: js::now_ms(),
            running_since_ms: Cell::default(),
            drawn_at: Cell::default(),
            drawn_view: Cell::default(),
            submitted: Cell::default(),
            finished: Cell::default(),
            waiting: RefCell::default(),
            last: Cell::default(),
            announced: Cell::default(),
            announced_title: RefCell::default(),
        }
    }

    pub fn waker(&self) -> &Function {
        self.on_wake.as_ref().unchecked_ref()
    }

    /// The canvas no longer holds the picture, whatever frames were drawn.
    pub fn redraw(&self) {
        self.drawn_at.take();
        self.waiting.borrow_mut().iter_mut().for_each(|(frame, _)| *frame = None);
    }

    /// Another map is on show.
    pub fn start_over(&self) {
        self.redraw();
        self.announced.update(|announced| Announced { view: None, problems: usize::MAX, ..announced });
    }

    pub fn stop(&self) {
        self.cancel_frame();
        self.set_timer(None);
        self.waiting.take();
    }

    fn request_frame(&self) {
        let window = js::window();
        if self.frame_request.get().is_none() {
            self.frame_request.set(window.request_animation_frame(self.on_frame.as_ref().unchecked_ref()).ok());
        }
        // A hidden tab gets no animation frames. It finishes its picture all the same, and only animation waits.
        let is_unfinished = self.drawn_at.get().is_none() || self.announced.get().progress.pending > 0;
        if self.frame_timer.get().is_none() && (is_unfinished || !self.waiting.borrow().is_empty()) {
            let ms = if window.document().is_some_and(|document| document.hidden()) { 16 } else { LONGEST_WAIT_MS };
            self.frame_timer.set(call_in(&self.on_frame, ms));
        }
    }

    fn cancel_frame(&self) {
        self.frame_request.take().map(|request| js::window().cancel_animation_frame(request));
        cancel(self.frame_timer.take());
        cancel(self.loading_timer.take());
    }

    fn set_timer(&self, seconds: Option<f64>) {
        cancel(self.timer.replace(seconds.and_then(|seconds| call_in(&self.on_wake, (seconds * 1e3).ceil() as i32))));
    }

    fn release_waiting(&self) {
        let is_on_canvas = |(frame, _): &(Option<u32>, _)| frame.is_some_and(|frame| frame <= self.finished.get());
        self.waiting.borrow_mut().retain(|waiting| !is_on_canvas(waiting));
    }
}

fn call_in(callback: &Closure<dyn Fn()>, ms: i32) -> Option<i32> {
    js::window().set_timeout_with_callback_and_timeout_and_arguments_0(callback.as_ref().unchecked_ref(), ms).ok()
}

fn cancel(timer: Option<i32>) {
    timer.inspect(|timer| js::window().clear_timeout_with_handle(*timer));
}

impl Shell {
    pub fn wake(&self) {
        if !self.is_disposed() {
            self.frames.request_frame();
        }
    }

    /// For news that further loads may be waiting for.
    pub fn wake_to_load(&self) {
        self.wake();
        if !self.is_disposed() && self.frames.loading_timer.get().is_none() {
            self.frames.loading_timer.set(call_in(&self.frames.on_late_frame, LOADING_WAIT_MS));
        }
    }

    pub fn view(&self) -> Option<View> {
        self.with_scene(|scene| scene.view())
    }

    fn has_device(&self) -> bool {
        self.screen.borrow().as_ref().is_some_and(|screen| !screen.has_failed())
    }

    pub async fn settled(&self) {
        if !self.is_disposed() {
            let (sender, released) = oneshot::channel();
            self.frames.waiting.borrow_mut().push((None, sender));
            self.wake();
            let _ = released.await;
        }
    }

    pub fn tick(self: &Rc<Self>, drawing: Drawing) {
        let frames = &self.frames;
        let began_ms = js::now_ms();
        let since = |then_ms: f64| (began_ms - then_ms) / 1e3;
        let visible = self.measure().filter(|_| !self.has_unfit_textures());
        let tick = Tick {
            viewport: self.viewport.get(),
            clock: since(frames.started_ms),
            elapsed: frames.running_since_ms.get().map_or(USUAL_STEP_SECONDS, since).min(LONGEST_STEP_SECONDS),
            keys: &self.keys.borrow().clone(),
        };
        let is_mending = self.mend(&tick);
        let Status { changed, pending, tick_again_in, leave_for } =
            self.with_scene(|scene| scene.update(&tick)).unwrap_or_default();
        if changed || drawing == Drawing::Always {
            frames.drawn_at.take();
        }
        let to_draw = || visible.filter(|_| self.shown.borrow().is_some() && frames.drawn_at.get() != visible);
        let most_in_flight = match drawing {
            Drawing::Never => 0,
            // A picture that waits its turn lacks all that arrives meanwhile.
            Drawing::IfChanged if pending > 0 && self.view() == frames.drawn_view.get() => 1,
            Drawing::IfChanged => MAX_FRAMES_IN_FLIGHT,
            Drawing::Always => u32::MAX,
        };
        if let Some(viewport) = to_draw()
            && frames.submitted.get() - frames.finished.get() < most_in_flight
        {
            self.draw(viewport, began_ms);
            // A scene can learn by drawing that something moves, and expects to only when it reported a change.
            if !changed {
                self.wake();
            }
        }
        if let Some(destination) = leave_for {
            self.leave_for(destination);
        }

        let awaits_device = !self.has_device() && !self.recovery.has_given_up.get();
        let pending = pending + u32::from(is_mending || awaits_device || self.source.borrow().is_opening());
        if pending == 0 && to_draw().is_none() {
            for (frame, _) in frames.waiting.borrow_mut().iter_mut() {
                frame.get_or_insert(frames.submitted.get());
            }
            frames.release_waiting();
        }
        let tick_again_in = tick_again_in.filter(|_| visible.is_some());
        let is_running = tick_again_in.is_some_and(|seconds| seconds <= USUAL_STEP_SECONDS);
        frames.running_since_ms.set(tick_again_in.map(|_| began_ms));
        frames.set_timer(tick_again_in.filter(|_| !is_running));
        if is_running || to_draw().is_some() {
            self.wake();
        }
        self.announce(pending);
    }

    fn draw(self: &Rc<Self>, viewport: Viewport, began_ms: f64) {
        let mut screen = self.screen.borrow_mut();
        let Some(screen) = screen.as_mut() else { return };
        let drawn = screen.draw(viewport, |frame| {
            self.with_scene(|scene| scene.draw(frame));
            self.draw_marks(frame);
        });
        let frames = &self.frames;
        frames.drawn_at.set(Some(viewport).filter(|_| !drawn.as_ref().is_some_and(|drawn| drawn.unfinished)));
        let Some(drawn) = drawn else { return };
        let submitted_ms = js::now_ms();
        frames.last.update(|last| LastFrame { counts: drawn.counts, main_thread_ms: submitted_ms - began_ms, ..last });
        frames.submitted.update(|frame| frame + 1);
        frames.drawn_view.set(self.view());

        let (finished, shell) = (screen.finished(), Rc::downgrade(self));
        wasm_bindgen_futures::spawn_local(async move {
            finished.await;
            let Some(shell) = shell.upgrade() else { return };
            shell.frames.finished.update(|frame| frame + 1);
            shell.frames.last.update(|last| LastFrame { gpu_ms: js::now_ms() - submitted_ms, ..last });
            if shell.has_device() || shell.recovery.has_given_up.get() {
                shell.frames.release_waiting();
            }
        });
    }

    fn announce(&self, pending: u32) {
        let before = self.frames.announced.get();
        let jobs_done = self.workers.jobs_done.get();
        let jobs_done_when_idle = if pending == 0 { jobs_done } else { before.jobs_done_when_idle };
        let progress = Progress { pending, done: jobs_done - jobs_done_when_idle };
        let problems = self.problems.borrow().clone();
        let view = self.view();
        self.frames.announced.set(Announced { view, problems: problems.count(), progress, jobs_done_when_idle });
        if view.is_some() && view != before.view {
            self.emit("view", &to_js(&view));
        }
        let title = self.with_scene(|scene| scene.title()).flatten();
        if self.frames.announced_title.replace(title.clone()) != title && before.view.is_some() {
            self.emit("map", &to_js(&self.map_info()));
        }
        if problems.count() != before.problems {
            self.emit("problems", &to_js(&problems.list()));
        }
        if progress != before.progress {
            self.emit("progress", &to_js(&progress));
        }
    }
}
