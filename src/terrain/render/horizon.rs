//! The WDL's tiles, which stand wherever no real tile is drawn.

use std::rc::Rc;

use glam::{UVec2, UVec3};
use realmview_formats::wow::grid::MAP_TILES;
use realmview_formats::wow::wdl::{TILE_CORNERS, WdlTile};
use realmview_worker::order;

use super::Shot;
use crate::gpu::{Gpu, Texture, TextureSpec};
use crate::stream::TileKey;
use crate::terrain::geometry::{Bounds, distance_to_tile, tile_of};
use crate::terrain::horizon::REACH_YARDS;
use crate::terrain::selection::Selection;
use crate::terrain::sight::Overlap;
use crate::terrain::tiles::LoadedTile;

pub struct HorizonPool {
    /// The tiles' heights side by side, 64 to a row.
    pub heights: Texture,
    pub source: Rc<Vec<WdlTile>>,
    tiles: Vec<(TileKey, Bounds)>,
}

fn origin(index: usize) -> [usize; 2] {
    [index % MAP_TILES * TILE_CORNERS, index / MAP_TILES * TILE_CORNERS]
}

impl HorizonPool {
    pub fn new(gpu: &Gpu, tiles: Rc<Vec<WdlTile>>) -> Self {
        let [width, height] = [MAP_TILES, tiles.len().div_ceil(MAP_TILES).max(1)].map(|tiles| tiles * TILE_CORNERS);
        let mut texels = vec![0_i16; width * height];
        for (index, tile) in tiles.iter().enumerate() {
            let [left, top] = origin(index);
            for (y, row) in tile.corners.chunks_exact(TILE_CORNERS).enumerate() {
                texels[(top + y) * width + left..][..TILE_CORNERS].copy_from_slice(row);
            }
        }
        let size = UVec2::new(width as u32, height as u32);
        let heights = Texture::new(gpu, TextureSpec::new(size, wgpu::TextureFormat::R16Sint));
        heights.write(gpu, 0, UVec3::ZERO, size, bytemuck::cast_slice(&texels));

        let bounded = |tile: &WdlTile| {
            let range = [tile.corners.iter().min(), tile.corners.iter().max()]
                .map(|end| end.map_or(0.0, |&yards| yards.into()));
            (tile_of(tile.tile), Bounds::of_tile(tile_of(tile.tile), range))
        };
        Self { heights, tiles: tiles.iter().map(bounded).collect(), source: tiles }
    }

    /// For each tile to draw, nearest first: its place on the map, and that of its heights in the texture.
    pub fn instances(&self, shot: &Shot, drawn: &[&LoadedTile], selection: &Selection) -> Vec<[u16; 4]> {
        let is_shown = |&(key, bounds): &(TileKey, Bounds)| {
            distance_to_tile(shot.culling.eye, key) < shot.settings.view_distance + REACH_YARDS
                && shot.culling.overlap(bounds) != Overlap::Outside
                && drawn.iter().all(|tile| tile.key != key)
                && !selection.hides(bounds)
        };
        let mut shown: Vec<_> = self.tiles.iter().enumerate().filter(|(_, tile)| is_shown(tile)).collect();
        order::sort_by_key(&mut shown, |(_, (key, _))| distance_to_tile(shot.sight.eye, *key) as u64);
        shown
            .into_iter()
            .map(|(index, (key, _))| [key.x as u16, key.y as u16, origin(index)[0] as u16, origin(index)[1] as u16])
            .collect()
    }
}
