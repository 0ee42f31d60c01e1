//! The tiles around the camera, streamed through the ring cache.

use std::cell::LazyCell;
use std::rc::Rc;

use glam::{DVec2, DVec3, IVec2};
use realmview_formats::wow::adt::Chunk;
use realmview_formats::wow::dbc::LiquidKind;
use realmview_formats::wow::grid::{CHUNK_CELLS, CHUNK_VERTICES, TILE_CHUNKS, TILE_YARDS};
use realmview_formats::wow::problems::textures_by_number;
use realmview_worker::order;
use realmview_worker::terrain::tile::PackedTile;

use super::geometry::{Bounds, TILE_SIDE_CHUNKS, distance_to_tile, locate, tile_corner};
use super::map::Map;
use super::materials::{Material, Materials};
use super::sight::{Overlap, Sight};
use crate::stream::{Limits, Loaded, RingCache, Task, TileKey};

/// A load goes on while the camera is this close to wanting its tile again.
const WAVER_YARDS: f64 = TILE_YARDS / 4.0;
/// Where the ground of a tile that has not loaded is taken to be, counted from the eye.
const LIKELY_HEIGHTS: [f32; 2] = [-300.0, 100.0];
/// With no ground on show, one tile and its textures have the connection to themselves for this long at most.
const HEAD_START_SECONDS: f64 = 2.0;
/// Tiles whose borders differ by less show no crack worth the name.
const SEAM_YARDS: f32 = 0.1;
const LIMITS: Limits = Limits { spare_tiles: 16, spare_bytes: 192 << 20, parallel_loads: 3 };

pub struct LoadedTile {
    /// Differs for each load, so that the GPU's pools never take one tile for another.
    pub serial: u32,
    pub key: TileKey,
    pub data: Rc<PackedTile>,
    /// By the tile's own texture numbers; `None` where no layer uses the texture.
    pub ground: Vec<Option<Rc<Material>>>,
    /// By their type.
    pub liquids: Vec<(u16, LiquidKind, Rc<Material>)>,
    /// The lowest that the ground, or the liquid over it, comes.
    lowest_surface: f32,
}

impl LoadedTile {
    pub fn materials(&self) -> impl Iterator<Item = &Rc<Material>> {
        self.ground.iter().flatten().chain(self.liquids.iter().map(|(.., material)| material))
    }
}

pub struct Tiles {
    pub cache: RingCache<LoadedTile, Task<Option<PackedTile>>>,
    materials: Materials,
    ring: Vec<TileKey>,
    loads: u32,
    /// By the clock, and in the past once the head start is used up.
    head_start_ends: Option<f64>,
}

/// The tiles that a camera needs: a square of 3×3 or 5×5 and, beyond that, those that are not wholly in fog.
pub fn ring(eye: DVec3, view_distance: f64) -> Vec<TileKey> {
    let center = tile_corner(locate(eye.truncate()).0);
    let square = ((view_distance / TILE_YARDS).round() as i32).clamp(1, 2);
    let reach = (view_distance / TILE_YARDS).ceil() as i32;
    let mut ring = Vec::new();
    for offset in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y))) {
        let key = TileKey::finest(center.x + offset.x, center.y + offset.y);
        if offset.abs().max_element() <= square || distance_to_tile(eye, key) < view_distance {
            ring.push(key);
        }
    }
    ring
}

impl Tiles {
    pub fn new() -> Self {
        Self {
            cache: RingCache::new(LIMITS),
            materials: Materials::default(),
            ring: Vec::new(),
            loads: 0,
            head_start_ends: None,
        }
    }

    /// Tells whether there is something else to draw now.
    pub fn update(&mut self, map: &Map, sight: &Sight, view_distance: f64, clock: f64) -> bool {
        let eye = sight.eye;
        let ring_of = |eye| ring(eye, view_distance).into_iter().filter(|&key| map.has_tile(key));
        let mut wanted: Vec<TileKey> = ring_of(eye).collect();
        let moved = wanted != self.ring;
        self.ring.clone_from(&wanted);
        // The tile under the eye, then those in view, then the rest, each nearest first.
        order::sort_by_key(&mut wanted, |&key| {
            let is_aside = sight.overlap(Bounds::of_tile(key, LIKELY_HEIGHTS.map(|height| eye.z as f32 + height)))
                == Overlap::Outside;
            let rank = if key == locate(eye.truncate()).0 { 0 } else { 1 + u64::from(is_aside) };
            rank << 32 | distance_to_tile(eye, key) as u64
        });
        // The spares are the next ring out.
        self.cache.limits.spare_tiles = 8 * (view_distance / TILE_YARDS).ceil() as usize + 8;
        let close = LazyCell::new(|| {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].into_iter();
            corners.flat_map(|(x, y)| ring_of(eye + DVec3::new(x, y, 0.0) * WAVER_YARDS)).collect::<Vec<_>>()
        });
        self.cache.want(wanted, |key| close.contains(&key));

        let finish = |key, load: &mut Task<Option<PackedTile>>| {
            let Some(data) = load.take()? else { return Some(Loaded::Failed) };
            self.loads += 1;
            let bytes = data.bytes();
            Some(Loaded::Ready { tile: dress(map, &mut self.materials, key, data, self.loads), bytes })
        };
        let arrived = self.cache.collect(finish) | self.materials.advance();

