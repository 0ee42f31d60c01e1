//! The map in view, kept in a texture at 1:1. The texture wraps around, so a frame draws only the blocks that came into
//! view or changed, and all of it reaches the canvas as one quad.

use std::hash::{Hash, Hasher};

use glam::IVec2;
use realmview_formats::mir::{CELL_SIZE_PX, Rect};
use rustc_hash::FxHasher;

use crate::mir::display::{Fill, Quad};

/// One tile of ground.
const BLOCK_PX: IVec2 = IVec2::new(2 * CELL_SIZE_PX.x, 2 * CELL_SIZE_PX.y);
/// 44 MB: enough for a 4K canvas.
const MOST_TEXELS: i64 = 11 << 20;

/// The part of a quad that lies in one block.
pub struct Patch<'a> {
    pub quad: &'a Quad,
    /// Where all of the quad would lie in the texture.
    pub whole: Rect,
    pub part: Rect,
}

/// What brings the texture up to date, in texels.
#[derive(Default)]
pub struct Repairs<'a> {
    pub to_erase: Vec<Rect>,
    /// In the order of drawing.
    pub patches: Vec<Patch<'a>>,
}

/// What each block of the texture holds. The texture is the renderer's.
pub struct PictureCache {
    blocks: IVec2,
    /// A hash of each block's quads, or `None` until it is first drawn.
    contents: Vec<Option<u64>>,
}

impl PictureCache {
    /// One that holds `area_px`, unless that takes too large a texture.
    pub fn for_area(area_px: Rect, device_limit: u32) -> Option<Self> {
        let (blocks, size) = (area_px.size() / BLOCK_PX, area_px.size().as_i64vec2());
        (size.min_element() > 0
            && size.max_element() <= i64::from(device_limit)
            && size.element_product() <= MOST_TEXELS)
            .then(|| Self { blocks, contents: vec![None; blocks.element_product() as usize] })
    }

    /// The map pixels to keep for a view: whole blocks, and as many wherever the view lies.
    pub fn area_for(view_px: Rect) -> Rect {
        let blocks = (view_px.size() + 2 * BLOCK_PX - 2) / BLOCK_PX;
        Rect::at(view_px.min.div_euclid(BLOCK_PX), blocks).times(BLOCK_PX)
    }

    pub fn size(&self) -> IVec2 {
        self.blocks * BLOCK_PX
    }

    /// Whether it is large enough for the area, and not wastefully so.
    pub fn suits(&self, area_px: Rect) -> bool {
        let needed = area_px.size() / BLOCK_PX;
        needed.cmple(self.blocks).all() && self.blocks.element_product() <= 2 * needed.element_product()
    }

    /// The caller must carry the repairs out. Blocks erased while `is_opaque` do not serve once it is not.
    pub fn update<'a>(&mut self, area_px: Rect, is_opaque: bool, quads: &'a [Quad]) -> Repairs<'a> {
        let area = area_px.in_units_of(BLOCK_PX);
        let nth = |block: IVec2| ((block.y - area.min.y) * area.size().x + block.x - area.min.x) as usize;
        let blocks_under = |quad: &Quad| quad.rect.in_units_of(BLOCK_PX).intersection(area).points();

        let mut hashers = vec![FxHasher::with_seed(is_opaque.into()); area.size().element_product() as usize];
        for quad in quads {
            let hash = hash_of(quad);
            blocks_under(quad).for_each(|block| hashers[nth(block)].write_u64(hash));
        }
        let mut repairs = Repairs::default();
        let mut stale = vec![None; hashers.len()];
        for (block, hash) in area.points().zip(hashers.iter().map(Hasher::finish)) {
            let slot = block.rem_euclid(self.blocks);
            let held = self.contents[(slot.y * self.blocks.x + slot.x) as usize].replace(hash);
            if held != Some(hash) {
                let texels = Rect::at(slot * BLOCK_PX, BLOCK_PX);
                repairs.to_erase.extend(held.map(|_| texels));
                stale[nth(block)] = Some(texels);
            }
        }
        for (quad, block) in quads.iter().flat_map(|quad| blocks_under(quad).map(move |block| (quad, block))) {
            if let Some(texels) = stale[nth(block)] {
                let whole = quad.rect.moved(texels.min - block * BLOCK_PX);
                repairs.patches.push(Patch { quad, whole, part: whole.intersection(texels) });
            }
        }
        repairs
    }
}

fn hash_of(quad: &Quad) -> u64 {
    let mut hasher = FxHasher::default();
    (quad.rect.min, quad.rect.max).hash(&mut hasher);
    match &quad.fill {
        Fill::Image(bitmap, blend) => (bitmap.id, blend).hash(&mut hasher),
        Fill::Solid(color) => color.hash(&mut hasher),
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_blocks_that_changed_are_drawn() {
        let view_px = Rect::from([1000, 1000, 1640, 1360]);
        let mut cache = PictureCache::for_area(PictureCache::area_for(view_px), 2048).unwrap();
        let mut stale_blocks = |view_px: Rect, odd_cell: IVec2| {
            let area_px = PictureCache::area_for(view_px);
            let color = |at: IVec2| [at.x as u8, at.y as u8, u8::from(at == odd_cell), 255];
            let cell = |at| Quad::solid(Rect::at(at, IVec2::ONE).times(CELL_SIZE_PX), color(at));
            let cells: Vec<_> = area_px.in_units_of(CELL_SIZE_PX).points().map(cell).collect();
            let Repairs { to_erase, patches } = cache.update(area_px, false, &cells);
            (to_erase.len(), patches.len() / 4)
        };
        assert_eq!(stale_blocks(view_px, IVec2::ZERO), (0, 8 * 7));
        assert_eq!(stale_blocks(view_px.moved(IVec2::new(5, 3)), IVec2::ZERO), (0, 0));
        assert_eq!(stale_blocks(view_px.moved(BLOCK_PX.with_y(0)), IVec2::ZERO), (7, 7));
        assert_eq!(stale_blocks(view_px.moved(BLOCK_PX.with_y(0)), IVec2::new(30, 35)), (1, 1));
    }

    #[test]
    fn the_area_holds_the_view_and_keeps_its_size() {
        for (size, start) in (1..300).flat_map(|size| (-BLOCK_PX.x..BLOCK_PX.x).map(move |start| (size, start))) {
            let view_at = |start| Rect::at(IVec2::splat(start), IVec2::splat(size));
            let area_px = PictureCache::area_for(view_at(start));
            assert_eq!(area_px.intersection(view_at(start)), view_at(start));
            assert_eq!(area_px.size(), PictureCache::area_for(view_at(0)).size());
        }
    }
}
