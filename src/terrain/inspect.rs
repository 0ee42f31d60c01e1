//! The terrain's answers to the inspector.

use futures_util::future::LocalBoxFuture;
use glam::{DVec2, DVec3, Vec2};
use realmview_formats::index::MapEntry;
use realmview_formats::wow::grid::TILE_CHUNKS;
use realmview_tools::inspect::InspectGround;

use super::geometry::{locate, tiles_from_world, world_from_tiles};
use super::sight::Sight;
use super::{TerrainScene, guides};
use crate::gpu::Viewport;
use crate::scene::{Inspect, Place, Sighting, Subject};

/// In view distances. The marks of a whole continent would only be a haze on the horizon.
const REACH: f64 = 2.0;
/// A mark counts as seen if a figure standing on it would be.
const FIGURE_YARDS: f64 = 2.0;

impl TerrainScene {
    fn world_point(&self, place: Place) -> Option<DVec3> {
        Some(place.point.extend(place.height.or_else(|| self.tiles.ground_height(place.point))?))
    }
}

impl Inspect for TerrainScene {
    fn subject(&self, map: MapEntry, point: DVec2) -> LocalBoxFuture<'static, Option<Subject>> {
        let (key, within_tile) = locate(point);
        let (data, file) = (self.tile(key), self.map.tile_files.get(&key).map(|file| file.path.clone()));
        Box::pin(async move {
            let data = data.await?;
            let (tile, (chunk, within_chunk)) = (&data.tile, data.tile.chunk_at(within_tile));
            let chunk_corner = Vec2::from(within_tile) * TILE_CHUNKS as f32 - Vec2::from(within_chunk);
            Some(Subject::Ground(Box::new(InspectGround {
                map,
                point: point.into(),
                file: file?,
                tile: [key.x, key.y],
                chunk_in_tile: chunk_corner.round().as_uvec2().into(),
                chunk: chunk.clone(),
                within_chunk,
                textures: chunk.layers.iter().map(|layer| tile.textures[usize::from(layer.texture)].clone()).collect(),
                big_alpha: tile.big_alpha,
            })))
        })
    }

    fn sightings(&self, places: &[Place], viewport: Viewport) -> Vec<Sighting> {
        let (sight, reach) = (Sight::new(self.camera, viewport), REACH * self.settings.get().view_distance);
        let (eye, ahead) = (sight.eye.truncate(), sight.forward.as_dvec3());
        let near = places.iter().enumerate().filter(|(_, place)| place.point.distance_squared(eye) < reach * reach);
        let sighting = |(index, place): (usize, &Place)| {
            let point = self.world_point(*place).filter(|point| ahead.dot(point - sight.eye) > 0.0)?;
            let at_px = sight.px_from_world(point.as_vec3())?;
            Some(Sighting { index, at_px, distance: point.distance(sight.eye) as f32 })
        };
        near.filter_map(sighting).collect()
    }

    fn is_hidden(&self, place: Place) -> bool {
        let head = self.world_point(place).map(|foot| foot + DVec3::Z * FIGURE_YARDS);
        head.is_none_or(|head| guides::is_hidden(self.camera.eye, head, &self.tiles))
    }

    fn square_around(&self, point: DVec2) -> [DVec2; 2] {
        let chunk = (tiles_from_world(point) * TILE_CHUNKS as f64).floor();
        // A hair inside, since the tile beyond may not be there to give a height.
        [chunk + 1e-4, chunk + 0.9999].map(|corner| world_from_tiles(corner / TILE_CHUNKS as f64))
    }
}
