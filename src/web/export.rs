//! `viewer.export`. The work is the tools worker's, so the view and the settings play no part in it.

use js_sys::{Array, Function, Object, Promise, Reflect, Uint8Array};
use realmview_formats::path;
use realmview_formats::wow::grid::{MAP_TILES, TILE_YARDS, grid_from_world};
use realmview_tools::export::{Export, Kind};
use realmview_worker::Question;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{File, FilePropertyBag};

use super::js::{self, from_js, to_js};
use super::tools::tell_progress;
use super::viewer::Viewer;
use crate::scene::View;
use crate::settings::Value;

const LAST_TILE: f64 = (MAP_TILES - 1) as f64;

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(unchecked_return_type = "Promise<Exported>")]
    pub fn export(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ExportOptions")] options: JsValue,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(done: number, total: number) => void")]
        on_progress: Option<Function>,
    ) -> Promise {
        let request = self
            .ask_scene(|scene| scene.view())
            .and_then(|view| self.request(&from_js(&options), view).map_err(js::error));
        let parts = Array::new();
        let started = request.map(|request| {
            let (name, kind) = (format!("{}{}", path::split(&request.map.name).1, request.kind.suffix()), request.kind);
            let parts = parts.clone();
            let hear = move |news| match news {
                Question::Part { nth, bytes } => {
                    // A job whose worker died starts over.
                    parts.set_length(nth);
                    parts.push(&Uint8Array::from(bytes.as_slice()));
                }
                news => tell_progress(on_progress.as_ref(), &news),
            };
            (name, kind, self.0.run_tool(request, hear))
        });
        future_to_promise(async move {
            let (name, kind, running) = started?;
            let exported = running.await.map_err(|error| js::error(format!("cannot export {error}")))?;
            let properties = FilePropertyBag::new();
            properties.set_type(kind.media_type());
            let file = File::new_with_u8_array_sequence_and_options(&parts, &name, &properties)?;
            let result = Object::new();
            for (key, value) in
                [("file", file.into()), ("range", to_js(&exported.range)), ("warnings", to_js(&exported.warnings))]
            {
                Reflect::set(&result, &key.into(), &value)?;
            }
            Ok(result.into())
        })
    }
}

impl Viewer {
    fn request(&self, options: &Value, view: View) -> Result<Export, String> {
        let [kind, tiles, around, size, range] =
            options.fields("export", ["kind", "tiles", "around", "size", "range"])?;
        let tiles = match (tiles, around, view) {
            (None, None, _) => None,
            (Some(tiles), None, _) => {
                let corners: [f64; 4] = tiles.point("tiles", LAST_TILE)?;
                let are_tiles = corners.iter().all(|tile| f64::from(*tile as u8) == *tile);
                Some(are_tiles.then_some(corners).ok_or("tiles must be whole numbers from 0 to 63")?)
            }
            (None, Some(around), View::Terrain { eye: [north, west, _], .. }) => {
                let reach = around.number_in("around", 0.0..=LAST_TILE)?.floor();
                let [x, y] =
                    grid_from_world(north, west).map(|yards| (yards / TILE_YARDS).floor().clamp(0.0, LAST_TILE));
                Some([x - reach, y - reach, x + reach, y + reach])
            }
            _ => return Err("around is for terrain only, in place of tiles".to_owned()),
        };
        Ok(Export {
            map: self.0.shown.borrow().as_ref().ok_or("no map is open")?.map.clone(),
            kind: Kind::ALL[kind.unwrap_or(&Value::Null).one_of("kind", &Kind::NAMES)?],
            tiles: tiles.map(|tiles| tiles.map(|tile| tile as u8)),
            size_px: size.map(|size| size.number("size")).transpose()?.map(|size| size as u32),
            range: range.map(|range| range.point("range", 1e6)).transpose()?,
        })
    }
}
