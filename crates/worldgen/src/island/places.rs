//! The island's named areas, and the models that stand on it.

use glam::{Vec2, Vec3};

use super::{
    MAP_ID,
    cover::Cover,
    grid::Grid,
    land::Land,
    material::Material,
    plan::{self, world_from_map},
    roads,
};
use crate::{
    noise::random_point,
    wow::{Building, Placement, TILE_YARDS, dbc::Area},
};

// Clear of the game's own ids.
const ISLAND_AREA: u32 = 9000;
const SEA_AREA: u32 = 9001;
const FIRST_PLACE_AREA: u32 = 9002;

pub fn areas() -> Vec<Area<'static>> {
    let area = |id, parent, name| Area { id, map: MAP_ID, parent, name };
    let places = (FIRST_PLACE_AREA..).zip(plan::PLACES).map(|(id, (name, _))| area(id, ISLAND_AREA, *name));
    [area(ISLAND_AREA, 0, plan::ISLAND_NAME), area(SEA_AREA, 0, plan::SEA_NAME)].into_iter().chain(places).collect()
}

pub fn area_at(land: &Land, point: Vec2) -> u32 {
    let nearest = (FIRST_PLACE_AREA..).zip(plan::PLACES).min_by_key(|(_, (_, at))| at.distance(point) as u32);
    nearest.filter(|_| land.heights.at(point) > -10.0).map_or(SEA_AREA, |(id, _)| id)
}

/// Trees on the forest floor of the tile whose north-west corner is `corner`.
pub fn trees(land: &Land, cover: &Grid<Cover>, corner: Vec2, tile_number: u32) -> Vec<Placement> {
    const ATTEMPTS: u32 = 60;
    let mut random = fastrand::Rng::with_seed(tile_number.into());
    let plant = |attempt| {
        let point = corner + random_point(&mut random) * TILE_YARDS;
        let height = land.heights.at(point);
        (cover[cover.nearest(point)].shares[Material::ForestFloor as usize] > 140).then(|| Placement {
            model: format!("World/Island/{}.m2", if height > 60.0 { "Pine" } else { "Oak" }),
            id: (tile_number + 1) * ATTEMPTS + attempt,
            position: world_from_map(point, height),
            heading_degrees: 360.0 * random.f32(),
            scale: 0.8 + 0.5 * random.f32(),
        })
    };
    (0..ATTEMPTS).filter_map(plant).collect()
}

/// The mines that reach into the tile whose north-west corner is `corner`.
pub fn mines(land: &Land, corner: Vec2) -> Vec<Building> {
    const HALF_SIZE: Vec3 = Vec3::new(8.0, 6.0, 6.0);
    let in_tile = |mouth: Vec2| mouth.distance(mouth.clamp(corner, corner + TILE_YARDS)) < HALF_SIZE.x;
    let mine = |(id, mouth)| {
        let position = world_from_map(mouth, land.heights.at(mouth));
        let placement =
            Placement { model: "World/Island/Mine.wmo".into(), id, position, heading_degrees: 0.0, scale: 1.0 };
        Building { placement, half_size: HALF_SIZE }
    };
    (1..).zip(roads::mine_mouths()).filter(|(_, mouth)| in_tile(*mouth)).map(mine).collect()
}
