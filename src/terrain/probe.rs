//! What lies at a point of the ground, and where a ray meets it.

use std::rc::Rc;

use glam::DVec3;
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::grid::TILE_YARDS;
use realmview_worker::terrain::tile::PackedTile;

use super::geometry::locate;
use crate::scene::{SpotLayer, SpotLiquid, TerrainSpot};
use crate::stream::TileKey;

/// Past the corner of the widest ring.
const RAY_REACH_YARDS: f64 = 10.0 * TILE_YARDS;
/// A tenth of a cell, so that a ray cannot step over a ridge.
const RAY_STEP_YARDS: f64 = 0.4;
/// No ground is higher or lower than this.
const WORLD_HEIGHT_YARDS: f64 = 16_384.0;

pub fn spot(tile: &Tile, within_tile: [f32; 2]) -> TerrainSpot {
    let (chunk, within) = tile.chunk_at(within_tile);
    let layers = chunk.layers.iter().zip(chunk.weights_at(within, tile.big_alpha));
    TerrainSpot {
        height: chunk.height_at(within),
        hole: chunk.is_hole(within),
        area: chunk.area,
        layers: layers
            .map(|(layer, weight)| SpotLayer {
                texture: tile.textures[usize::from(layer.texture)].path.clone(),
                weight,
            })
            .collect(),
        shadow: chunk.shadow_at(within),
        liquid: chunk.liquid_at(within).map(|(height, type_id)| SpotLiquid { height, type_id }),
        position: None,
    }
}

/// Points along a ray, close together as seen from above.
pub fn ray_points(origin: DVec3, direction: DVec3) -> impl Iterator<Item = DVec3> {
    let across = direction.truncate().length();
    let length = (RAY_REACH_YARDS / across).min((origin.z.abs() + WORLD_HEIGHT_YARDS) / direction.z.abs());
    let steps = (length * across / RAY_STEP_YARDS).ceil().max(1.0) as u32;
    (0..=steps).map(move |step| origin + direction * (length * f64::from(step) / f64::from(steps)))
}

/// Where a ray first goes from above the ground to below it.
pub fn cast_ray<'a>(
    tile_at: impl Fn(TileKey) -> Option<&'a Rc<PackedTile>>,
    origin: DVec3,
    direction: DVec3,
    through_holes: bool,
) -> Option<DVec3> {
    let chunk_under = |point: DVec3| {
        let (key, within) = locate(point.truncate());
        Some(tile_at(key)?.tile.chunk_at(within))
    };
    let is_above = |point: DVec3| chunk_under(point).map(|(chunk, within)| point.z > chunk.height_at(within).into());
    let mut last_above = None;
    for point in ray_points(origin, direction) {
        match (is_above(point), last_above.take()) {
            (Some(true), _) => last_above = Some(point),
            (Some(false), Some(mut above)) => {
                let mut below = point;
                for _ in 0..40 {
                    let middle = below.midpoint(above);
                    *(if is_above(middle) == Some(false) { &mut below } else { &mut above }) = middle;
                }
                if !(through_holes && chunk_under(below).is_some_and(|(chunk, within)| chunk.is_hole(within))) {
                    return Some(below);
                }
            }
            _ => {}
        }
    }
    None
}
