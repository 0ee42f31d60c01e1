//! Draws heights as a printed map does: tinted by height, and lit from the north-west.

use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::grid::{TILE_CHUNKS, TILE_YARDS};
use realmview_formats::wow::wdl::Wdl;

use super::canvas::Canvas;

/// From the lowest dry ground to the highest.
const LAND: [[f32; 3]; 5] =
    [[104., 146., 88.], [134., 164., 98.], [182., 176., 120.], [168., 144., 112.], [228., 222., 212.]];
/// From the shore to `DEEP_YARDS`.
const WATER: [[f32; 3]; 3] = [[104., 164., 184.], [58., 116., 156.], [36., 80., 124.]];
const DEEP_YARDS: f32 = 60.0;
/// A map that is flatter than this uses only the low tints.
const LEAST_SPAN_YARDS: f32 = 120.0;
/// East, south and up.
const TO_LIGHT: [f32; 3] = [-0.5, -0.5, std::f32::consts::FRAC_1_SQRT_2];

#[derive(Clone, Copy)]
struct Spot {
    height: f32,
    /// Of the liquid over it. Not above 0 on dry ground.
    depth: f32,
}

pub struct Relief<'a> {
    canvas: &'a Canvas,
    spots: Vec<Option<Spot>>,
    /// How far to each side a slope is measured. Over less than the data's own spacing it would show facets.
    reach_px: usize,
}

impl<'a> Relief<'a> {
    pub fn new(canvas: &'a Canvas) -> Self {
        Self { canvas, spots: vec![None; canvas.picture.rgba.len() / 4], reach_px: 1 }
    }

    /// A WDL has no liquids. The game's seas lie at height 0, so one is assumed there unless it would drown the map.
    pub fn add_wdl(&mut self, wdl: &Wdl) {
        let has_sea = wdl.tiles.iter().flat_map(|coarse| &coarse.corners).any(|&height| height > 0);
        for coarse in &wdl.tiles {
            self.reach_px = (self.canvas.tile_px / TILE_CHUNKS / 2).max(1);
            self.add(coarse.tile, |t| {
                let height = coarse.height_at(t);
                Spot { height, depth: if has_sea { -height } else { 0.0 } }
            });
        }
    }

    pub fn add_tile(&mut self, at: [u8; 2], tile: &Tile) {
        self.add(at, |tile_t| {
            let (chunk, t) = tile.chunk_at(tile_t);
            let height = chunk.height_at(t);
            Spot { height, depth: chunk.liquid_at(t).map_or(0.0, |(level, _)| level - height) }
        });
    }

    fn add(&mut self, tile: [u8; 2], spot_at: impl Fn([f32; 2]) -> Spot) {
        for (index, px) in self.canvas.pixels(tile) {
            self.spots[index] = Some(spot_at(px.map(|px| (px as f32 + 0.5) / self.canvas.tile_px as f32)));
        }
    }

    /// The index and colour of each pixel that has a height.
    pub fn shade(&self) -> Vec<(usize, [u8; 3])> {
        let [low, high] = self.tinted_heights();
        let color = |index, spot: Spot| {
            let (tint, contrast) = if spot.depth > 0.0 {
                (ramp(&WATER, (spot.depth / DEEP_YARDS).sqrt()), 0.1)
            } else {
                (ramp(&LAND, (spot.height - low) / (high - low).max(LEAST_SPAN_YARDS)), 0.5)
            };
            let light = 1.0 + contrast * (self.sunlight(index, spot).max(0.0) / TO_LIGHT[2] - 1.0);
            tint.map(|channel| (channel * light) as u8)
        };
        self.spots.iter().enumerate().filter_map(|(index, spot)| Some((index, color(index, (*spot)?)))).collect()
    }

    /// The range of dry ground, without the pits that would push all the rest into the high tints.
    fn tinted_heights(&self) -> [f32; 2] {
        let dry = || self.spots.iter().flatten().filter(|spot| spot.depth <= 0.0).map(|spot| spot.height);
        let (low, high) = (dry().fold(f32::MAX, f32::min), dry().fold(f32::MIN, f32::max));
        let mean = dry().sum::<f32>() / dry().count() as f32;
        [low.max(mean - (high - mean) / 3.0), high]
    }

    fn sunlight(&self, index: usize, here: Spot) -> f32 {
        let (width, height) = (self.canvas.picture.width as usize, self.canvas.picture.height as usize);
        let run_yards = TILE_YARDS as f32 * (2 * self.reach_px) as f32 / self.canvas.tile_px as f32;
        let slope = |at: usize, count: usize, stride: usize| {
            let ground = |other: usize| self.spots[index - at * stride + other * stride].unwrap_or(here).height;
            (ground((at + self.reach_px).min(count - 1)) - ground(at.saturating_sub(self.reach_px))) / run_yards
        };
        let (east, south) = (slope(index % width, width, 1), slope(index / width, height, width));
        (TO_LIGHT[2] - east * TO_LIGHT[0] - south * TO_LIGHT[1]) / (1.0 + east * east + south * south).sqrt()
    }
}

fn ramp(stops: &[[f32; 3]], t: f32) -> [f32; 3] {
    let along = t.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let stop = (along as usize).min(stops.len() - 2);
    std::array::from_fn(|channel| {
        stops[stop][channel] + (stops[stop + 1][channel] - stops[stop][channel]) * (along - stop as f32)
    })
}
