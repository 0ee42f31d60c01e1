//! What covers imported ground: by slope and height, then by the user's masks.

use glam::{FloatExt, IVec2, Vec2, Vec3, vec3};

use super::{Ground, Material, Raster};
use crate::island::cover::{Cover, Mix};
use crate::island::grid::{Grid, Node};
use crate::noise::Noise;

/// Lower hills than this get no snow, unless it is asked for.
const LEAST_SNOWY_RELIEF_YARDS: f64 = 140.0;

pub struct Mask {
    pub material: Material,
    /// White is full cover. It is stretched over the heightmap.
    pub opacity: Raster,
}

pub struct Painting {
    pub sea_level: Option<f32>,
    pub snow_line: Option<f32>,
    /// One material for all the ground, in place of those by slope and height.
    pub base: Option<Material>,
    /// Later ones cover earlier ones.
    pub masks: Vec<Mask>,
}

/// What decides the cover at one node.
struct Site {
    above_sea: f32,
    above_snow_line: f32,
    slope: f32,
    /// Yards above the surroundings, within a few steps and within a stone's throw.
    edge: f32,
    ridge: f32,
    // Noise, from the broadest to the finest.
    woods: f32,
    patch: f32,
    fleck: f32,
}

impl Painting {
    /// How much a chunk would miss a material. What the user painted goes last.
    pub(super) fn importance(&self, material: Material) -> f32 {
        if self.masks.iter().any(|mask| mask.material == material) { 200.0 } else { material.importance() }
    }

    /// `first` is the place of the first node of `heights`.
    pub(super) fn spread(&self, ground: &Ground, heights: &Grid<f32>, first: IVec2) -> Grid<Cover> {
        let [lowest, highest] = ground.extremes;
        let relief = highest - lowest.max(self.sea_level.map_or(lowest, f64::from));
        let upland = || ground.upland.clamp(highest - 0.5 * relief, highest - 0.2 * relief) as f32;
        let snow_line = self.snow_line.or((relief > LEAST_SNOWY_RELIEF_YARDS).then(upland));
        let noises = [Noise::new(20, 380.0, 3), Noise::new(21, 110.0, 3), Noise::new(22, 24.0, 3)];
        let (near, far) = (averaged(heights, 2), averaged(&averaged(heights, 7), 7));

        Grid::over(heights.extent, heights.side(), |node, _| {
            let (place, height) = (first + IVec2::new(node.0 as i32, node.1 as i32), heights[node]);
            // Unlike the grid's own points, this is the very same number in every window.
            let point: Vec2 = (place.as_dvec2() * super::ground::STEP_YARDS).as_vec2();
            let [woods, patch, fleck] = noises.each_ref().map(|noise| noise.at(point));
            let site = Site {
                above_sea: self.sea_level.map_or(f32::MAX, |level| height - level),
                above_snow_line: snow_line.map_or(-1e4, |line| height - line),
                slope: heights.gradient(node).length().max(0.7 * heights.steepest(node)),
                edge: height - near[node],
                ridge: height - far[node],
                woods,
                patch,
                fleck,
            };
            let mut mix = self.base.map_or_else(|| site.materials(), Mix::of);
            for Mask { material, opacity } in &self.masks {
                mix.paint(*material, opacity.share_at(ground.pixel_of(opacity, place)) as f32);
            }
            Cover { shares: mix.shares(), tint: site.tint(&mix) }
        })
    }
}

impl Site {
    fn materials(&self) -> Mix {
        let &Self { above_sea, slope, edge, ridge, woods, patch, fleck, .. } = self;
        let into_snow = self.above_snow_line - 12.0 * patch - 2.0 * ridge.clamp(-8.0, 8.0);
        let alpine = into_snow.smoothstep(-45.0, -5.0);

        let mut mix = Mix::of(Material::Grass);
        mix.paint(Material::Meadow, 0.75 * (patch + 0.3 * fleck + 0.15 * ridge - 0.6 * woods).smoothstep(-0.3, 0.8));
        let wooded = (0.8 * woods + 0.3 * (fleck + patch) - 0.12 * ridge).smoothstep(-0.2, 0.65);
        mix.paint(Material::ForestFloor, 0.62 * wooded * above_sea.smoothstep(5.0, 12.0) * (1.0 - alpine));
        mix.paint(Material::Gravel, (alpine + 0.25 * fleck).smoothstep(0.45, 0.95));
        mix.paint(Material::Sand, (above_sea + 0.9 * patch + 0.5 * fleck).smoothstep(4.2, 1.6));

        let exposure = slope + 0.14 * fleck + 0.1 * patch + 0.4 * edge.clamp(-0.6, 2.0) + 0.5 * alpine;
        let mut stone = Mix::of(Material::Rock);
        stone.paint(Material::DarkRock, 0.48 + 0.05 * patch);
        mix.cover(&stone, exposure.smoothstep(0.65, 1.2) * above_sea.smoothstep(-16.0, -10.0));
        let holds_snow = (slope + 0.4 * edge - 0.012 * into_snow.min(55.0)).smoothstep(1.7, 0.8);
        mix.paint(Material::Snow, (into_snow + 7.0 * fleck).smoothstep(-7.0, 7.0) * holds_snow);
        mix
    }

    /// Plants are drier on ridges, hollows see less of the sky, and a shore is wet.
    fn tint(&self, mix: &Mix) -> Vec3 {
        let plants = mix.share(&[Material::Grass, Material::Meadow, Material::ForestFloor]);
        let dryness = (0.4 * (self.fleck + self.patch) - 0.6 * self.woods + 0.12 * self.ridge).clamp(-1.0, 1.0);
        let openness = (0.1 * self.edge).clamp(-0.15, 0.08) + (0.035 * self.ridge).clamp(-0.2, 0.08);
        let wet = self.above_sea.smoothstep(1.1, 0.3) * self.above_sea.smoothstep(-5.0, -0.5);
        (1.0 + plants * dryness * vec3(0.2, 0.08, -0.06)) * (1.0 + openness * vec3(1.0, 0.95, 0.8)) * (1.0 - 0.2 * wet)
    }
}

/// The mean within `reach` nodes. It depends on nothing further off, so two windows agree where they overlap.
fn averaged(grid: &Grid<f32>, reach: usize) -> Grid<f32> {
    let along = |grid: &Grid<f32>, step: fn(Node, usize) -> Node, own: fn(Node) -> usize| {
        Grid::over(grid.extent, grid.side(), |node, _| {
            let span = own(node).saturating_sub(reach)..grid.side().min(own(node) + reach + 1);
            span.clone().map(|at| grid[step(node, at)]).sum::<f32>() / span.len() as f32
        })
    };
    let across = along(grid, |(_, row), column| (column, row), |(column, _)| column);
    along(&across, |(column, _), row| (column, row), |(_, row)| row)
}
