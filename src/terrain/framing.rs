//! Chooses the view that a map opens on.

use glam::{DVec2, DVec3};
use realmview_formats::wow::grid::{TILE_CHUNKS, TILE_YARDS};
use realmview_worker::order;
use realmview_worker::terrain::tile::PackedTile;

use super::camera::{Camera, DEFAULT_FOV_DEGREES};
use super::daylight::Daylight;
use super::geometry::{locate, tile_center, tile_corner, world_from_tiles};
use super::map::Map;
use super::tiles::surface_height;
use crate::stream::TileKey;

/// The map's tiles, the most promising last. Bare sea makes small files, so size tells where the painting is.
pub fn candidates(map: &Map) -> Vec<TileKey> {
    let size = |key: TileKey| map.tile_files.get(&key).map_or(0, |file| file.size.min(u32::MAX.into()));
    let around =
        |key: TileKey| (0..9).map(|at| size(TileKey::finest(key.x + at % 3 - 1, key.y + at / 3 - 1))).sum::<u64>();
    let mut keys: Vec<TileKey> = map.tile_files.keys().copied().collect();
    order::sort_by_key(&mut keys, |&key| (around(key) + 2 * size(key)) << 16 | (key.x << 8 | key.y) as u64);
    keys
}

/// Until the tile has loaded, going by the WDL if there is one.
pub fn rough_view(map: &Map, key: TileKey) -> Camera {
    let coarse = map.horizon.tile(key);
    view(key, tile_center(key), |within| coarse.as_ref().map_or(0.0, |tile| tile.height_at(within)))
}

pub fn view_of_tile(key: TileKey, data: &PackedTile) -> Camera {
    let centers = (0..TILE_CHUNKS * TILE_CHUNKS)
        .map(|index| DVec2::new((index % TILE_CHUNKS) as f64, (index / TILE_CHUNKS) as f64));
    let is_dry =
        |chunk: &realmview_formats::wow::adt::Chunk| surface_height(chunk, [0.5; 2]) <= chunk.height_at([0.5; 2]);
    let dry: Vec<DVec2> =
        centers.zip(&data.tile.chunks).filter(|(_, chunk)| is_dry(chunk)).map(|(at, _)| at + 0.5).collect();
    let middle =
        if dry.is_empty() { DVec2::splat(0.5) } else { dry.iter().sum::<DVec2>() / (dry.len() * TILE_CHUNKS) as f64 };
    view(key, world_from_tiles(tile_corner(key).as_dvec2() + middle), |within| {
        let (chunk, within) = data.tile.chunk_at(within);
        surface_height(chunk, within)
    })
}

/// Looks at `focus` from within its tile, from the side that shows the most.
fn view(key: TileKey, focus: DVec2, height_within: impl Fn([f32; 2]) -> f32) -> Camera {
    let inside = |point: DVec2| point.clamp(tile_center(key) - 0.48 * TILE_YARDS, tile_center(key) + 0.48 * TILE_YARDS);
    let height = |point: DVec2| f64::from(height_within(locate(inside(point)).1));
    let around = |center: DVec2, yards: f64| {
        (0..12).map(move |hour| center + DVec2::from_angle(f64::from(hour * 30).to_radians()) * yards)
    };
    let target = focus.extend((around(focus, 70.0).map(height).sum::<f64>() / 12.0).max(height(focus) - 30.0));
    let eye_at = |point: DVec2| {
        let near = around(point, 35.0).chain((0..8).map(|step| point.lerp(focus, f64::from(step) / 12.0)));
        point.extend((near.map(height).fold(f64::MIN, f64::max) + 70.0).max(target.z + 110.0))
    };
    let points_in_sight = |eye: DVec3, turn: f64| {
        let along = DVec2::from_angle(turn).rotate((focus - eye.truncate()).normalize_or(DVec2::X));
        let mut steepest = f64::MIN;
        let is_seen = |yards: &f64| {
            let point = eye.truncate() + along * *yards;
            let slope = (height(point) - eye.z) / yards;
            steepest = steepest.max(slope);
            slope == steepest && point == inside(point)
        };
        (5..30).map(|step| f64::from(step) * 15.0).filter(is_seen).count() as f64
    };
    // A low eye has the sky in the picture, and with the sun behind it the slopes in view are lit.
    let to_sun = Daylight::at(12.0).to_sun.truncate().as_dvec2();
    let merit = |eye: DVec3| {
        let seen: f64 = (-3..=3).map(|turn| points_in_sight(eye, f64::from(turn) * 0.2)).sum();
        (seen - 0.15 * eye.z + 0.25 * to_sun.dot(eye.truncate() - focus)) as i64
    };
    // With the focus near the tile's border, an eye on that side would look straight down, and over the edge.
    let standpoints = around(focus, 250.0).map(inside).filter(|point| point.distance(focus) > 180.0);
    let eye = standpoints.map(eye_at).max_by_key(|&eye| merit(eye)).unwrap_or(target + DVec3::Z);
    Camera { eye: eye.round(), target: target.round(), fov_degrees: DEFAULT_FOV_DEGREES }
}
