//! A picture as lists of rectangles in map pixels. Two pictures that compare equal look the same.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::IVec2;
use realmview_formats::mir::{Layer, Rect};
use realmview_worker::mir::{Blend, Color};

use super::camera::Projection;

/// Pixels that can go into the atlas.
#[derive(Debug)]
pub struct Bitmap {
    pub id: u32,
    pub size: IVec2,
    /// With premultiplied alpha.
    pub rgba: Vec<u8>,
}

impl Bitmap {
    pub fn new(size: IVec2, rgba: Vec<u8>) -> Rc<Self> {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Rc::new(Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), size, rgba })
    }
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fill {
    Image(Rc<Bitmap>, Blend),
    /// At least a pixel wide on the canvas, so that a rectangle with no width is a line.
    Solid(Color),
}

/// What a quad is part of, which gives its colour in the wireframe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Map(Layer),
    Actor,
    Effect,
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quad {
    pub rect: Rect,
    pub fill: Fill,
    pub part: Part,
}

impl Quad {
    pub fn image(rect: Rect, bitmap: &Rc<Bitmap>) -> Self {
        Self { rect, fill: Fill::Image(Rc::clone(bitmap), Blend::Normal), part: Part::Other }
    }

    pub fn solid(rect: Rect, color: Color) -> Self {
        Self { rect, fill: Fill::Solid(color), part: Part::Other }
    }

    pub fn bitmap(&self) -> Option<&Bitmap> {
        if let Fill::Image(bitmap, _) = &self.fill { Some(bitmap) } else { None }
    }

    /// Whether a sprite shows anything at this map pixel.
    pub fn covers(&self, map_px: IVec2) -> bool {
        let Some(bitmap) = self.bitmap() else { return false };
        let texel = map_px - self.rect.min;
        self.rect.contains(map_px) && bitmap.rgba[4 * (texel.y * bitmap.size.x + texel.x) as usize + 3] > 127
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    pub ellipse: Rect,
    pub color: [u8; 3],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    pub text: String,
    pub center_px: IVec2,
    /// How many lines of text below that it stands.
    pub line: f32,
    pub color: Color,
}

impl Name {
    pub const LINE_CSS_PX: f32 = 14.0;
}

/// In the order of drawing.
#[derive(Debug, Default, PartialEq)]
pub struct DisplayList {
    pub projection: Projection,
    /// Whether images are filtered, which they are unless sprites are shown at full size or larger.
    pub is_smooth: bool,
    /// The background, and what stands in for parts of the map that are still loading.
    pub backdrop: Vec<Quad>,
    /// The map pixels for which `cached` is complete: whole blocks of the picture cache.
    pub cached_px: Rect,
    /// The floor and, unless much of it moves, all that stands on it.
    pub cached: Vec<Quad>,
    /// Drawn anew in every frame.
    pub objects: Vec<Quad>,
    /// The grey of unlit places, if there is a light pass.
    pub ambient: Option<u8>,
    pub lights: Vec<Light>,
    pub marks: Vec<Quad>,
    pub names: Vec<Name>,
}
