//! Where tiles and chunks lie in the world: yards, with x north, y west and z up.

use glam::{DVec2, DVec3, IVec2, Vec3};
use realmview_formats::wow::grid::{CHUNK_YARDS, TILE_CHUNKS, TILE_YARDS, grid_from_world, world_from_grid};

use crate::stream::TileKey;

pub const TILE_SIDE_CHUNKS: i32 = TILE_CHUNKS as i32;

/// In tiles east and south of the map's corner.
pub fn tiles_from_world(point: DVec2) -> DVec2 {
    DVec2::from(grid_from_world(point.x, point.y)) / TILE_YARDS
}

pub fn world_from_tiles(tiles: DVec2) -> DVec2 {
    world_from_grid((tiles * TILE_YARDS).into()).into()
}

/// The tile under a point, and the point from 0 to 1 across it.
pub fn locate(point: DVec2) -> (TileKey, [f32; 2]) {
    let tiles = tiles_from_world(point);
    (TileKey::finest(tiles.x.floor() as i32, tiles.y.floor() as i32), (tiles - tiles.floor()).as_vec2().into())
}

pub fn tile_of([x, y]: [u8; 2]) -> TileKey {
    TileKey::finest(x.into(), y.into())
}

pub fn tile_corner(key: TileKey) -> IVec2 {
    IVec2::new(key.x, key.y)
}

pub fn tile_center(key: TileKey) -> DVec2 {
    world_from_tiles(tile_corner(key).as_dvec2() + 0.5)
}

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// Around a square of chunks whose north-west one is `chunk`, counted from the map's corner.
    pub fn of_chunks(chunk: IVec2, side: i32, [low, high]: [f32; 2]) -> Self {
        let corner = |chunk: IVec2| DVec2::from(world_from_grid((chunk.as_dvec2() * CHUNK_YARDS).into())).as_vec2();
        Self { min: corner(chunk + side).extend(low), max: corner(chunk).extend(high) }
    }

    pub fn of_tile(key: TileKey, heights: [f32; 2]) -> Self {
        Self::of_chunks(tile_corner(key) * TILE_SIDE_CHUNKS, TILE_SIDE_CHUNKS, heights)
    }

    /// From `point` to the nearest point of the box.
    pub fn offset_from(self, point: DVec3) -> Vec3 {
        let point = point.as_vec3();
        point.max(self.min).min(self.max) - point
    }

    /// Bits 0, 1 and 2 of the index choose the high end of x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.max, self.min)
        })
    }
}

/// Level with the ground, in yards.
pub fn distance_to_tile(point: DVec3, key: TileKey) -> f64 {
    Bounds::of_tile(key, [0.0; 2]).offset_from(point).truncate().length().into()
}
