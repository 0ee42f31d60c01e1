//! One texture that holds what a frame draws, and as much of what earlier ones did as fits. Its size follows the need.

use std::mem::replace;

use etagere::{AllocId, AtlasAllocator, size2};
use glam::IVec2;
use realmview_worker::order::sort_by_key;
use rustc_hash::FxHashMap;

use crate::mir::display::Bitmap;

/// Tall, as the strips of objects are.
const SMALLEST: IVec2 = IVec2::new(512, 1024);
/// 64 MB.
const LONGEST_SIDE: i32 = 4096;
/// How many times over a frame may fill the atlas with bitmaps for the picture cache.
const MOST_FILLS: i64 = 4;
/// An overflow adds this to the strain, and any other frame takes one off.
const STRAIN_OF_OVERFLOW: u32 = 16;
const MOST_STRAIN: u32 = 8 * STRAIN_OF_OVERFLOW;
/// After this many frames that need an eighth of the atlas or less, it is halved.
const SLACK_FRAMES: u32 = 200;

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
    newest_id: u32,
    strain: u32,
    slack_frames: u32,
}

impl Atlas {
    pub fn new(device_limit: u32) -> Self {
        let allocator = AtlasAllocator::new(size2(SMALLEST.x, SMALLEST.y));
        let longest_side = device_limit.min(LONGEST_SIDE as u32) as i32;
        Self {
            size: SMALLEST,
            longest_side,
            allocator,
            slots: FxHashMap::default(),
            frame: 0,
            newest_id: 0,
            strain: 0,
            slack_frames: 0,
        }
    }

    /// When it changes, the texture must be made anew.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Finds room for a frame's bitmaps: by evicting the least recently drawn, packing anew or growing, in that order.
    /// Those `for_cache` are seldom needed again, so they may overflow it. Then [`Atlas::place`] will say so.
    pub fn admit(&mut self, for_canvas: &[&Bitmap], for_cache: &[&Bitmap]) {
        self.frame += 1;
        self.strain = self.strain.saturating_sub(1);
        let mut bitmaps = [for_canvas, for_cache].concat();
        let (mut are_all_here, mut area_needed) = (true, 0);
        for bitmap in &bitmaps {
            let last_frame = self.slots.get_mut(&bitmap.id).map(|slot| replace(&mut slot.last_frame, self.frame));
            are_all_here &= last_frame.is_some();
            area_needed += if last_frame == Some(self.frame) { 0 } else { area_of(bitmap.size) };
        }
        let is_slack = self.size != SMALLEST && 8 * area_needed <= area_of(self.size);
        self.slack_frames = if is_slack { self.slack_frames + 1 } else { 0 };
        if self.slack_frames > SLACK_FRAMES {
            self.size /= if self.size.x == self.size.y { IVec2::new(2, 1) } else { IVec2::new(1, 2) };
            self.clear();
        } else if are_all_here {
            return;
        }
        let area = tallest_first(&mut bitmaps);
        let newest_id = bitmaps.iter().map(|bitmap| bitmap.id).fold(self.newest_id, u32::max);
        let has_new = replace(&mut self.newest_id, newest_id) != newest_id;
        let mut stale = None;
        if bitmaps.iter().all(|bitmap| self.allocate_evicting(bitmap, &mut stale)) {
            return;
        }
        // While images are still arriving, overflows are no sign that they will go on.
        self.strain += if has_new { 0 } else { STRAIN_OF_OVERFLOW };
        let canvas_area = tallest_first(&mut for_canvas.to_vec());
        loop {
            self.clear();
            // A nearly full atlas would have to be packed anew every few frames.
            let room = area_of(self.size) * 3 / 4;
            if area <= room && bitmaps.iter().all(|bitmap| self.allocate(bitmap)) {
                return;
            }
            self.clear();
            let may_overflow = self.strain <= MOST_STRAIN
                && canvas_area < area.min(room)
                && area - canvas_area <= MOST_FILLS * room
                && bitmaps.iter().all(|bitmap| bitmap.size.cmple(self.size).all());
            if may_overflow || !self.grow() {
                return;
            }
            self.strain = 0;
        }
    }

    fn grow(&mut self) -> bool {
        let size = self.size * if self.size.x == self.size.y { IVec2::new(1, 2) } else { IVec2::new(2, 1) };
        if size.y <= self.longest_side {
            self.size = size;
        }
        self.size == size
    }

    pub fn clear(&mut self) {
        self.allocator = AtlasAllocator::new(size2(self.size.x, self.size.y));
        self.slots.clear();
        self.slack_frames = 0;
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
                sort_by_key(&mut stale, |(age, _)| (*age).into());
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
        Some((slot.origin, !replace(&mut slot.is_uploaded, true)))
    }
}

fn area_of(size: IVec2) -> i64 {
    size.element_product().into()
}

/// Leaves each bitmap in once, and gives their area.
fn tallest_first(bitmaps: &mut Vec<&Bitmap>) -> i64 {
    sort_by_key(bitmaps, |bitmap| u64::from(!bitmap.size.y.unsigned_abs()) << 32 | u64::from(bitmap.id));
    bitmaps.dedup_by_key(|bitmap| bitmap.id);
    bitmaps.iter().map(|bitmap| area_of(bitmap.size)).sum()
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
                atlas.admit(&Vec::from_iter(&bitmaps), &[]);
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
            atlas.admit(&[], &Vec::from_iter(&Vec::from_iter((first..first + 6).map(bitmap))));
        }
        assert_eq!(atlas.size(), SMALLEST);
    }

    #[test]
    fn it_grows_for_overflows_that_go_on_and_shrinks_when_they_end() {
        let mut atlas = Atlas::new(8192);
        let screen: Vec<Bitmap> = (0..200).map(|nth| bitmap(6 * nth)).collect();
        let mut size_after = |frames: u32, bitmaps: &[Bitmap]| {
            (0..frames).for_each(|_| atlas.admit(&[], &Vec::from_iter(bitmaps)));
            atlas.size()
        };
        assert_eq!(size_after(3, &screen), SMALLEST);
        assert_eq!(size_after(30, &screen), IVec2::new(1024, 2048));
        assert_eq!(size_after(3 * SLACK_FRAMES, &screen[..5]), SMALLEST);
    }

    #[test]
    fn the_largest_image_fits_an_emptied_atlas() {
        let largest = |id| Bitmap { id, size: IVec2::splat(realmview_formats::mir::MAX_IMAGE_SIDE), rgba: Vec::new() };
        let (mut atlas, first, second) = (Atlas::new(2048), largest(0), largest(1));
        atlas.admit(&[], &[&first, &second]);
        assert!(atlas.place(&first).is_some() && atlas.place(&second).is_none());
        atlas.clear();
        assert_eq!(atlas.place(&second), Some((IVec2::ZERO, true)));
    }
}
