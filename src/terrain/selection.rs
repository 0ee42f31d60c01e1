//! Walks each tile's quadtree to find the chunks in view, and gives each its treatment.

use glam::IVec2;
use realmview_formats::wow::adt::Chunk;
use realmview_formats::wow::grid::{CHUNK_YARDS, TILE_CHUNKS};

use super::geometry::{Bounds, TILE_SIDE_CHUNKS, tile_corner};
use super::settings::TerrainSettings;
use super::sight::{Overlap, Sight};
use super::tiles::{LoadedTile, chunk_place};
use crate::settings::Lod;

/// Within this distance a chunk always has the full mesh, since the cells' centres carry normals and colours too.
const NEAR_YARDS: f32 = 130.0;
/// Beyond it, the coarse mesh serves where it is out by less than this angle: three pixels of a 720-line picture.
const LOD_ERROR_RADIANS: f32 = 0.0045;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    Near,
    Middle,
    /// Wholly in fog.
    Far,
}

#[derive(Clone, Copy)]
pub struct Selected<'a> {
    pub tile: &'a LoadedTile,
    pub index: usize,
    pub distance_yards: f32,
    pub size_px: f32,
    pub treatment: Treatment,
    pub coarse_mesh: bool,
}

impl<'a> Selected<'a> {
    pub fn chunk(&self) -> &'a Chunk {
        &self.tile.data.tile.chunks[self.index]
    }

    pub fn place(&self) -> IVec2 {
        chunk_place(self.tile.key, self.index)
    }
}

#[derive(Default)]
pub struct Selection<'a> {
    /// Nearest first.
    pub chunks: Vec<Selected<'a>>,
    /// The quadtree nodes at which testing stopped with a yes, each with its level.
    pub nodes: Vec<(Bounds, usize)>,
}

impl<'a> Selection<'a> {
    pub fn new(tiles: &[&'a LoadedTile], sight: &Sight, settings: &TerrainSettings) -> Self {
        let mut selection = Self::default();
        for tile in tiles {
            Walk { tile, sight, settings, found: &mut selection }.visit(
                tile.data.quadtree.len() - 1,
                IVec2::ZERO,
                false,
            );
        }
        selection.chunks.sort_unstable_by_key(|chunk| chunk.distance_yards.to_bits());
        selection
    }
}

struct Walk<'a, 'b> {
    tile: &'a LoadedTile,
    sight: &'b Sight,
    settings: &'b TerrainSettings,
    found: &'b mut Selection<'a>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, level: usize, node: IVec2, mut is_inside: bool) {
        let index = node.y as usize * (TILE_CHUNKS >> level) + node.x as usize;
        let first_chunk = tile_corner(self.tile.key) * TILE_SIDE_CHUNKS + (node << level as i32);
        let bounds = Bounds::of_chunks(first_chunk, 1 << level, self.tile.data.quadtree[level][index]);
        if !is_inside {
            match self.sight.overlap(bounds) {
                Overlap::Outside => return,
                overlap => is_inside = overlap == Overlap::Inside || level == 0,
            }
            self.found.nodes.extend(is_inside.then_some((bounds, level)));
        }
        if level == 0 {
            return self.select(index, bounds);
        }
        for child in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            self.visit(level - 1, node * 2 + child, is_inside);
        }
    }

    fn select(&mut self, index: usize, bounds: Bounds) {
        let offset = bounds.offset_from(self.sight.eye);
        let distance_yards = offset.length();
        let is_far = self.settings.layers.fog && f64::from(offset.truncate().length()) >= self.settings.view_distance;
        let error = self.tile.data.shapes[index].lod_error;
        let coarse_mesh = match self.settings.lod {
            Lod::High => false,
            Lod::Low => true,
            Lod::Auto => is_far || (distance_yards > NEAR_YARDS && error < distance_yards * LOD_ERROR_RADIANS),
        };
        let treatment = match (is_far, coarse_mesh) {
            (true, _) => Treatment::Far,
            (false, true) => Treatment::Middle,
            (false, false) => Treatment::Near,
        };
        let size_px = CHUNK_YARDS as f32 * self.sight.px_a_yard(distance_yards);
        self.found.chunks.push(Selected { tile: self.tile, index, distance_yards, size_px, treatment, coarse_mesh });
    }
}
