//! The public API. `docs/api.md` describes each call.

use std::rc::Rc;

use glam::Vec2;
use js_sys::{Function, Promise};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::{Clamped, prelude::*};
use wasm_bindgen_futures::future_to_promise;
use web_sys::{HtmlCanvasElement, ImageData};

use super::frame_loop::Drawing;
use super::js::{self, from_js, to_js};
use super::opening::{MapInfo, Request, root_url};
use super::screen::BACKEND;
use super::shell::Shell;
use crate::scene::Scene;
use crate::stream::TileCounts;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    #[tsify(type = "\"webgpu\" | \"webgl2\"")]
    backend: &'static str,
    tiles: TileCounts,
    cache_hits: u32,
    bytes_fetched: f64,
    draws: u32,
    triangles: u32,
    gpu_bytes: f64,
    frame_ms: f64,
    gpu_ms: f64,
}

#[wasm_bindgen]
pub struct Viewer(pub(super) Rc<Shell>);

#[wasm_bindgen]
impl Viewer {
    /// `builtin` is the address of the data root with the viewer's own actors.
    pub async fn create(
        canvas: HtmlCanvasElement,
        #[wasm_bindgen(js_name = makeWorker, unchecked_param_type = "(kind: 'decoder' | 'tools') => Worker")]
        make_worker: Function,
        #[wasm_bindgen(js_name = loadLocalFiles, unchecked_param_type = "() => Promise<object>")]
        load_local_files: Function,
        builtin: Option<String>,
    ) -> Result<Viewer, JsValue> {
        console_error_panic_hook::set_once();
        let builtin_root = root_url(builtin.as_deref().unwrap_or("builtin/")).map_err(js::error)?;
        Ok(Self(Shell::new(canvas, make_worker, load_local_files, builtin_root).await?))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn open(&self, #[wasm_bindgen(unchecked_param_type = "OpenOptions")] options: JsValue) -> Promise {
        self.open_request(Request::parse(&options))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<MapInfo[]>")]
    pub fn maps(&self) -> Promise {
        let maps = self.0.source.borrow().catalog.as_ref().map(|catalog| catalog.maps()).unwrap_or_default();
        Promise::resolve(&to_js(&maps.iter().map(|map| MapInfo::new(map, None)).collect::<Vec<_>>()))
    }

    #[wasm_bindgen(unchecked_return_type = "MapInfo | null")]
    pub fn map(&self) -> JsValue {
        to_js(&self.0.map_info())
    }

    pub fn look(&self, #[wasm_bindgen(unchecked_param_type = "Partial<View>")] view: JsValue) -> Result<(), JsValue> {
        let view = from_js(&view);
        self.change_scene(|scene| scene.look(&view))?.map_err(js::error)
    }

    #[wasm_bindgen(unchecked_return_type = "View | null")]
    pub fn view(&self) -> JsValue {
        to_js(&self.0.view())
    }

    pub fn set(
        &self,
        #[wasm_bindgen(unchecked_param_type = "SettingsPatch")] settings: JsValue,
    ) -> Result<(), JsValue> {
        self.alive()?;
        let before = self.0.settings().values();
        self.0.settings().apply(&from_js(&settings)).map_err(js::error)?;
        let after = self.0.settings().values();
        if after != before {
            self.0.wake();
            self.0.emit("settings", &to_js(&after));
        }
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Settings")]
    pub fn settings(&self) -> JsValue {
        to_js(&self.0.settings().values())
    }

    #[wasm_bindgen(unchecked_return_type = "Control[]")]
    pub fn controls(&self) -> JsValue {
        to_js(&self.0.settings().controls())
    }

    #[wasm_bindgen(unchecked_return_type = "Help[]")]
    pub fn help(&self) -> JsValue {
        to_js(&self.0.with_scene(|scene| scene.help()).unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn settled(&self) -> Promise {
        let shell = Rc::clone(&self.0);
        future_to_promise(async move {
            shell.settled().await;
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Spot | null>")]
    pub fn probe(&self, x: f64, y: f64) -> Promise {
        let spot = finite(x, y).and_then(|()| self.ask_scene(|scene| scene.probe(x, y)));
        future_to_promise(async { Ok(to_js(&spot?.await)) })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Spot | null>")]
    pub fn pick(&self, x: f32, y: f32) -> Promise {
        self.0.measure();
        let pick = |scene: &mut dyn Scene| scene.pick(Vec2::new(x, y), self.0.viewport.get());
        let spot = finite(x.into(), y.into()).and_then(|()| self.ask_scene(pick));
        future_to_promise(async { Ok(to_js(&spot?.await)) })
    }

    #[wasm_bindgen(unchecked_return_type = "Stats")]
    pub fn stats(&self) -> JsValue {
        let (tiles, cache_hits) = self.0.with_scene(|scene| scene.cache_stats()).unwrap_or_default();
        let last = self.0.frames.last.get();
        to_js(&Stats {
            backend: BACKEND,
            tiles,
            cache_hits,
            bytes_fetched: self.0.workers.bytes_fetched.get(),
            draws: last.counts.draws,
            triangles: last.counts.triangles,
            gpu_bytes: self.0.screen.borrow().as_ref().map_or(0.0, |screen| screen.gpu.bytes() as f64),
            frame_ms: last.main_thread_ms,
            gpu_ms: last.gpu_ms,
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Problem[]")]
    pub fn problems(&self) -> JsValue {
        to_js(&self.0.problems.borrow().list())
    }

    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn overview(&self) -> JsValue {
        to_js(&self.0.with_scene(|scene| scene.overview(self.0.viewport.get())).unwrap_or_default())
    }

    #[wasm_bindgen(js_name = overviewImage, unchecked_return_type = "Promise<ImageData | null>")]
    pub fn overview_image(&self) -> Promise {
        let picture = self.0.with_scene(|scene| scene.overview_image());
        future_to_promise(async {
            let Some(picture) = picture else { return Ok(JsValue::NULL) };
            let Some(picture) = picture.await else { return Ok(JsValue::NULL) };
            // The first only borrows wasm memory, which the picture is about to give back.
            let borrowed = ImageData::new_with_u8_clamped_array(Clamped(&picture.rgba), picture.width)?;
            Ok(structured_clone(&borrowed))
        })
    }

    pub fn travel(&self, x: f32, y: f32) -> Result<(), JsValue> {
        finite(x.into(), y.into())?;
        self.change_scene(|scene| scene.travel(Vec2::new(x, y).clamp(Vec2::ZERO, Vec2::ONE)))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Blob>")]
    pub fn capture(&self) -> Promise {
        Promise::new(&mut |resolve, reject| {
            // A canvas can be read only in the task that drew it.
            let capture = || {
                self.0.measure().ok_or_else(|| {
                    js::error("the canvas is hidden, or has no size or device, so there is no picture")
                })?;
                self.0.tick(Drawing::Always);
                self.0.canvas.to_blob(&resolve)
            };
            if let Err(error) = self.ask_scene(|_| ()).and_then(|()| capture()) {
                let _ = reject.call1(&JsValue::NULL, &error);
            }
        })
    }

    #[wasm_bindgen(js_name = addEventListener, skip_typescript)]
    pub fn add_event_listener(&self, kind: &str, listener: &JsValue, options: &JsValue) -> Result<(), JsValue> {
        self.events().map_or(Ok(()), |events| events.add(kind, listener, options))
    }

    #[wasm_bindgen(js_name = removeEventListener, skip_typescript)]
    pub fn remove_event_listener(&self, kind: &str, listener: &JsValue, options: &JsValue) -> Result<(), JsValue> {
        self.events().map_or(Ok(()), |events| events.remove(kind, listener, options))
    }

    pub fn dispose(&self) {
        self.0.dispose();
    }
}

impl Viewer {
    fn events(&self) -> Option<Events> {
        self.0.events.borrow().clone().map(JsCast::unchecked_into)
    }

    pub(super) fn alive(&self) -> Result<(), JsValue> {
        if self.0.is_disposed() { Err(js::error("this viewer has been disposed")) } else { Ok(()) }
    }

    pub(super) fn open_request(&self, request: Result<Request, String>) -> Promise {
        match self.alive().and(request.map_err(js::error)) {
            Ok(request) => {
                let opened = self.0.open(request);
                future_to_promise(async { opened.await.map(|()| JsValue::UNDEFINED) })
            }
            Err(error) => Promise::reject(&error),
        }
    }

    pub(super) fn ask_scene<T>(&self, call: impl FnOnce(&mut dyn Scene) -> T) -> Result<T, JsValue> {
        self.alive()?;
        self.0.with_scene(call).ok_or_else(|| js::error("no map is open"))
    }

    pub(super) fn change_scene<T>(&self, call: impl FnOnce(&mut dyn Scene) -> T) -> Result<T, JsValue> {
        self.0.steer();
        self.ask_scene(call)
    }
}

pub(super) fn finite(x: f64, y: f64) -> Result<(), JsValue> {
    if x.is_finite() && y.is_finite() { Ok(()) } else { Err(js::error("x and y must be numbers")) }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = structuredClone)]
    fn structured_clone(value: &JsValue) -> JsValue;

    /// An `EventTarget` that passes on whatever listener and options the caller gave.
    type Events;
    #[wasm_bindgen(method, catch, js_name = addEventListener)]
    fn add(this: &Events, kind: &str, listener: &JsValue, options: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = removeEventListener)]
    fn remove(this: &Events, kind: &str, listener: &JsValue, options: &JsValue) -> Result<(), JsValue>;
}
