//! Sets lines of text with the browser's fonts.

use realmview_worker::Picture;
use wasm_bindgen::JsCast;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

const FONT_CSS_PX: f64 = 12.0;
const MAX_WIDTH_PX: f64 = 1000.0;

pub fn rasterize(text: &str, density: f32) -> Option<Picture> {
    let font_px = FONT_CSS_PX * f64::from(density);
    let outline_px = f64::from(density).round().max(1.0);
    let font = format!("{font_px}px Arial, sans-serif");
    let canvas = OffscreenCanvas::new(1, 1).ok()?;
    let pen: OffscreenCanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    pen.set_font(&font);
    let width = (pen.measure_text(text).ok()?.width() + 2.0 * outline_px).ceil().min(MAX_WIDTH_PX);
    let height = (font_px * 1.25 + 2.0 * outline_px).ceil();

    // Resizing resets the pen.
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    pen.set_font(&font);
    let baseline = (outline_px + font_px).round();
    for (x, y, color) in
        [(-1.0, 0.0, "#000"), (1.0, 0.0, "#000"), (0.0, -1.0, "#000"), (0.0, 1.0, "#000"), (0.0, 0.0, "#fff")]
    {
        pen.set_fill_style_str(color);
        pen.fill_text(text, (1.0 + x) * outline_px, baseline + y * outline_px).ok()?;
    }
    let rgba = pen.get_image_data(0.0, 0.0, width, height).ok()?.data().0;
    Some(Picture { width: width as u32, height: height as u32, rgba })
}
