//! What grows or lies on each part of the land, and the tint that varies and shades it.

use glam::{FloatExt, Vec2, Vec3, vec3};

use super::{
    grid::{FINE, Grid, Node},
    land::Land,
    material::{MATERIALS, Material},
    plan, roads,
};
use crate::{
    noise::{Noise, tiling},
    wow::LiquidKind,
};

/// Below this the sea hides the ground, so it is plain sand.
const HIDDEN_BELOW: f32 = -16.0;

#[derive(Clone, Copy)]
pub struct Cover {
    /// Each material's share, out of about 255.
    pub shares: [u8; MATERIALS],
    pub tint: Vec3,
}

pub fn spread(land: &Land) -> Grid<Cover> {
    let (woods, patches) = (Noise::new(20, 380.0, 3), Noise::new(21, 110.0, 3));
    let (flecks, climate) = (Noise::new(22, 24.0, 3), Noise::new(23, 260.0, 2));
    Grid::from_fn(FINE, |node, point| {
        if land.heights[node] < HIDDEN_BELOW {
            return Cover { shares: Mix::of(Material::Sand).shares(), tint: Vec3::ONE };
        }
        let variation = [&woods, &patches, &flecks, &climate].map(|noise| noise.at(point));
        let site = Site::new(land, node, point, variation);
        let mix = site.materials();
        Cover {
            shares: mix.shares(),
            tint: Vec3::ONE.lerp(site.tint(&mix), site.height.smoothstep(HIDDEN_BELOW, -8.0)),
        }
    })
}

/// Coats of material, each painted over those before.
pub struct Mix([f32; MATERIALS]);

impl Mix {
    pub fn of(material: Material) -> Self {
        let mut mix = Self([0.0; MATERIALS]);
        mix.paint(material, 1.0);
        mix
    }

    pub fn paint(&mut self, material: Material, opacity: f32) {
        if opacity > 0.0 {
            self.0.iter_mut().for_each(|share| *share *= 1.0 - opacity);
            self.0[material as usize] += opacity;
        }
    }

    pub fn cover(&mut self, coat: &Self, opacity: f32) {
        self.0.iter_mut().zip(coat.0).for_each(|(share, over)| *share = share.lerp(over, opacity));
    }

    pub fn share(&self, materials: &[Material]) -> f32 {
        materials.iter().map(|material| self.0[*material as usize]).sum()
    }

    /// Traces are left out: each would cost a layer.
    pub fn shares(&self) -> [u8; MATERIALS] {
        self.0.map(|share| ((share - 0.05) / 0.95 * 255.0) as u8)
    }
}

/// What decides the cover at one node.
struct Site {
    point: Vec2,
    height: f32,
    gradient: Vec2,
    slope: f32,
    near_prominence: f32,
    far_prominence: f32,
    road_distance: f32,
    liquid: LiquidKind,
    shore_distance: f32,
    above_liquid: f32,
    // Noise, from the broadest to the finest.
    woods: f32,
    climate: f32,
    patch: f32,
    fleck: f32,
}

impl Site {
    fn new(land: &Land, node: Node, point: Vec2, [woods, patch, fleck, climate]: [f32; 4]) -> Self {
        let (height, gradient, surface) = (land.heights[node], land.heights.gradient(node), land.surfaces[node]);
        Self {
            point,
            height,
            gradient,
            slope: gradient.length().max(0.7 * land.heights.steepest(node)),
            near_prominence: land.near_prominence[node],
            far_prominence: land.far_prominence[node],
            road_distance: land.road_distances[node],
            liquid: surface.kind,
            shore_distance: surface.shore_distance,
            above_liquid: height - surface.covering().level,
            woods,
            climate,
            patch,
            fleck,
        }
    }

    /// 1 inside a region, with a ragged border.
    fn within(&self, region: plan::Region) -> f32 {
        let bent = self.point + 190.0 * Vec2::new(self.woods, 0.7 * self.climate);
        (region.weight(bent) + 0.25 * self.patch + 0.04 * self.fleck).smoothstep(0.3, 0.7)
    }

