//! What grows or lies on each part of the land.

use glam::{FloatExt, Vec3};

use super::{
    grid::{FINE, Grid},
    material::{MATERIALS, Material},
    plan, roads,
    site::{Site, Survey},
    tint,
};
use crate::wow::LiquidKind;

/// Below this the sea hides the ground, so it is plain sand.
const HIDDEN_BELOW: f32 = -16.0;

#[derive(Clone, Copy)]
pub struct Cover {
    /// Each material's share, out of about 255.
    pub shares: [u8; MATERIALS],
    pub tint: Vec3,
}

pub(super) fn spread(survey: &Survey, canopy: &Grid<f32>) -> Grid<Cover> {
    Grid::from_fn(FINE, |node, _| {
        if survey.land.heights[node] < HIDDEN_BELOW {
            return Cover { shares: Mix::of(Material::Sand).shares(), tint: Vec3::ONE };
        }
        let site = survey.site(node);
        let mut mix = soil(&site);
        bare_rock(&site, &mut mix);
        snow(&site, &mut mix);
        mix.paint(Material::ForestFloor, 0.85 * canopy[node].smoothstep(0.0, 1.0));
        mix.paint(Material::Lava, (0.56 * site.fissure(0.36)).max(site.beside(LiquidKind::Magma, 4.5)));
        mix.paint(Material::Surf, surf(&site));
        mix.paint(Material::Road, road(&site));
        let tint = tint::of(&site, &mix, canopy[node]);
        Cover { shares: mix.shares(), tint: Vec3::ONE.lerp(tint, site.height.smoothstep(HIDDEN_BELOW, -8.0)) }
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

fn soil(site: &Site) -> Mix {
    let &Site { height, patch, fleck, far_prominence, .. } = site;
    let mut mix = Mix::of(Material::Grass);
    let sunny = patch + 0.3 * fleck + 0.07 * far_prominence - 0.6 * site.woods;
    mix.paint(Material::Meadow, 0.75 * sunny.smoothstep(-0.3, 0.8) * site.slope.smoothstep(1.1, 0.6));
    mix.paint(Material::ForestFloor, 0.68 * site.wooded());
    let bog = 0.7 * site.within(plan::FEN) * (patch + 0.4 * fleck).smoothstep(0.4, -0.5);
    mix.paint(Material::Mud, bog.max(site.beside(LiquidKind::Slime, 12.0)));

    let arid = site.arid;
    let scrub = 0.42 * (patch + 0.5 * fleck - 0.15 * far_prominence).smoothstep(-0.1, 0.6);
    mix.paint(Material::Meadow, arid);
    mix.paint(Material::Dust, arid * (1.0 - scrub) * (1.0 - site.beside(LiquidKind::Water, 15.0)));

    mix.paint(Material::Gravel, site.beside(LiquidKind::Water, 3.0) * site.above_liquid.smoothstep(4.0, 2.0));
    mix.paint(Material::Sand, (height + 0.9 * patch + 0.5 * fleck).smoothstep(4.2, 1.6) * site.coastal());
    let burnt = site.volcanic * height.smoothstep(-6.0, 0.0);
    mix.paint(Material::Ash, burnt);
    mix.paint(Material::DarkRock, burnt * 0.42 * (site.climate + 0.5 * patch).smoothstep(-0.5, 0.2));
    mix
}

fn bare_rock(site: &Site, mix: &mut Mix) {
    let &Site { slope, patch, fleck, arid, volcanic, .. } = site;
    let alpine = site.alpine();
    let rapids = 0.9 * slope.min(0.8) * site.beside(LiquidKind::Water, 6.0);
    // Boulders and edges are bare, but the top of a whole tower or hill has soil.
    let edge = site.near_prominence.clamp(-0.8, 2.2) * site.far_prominence.smoothstep(9.0, 3.0);
    let exposure = slope + 0.14 * fleck + 0.36 * edge + 0.55 * alpine + 0.2 * arid + rapids;
    let bare = exposure.smoothstep(0.7, 1.5).max(alpine.smoothstep(0.6, 1.0));
    let mossy = (fleck + 0.6 * patch).smoothstep(-0.3, 0.6) * slope.smoothstep(3.8, 1.8);
    let moss = 0.5 * mossy * site.above_liquid.smoothstep(3.0, 10.0) * (1.0 - alpine.max(arid).max(volcanic));

    let mut stone = Mix::of(Material::Rock);
    stone.paint(Material::RedRock, arid);
    stone.paint(Material::Ash, volcanic);
    stone.paint(Material::DarkRock, 0.5);
    let opacity = (bare * (1.0 - moss)).max(roads::mine_nearness(site.point) * slope.smoothstep(0.5, 0.9));
    mix.cover(&stone, opacity * site.height.smoothstep(HIDDEN_BELOW, -10.0));
}

fn snow(site: &Site, mix: &mut Mix) {
    let above = site.above_snow_line;
    let holds = (site.slope + 0.3 * site.near_prominence - 0.014 * above.min(55.0)).smoothstep(2.6, 0.8);
    let snow = (above + 7.0 * site.fleck).smoothstep(-12.0, 12.0) * holds;
    let hollow = (4.0 * site.patch - site.far_prominence).smoothstep(0.0, 8.0);
    mix.paint(Material::Snow, snow);
    // Ice fills the hollows, and lies in flecks elsewhere to catch the sun.
    mix.paint(Material::Ice, snow * 0.3.lerp(0.7, hollow * above.smoothstep(5.0, 25.0)));
}

/// A wave running up the beach, and the broken one behind it.
fn surf(site: &Site) -> f32 {
    let wave = |height: f32, reach: f32| (site.height - height + 0.2 * site.fleck).abs().smoothstep(reach, 0.0);
    let open_sea = site.shore_distance.smoothstep(4.0, 12.0)
        * site.far_prominence.smoothstep(-1.6, -0.6)
        * site.slope.smoothstep(0.7, 0.3);
    open_sea * (0.62 * wave(0.05, 0.48)).max(0.56 * wave(-0.9, 0.45))
}

fn road(site: &Site) -> f32 {
    let paved = (site.road_distance + 0.7 * site.fleck).smoothstep(1.6, -1.0) * site.above_liquid.smoothstep(-0.4, 0.4);
    // A layer is too dear to spend on the mines' timbers, so they are road, tinted.
    if roads::is_mine_frame(site.point) { 1.0 } else { paved }
}
