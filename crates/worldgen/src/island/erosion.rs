//! What water does to the land. Branching gullies are drawn down every slope, then raindrops wear them in and
//! spread the spoil below.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use super::grid::{Grid, MAP_YARDS};
use crate::noise::{cell_random, neighbourhood, random_point};

/// Each size follows the slopes that the larger ones left, which is what makes them branch.
pub fn cut_gullies(mut heights: Grid<f32>) -> Grid<f32> {
    for (seed, spacing_yards, depth_yards) in [(1, 150.0, 14.0), (2, 70.0, 6.0), (3, 32.0, 2.2)] {
        let broad = heights.blurred(spacing_yards / 9.0);
        heights = Grid::from_fn(heights.side(), |node, point| {
            let gradient = broad.gradient(node);
            let strength = gradient.length().smoothstep(0.08, 0.8) * heights[node].smoothstep(0.0, 5.0 * depth_yards);
            if strength == 0.0 {
                return heights[node];
            }
            heights[node]
                + depth_yards * strength * corrugation(seed, point / spacing_yards, gradient.normalize().perp())
        });
    }
    heights
}

/// Sharp crests and troughs, from -1 to 1, that alternate once a unit along `across`.
///
/// Each cell of a lattice starts a wave of its own, so that a change of direction stays local.
fn corrugation(seed: u64, at: Vec2, across: Vec2) -> f32 {
    let (mut wave, mut total) = (Vec2::ZERO, 1e-6);
    for cell in neighbourhood(at.floor().as_ivec2()) {
        let offset = at - cell.as_vec2() - 0.25 - 0.5 * random_point(&mut cell_random(seed, cell));
        let weight = (1.0 - offset.length_squared() / 1.5).max(0.0).powi(3);
        if weight > 0.0 {
            wave += weight * Vec2::from_angle(TAU * offset.dot(across));
            total += weight;
        }
    }
    (1.0 - 4.0 * wave.to_angle().abs() / TAU) * (1.8 * wave.length() / total).min(1.0)
}

pub fn rain(heights: &mut Grid<f32>) {
    const DROPS: usize = 420_000;
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..DROPS {
        run_off(heights, (random_point(&mut random) - 0.5) * MAP_YARDS);
    }
}

/// Follows one drop downhill. It takes up soil where it is steep and lets it go where it levels out.
fn run_off(heights: &mut Grid<f32>, mut point: Vec2) {
    const STEPS: usize = 36;
    const INERTIA: f32 = 0.35;
    const CAPACITY_PER_YARD_OF_FALL: f32 = 0.5;
    const WEAR: f32 = 0.08;
    const SETTLING: f32 = 0.15;
    let (mut heading, mut load) = (Vec2::ZERO, 0.0);
    for _ in 0..STEPS {
        let height = heights.at(point);
        if height < 1.5 {
            return;
        }
        let downhill = -heights.gradient(heights.nearest(point)).normalize_or_zero();
        heading = downhill.lerp(heading, INERTIA).normalize_or_zero();
        let next = point + heading * heights.step();
        // Cliffs are hard rock: they wear no faster than a steep slope.
        let spare = (height - heights.at(next)).clamp(0.0, 3.0) * CAPACITY_PER_YARD_OF_FALL - load;
        let taken = spare * if spare > 0.0 { WEAR } else { SETTLING };
        for (node, weight) in heights.corners(point) {
            heights[node] -= taken * weight;
        }
        load += taken;
        point = next;
    }
}