    /// 1 within about `yards` of the shore of `liquid`.
    fn beside(&self, liquid: LiquidKind, yards: f32) -> f32 {
        let ragged = self.shore_distance - yards * (0.5 * self.patch + 0.4 * self.fleck);
        if self.liquid == liquid { ragged.smoothstep(1.3 * yards, 0.4 * yards) } else { 0.0 }
    }

    fn materials(&self) -> Mix {
        let &Self { height, slope, patch, fleck, near_prominence, far_prominence, .. } = self;
        let (volcanic, arid, fen) = (self.within(plan::LAVA_FIELD), self.within(plan::MESAS), self.within(plan::FEN));
        let volcanic = volcanic.max(self.beside(LiquidKind::Magma, 13.0));
        let snow_line = 165.0.lerp(94.0, plan::HORN.weight(self.point)) + 16.0 * patch + 2.2 * far_prominence;
        let snow_line = snow_line - 14.0 * self.gradient.y.clamp(-1.0, 1.0) + 300.0 * volcanic;
        let alpine = (height - snow_line).smoothstep(-38.0, -5.0);

        let mut mix = Mix::of(Material::Grass);
        mix.paint(
            Material::Meadow,
            0.75 * (patch + 0.3 * fleck + 0.07 * far_prominence - 0.6 * self.woods).smoothstep(-0.3, 0.8),
        );
        let wooded = 0.7 * self.woods + 0.08 + 0.3 * fleck + 0.3 * patch
            - 0.04 * far_prominence
            - 0.15 * plan::SPIRES.weight(self.point);
        mix.paint(
            Material::ForestFloor,
            0.68 * wooded.smoothstep(-0.25, 0.6) * height.smoothstep(5.0, 12.0) * (1.0 - alpine),
        );
        mix.paint(
            Material::Mud,
            (0.7 * fen * (patch + 0.4 * fleck).smoothstep(0.4, -0.5)).max(self.beside(LiquidKind::Slime, 12.0)),
        );
        let scrub = 0.42 * (patch + 0.5 * fleck - 0.15 * far_prominence).smoothstep(-0.1, 0.6);
        mix.paint(Material::Meadow, arid);
        mix.paint(Material::Dust, arid * (1.0 - scrub) * (1.0 - self.beside(LiquidKind::Water, 15.0)));

        mix.paint(Material::Gravel, self.beside(LiquidKind::Water, 3.0) * self.above_liquid.smoothstep(4.0, 2.0));
        mix.paint(Material::Sand, (height + 0.9 * patch + 0.5 * fleck).smoothstep(4.2, 1.6) * self.coastal());
        let burnt = volcanic * height.smoothstep(-6.0, 0.0);
        mix.paint(Material::Ash, burnt);
        mix.paint(Material::DarkRock, burnt * 0.5 * (self.climate + 0.5 * patch).smoothstep(-0.5, 0.2));

        let rapids = 0.9 * slope.min(0.8) * self.beside(LiquidKind::Water, 6.0);
        // Boulders and edges are bare, but the top of a whole tower or hill has soil.
        let edge = near_prominence.clamp(-0.8, 2.2) * far_prominence.smoothstep(9.0, 3.0);
        let exposure = slope + 0.14 * fleck + 0.36 * edge + 0.55 * alpine + 0.2 * arid + rapids;
        let bare =
            exposure.smoothstep(0.75, 1.4).max(alpine.smoothstep(0.6, 1.0)) * height.smoothstep(HIDDEN_BELOW, -10.0);
        let dark = (0.5 + 0.04 * patch - 0.02 * near_prominence).clamp(0.4, 0.56) - 0.1 * arid;
        let mut stone = Mix::of(Material::Rock);
        stone.paint(Material::RedRock, arid);
        stone.paint(Material::Ash, volcanic);
        stone.paint(Material::DarkRock, dark);
        let moss = 0.46
            * (fleck + 0.6 * patch).smoothstep(-0.1, 0.6)
            * slope.smoothstep(3.6, 1.8)
            * self.above_liquid.smoothstep(3.0, 10.0);
        mix.cover(&stone, bare * (1.0 - moss * (1.0 - alpine.max(arid).max(volcanic))));

        let holds_snow = (slope + 0.3 * near_prominence - 0.014 * (height - snow_line).min(55.0)).smoothstep(2.3, 1.2);
        let snow = (height - snow_line + 7.0 * fleck).smoothstep(-7.0, 7.0) * holds_snow;
        mix.paint(Material::Snow, snow);
        mix.paint(
            Material::Ice,
            0.75 * snow
                * (4.0 * patch - far_prominence).smoothstep(0.0, 8.0)
                * (height - snow_line).smoothstep(5.0, 25.0),
        );

        mix.paint(Material::Lava, self.fissure(0.085).max(self.beside(LiquidKind::Magma, 4.5)));

        let dry = self.above_liquid.smoothstep(-0.4, 0.4);
        mix.paint(Material::Road, (self.road_distance + 0.7 * fleck).smoothstep(1.6, -1.0) * dry);
        mix
    }