        if self.cache.active().next().is_none() && self.cache.pending() > 0 {
            self.head_start_ends.get_or_insert(clock + HEAD_START_SECONDS);
        } else if self.head_start_ends.is_some() && self.pending() == self.cache.pending() {
            self.head_start_ends = None;
        }
        self.cache.limits.parallel_loads =
            if self.head_start_left(clock).is_some() { 1 } else { LIMITS.parallel_loads };
        self.cache.start(|key| map.context.loader.spawn(map.load_tile(key)));
        arrived | moved
    }

    /// In seconds.
    pub fn head_start_left(&self, clock: f64) -> Option<f64> {
        self.head_start_ends.map(|ends| ends - clock).filter(|left| *left > 0.0)
    }

    /// Tiles and textures that the active ring still waits for.
    pub fn pending(&self) -> u32 {
        let mut loading = Vec::new();
        for material in self.cache.active().flat_map(|(_, tile)| tile.materials()) {
            if material.is_loading() && !loading.contains(&material.id) {
                loading.push(material.id);
            }
        }
        self.cache.pending() + loading.len() as u32
    }

    /// The height of the dark floor under the world, counted from the eye and at least a yard below it.
    pub fn void_below(&self, eye: DVec3) -> f32 {
        let lowest = self.cache.active().map(|(_, tile)| tile.lowest_surface).reduce(f32::min);
        (lowest.unwrap_or(-1e9) - eye.z as f32).min(-1.0)
    }

    /// How far around the eye the ground is one unbroken sheet below it, holes aside.
    pub fn closed_around(&self, eye: DVec3, view_distance: f64) -> f32 {
        if self.ground_height(eye.truncate()).is_none_or(|ground| eye.z < ground + 1.0) {
            return 0.0;
        }
        let mut closed = view_distance;
        for (key, tile) in self.cache.active() {
            for side in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y] {
                let beside = TileKey::finest(key.x + side.x, key.y + side.y);
                let distance = distance_to_tile(eye, key).max(distance_to_tile(eye, beside));
                if distance < closed && self.get(beside).is_none_or(|other| !meets(&tile.data, other, side)) {
                    closed = distance;
                }
            }
        }
        closed as f32
    }

    pub fn get(&self, key: TileKey) -> Option<&Rc<PackedTile>> {
        self.cache.get(key).map(|tile| &tile.data)
    }

    pub fn chunk_at(&self, point: DVec2) -> Option<(&Chunk, [f32; 2])> {
        let (key, within) = locate(point);
        Some(self.get(key)?.tile.chunk_at(within))
    }

    pub fn ground_height(&self, point: DVec2) -> Option<f64> {
        self.chunk_at(point).map(|(chunk, within)| chunk.height_at(within).into())
    }

    pub fn surface_height(&self, point: DVec2) -> Option<f64> {
        self.chunk_at(point).map(|(chunk, within)| surface_height(chunk, within).into())
    }
}

/// Of the ground, or of the liquid over it.
pub fn surface_height(chunk: &Chunk, within: [f32; 2]) -> f32 {
    chunk.liquid_at(within).map_or(f32::MIN, |(height, _)| height).max(chunk.height_at(within))
}

/// Whether a tile and the one to that side of it agree on their border, going by the chunks' corners.
fn meets(tile: &PackedTile, other: &PackedTile, side: IVec2) -> bool {
    // Each border is asked about from both sides, and one answer is enough.
    let (last_chunk, chunk_step, last_vertex) = match side {
        IVec2::X => (TILE_CHUNKS - 1, TILE_CHUNKS, CHUNK_CELLS),
        IVec2::Y => ((TILE_CHUNKS - 1) * TILE_CHUNKS, 1, CHUNK_VERTICES - 1 - CHUNK_CELLS),
        _ => return true,
    };
    (0..TILE_CHUNKS).map(|along| along * chunk_step).all(|chunk| {
        let ours = tile.tile.chunks[last_chunk + chunk].heights[last_vertex];
        (ours - other.tile.chunks[chunk].heights[0]).abs() < SEAM_YARDS
    })
}

/// Counted from the map's corner.
pub fn chunk_place(tile: TileKey, index: usize) -> IVec2 {
    tile_corner(tile) * TILE_SIDE_CHUNKS + IVec2::new((index % TILE_CHUNKS) as i32, (index / TILE_CHUNKS) as i32)
}

/// Gives a tile its materials, which starts the loads of those that are new.
fn dress(map: &Map, materials: &mut Materials, key: TileKey, data: PackedTile, serial: u32) -> LoadedTile {
    if data.tile.textures_by_number {
        map.context.problems.report(textures_by_number(&map.path));
    }
    let name = map.tile_files.get(&key).map_or("", |file| realmview_formats::path::split(&file.path).1);
    let mut ground = vec![None; data.tile.textures.len()];
    let mut liquids: Vec<(u16, _, _)> = Vec::new();
    for (index, chunk) in data.tile.chunks.iter().enumerate() {
        let Bounds { min, max } = Bounds::of_chunks(chunk_place(key, index), 1, [0.0; 2]);
        let position = min.midpoint(max).truncate().as_dvec2().into();
        for texture in chunk.layers.iter().map(|layer| usize::from(layer.texture)) {
            ground[texture].get_or_insert_with(|| materials.ground(map, &data.tile.textures[texture], name, position));
        }
        for liquid in &chunk.liquids {
            if liquids.iter().all(|(known, ..)| *known != liquid.type_id) {
                let (kind, material) = materials.liquid(map, liquid.type_id);
                liquids.push((liquid.type_id, kind, material));
            }
        }
    }
    let lowest_surface = data.tile.chunks.iter().map(|chunk| surface_height(chunk, [0.5; 2])).fold(f32::MAX, f32::min);
    LoadedTile { serial, key, data: Rc::new(data), ground, liquids, lowest_surface }
}
