//! Builds the display list, in the client's order. Asking for a sprite here is what loads it.

mod figures;
mod marks;
mod tiles;

use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::Rect;
use realmview_worker::mir::{Detail, Style};

pub use self::figures::Target;
use super::display::{Bitmap, DisplayList, Fill, Part, Quad};
use super::load::{Lookup, Regions, Source, Sprite, Sprites};
use super::settings::MirSettings;

pub struct Composer<'a> {
    pub list: DisplayList,
    /// Whether the list will differ at the next tick of the clock.
    pub is_animated: bool,
    /// What the pointer can name or hit, from the back to the front.
    pub targets: Vec<Target>,
    pub settings: MirSettings,
    style: Style,
    clock_ms: u32,
    zoom: f64,
    view_px: Rect,
    view_cells: Rect,
    regions: &'a Regions,
    sprites: &'a mut Sprites,
    /// The actors' quads, each with the row that it follows.
    figures: Vec<(i32, Quad)>,
}

impl<'a> Composer<'a> {
    /// `list` has its projection and its ambient light.
    pub fn new(
        list: DisplayList,
        zoom: f64,
        settings: MirSettings,
        style: Style,
        clock_ms: u32,
        regions: &'a Regions,
        sprites: &'a mut Sprites,
    ) -> Self {
        let (view_px, view_cells) = (list.projection.view_px(), list.projection.view_cells());
        let (targets, figures) = Default::default();
        Self {
            list,
            is_animated: false,
            targets,
            settings,
            style,
            clock_ms,
            zoom,
            view_px,
            view_cells,
            regions,
            sprites,
            figures,
        }
    }

    /// The image `current`. While that loads, so do the `others`, and one of them stands in.
    fn frame(&mut self, source: Source, current: u32, others: impl Iterator<Item = u32>) -> Option<Sprite> {
        match self.sprites.get(source, current, Detail::FULL) {
            Lookup::Loading => others.filter_map(|image| self.sprites.get(source, image, Detail::FULL).ready()).last(),
            found => found.ready(),
        }
    }

    fn is_clock_running(&self) -> bool {
        self.settings.time.is_none()
    }

    /// With its own blend, unless the settings force one.
    fn sprite(&self, rect: Rect, bitmap: Rc<Bitmap>, part: Part, is_additive: bool) -> Quad {
        Quad { rect, fill: Fill::Image(bitmap, self.style.blend(is_additive)), part }
    }

    /// Fixed to the canvas's top left, at the same size whatever the zoom.
    pub fn background(&mut self, source: Source, image: u32) {
        if let Some(sprite) = self.sprites.get(source, image, Detail::FULL).ready() {
            let size: IVec2 = (sprite.shape.size().as_dvec2() / self.zoom).ceil().as_ivec2();
            self.list.backdrop.insert(0, Quad::image(Rect::at(self.view_px.min, size), &sprite.bitmap));
        }
    }
}