    /// 1 on the cracks that wind across the lava field.
    fn fissure(&self, width: f32) -> f32 {
        let hot = plan::LAVA_FIELD.weight(self.point).smoothstep(0.8, 1.0) * self.height.smoothstep(4.0, 10.0);
        hot * (self.patch + 0.12 * self.fleck).abs().smoothstep(width, 0.0) * self.slope.smoothstep(1.0, 0.55)
    }

    /// 0 along the low reaches of a river, whose banks are not beach.
    fn coastal(&self) -> f32 {
        (self.height - self.above_liquid).smoothstep(2.5, 0.6)
    }

    fn tint(&self, mix: &Mix) -> Vec3 {
        let plants = mix.share(&[Material::Grass, Material::Meadow, Material::ForestFloor]);
        let stone = mix.share(&[Material::Rock, Material::DarkRock, Material::RedRock, Material::Dust]);
        let frozen = mix.share(&[Material::Snow, Material::Ice]);

        let dryness =
            (self.climate + 0.06 * self.far_prominence + 0.45 * self.fleck + 0.3 * self.patch).clamp(-1.0, 1.0);
        let foliage = Vec3::ONE + dryness * vec3(0.2, 0.08, -0.06);
        let beds = tiling(24, Vec2::new(self.height + 6.0 * self.patch, 0.37) / 400.0, 30, 2);
        let banding = beds * 0.08.lerp(0.3, mix.share(&[Material::RedRock]));
        let minerals =
            Vec3::ONE + (self.climate + 0.6 * self.patch) * vec3(0.06, 0.03, -0.01) + banding * vec3(0.8, 1.2, 1.4);
        let mut tint = Vec3::ONE.lerp(foliage, plants) * Vec3::ONE.lerp(minerals, stone);
        tint *= 1.0 + 0.08 * self.fleck * (1.0 - frozen);

        // Hollows see less of the sky, and what light they get is blue.
        let openness =
            (0.09 * self.near_prominence).clamp(-0.2, 0.1) + (0.022 * self.far_prominence).clamp(-0.18, 0.07);
        tint *= Vec3::ONE + openness * vec3(1.05, 1.0, 0.86).lerp(vec3(0.55, 0.42, 0.2), frozen);

        tint *= 1.0 - 0.55 * mix.share(&[Material::DarkRock]) * self.within(plan::LAVA_FIELD);

        let wet =
            (self.above_liquid + 0.3 * self.fleck).smoothstep(1.1, 0.3) * self.above_liquid.smoothstep(-5.0, -0.5);

        // Iron stains the canyon's dark rock, and sets its road off from the dust.
        let stained = mix.share(&[Material::Road]) + 1.5 * mix.share(&[Material::DarkRock]);
        tint *= Vec3::ONE.lerp(vec3(1.06, 0.82, 0.68), stained * self.within(plan::MESAS));
        let heat = self.beside(LiquidKind::Magma, 13.0).max(0.8 * self.fissure(0.24));
        tint *= Vec3::ONE.lerp(vec3(0.8, 0.8, 0.78), wet).lerp(vec3(1.9, 1.0, 0.6), heat);
        roads::mine_mouths()
            .fold(tint, |tint, mouth| tint * 0.2.lerp(1.0, self.point.distance(mouth).smoothstep(4.0, 13.0)))
    }
}
