//! The calls behind the inspector. `docs/inspecting.md` describes them.

use glam::DVec2;
use wasm_bindgen::prelude::*;

use super::viewer::{Viewer, finite};
use crate::scene::Place;

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, x: f64, y: f64, z: Option<f64>) -> Result<(), JsValue> {
        let place = place(x, y, z)?;
        self.change_scene(|scene| scene.go_to(place))
    }
}

fn place(x: f64, y: f64, z: Option<f64>) -> Result<Place, JsValue> {
    finite(x, y).map(|()| Place { point: DVec2::new(x, y), height: z.filter(|z| z.is_finite()) })
}
