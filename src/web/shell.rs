//! The state of one viewer, shared by the API, the input listeners and the frame loop.
//!
//! Events go out only while nothing is borrowed, since a listener may call straight back in.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use glam::UVec2;
use js_sys::Function;
use realmview_formats::index::{MapEntry, MapKind};
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, Event, EventTarget, HtmlCanvasElement, ResizeObserver};

use super::frame_loop::FrameLoop;
use super::input;
use super::js::{self, Listener, to_js};
use super::local::LocalFiles;
use super::mending::Mending;
use super::opening::Source;
use super::recovery::{self, Recovery};
use super::screen::Screen;
use super::session::Session;
use super::workers::Workers;
use crate::games::Games;
use crate::gpu::Viewport;
use crate::scene::{Button, Input, Keys, Marks, Scene};
use crate::settings::Settings;
use crate::stream::Problems;

pub struct Shell {
    pub canvas: HtmlCanvasElement,
    /// `None` once disposed: a listener that knows the viewer would keep both from being collected.
    pub events: RefCell<Option<EventTarget>>,
    pub workers: Rc<Workers>,
    pub local: Rc<LocalFiles>,
    pub games: Games,
    pub builtin_root: String,
    /// `None` while the device is lost, and once disposed.
    pub screen: RefCell<Option<Screen>>,
    pub recovery: Recovery,
    /// The last size that had an area.
    pub viewport: Cell<Viewport>,
    pub source: RefCell<Source>,
    pub shown: RefCell<Option<Shown>>,
    pub mending: RefCell<Mending>,
    pub problems: RefCell<Problems>,
    pub keys: RefCell<Keys>,
    pub marks: RefCell<Marks>,
    /// Tells a call of `setMarkers` whether a later one has overtaken it.
    pub marker_calls: Cell<u32>,
    pub frames: FrameLoop,
    listeners: RefCell<Vec<Listener>>,
    density_change: RefCell<Option<Listener>>,
    resizes: ResizeObserver,
    is_disposed: Cell<bool>,
}

pub struct Shown {
    pub map: MapEntry,
    pub scene: Box<dyn Scene>,
    pub session: Rc<Session>,
    /// Its textures are decoded for a device that takes DXT blocks.
    pub needs_bc: bool,
    /// The view is no longer one that the scene chose by itself.
    pub is_steered: bool,
}

impl Shell {
    pub async fn new(
        canvas: HtmlCanvasElement,
        make_worker: Function,
        load_local_files: Function,
        builtin_root: String,
    ) -> Result<Rc<Self>, JsValue> {
        // The workers compile while the device is being made.
        let workers = Workers::start(make_worker);
        let local = LocalFiles::new(load_local_files, Rc::clone(&workers));
        let screen = Screen::new(&canvas).await.map_err(|cause| js::error(format!("no graphics device: {cause}")))?;
        let viewport = screen.viewport(0).unwrap_or(Viewport { size_px: UVec2::ONE, density: 1.0 });
        let events = RefCell::new(Some(EventTarget::new()?));
        let shell = Rc::new_cyclic(|shell: &Weak<Self>| {
            let frames = FrameLoop::new(shell);
            let resizes = ResizeObserver::new(frames.waker()).unwrap_throw();
            resizes.observe(&canvas);
            let mut listeners = input::listen(&canvas, shell);
            listeners.extend(recovery::listen(&canvas, shell));
            let on_online = shell.clone();
            listeners.push(Listener::new(&js::window(), "online", move |_: Event| {
                let Some(shell) = on_online.upgrade() else { return };
                shell.mending.borrow_mut().hurry();
                shell.wake();
            }));
            Self {
                canvas,
                events,
                workers,
                local,
                games: Games::default(),
                builtin_root,
                screen: RefCell::default(),
                recovery: Recovery::default(),
                density_change: RefCell::default(),
                viewport: Cell::new(viewport),
                source: RefCell::default(),
                shown: RefCell::default(),
                mending: RefCell::default(),
                problems: RefCell::default(),
                keys: RefCell::default(),
                marks: RefCell::default(),
                marker_calls: Cell::default(),
                frames,
                listeners: RefCell::new(listeners),
                resizes,
                is_disposed: Cell::new(false),
            }
        });
        shell.adopt(screen);
        shell.watch_density();
        Ok(shell)
    }

    /// On another screen the canvas can keep its size in CSS pixels. A media query tells only of leaving one density.
    fn watch_density(self: &Rc<Self>) {
        let density = js_sys::JsString::from("(resolution: ").concat(&js::window().device_pixel_ratio().into());
        let (query, shell) = (match_media(&density.concat(&"dppx)".into())), Rc::downgrade(self));
        let listener = Listener::new(&query, "change", move |_: Event| {
            let Some(shell) = shell.upgrade() else { return };
            shell.watch_density();
            shell.wake();
        });
        self.density_change.replace(Some(listener));
    }

    pub fn is_disposed(&self) -> bool {
        self.is_disposed.get()
    }

    pub fn dispose(&self) {
        self.is_disposed.set(true);
        self.source.take();
        self.mending.take();
        self.shown.take();
        self.marks.take();
        self.screen.take();
        self.listeners.take();
        self.density_change.take();
        self.events.take();
        self.problems.take();
        self.resizes.disconnect();
        self.local.keep_only(Vec::new());
        self.workers.stop();
        self.frames.stop();
    }

    pub fn with_scene<T>(&self, call: impl FnOnce(&mut dyn Scene) -> T) -> Option<T> {
        self.shown.borrow_mut().as_mut().map(|shown| call(shown.scene.as_mut()))
    }

    /// For a call that can move the camera.
    pub fn steer(&self) {
        self.shown.borrow_mut().iter_mut().for_each(|shown| shown.is_steered = true);
        self.wake();
    }

    /// Those of the scene on show; before there is one, the terrain's.
    pub fn settings(&self) -> &dyn Settings {
        self.games.settings(self.shown.borrow().as_ref().map_or(MapKind::Terrain, |shown| shown.map.kind))
    }

    /// Reads the canvas's size afresh. `None` while it has no area.
    pub fn measure(&self) -> Option<Viewport> {
        self.screen
            .borrow()
            .as_ref()?
            .viewport(self.recovery.halvings.get())
            .inspect(|viewport| self.viewport.set(*viewport))
    }

    pub fn input(&self, input: Input) {
        if matches!(input, Input::Tap { at, button: Button::Primary } if !self.dispatch("tap", &to_js(&at.to_array()), true))
        {
            return;
        }
        let before = matches!(input, Input::Key(_)).then(|| self.settings().values());
        if let Input::Hover(_) = input {
            self.wake()
        } else {
            self.steer()
        }
        self.with_scene(|scene| scene.input(input, self.viewport.get()));
        // A key can stand for a setting.
        if before.is_some_and(|before| before != self.settings().values()) {
            self.emit("settings", &to_js(&self.settings().values()));
        }
    }

    pub fn emit(&self, kind: &str, detail: &JsValue) {
        self.dispatch(kind, detail, false);
    }

    /// False if a listener has cancelled the event.
    pub fn dispatch(&self, kind: &str, detail: &JsValue, is_cancelable: bool) -> bool {
        let Some(events) = self.events.borrow().clone() else { return true };
        let init = CustomEventInit::new();
        init.set_detail(detail);
        init.set_cancelable(is_cancelable);
        CustomEvent::new_with_event_init_dict(kind, &init).and_then(|event| events.dispatch_event(&event)) != Ok(false)
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = matchMedia)]
    fn match_media(query: &JsValue) -> EventTarget;
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.dispose();
    }
}
