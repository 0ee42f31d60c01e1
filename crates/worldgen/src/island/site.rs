//! What decides the cover at each node of the land.

use glam::{FloatExt, Vec2};

use super::{grid::Node, land::Land, plan, roads};
use crate::{noise::Noise, wow::LiquidKind};

pub struct Survey<'a> {
    pub land: &'a Land,
    variation: [Noise; 4],
}

pub struct Site {
    pub point: Vec2,
    pub height: f32,
    pub gradient: Vec2,
    pub slope: f32,
    pub near_prominence: f32,
    pub far_prominence: f32,
    pub road_distance: f32,
    pub shore_distance: f32,
    pub above_liquid: f32,
    liquid: LiquidKind,
    /// 1 on the lava field.
    pub volcanic: f32,
    /// 1 among the mesas.
    pub arid: f32,
    /// The line is lower in gullies and on northern slopes.
    pub above_snow_line: f32,
    // Noise, from the broadest to the finest.
    pub woods: f32,
    pub climate: f32,
    pub patch: f32,
    pub fleck: f32,
}

impl<'a> Survey<'a> {
    pub fn of(land: &'a Land) -> Self {
        let scales = [(20, 380.0, 3), (23, 260.0, 2), (21, 110.0, 3), (22, 24.0, 3)];
        Self { land, variation: scales.map(|(seed, yards, octaves)| Noise::new(seed, yards, octaves)) }
    }

    pub fn site(&self, node: Node) -> Site {
        let Land { heights, surfaces, road_distances, near_prominence, far_prominence } = self.land;
        let (point, gradient, surface) = (heights.point(node), heights.gradient(node), surfaces[node]);
        let [woods, climate, patch, fleck] = self.variation.each_ref().map(|noise| noise.at(point));
        let mut site = Site {
            volcanic: 0.0,
            arid: 0.0,
            above_snow_line: 0.0,
            point,
            height: heights[node],
            gradient,
            slope: gradient.length().max(0.7 * heights.steepest(node)),
            near_prominence: near_prominence[node],
            far_prominence: far_prominence[node],
            road_distance: road_distances[node],
            shore_distance: surface.shore_distance,
            above_liquid: heights[node] - surface.covering().level,
            liquid: surface.kind,
            woods,
            climate,
            patch,
            fleck,
        };
        site.volcanic = site.within(plan::LAVA_FIELD).max(site.beside(LiquidKind::Magma, 13.0));
        site.arid = site.within(plan::MESAS);
        let snow_line = 165.0.lerp(94.0, plan::HORN.weight(point)) + 16.0 * patch + 2.2 * site.far_prominence;
        site.above_snow_line = site.height - snow_line + 14.0 * gradient.y.clamp(-1.0, 1.0) - 300.0 * site.volcanic;
        site
    }
}

impl Site {
    /// 1 inside a region, with a ragged border.
    pub fn within(&self, region: plan::Region) -> f32 {
        let bent = self.point + 190.0 * Vec2::new(self.woods, 0.7 * self.climate);
        (region.weight(bent) + 0.25 * self.patch + 0.04 * self.fleck).smoothstep(0.3, 0.7)
    }

    /// 1 within about `yards` of the shore of `liquid`.
    pub fn beside(&self, liquid: LiquidKind, yards: f32) -> f32 {
        let ragged = self.shore_distance - yards * (0.5 * self.patch + 0.4 * self.fleck);
        if self.liquid == liquid { ragged.smoothstep(1.3 * yards, 0.4 * yards) } else { 0.0 }
    }

    /// 1 where it is too high for plants.
    pub fn alpine(&self) -> f32 {
        self.above_snow_line.smoothstep(-38.0, -5.0)
    }

    /// 1 in the heart of a wood.
    pub fn wooded(&self) -> f32 {
        let shelter = 0.7 * self.woods + 0.08 + 0.2 * self.fleck + 0.4 * self.patch - 0.04 * self.far_prominence;
        (shelter - 0.15 * plan::SPIRES.weight(self.point)).smoothstep(-0.25, 0.6)
            * self.height.smoothstep(4.0, 8.0)
            * (1.0 - self.alpine().max(roads::mine_nearness(self.point)))
    }

    /// 1 on the cracks that wind across the lava field.
    pub fn fissure(&self, width: f32) -> f32 {
        let hot = plan::LAVA_FIELD.weight(self.point).smoothstep(0.8, 1.0) * self.height.smoothstep(4.0, 10.0);
        hot * (self.patch + 0.12 * self.fleck).abs().smoothstep(width, 0.0) * self.slope.smoothstep(1.0, 0.55)
    }

    /// 0 along the low reaches of a river, whose banks are not beach.
    pub fn coastal(&self) -> f32 {
        (self.height - self.above_liquid).smoothstep(2.5, 0.6)
    }
}
