//! Thickets and young firs in the hearts of the woods. The viewer draws no models, so their crowns are mounds of the ground itself.

use glam::{FloatExt, IVec2};

use super::{
    grid::{COARSE, FINE, Grid, nodes},
    plan, roads,
    site::{Site, Survey},
};
use crate::noise::hash;

/// The share of places that hold a crown in the heart of a wood.
const DENSEST: f32 = 0.7;
/// How much of that stands out in the open.
const LONE_SHARE: f32 = 0.012;

/// The height of the leaves above the ground.
pub fn grow(survey: &Survey) -> Grid<f32> {
    let mut canopy = Grid::from_fn(FINE, |_, _| 0.0_f32);
    // On every other cell corner: the top of a crown is then a vertex of both meshes, with lower ones all around it.
    for (column, row) in nodes(0..=COARSE - 1, 0..=COARSE - 1).filter(|(column, row)| (column + row) % 2 == 0) {
        let root = (2 * column, 2 * row);
        let [luck, size] = [16, 17].map(|seed| hash(IVec2::new(column as i32, row as i32), seed));
        if luck > DENSEST || survey.land.heights[root] < 4.0 {
            continue;
        }
        let site = survey.site(root);
        if luck < DENSEST * density(&site) {
            let is_conifer = site.wooded() < 0.55 || site.height + 60.0 * site.slope + 30.0 * site.patch > 27.0;
            let (radius, height) =
                if is_conifer { (3.4, 5.0.lerp(9.0, size)) } else { (3.8.lerp(5.6, size), 2.4.lerp(4.4, size)) };
            for (node, point) in canopy.around(site.point, radius) {
                let out = point.distance(site.point) / radius;
                let rise = if is_conifer { 1.0 - out } else { (1.0 - out * out).max(0.0).powf(0.7) };
                canopy[node] = canopy[node].max(height * rise);
            }
        }
    }
    canopy
}

fn density(site: &Site) -> f32 {
    let room = site.road_distance.smoothstep(5.0, 8.0) * site.shore_distance.smoothstep(9.0, 13.0);
    let soil = site.slope.smoothstep(1.0, 0.75)
        * site.near_prominence.smoothstep(1.0, 0.5)
        * (1.0 - site.arid.max(site.volcanic));
    site.wooded()
        .smoothstep(0.28, 0.7)
        .max(LONE_SHARE * (1.0 - site.alpine()) * (1.0 - roads::mine_nearness(site.point)))
        * room
        * soil
        * (1.0 - 0.7 * site.within(plan::FEN))
}
