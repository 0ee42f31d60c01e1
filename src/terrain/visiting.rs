//! The view that the camera arrives with when it is sent to a point.

use glam::{DVec2, DVec3};

use super::camera::{Camera, DEFAULT_FOV_DEGREES};
use super::geometry::locate;
use super::map::Map;
use super::settings::CameraMode;
use super::tiles::Tiles;
use crate::scene::Place;

/// The map's edge, and as much again.
const FARTHEST_YARDS: f64 = 35_000.0;

/// From the tile or, until that has loaded, from the WDL.
pub fn known_height(map: &Map, tiles: &Tiles, point: DVec2) -> Option<f64> {
    tiles.ground_height(point).or_else(|| {
        let (key, within) = locate(point);
        Some(map.horizon.tile(key)?.height_at(within).into())
    })
}

/// Looks down on `place`, from the south unless the ground is in the way.
pub fn view_of(place: Place, map: &Map, tiles: &Tiles, mode: CameraMode) -> Camera {
    let point = place.point.clamp_length_max(FARTHEST_YARDS);
    let around =
        |yards: f64| (0..8).map(move |step| point - DVec2::from_angle(f64::from(step * 45).to_radians()) * yards);
    let height = |point| tiles.surface_height(point).or_else(|| known_height(map, tiles, point));
    let ground = known_height(map, tiles, point).or_else(|| around(300.0).filter_map(height).reduce(f64::max));
    let asked = place.height.map(|height| height.clamp(-FARTHEST_YARDS, FARTHEST_YARDS));
    let target = point.extend(ground.into_iter().chain(asked).reduce(f64::max).unwrap_or(0.0));

    // Where a tile is missing, it is the gap among its neighbours that there is to see.
    let (away, above) = match (tiles.ground_height(point), mode) {
        (None, _) => (330.0, 300.0),
        (_, CameraMode::Walk) => (10.0, 2.0),
        _ => (70.0, 50.0),
    };
    let eye_over = |foot: DVec2| {
        let clearing = (2..=10)
            .map(|step| f64::from(step) / 10.0)
            .filter_map(|share| Some((height(point.lerp(foot, share))? - target.z) / share + 0.3 * above));
        foot.extend(target.z + clearing.fold(above, f64::max))
    };
    let cost = |eye: &DVec3| (eye.z + 0.15 * (eye.x - point.x)) as i64;
    let eye = around(away).map(eye_over).min_by_key(cost).unwrap_or(target + DVec3::Z);
    Camera { eye, target, fov_degrees: DEFAULT_FOV_DEGREES }
}
