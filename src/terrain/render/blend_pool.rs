//! Blend maps on the GPU, each about as large as its chunk is on screen.
//!
//! Every active tile has one page with all its maps at 16 texels. Chunks in view that need more get a place on a page
//! of 32 or 64-texel maps.

use glam::{UVec2, UVec3};
use realmview_formats::wow::grid::TILE_CHUNKS;
use realmview_worker::terrain::blend_map;
use realmview_worker::terrain::tile::COARSE_BLEND_TEXELS;

use super::pages::{self, Key, Slots};
use crate::gpu::{Gpu, Texture};
use crate::terrain::selection::{Selected, Selection, Treatment};
use crate::terrain::tiles::LoadedTile;

const COARSE_SIDE: u32 = COARSE_BLEND_TEXELS as u32;
const PAGE_SIDE: u32 = COARSE_SIDE * TILE_CHUNKS as u32;
/// Of each size, in one frame. More would show as a stutter, or keep a still camera from answering at once.
const UPLOADS_WHILE_MOVING: usize = 32;
const UPLOADS_WHILE_STILL: usize = 192;
/// A map is swapped for the next larger once its texels would cover more pixels than this.
const MOST_PX_A_TEXEL: f32 = 1.375;

pub struct BlendPool {
    pub texture: Texture,
    /// A slot here is a whole page.
    tiles: Shelf,
    details: [Shelf; 2],
}

/// The pages that hold squares of one size.
struct Shelf {
    side: u32,
    slots: Slots,
    pages: Vec<u32>,
}

impl Shelf {
    fn new(side: u32) -> Self {
        Self { side, slots: Slots::default(), pages: Vec::new() }
    }

    fn slots_a_page(&self) -> u32 {
        (PAGE_SIDE / self.side).pow(2)
    }

    fn pages_needed(&self) -> usize {
        self.slots.end().div_ceil(self.slots_a_page()) as usize
    }

    fn origin(&self, slot: u32) -> UVec3 {
        let (across, within) = (PAGE_SIDE / self.side, slot % self.slots_a_page());
        (UVec2::new(within % across, within / across) * self.side)
            .extend(self.pages[(slot / self.slots_a_page()) as usize])
    }
}

fn key(selected: &Selected) -> Key {
    (selected.tile.serial, selected.index as u32)
}

fn wanted_side(selected: &Selected) -> u32 {
    if selected.treatment == Treatment::Far || blend_map::is_blank(selected.chunk()) {
        return COARSE_SIDE;
    }
    [COARSE_SIDE, 32].into_iter().find(|&side| selected.size_px <= side as f32 * MOST_PX_A_TEXEL).unwrap_or(64)
}

impl BlendPool {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = pages::array_texture(gpu, UVec2::splat(PAGE_SIDE), wgpu::TextureFormat::Rgba8Unorm);
        Self { texture, tiles: Shelf::new(PAGE_SIDE), details: [64, 32].map(Shelf::new) }
    }

    /// False if some maps had to wait for the next frame.
    pub fn hold(&mut self, gpu: &Gpu, active: &[&LoadedTile], selection: &Selection, is_moving: bool) -> bool {
        let most_uploads = if is_moving { UPLOADS_WHILE_MOVING } else { UPLOADS_WHILE_STILL };
        // The widest ring has 169 tiles, and the detail has what is left.
        let tile_limit = 176;
        let detail_pages = (pages::layer_limit(gpu) - tile_limit).min(512) / 2;
        let tile_keys: Vec<Key> = active.iter().map(|tile| (tile.serial, 0)).collect();
        let new_tiles = self.tiles.slots.hold(&tile_keys, usize::MAX, tile_limit);
        let new_details = self.details.each_mut().map(|shelf| {
            let chunks: Vec<&Selected> =
                selection.chunks.iter().filter(|chunk| wanted_side(chunk) == shelf.side).collect();
            let keys: Vec<Key> = chunks.iter().map(|chunk| key(chunk)).collect();
            let new = shelf.slots.hold(&keys, most_uploads, detail_pages * shelf.slots_a_page());
            new.into_iter().map(|(position, slot)| (chunks[position], slot)).collect::<Vec<_>>()
        });
        self.share_out_pages(gpu);

        for (position, slot) in new_tiles {
            self.texture.write(
                gpu,
                0,
                self.tiles.origin(slot),
                UVec2::splat(PAGE_SIDE),
                &active[position].data.coarse_blend,
            );
        }
        for (shelf, new) in self.details.iter().zip(&new_details) {
            for (selected, slot) in new {
                let texels = blend_map::texels(selected.chunk(), shelf.side as usize);
                self.texture.write(gpu, 0, shelf.origin(*slot), UVec2::splat(shelf.side), &texels);
            }
        }
        new_details.iter().all(|new| new.len() < most_uploads)
    }

    fn share_out_pages(&mut self, gpu: &Gpu) {
        let [fine, medium] = &mut self.details;
        let mut shelves = [&mut self.tiles, fine, medium];
        shelves.iter_mut().for_each(|shelf| shelf.pages.truncate(shelf.pages_needed()));
        let taken: Vec<u32> = shelves.iter().flat_map(|shelf| &shelf.pages).copied().collect();
        let mut free = (0..).filter(|page| !taken.contains(page));
        for shelf in &mut shelves {
            let lacking = shelf.pages_needed() - shelf.pages.len();
            shelf.pages.extend(free.by_ref().take(lacking));
        }
        let end = shelves.iter().flat_map(|shelf| &shelf.pages).max().map_or(0, |page| page + 1);
        pages::grow(gpu, &mut self.texture, end);
    }

    /// Left, top, page and side of the chunk's best map.
    pub fn place(&self, selected: &Selected) -> Option<[u16; 4]> {
        let detail = self
            .details
            .iter()
            .find_map(|shelf| Some(shelf.origin(shelf.slots.get(key(selected))?).extend(shelf.side)));
        let coarse = || {
            let within = selected.place().as_uvec2() % TILE_CHUNKS as u32 * COARSE_SIDE;
            Some(
                (self.tiles.origin(self.tiles.slots.get((selected.tile.serial, 0))?) + within.extend(0))
                    .extend(COARSE_SIDE),
            )
        };
        detail.or_else(coarse).map(|place| place.to_array().map(|value| value as u16))
    }
}
