//! The map's own passes: floor, objects and lights.

use glam::IVec2;
use realmview_formats::mir::draw::{self, Piece, TICK_MS};
use realmview_formats::mir::{Art, CELL_SIZE_PX, Layer, Rect, Shape};
use realmview_worker::mir::{Detail, cells_drawing_into};
use realmview_worker::order::sort_by_key;

use super::Composer;
use crate::mir::actors::Doors;
use crate::mir::display::{Light, Part, Quad};
use crate::mir::load::{Source, Urgency};
use crate::mir::render::PictureCache;

/// Most front objects this close below the view reach into it, so they are loaded without being measured first.
const ROWS_LOADED_UNSEEN: i32 = 10;

impl Composer<'_> {
    /// How far outside the view a light can be and still shine into it.
    pub const LIGHT_REACH_CELLS: IVec2 = IVec2::new(11, 13);

    /// Tells whether all of its images have come. With `reads_ahead`, those just out of view are loaded too.
    pub fn floor(&mut self, doors: &Doors, reads_ahead: bool) -> bool {
        let (cached_px, waits) = (PictureCache::area_for(self.view_px), self.sprites.waits());
        self.list.cached_px = cached_px;
        // A floor image covers up to two cells each way.
        let in_view = self.view_cells.grown(IVec2::ONE, IVec2::ZERO);
        for (at, cell) in self.regions.cells_in(cached_px.in_units_of(CELL_SIZE_PX).grown(IVec2::ONE, IVec2::ZERO)) {
            let ground = self.style.ground(cell, at);
            self.list.cached.extend(ground.map(|color| Quad::solid(Rect::at(at * CELL_SIZE_PX, CELL_SIZE_PX), color)));
            for piece in draw::floor(cell, at, doors.is_open(cell.door)).filter(|piece| self.style.shows(piece.layer)) {
                let art = piece.art(0);
                let sprite = if reads_ahead || in_view.contains(at) {
                    self.sprites.art(art, Detail::FULL).ready()
                } else {
                    self.sprites.peek(Source::Map(art.library), art.image)
                };
                if let Some(sprite) = sprite
                    && let Some(rect) = piece.place(at, art, sprite.shape)
                {
                    self.list.cached.push(Quad { part: Part::Map(piece.layer), ..Quad::image(rect, &sprite.bitmap) });
                }
            }
        }
        self.sprites.waits() == waits
    }

    /// Row by row, each row's actors after its tiles.
    pub fn objects(&mut self, doors: &Doors) {
        let (in_view, near) = (self.view_cells, self.view_cells.grown(IVec2::ONE, IVec2::new(1, ROWS_LOADED_UNSEEN)));
        let mut figures = self.figures_by_row().peekable();
        for (at, cell) in self.regions.cells_in(cells_drawing_into(self.view_cells)) {
            self.list
                .objects
                .extend(std::iter::from_fn(|| figures.next_if(|(row, _)| *row < at.y)).map(|(_, quad)| quad));
            let is_open = doors.is_open(cell.door);
            for piece in draw::objects(cell, is_open) {
                let unmeasured = if piece.layer == Layer::Front { near } else { in_view };
                if self.style.shows(piece.layer) && (unmeasured.contains(at) || self.comes_near(piece, at)) {
                    self.object(piece, at, cell.front.filter(|_| is_open && piece.layer == Layer::Front));
                }
            }
        }
        self.list.objects.extend(figures.map(|(_, quad)| quad));
    }

    pub(super) fn figures_by_row(&mut self) -> impl Iterator<Item = (i32, Quad)> + use<> {
        sort_by_key(&mut self.figures, |(row, _)| row.abs_diff(i32::MIN).into());
        std::mem::take(&mut self.figures).into_iter()
    }

    fn shape(&mut self, art: Art, layer: Layer) -> Option<Shape> {
        // The middle layer is nearly all floor, so its images seldom reach into the view from outside.
        self.sprites.shape(art, if layer == Layer::Front { Urgency::Soon } else { Urgency::Last })
    }

    fn comes_near(&mut self, piece: Piece, at: IVec2) -> bool {
        let art = piece.art(if self.is_clock_running() { 0 } else { self.clock_ms / TICK_MS });
        let rect = self.shape(art, piece.layer).and_then(|shape| piece.place(at, art, shape));
        rect.is_some_and(|rect| rect.grown(2 * CELL_SIZE_PX, CELL_SIZE_PX).overlaps(self.view_px))
    }

    /// `shut` is the image of a door that has opened, which stays until the open one has loaded.
    fn object(&mut self, piece: Piece, at: IVec2, shut: Option<Art>) {
        let art = piece.art(self.clock_ms / TICK_MS);
        let frames = self.is_clock_running().then(|| piece.all_frames()).into_iter().flatten();
        let sprite = self.frame(Source::Map(art.library), art.image, frames.chain(shut).map(|art| art.image));
        let rect = sprite.as_ref().and_then(|sprite| piece.place(at, art, sprite.shape));
        let is_in_view = rect.is_some_and(|rect| rect.overlaps(self.view_px));
        // An animation can have empty frames.
        self.is_animated |= piece.is_animated()
            && !self.style.schematic
            && (is_in_view || sprite.is_none() && self.shape(piece.art(0), piece.layer).is_some());
        // What is still goes into the picture cache's margin too, which then needs no repair as it scrolls into view.
        let is_shown = |rect: &Rect| is_in_view || !piece.is_animated() && rect.overlaps(self.list.cached_px);
        if let Some((rect, sprite)) = rect.filter(is_shown).zip(sprite) {
            self.list.objects.push(self.sprite(rect, sprite.bitmap, Part::Map(piece.layer), piece.additive));
        }
    }

    pub fn cell_lights(&mut self) {
        let reach = Self::LIGHT_REACH_CELLS;
        for (at, cell) in
            self.regions.cells_in(self.view_cells.grown(reach, reach)).filter(|(_, cell)| draw::has_light(cell))
        {
            let shape = cell.front.filter(|_| cell.front_animation != 0).and_then(|art| self.shape(art, Layer::Front));
            draw::cell_light(cell, at, shape).inspect(|ellipse| self.light(*ellipse, [255; 3]));
        }
    }

    pub fn light(&mut self, ellipse: Rect, color: [u8; 3]) {
        if self.list.ambient.is_some() && ellipse.overlaps(self.view_px) {
            self.list.lights.push(Light { ellipse, color });
        }
    }
}
