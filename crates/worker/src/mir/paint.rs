//! Coarse pictures of a map, painted from shrunk images in the client's order.

use glam::IVec2;
use realmview_formats::mir::draw::{self, Piece};
use realmview_formats::mir::{Art, CELL_SIZE_PX, Cells, Rect};
use serde::{Deserialize, Serialize};

use super::sprite::shrink;
use super::style::{premultiplied, times};
use super::{Blend, Color, Detail, RawCells, Sprite, Style};
use crate::order::sort_by_key;
use crate::{FileRef, Files, Job, LoadError};

/// The images that a picture needs, at its level's detail. Those that do not exist are `None`.
pub type Thumbnails = Vec<(Art, Option<Sprite>)>;

/// The cells whose images can reach into `cells`.
pub fn cells_drawing_into(cells: Rect) -> Rect {
    cells.grown(IVec2::new(8, 3), IVec2::new(3, draw::ROWS_BELOW))
}

pub(super) struct Canvas {
    area: Rect,
    /// A texel covers 2^`level` map pixels each way.
    level: u8,
    texels: Rect,
    rgba: Vec<[u8; 4]>,
}

impl Canvas {
    /// For a picture of the cells `area` that will be finished at `level`.
    pub fn new(area: Rect, level: u8) -> Self {
        let level = level.min(Detail::COARSEST_LEVEL);
        let texels = area.times(CELL_SIZE_PX >> level);
        Self { area, level, texels, rgba: vec![[0; 4]; texels.size().element_product() as usize] }
    }

    fn blend(&mut self, rect: Rect, source: impl Fn(IVec2) -> [u8; 4]) {
        let width = self.texels.size().x;
        for at in rect.intersection(self.texels).points() {
            let (over, within) = (source(at - rect.min), at - self.texels.min);
            let under = &mut self.rgba[(within.y * width + within.x) as usize];
            *under = std::array::from_fn(|channel| over[channel].saturating_add(times(under[channel], 255 - over[3])));
        }
    }

    pub fn fill_cell(&mut self, at: IVec2, color: Color) {
        let color = premultiplied(color);
        self.blend(Rect::at(at, IVec2::ONE).times(CELL_SIZE_PX >> self.level), |_| color);
    }

    fn piece(&mut self, at: IVec2, piece: Piece, sprite: &Sprite, blend: Blend) {
        let Some(rect_px) = piece.place(at, piece.art(0), sprite.shape) else { return };
        let size = Detail::Level(self.level).texels(sprite.shape.size());
        let foot = (IVec2::new(rect_px.min.x, rect_px.max.y) + (1 << self.level) / 2) >> self.level;
        let pixels = sprite.rgba.as_chunks().0;
        self.blend(Rect::at(foot - IVec2::new(0, size.y), size), |texel| {
            let pixel @ [red, green, blue, _] = pixels[(texel.y * size.x + texel.x) as usize];
            match blend {
                Blend::Normal => pixel,
                Blend::Additive => [red, green, blue, 0],
                // A shrunk image's alpha is mostly the share of its pixels that were not transparent.
                Blend::Opacity(share) | Blend::Faded(share) => pixel.map(|channel| times(channel, share)),
            }
        });
    }

    pub fn map<'a>(&mut self, cells: &Cells, style: Style, sprite: impl Fn(Art) -> Option<&'a Sprite>) {
        let area = self.area;
        let own_cells = || cells.iter().filter(|(at, _)| area.contains(*at));
        for (at, cell) in own_cells() {
            style.ground(cell, at).inspect(|color| self.fill_cell(at, *color));
        }
        let floor = cells
            .iter()
            .flat_map(|(at, cell)| draw::floor(cell, at, false).map(move |piece| (at, piece, Blend::Normal)));
        let objects = cells.iter().flat_map(|(at, cell)| {
            draw::objects(cell, false).map(move |piece| (at, piece, style.blend(piece.additive)))
        });
        for (at, piece, blend) in floor.chain(objects).filter(|(_, piece, _)| style.shows(piece.layer)) {
            sprite(piece.art(0)).inspect(|sprite| self.piece(at, piece, sprite, blend));
        }
        for (at, cell) in own_cells().filter(|_| style.has_overlays()) {
            let lacks_art = || draw::pieces(cell, at).any(|piece| sprite(piece.art(0)).is_none());
            style.overlays(cell, lacks_art).for_each(|color| self.fill_cell(at, color));
        }
    }

    /// The pixels at `level`, with premultiplied alpha.
    pub fn finish(self, level: u8) -> Vec<[u8; 4]> {
        shrink(self.rgba, self.texels.size(), level - self.level, 0)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    /// With premultiplied alpha, top row first.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
    /// The ellipses that its cells light, in map pixels.
    pub lights: Vec<Rect>,
}

/// Paints the cells `area` of a map, with a texel for 2^`level` pixels each way.
#[derive(Serialize, Deserialize)]
pub struct PageJob {
    pub area: Rect,
    pub level: u8,
    pub style: Style,
    /// Those of [`cells_drawing_into`] the area.
    pub cells: RawCells,
    pub thumbnails: Thumbnails,
}

impl Job for PageJob {
    const NAME: &'static str = "mir-page";
    type Output = Page;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.cells.map.file)
    }

    async fn run(mut self, _: &dyn Files) -> Result<Page, LoadError> {
        let cells = self.cells.parse()?;
        sort_by_key(&mut self.thumbnails, |(art, _)| art.rank());
        let sprite =
            |art| self.thumbnails[self.thumbnails.binary_search_by_key(&art, |(art, _)| *art).ok()?].1.as_ref();
        let mut canvas = Canvas::new(self.area, self.level);
        canvas.map(&cells, self.style, sprite);
        let lights = cells.iter().filter(|(at, cell)| draw::has_light(cell) && self.area.contains(*at));
        let lights =
            lights.filter_map(|(at, cell)| draw::cell_light(cell, at, cell.front.and_then(sprite).map(|it| it.shape)));
        Ok(Page { lights: lights.collect(), rgba: canvas.finish(self.level).into_flattened() })
    }
}
