//! Walks each tile's quadtree to find the chunks in view, and gives each its treatment.

use glam::{DVec3, IVec2};
use realmview_formats::wow::adt::Chunk;
use realmview_formats::wow::grid::{CHUNK_YARDS, TILE_CHUNKS};
use realmview_worker::order;

use super::geometry::{Bounds, TILE_SIDE_CHUNKS, tile_corner};
use super::settings::TerrainSettings;
use super::sight::{Overlap, Sight};
use super::skyline::Skyline;
use super::tiles::{LoadedTile, Tiles, chunk_place};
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
    bounds: Bounds,
    /// From the eye, level with the ground.
    level_yards: f32,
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

pub struct Selection<'a> {
    /// Nearest first.
    pub chunks: Vec<Selected<'a>>,
    /// The quadtree nodes at which testing stopped with a yes, each with its level.
    pub nodes: Vec<(Bounds, usize)>,
    skyline: Skyline,
    /// `None` if ground that is lost in the fog has to be drawn all the same.
    fog: Option<Fog>,
}

struct Fog {
    eye: DVec3,
    view_distance: f64,
    void_below: f32,
}

impl Fog {
    /// Below the horizon, what is all fog has only fog behind it, unless it lies under the floor of the world.
    fn hides(&self, bounds: Bounds) -> bool {
        let eye_height = self.eye.z as f32;
        let to_floor = (self.void_below / (bounds.min.z - eye_height)).min(1.0);
        bounds.max.z < eye_height
            && f64::from(bounds.offset_from(self.eye).truncate().length() * to_floor) >= self.view_distance
    }
}

impl<'a> Selection<'a> {
    pub fn new(tiles: &'a Tiles, sight: &Sight, settings: &TerrainSettings) -> Self {
        let skyline = Skyline::new(sight.eye, tiles.closed_around(sight.eye, settings.view_distance));
        let shows_far_ground = !settings.layers.fog || settings.has_overlay() || settings.freeze_culling;
        let (eye, view_distance) = (sight.eye, settings.view_distance);
        let fog = (!shows_far_ground).then(|| Fog { eye, view_distance, void_below: tiles.void_below(eye) });
        let mut selection = Self { chunks: Vec::new(), nodes: Vec::new(), skyline, fog };
        for (_, tile) in tiles.cache.active() {
            let top = tile.data.quadtree.len() - 1;
            Walk { tile, sight, settings, found: &mut selection }.visit(top, IVec2::ZERO, false);
        }
        let Self { chunks, skyline, .. } = &mut selection;
        order::sort_by_key(chunks, |chunk| chunk.level_yards.to_bits().into());
        chunks.retain(|selected| skyline.add(selected.bounds, selected.chunk().holes != 0));
        selection
    }

    /// Whether ground beyond the chunks would add nothing to the picture.
    pub fn hides(&self, bounds: Bounds) -> bool {
        self.is_lost_in_fog(bounds) || self.skyline.hides(bounds)
    }

    fn is_lost_in_fog(&self, bounds: Bounds) -> bool {
        self.fog.as_ref().is_some_and(|fog| fog.hides(bounds))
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
        if self.found.is_lost_in_fog(bounds) {
            return;
        }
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
        let (distance_yards, level_yards) = (offset.length(), offset.truncate().length());
        let is_far = self.settings.layers.fog && f64::from(level_yards) >= self.settings.view_distance;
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
        self.found.chunks.push(Selected {
            tile: self.tile,
            index,
            bounds,
            level_yards,
            size_px,
            treatment,
            coarse_mesh,
        });
    }
}
