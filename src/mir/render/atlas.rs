//! One texture that holds what is on screen, and as much of what was as fits. It starts small and grows as needed.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::mir::display::Bitmap;

const SMALLEST: IVec2 = IVec2::new(1024, 1024);
/// 64 MB.
const LONGEST_SIDE: i32 = 4096;

struct Slot {
    allocation: AllocId,
    origin: IVec2,
    last_frame: u32,
    is_uploaded: bool,
}

/// Where each bitmap lies. The texture is the renderer's.
pub struct Atlas {
    size: IVec2,
    longest_side: i32,
    allocator: AtlasAllocator,
    slots: FxHashMap<u32, Slot>,
    frame: u32,
}

impl Atlas {
    pub fn new(device_limit: u32) -> Self {
        let allocator = AtlasAllocator::new(size2(SMALLEST.x, SMALLEST.y));
        let longest_side = device_limit.min(LONGEST_SIDE as u32) as i32;
        Self { size: SMALLEST, longest_side, allocator, slots: FxHashMap::default(), frame: 0 }
    }

    /// When it changes, the texture must be made anew.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Finds room for a frame's bitmaps: by evicting the least recently drawn, packing anew or growing, in that order.
    /// If even the largest atlas is too small, [`Atlas::place`] will say so.
    pub fn admit(&mut self, mut bitmaps: Vec<&Bitmap>) {
        self.frame += 1;
        let mut are_all_here = true;
        for bitmap in &bitmaps {
            are_all_here &= self.slots.get_mut(&bitmap.id).map(|slot| slot.last_frame = self.frame).is_some();
        }
        if are_all_here {
            return;
        }
        bitmaps.sort_unstable_by_key(|bitmap| (-bitmap.size.y, bitmap.id));
        bitmaps.dedup_by_key(|bitmap| bitmap.id);
        let mut stale = None;
        if bitmaps.iter().all(|bitmap| self.allocate_evicting(bitmap, &mut stale)) {
            return;
        }
        let area: i64 = bitmaps.iter().map(|bitmap| i64::from(bitmap.size.element_product())).sum();
        loop {
            self.clear();
            // A nearly full atlas would have to be packed anew every few frames.
            let is_roomy = area * 4 <= i64::from(self.size.element_product()) * 3;
            if (is_roomy && bitmaps.iter().all(|bitmap| self.allocate(bitmap))) || !self.grow() {
                return;
            }
        }
    }

    fn grow(&mut self) -> bool {
        let size = self.size * if self.size.x == self.size.y { IVec2::new(2, 1) } else { IVec2::new(1, 2) };
        if size.x <= self.longest_side {
            self.size = size;
        }
        self.size == size
    }

    pub fn clear(&mut self) {
        self.allocator = AtlasAllocator::new(size2(self.size.x, self.size.y));
        self.slots.clear();
    }

    fn allocate(&mut self, bitmap: &Bitmap) -> bool {
        if self.slots.contains_key(&bitmap.id) {
            return true;
        }
        let Some(room) = self.allocator.allocate(size2(bitmap.size.x, bitmap.size.y)) else { return false };
        let origin = IVec2::new(room.rectangle.min.x, room.rectangle.min.y);
        self.slots.insert(bitmap.id, Slot { allocation: room.id, origin, last_frame: self.frame, is_uploaded: false });
        true
    }

    /// `stale` lists the slots that may go, the oldest last. It is filled when first needed.
    fn allocate_evicting(&mut self, bitmap: &Bitmap, stale: &mut Option<Vec<(u32, u32)>>) -> bool {
        while !self.allocate(bitmap) {
            let stale = stale.get_or_insert_with(|| {
                let ages = self.slots.iter().map(|(id, slot)| (self.frame - slot.last_frame, *id));
                let mut stale: Vec<_> = ages.filter(|(age, _)| *age > 0).collect();
                stale.sort_unstable();
                stale
            });
            let Some(slot) = stale.pop().and_then(|(_, id)| self.slots.remove(&id)) else { return false };
            self.allocator.deallocate(slot.allocation);
        }
        true
    }

    /// The bitmap's top left, and whether the caller must now upload it. `None` if the atlas is full.
    pub fn place(&mut self, bitmap: &Bitmap) -> Option<(IVec2, bool)> {
        self.allocate(bitmap);
        let slot = self.slots.get_mut(&bitmap.id)?;
        Some((slot.origin, !std::mem::replace(&mut slot.is_uploaded, true)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use realmview_formats::mir::Rect;

    use super::*;

    fn bitmap(id: u32) -> Bitmap {
        let size = [[96, 64], [48, 32], [48, 600], [48, 133], [384, 512], [1, 1]][id as usize % 6];
        Bitmap { id, size: size.into(), rgba: Vec::new() }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_frame_that_fits_gets_room_without_overlap(frames in prop::collection::vec((0..3000_u32, 1..60_u32), 1..30)) {
            let mut atlas = Atlas::new(2048);
            let mut uploaded: Vec<(u32, Rect)> = Vec::new();
            for (first, count) in frames {
                let bitmaps: Vec<Bitmap> = (first..first + count).map(bitmap).collect();
                let size = atlas.size();
                atlas.admit(bitmaps.iter().collect());
                uploaded.retain(|_| atlas.size() == size);
                for bitmap in &bitmaps {
                    let (origin, is_new) = atlas.place(bitmap).unwrap();
                    let rect = Rect::at(origin, bitmap.size);
                    prop_assert!(rect.max.cmple(atlas.size()).all());
                    if is_new {
                        uploaded.retain(|(_, other)| !other.overlaps(rect));
                        uploaded.push((bitmap.id, rect));
                    }
                }
                for bitmap in &bitmaps {
                    let rect = Rect::at(atlas.place(bitmap).unwrap().0, bitmap.size);
                    prop_assert!(uploaded.contains(&(bitmap.id, rect)), "its texels were overwritten");
                }
            }
        }
    }

    #[test]
    fn touring_evicts_instead_of_growing() {
        let mut atlas = Atlas::new(8192);
        for first in 0..500 {
            atlas.admit((first..first + 6).map(bitmap).collect::<Vec<_>>().iter().collect());
        }
        assert_eq!(atlas.size(), SMALLEST);
    }

    #[test]
    fn the_largest_image_fits_an_emptied_atlas() {
        let largest = |id| Bitmap { id, size: IVec2::splat(realmview_formats::mir::MAX_IMAGE_SIDE), rgba: Vec::new() };
        let (mut atlas, first, second) = (Atlas::new(2048), largest(0), largest(1));
        atlas.admit(vec![&first, &second]);
        assert!(atlas.place(&first).is_some() && atlas.place(&second).is_none());
        atlas.clear();
        assert_eq!(atlas.place(&second), Some((IVec2::ZERO, true)));
    }
}
