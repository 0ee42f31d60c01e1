//! Brings the picture back after the graphics device is lost. Scenes keep all their data off the GPU for this.

use std::rc::{Rc, Weak};

use realmview_worker::browser::sleep;
use web_sys::{Event, HtmlCanvasElement};

use super::js::Listener;
use super::screen::Screen;
use super::shell::Shell;

/// Between tries. The browser's GPU process takes a moment to start again.
const PAUSES_MS: [f64; 7] = [0.0, 100.0, 400.0, 1000.0, 2000.0, 4000.0, 8000.0];

/// WebGL2 tells of a loss through the canvas, and restores the context only if the event is cancelled.
pub fn listen(canvas: &HtmlCanvasElement, shell: &Weak<Shell>) -> Listener {
    let shell = shell.clone();
    Listener::new(canvas, "webglcontextlost", move |event: Event| {
        event.prevent_default();
        shell.upgrade().inspect(Shell::recover);
    })
}

impl Shell {
    /// WebGPU tells of a loss through the device.
    pub fn watch_device(self: &Rc<Self>) {
        let Some(lost) = self.screen.borrow().as_ref().map(Screen::lost) else { return };
        let shell = Rc::downgrade(self);
        wasm_bindgen_futures::spawn_local(async move {
            if lost.await {
                shell.upgrade().inspect(Self::recover);
            }
        });
    }

    fn recover(self: &Rc<Self>) {
        let Some(screen) = self.screen.take() else { return };
        self.with_scene(|scene| scene.forget_gpu());
        self.marks.borrow_mut().forget_gpu();
        drop(screen);
        self.frames.redraw();
        wasm_bindgen_futures::spawn_local(Rc::clone(self).replace_screen());
    }

    async fn replace_screen(self: Rc<Self>) {
        let mut cause = String::new();
        for pause_ms in PAUSES_MS {
            sleep(pause_ms).await;
            match Screen::new(&self.canvas).await {
                _ if self.is_disposed() => return,
                Ok(screen) => {
                    self.screen.replace(Some(screen));
                    self.watch_device();
                    return self.wake();
                }
                Err(error) => cause = error,
            }
        }
        self.dispose();
        self.emit("error", &format!("The graphics device was lost, and the browser gives no other: {cause}").into());
    }
}
