//! Brings the picture back after the graphics device is lost or full. Scenes keep all their data off the GPU for this.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use js_sys::Promise;
use realmview_formats::Problem;
use realmview_worker::browser::sleep;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{Event, HtmlCanvasElement};

use super::js::{self, Listener, to_js};
use super::screen::{Mishap, Screen};
use super::shell::Shell;
use super::viewer::Viewer;

/// Before each try. The browser's GPU process takes a moment to start again.
const PAUSES_MS: [f64; 7] = [0.0, 100.0, 400.0, 1000.0, 1500.0, 2000.0, 3000.0];
/// So many losses, each this soon after the last, are likely the picture's doing: many drivers reset when they are full.
const LOSSES_IN_A_RUN: u32 = 6;
const RUN_ENDS_AFTER_MS: f64 = 15_000.0;
const MOST_HALVINGS: u8 = 2;
const OUT_OF_MEMORY: &str = "out-of-gpu-memory";

#[derive(Clone, Copy, Serialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceState {
    Lost,
    Restored,
    Unavailable,
    LoweredViewDistance,
    LoweredResolution,
}

#[derive(Default)]
pub struct Recovery {
    /// No device is being asked for, and there is none.
    pub has_given_up: Cell<bool>,
    /// How often the canvas's resolution has been halved to save memory.
    pub halvings: Cell<u8>,
    /// Of the last device, for a map that opens while there is none.
    pub has_bc: Cell<bool>,
    losses: Cell<u32>,
    last_loss_ms: Cell<f64>,
}

/// WebGL2 tells of a loss through the canvas, and restores the context only if the event is cancelled.
pub fn listen(canvas: &HtmlCanvasElement, shell: &Weak<Shell>) -> [Listener; 2] {
    let (on_lost, on_restored) = (shell.clone(), shell.clone());
    [
        Listener::new(canvas, "webglcontextlost", move |event: Event| {
            event.prevent_default();
            on_lost.upgrade().inspect(|shell| shell.recover(Mishap::Lost));
        }),
        Listener::new(canvas, "webglcontextrestored", move |_: Event| {
            if let Some(shell) = on_restored.upgrade() {
                spawn_local(async { drop(shell.restore().await) });
            }
        }),
    ]
}

#[wasm_bindgen]
impl Viewer {
    /// Asks for a graphics device again, after the viewer has given up.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn restore(&self) -> Promise {
        let shell = self.alive().map(|()| Rc::clone(&self.0));
        future_to_promise(async { shell?.restore().await.map(|()| JsValue::UNDEFINED).map_err(js::error) })
    }
}

impl Shell {
    pub fn adopt(self: &Rc<Self>, mut screen: Screen) {
        let (mishap, shell) = (screen.mishap(), Rc::downgrade(self));
        self.recovery.has_bc.set(screen.gpu.has_bc());
        self.screen.replace(Some(screen));
        self.wake();
        spawn_local(async move {
            if let (Some(mishap), Some(shell)) = (mishap.await, shell.upgrade()) {
                shell.recover(mishap);
            }
        });
    }

    /// A full device is replaced like a lost one, since nothing tells which of its resources are sound.
    fn recover(self: &Rc<Self>, mishap: Mishap) {
        let Some(screen) = self.screen.take() else { return };
        self.with_scene(|scene| scene.forget_gpu());
        self.marks.borrow_mut().forget_gpu();
        drop(screen);
        self.frames.redraw();
        self.tell(DeviceState::Lost);

        let Recovery { losses, last_loss_ms, .. } = &self.recovery;
        let is_in_run = js::now_ms() - last_loss_ms.replace(js::now_ms()) < RUN_ENDS_AFTER_MS;
        losses.update(|losses| if is_in_run { losses + 1 } else { 1 });
        if (mishap == Mishap::OutOfMemory || losses.get() >= LOSSES_IN_A_RUN) && !self.use_less_memory() {
            return self.give_up(match mishap {
                Mishap::OutOfMemory => "The graphics device has too little memory for this map.",
                Mishap::Lost => "The graphics device is lost again each time that it is restored.",
            });
        }
        let shell = Rc::clone(self);
        spawn_local(async move { drop(shell.replace_screen(&PAUSES_MS).await) });
    }

    /// False if there is nothing left to lower.
    fn use_less_memory(&self) -> bool {
        let Some(map) = self.shown.borrow().as_ref().map(|shown| shown.map.clone()) else { return false };
        let (state, lowered) = if let Some(yards) = self.games.lower_view_distance(map.kind) {
            self.emit("settings", &to_js(&self.settings().values()));
            (DeviceState::LoweredViewDistance, format!("the view distance is now {yards} yards"))
        } else if self.recovery.halvings.get() < MOST_HALVINGS {
            self.recovery.halvings.update(|halvings| halvings + 1);
            (DeviceState::LoweredResolution, "it is drawn at a lower resolution".to_owned())
        } else {
            return false;
        };
        let (message, fix) = (format!("ran out of GPU memory, so {lowered}"), "Close other tabs and programs.");
        self.problems.borrow().withdraw(OUT_OF_MEMORY);
        self.problems.borrow().report(Problem::warning(OUT_OF_MEMORY, map.path, message, fix));
        self.frames.start_over();
        self.tell(state);
        true
    }

    async fn restore(self: Rc<Self>) -> Result<(), String> {
        if !self.recovery.has_given_up.take() {
            return Ok(());
        }
        self.recovery.losses.take();
        self.recovery.halvings.take();
        self.replace_screen(&PAUSES_MS[..2]).await
    }

    async fn replace_screen(self: &Rc<Self>, pauses_ms: &[f64]) -> Result<(), String> {
        let mut cause = String::new();
        for &pause_ms in pauses_ms {
            sleep(pause_ms).await;
            // The canvas may have another viewer by now.
            if self.is_disposed() {
                return Ok(());
            }
            match Screen::new(&self.canvas).await {
                _ if self.is_disposed() => return Ok(()),
                Ok(screen) => {
                    self.adopt(screen);
                    self.tell(DeviceState::Restored);
                    return Ok(());
                }
                Err(error) => cause = error,
            }
        }
        self.give_up("The graphics device was lost, and the browser gives no other.");
        Err(format!("no graphics device: {cause}"))
    }

    fn give_up(&self, message: &str) {
        self.recovery.has_given_up.set(true);
        self.wake();
        self.emit("error", &message.into());
        self.tell(DeviceState::Unavailable);
    }

    fn tell(&self, state: DeviceState) {
        self.emit("device", &to_js(&state));
    }
}
