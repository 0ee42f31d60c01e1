//! The floor in view, kept in a texture at 1:1. The texture wraps around, so scrolling draws only the blocks that come
//! into view, and the whole floor reaches the canvas as one quad.

use glam::IVec2;
use realmview_formats::mir::{CELL_SIZE_PX, Rect};

use crate::mir::display::{Fill, Quad};

pub const BLOCK_PX: IVec2 = IVec2::new(4 * CELL_SIZE_PX.x, 4 * CELL_SIZE_PX.y);
/// 44 MB: enough for a 4K canvas.
const MOST_TEXELS: i64 = 11 << 20;

/// What identifies a quad's picture, without keeping its pixels alive.
#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Bitmap(u32),
    Color([u8; 4]),
}

/// A block of the texture to draw again.
pub struct Stale<'a> {
    pub texels: Rect,
    pub must_erase: bool,
    /// From map pixels to texels.
    pub shift: IVec2,
    pub quads: Vec<&'a Quad>,
}

/// What each block of the texture holds. The texture is the renderer's.
pub struct FloorCache {
    blocks: IVec2,
    contents: Vec<Vec<(Rect, Ink)>>,
}

impl FloorCache {
    /// One that holds `view_px` wherever it lies, unless that takes too large a texture.
    pub fn for_view(view_px: IVec2, device_limit: u32) -> Option<Self> {
        let blocks = Self::blocks_for(view_px);
        let size = (blocks * BLOCK_PX).as_i64vec2();
        (size.max_element() <= i64::from(device_limit) && size.element_product() <= MOST_TEXELS)
            .then(|| Self { blocks, contents: vec![Vec::new(); blocks.element_product() as usize] })
    }

    fn blocks_for(view_px: IVec2) -> IVec2 {
        (view_px + 2 * CELL_SIZE_PX + BLOCK_PX) / BLOCK_PX + 1
    }

    /// The map pixels to keep for a view: a cell more all round, in whole blocks.
    pub fn area_for(view_px: Rect) -> Rect {
        view_px.grown(CELL_SIZE_PX, CELL_SIZE_PX).in_units_of(BLOCK_PX).times(BLOCK_PX)
    }

    pub fn size(&self) -> IVec2 {
        self.blocks * BLOCK_PX
    }

    /// Whether it is large enough for the view, and not wastefully so.
    pub fn suits(&self, view_px: IVec2) -> bool {
        let needed = Self::blocks_for(view_px);
        needed.cmple(self.blocks).all() && self.blocks.element_product() <= 2 * needed.element_product()
    }

    /// The blocks of `area_px` that do not hold their part of `floor`. The caller must draw them.
    pub fn update<'a>(&mut self, area_px: Rect, floor: &'a [Quad]) -> Vec<Stale<'a>> {
        let area = area_px.in_units_of(BLOCK_PX);
        let mut by_block = vec![Vec::new(); area.size().element_product() as usize];
        for quad in floor {
            for block in quad.rect.in_units_of(BLOCK_PX).intersection(area).points().map(|block| block - area.min) {
                by_block[(block.y * area.size().x + block.x) as usize].push(quad);
            }
        }
        let stale = area.points().zip(by_block).filter_map(|(block, quads)| {
            let slot = block.rem_euclid(self.blocks);
            let shift = (slot - block) * BLOCK_PX;
            let wanted = quads.iter().map(|quad| match &quad.fill {
                Fill::Image(bitmap, _) => (quad.rect.moved(shift), Ink::Bitmap(bitmap.id)),
                Fill::Solid(color) => (quad.rect.moved(shift), Ink::Color(*color)),
            });
            let held = &mut self.contents[(slot.y * self.blocks.x + slot.x) as usize];
            if wanted.clone().eq(held.iter().copied()) {
                return None;
            }
            let must_erase = !std::mem::replace(held, wanted.collect()).is_empty();
            Some(Stale { texels: Rect::at(slot * BLOCK_PX, BLOCK_PX), must_erase, shift, quads })
        });
        stale.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_blocks_that_changed_are_drawn() {
        let view_px = Rect::from([1000, 1000, 1640, 1360]);
        let mut cache = FloorCache::for_view(view_px.size(), 2048).unwrap();
        let mut stale_blocks = |view_px: Rect, odd_cell: IVec2| {
            let area_px = FloorCache::area_for(view_px);
            let color = |at: IVec2| [at.x as u8, at.y as u8, u8::from(at == odd_cell), 255];
            let cell = |at| Quad::solid(Rect::at(at, IVec2::ONE).times(CELL_SIZE_PX), color(at));
            cache.update(area_px, &area_px.in_units_of(CELL_SIZE_PX).points().map(cell).collect::<Vec<_>>()).len()
        };
        assert_eq!(stale_blocks(view_px, IVec2::ZERO), 5 * 4);
        assert_eq!(stale_blocks(view_px.moved(IVec2::new(5, 3)), IVec2::ZERO), 0);
        assert_eq!(stale_blocks(view_px.moved(BLOCK_PX.with_y(0)), IVec2::ZERO), 4);
        assert_eq!(stale_blocks(view_px.moved(BLOCK_PX.with_y(0)), IVec2::new(30, 35)), 1);
    }

    #[test]
    fn the_area_always_fits() {
        for (size, start) in (1..500).flat_map(|size| (0..BLOCK_PX.x).map(move |start| (size, start))) {
            let area_px = FloorCache::area_for(Rect::at(IVec2::splat(start), IVec2::splat(size)));
            assert!(area_px.size().cmple(FloorCache::blocks_for(IVec2::splat(size)) * BLOCK_PX).all());
        }
    }
}
