//! The calls behind the inspector. `docs/inspecting.md` describes them.

use std::rc::Rc;

use glam::DVec2;
use js_sys::{Promise, Reflect};
use realmview_formats::index::{MapEntry, MapKind};
use realmview_formats::mir::MAX_IMAGE_SIDE;
use realmview_tools::Tool;
use realmview_tools::inspect::{BrowseLibrary, Locate, MAX_CSV_BYTES, MarkerTable, ReadMarkers, is_library};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::js::{self, from_js, to_js};
use super::shell::Shell;
use super::text;
use super::viewer::{Viewer, finite};
use crate::gpu::Frame;
use crate::scene::{Marks, Place, Subject};
use crate::settings::Value;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("inspecting.d.ts");

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, x: f64, y: f64, z: Option<f64>) -> Result<(), JsValue> {
        finite(x, y)?;
        let place = Place { point: DVec2::new(x, y), height: z.filter(|z| z.is_finite()) };
        self.change_scene(|scene| scene.go_to(place))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Inspection | null>")]
    pub fn inspect(&self, x: f64, y: f64) -> Promise {
        let subject = finite(x, y).and_then(|()| {
            let map = self.shown_map()?;
            self.ask_scene(|scene| scene.subject(map, DVec2::new(x, y)))
        });
        let shell = Rc::clone(&self.0);
        future_to_promise(async move {
            let (kind, report) = match subject?.await {
                None => return Ok(JsValue::NULL),
                Some(Subject::Ground(tool)) => ("terrain", with_pictures(&shell.ask(*tool).await?)),
                Some(Subject::Cell(tool)) => ("mir", with_pictures(&shell.ask(*tool).await?)),
            };
            Reflect::set(&report, &"kind".into(), &kind.into()).map(|_| report)
        })
    }

    pub fn mark(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[] | null")] position: JsValue,
    ) -> Result<(), JsValue> {
        const LIMIT: f64 = 1e6;
        let place = |[x, y]: [f64; 2], height| Some(Place { point: DVec2::new(x, y), height });
        let place = match from_js(&position) {
            Value::Null => Ok(None),
            Value::List(axes) if axes.len() == 2 => {
                Value::List(axes).point("position", LIMIT).map(|it| place(it, None))
            }
            other => other.point("position", LIMIT).map(|[x, y, z]| place([x, y], Some(z))),
        };
        let spot = place.map_err(js::error)?.map(|place| self.shown_map().map(|map| (map.name, place))).transpose()?;
        self.0.change_marks(|marks| marks.spot = spot);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<MapLocation>")]
    pub fn locate(&self, #[wasm_bindgen(unchecked_param_type = "string")] line: JsValue) -> Promise {
        let (shell, open_map) = (Rc::clone(&self.0), self.shown_map().ok());
        future_to_promise(async move {
            let line = line.as_string().ok_or_else(|| js::error("the line must be text"))?;
            Ok(to_js(&shell.ask(Locate { line, open_map }).await?.map_err(js::error)?))
        })
    }

    #[wasm_bindgen(js_name = setMarkers, unchecked_return_type = "Promise<MarkerReport>")]
    pub fn set_markers(&self, #[wasm_bindgen(unchecked_param_type = "string | null")] csv: JsValue) -> Promise {
        let (shell, likely_kind) = (Rc::clone(&self.0), self.shown_map().map_or(MapKind::Terrain, |map| map.kind));
        shell.marker_calls.update(|calls| calls.wrapping_add(1));
        let call = shell.marker_calls.get();
        future_to_promise(async move {
            let table = match csv.dyn_ref::<js_sys::JsString>() {
                None if csv.is_null() => MarkerTable::default(),
                None => return Err(js::error("markers must be the text of a CSV file, or null")),
                Some(csv) if csv.length() as usize > MAX_CSV_BYTES => {
                    return Err(js::error(format!("It is over {} MB. Split it by map.", MAX_CSV_BYTES >> 20)));
                }
                Some(csv) => shell.ask(ReadMarkers { csv: csv.into(), likely_kind }).await?.map_err(js::error)?,
            };
            if shell.marker_calls.get() != call {
                return Err(js::abort_error("other markers were set instead"));
            }
            shell.change_marks(|marks| marks.set_markers(table.by_map));
            Ok(to_js(&table.report))
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Marker[]")]
    pub fn markers(&self) -> JsValue {
        to_js(&self.0.marks.borrow().markers_of(&self.shown_map().map(|map| map.name).unwrap_or_default()))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<string[]>")]
    pub fn libraries(&self) -> Promise {
        let catalog = self.0.source.borrow().catalog.clone();
        future_to_promise(async move {
            let Some(catalog) = catalog else { return Ok(js_sys::Array::new().into()) };
            Ok(to_js(&catalog.search(is_library).await.map_err(|error| js::load_error(&error))?))
        })
    }

    #[wasm_bindgen(js_name = libraryImages, unchecked_return_type = "Promise<LibraryPage>")]
    pub fn library_images(&self, #[wasm_bindgen(unchecked_param_type = "LibraryRequest")] request: JsValue) -> Promise {
        let (shell, tool) = (Rc::clone(&self.0), browse(&from_js(&request)));
        future_to_promise(async move { Ok(with_pictures(&shell.ask(tool.map_err(js::error)?).await?)) })
    }
}

impl Viewer {
    fn shown_map(&self) -> Result<MapEntry, JsValue> {
        self.ask_scene(|_| ())?;
        self.0.shown.borrow().as_ref().map(|shown| shown.map.clone()).ok_or(JsValue::NULL)
    }
}

impl Shell {
    async fn ask<T: Tool>(self: &Rc<Self>, tool: T) -> Result<T::Output, JsValue> {
        if self.is_disposed() {
            return Err(js::error("this viewer has been disposed"));
        }
        self.run_tool(tool, drop).await.map_err(|error| js::load_error(&error))
    }

    fn change_marks(&self, change: impl FnOnce(&mut Marks)) {
        change(&mut self.marks.borrow_mut());
        self.frames.redraw();
        self.wake();
    }

    pub fn draw_marks(&self, frame: &mut Frame) {
        if let Some(shown) = self.shown.borrow().as_ref() {
            self.marks.borrow_mut().draw(frame, &shown.map.name, shown.scene.as_ref(), &text::rasterize);
        }
    }
}

fn browse(request: &Value) -> Result<BrowseLibrary, String> {
    let names = ["library", "from", "before", "count", "withEmpty", "side"];
    let [library, from, before, count, with_empty, side] = request.fields("a request for images", names)?;
    let number = |value: Option<&Value>, name, usual: u32, range| {
        value.map_or(Ok(usual), |value| value.number_in(name, range).map(|number| number as u32))
    };
    Ok(BrowseLibrary {
        file: library.unwrap_or(&Value::Null).text("library")?.to_owned(),
        from: number(before.or(from), if before.is_some() { "before" } else { "from" }, 0, 0.0..=u32::MAX.into())?,
        backwards: before.is_some(),
        count: number(count, "count", 48, 1.0..=256.0)?,
        with_empty: with_empty == Some(&Value::Bool(true)),
        side: number(side, "side", MAX_IMAGE_SIDE as u32, 1.0..=MAX_IMAGE_SIDE.into())?,
    })
}

/// Pixels become a `Uint8Array`.
fn with_pictures(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).unwrap_or(JsValue::NULL)
}
