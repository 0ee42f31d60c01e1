//! Lays a heightmap on the map's grid, with its first pixel on the north-west corner of a tile.
//!
//! A place is an `IVec2` of half cells east and south of that pixel, so every vertex has one.

use anyhow::{Result, ensure};
use glam::{DVec2, FloatExt, IVec2};

use super::raster::Raster;
use crate::wow::{CELLS_PER_CHUNK, CHUNKS_PER_TILE, TILES_PER_MAP, TileId};

/// A pixel on every cell corner.
pub const DEFAULT_SCALE_YARDS: f64 = 25.0 / 6.0;
pub const MAX_HEIGHT_YARDS: f64 = 10_000.0;
pub(super) const STEP_YARDS: f64 = DEFAULT_SCALE_YARDS / 2.0;
const STEPS_PER_TILE: i32 = 2 * (CELLS_PER_CHUNK * CHUNKS_PER_TILE) as i32;

pub struct Ground {
    heightmap: Raster,
    pixels_a_step: f64,
    /// The place of the last pixel.
    end: DVec2,
    tiles: IVec2,
    /// The heights of black and of white.
    pub range: [f64; 2],
    /// The heights of the darkest pixel and of the lightest.
    pub extremes: [f64; 2],
    /// The height that a twelfth of the ground lies above.
    pub(super) upland: f64,
}

impl Ground {
    pub fn new(heightmap: Raster, scale_yards: f64, range: Option<[f64; 2]>) -> Result<Self> {
        let pixels_a_step = STEP_YARDS / scale_yards;
        let end = (heightmap.size - 1).as_dvec2() / pixels_a_step;
        let tiles = ((end - 1e-3) / f64::from(STEPS_PER_TILE)).ceil().max(DVec2::ONE);
        ensure!(
            tiles.max_element() <= TILES_PER_MAP as f64,
            "at {scale_yards} yards a pixel it needs {}x{} tiles, and a map has {TILES_PER_MAP} a side; lower --scale",
            tiles.x,
            tiles.y
        );
        let samples = || heightmap.samples.iter().copied();
        let levels = [samples().min(), samples().max()].map(|level| level.unwrap_or(0));
        let [low, high] = range.unwrap_or_else(|| fitting_range(&heightmap, levels, end.max_element() * STEP_YARDS));
        let height = |level: u16| low + (high - low) * f64::from(level) / f64::from(u16::MAX);
        let mut some: Vec<u16> = samples().step_by(7).collect();
        let rank = some.len() * 11 / 12;
        let (extremes, upland) = (levels.map(height), height(*some.select_nth_unstable(rank).1));
        Ok(Self { heightmap, pixels_a_step, end, tiles: tiles.as_ivec2(), range: [low, high], extremes, upland })
    }

    pub fn pixels(&self) -> [i32; 2] {
        self.heightmap.size.into()
    }

    /// How many cell corners the heightmap covers, each way.
    pub fn corners(&self) -> [u32; 2] {
        ((self.end / 2.0 + 1e-3).as_uvec2() + 1).into()
    }

    /// The map is centred on the world's origin.
    fn first_tile(&self) -> IVec2 {
        TILES_PER_MAP as i32 / 2 - self.tiles / 2
    }

    /// x and y of the north-west tile, then of the south-east one.
    pub fn tile_bounds(&self) -> [u8; 4] {
        let (first, last) = (self.first_tile(), self.first_tile() + self.tiles - 1);
        [first.x, first.y, last.x, last.y].map(|tile| tile as u8)
    }

    pub fn tile_ids(&self) -> Vec<TileId> {
        let [west, north, east, south] = self.tile_bounds();
        (north..=south).flat_map(|y| (west..=east).map(move |x| TileId { x, y })).collect()
    }

    pub(super) fn corner_of(&self, tile: TileId) -> IVec2 {
        (IVec2::new(tile.x.into(), tile.y.into()) - self.first_tile()) * STEPS_PER_TILE
    }

    /// Where a place is on a picture that is stretched over the heightmap.
    pub(super) fn pixel_of(&self, picture: &Raster, place: IVec2) -> DVec2 {
        place.as_dvec2() / self.end * (picture.size - 1).as_dvec2()
    }

    /// Pixels that lie closer together than the vertices are averaged.
    fn share_around(&self, pixel: DVec2) -> f64 {
        let taps = self.pixels_a_step.ceil() as i32;
        let offset = |tap: i32| DVec2::new((tap % taps).into(), (tap / taps).into()) - f64::from(taps - 1) / 2.0;
        (0..taps * taps).map(|tap| self.heightmap.share_at(pixel + offset(tap))).sum::<f64>() / f64::from(taps * taps)
    }

    /// Beyond the heightmap's end its mirror image, no higher than the edge, sinks to its lowest level.
    pub(super) fn height(&self, place: IVec2) -> f32 {
        let beyond = (place.as_dvec2() - self.end).max(DVec2::ZERO);
        let share_at = |place: DVec2| self.share_around(place * self.pixels_a_step);
        let edge = place.as_dvec2() - beyond;
        let share = if beyond == DVec2::ZERO { share_at(edge) } else { share_at(edge).min(share_at(edge - beyond)) };

        let ([low, high], [lowest, _]) = (self.range, self.extremes);
        let height = low + (high - low) * share;
        let sunk = f64::from(((beyond.length() * STEP_YARDS / (60.0 + high - low)) as f32).smoothstep(0.0, 1.0));
        // A tile stores heights from each chunk's base. In multiples of this, those sums are exact and chunks meet.
        let quantum = (low.abs().max(high.abs()).log2().ceil() - 23.0).exp2();
        (((height + (lowest - height) * sunk) / quantum).round() * quantum) as f32
    }
}

/// Hills that suit the map's size. An island, whose border is low all round, goes far enough below 0 to have a sea.
fn fitting_range(heightmap: &Raster, [darkest, lightest]: [u16; 2], side_yards: f64) -> [f64; 2] {
    let span = (0.6 * side_yards.sqrt()).ceil() * 10.0;
    let is_on_border = |at: &IVec2| at.min_element() == 0 || at.cmpeq(heightmap.size - 1).any();
    let border = heightmap.points().filter(is_on_border).map(|at| heightmap.pixel(at)).max().unwrap_or(darkest);
    let relief = lightest - darkest;
    let shore = if border - darkest < relief / 8 { border.max(darkest + relief / 20) + relief / 50 } else { 0 };
    let depth = (span * f64::from(shore) / f64::from(u16::MAX)).ceil();
    [0.0 - depth, span - depth]
}
