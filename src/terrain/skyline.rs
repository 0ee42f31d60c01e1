//! Finds the ground that nearer ground hides.
//!
//! The compass is cut into sectors. Chunks are taken nearest first, and each sector keeps the steepest slope below
//! which every ray from the eye has met the ground.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::geometry::Bounds;

const SECTORS: i32 = 512;

pub struct Skyline {
    eye: Vec3,
    /// Within this distance the ground has no gap but its holes.
    closed_yards: f32,
    slopes: [f32; SECTORS as usize],
    /// Rays here may have passed through a hole, and then no further ground stops them: it has no underside.
    leaks: [bool; SECTORS as usize],
}

/// A box as the eye sees it.
struct Extent {
    /// From and to, in sectors. They may run past either end of the compass.
    bearings: [f32; 2],
    /// Nearest and furthest, level with the ground.
    yards: [f32; 2],
    /// Lowest and highest, above the eye.
    heights: [f32; 2],
}

impl Extent {
    fn touched(&self) -> Range<i32> {
        self.bearings[0].floor() as i32..self.bearings[1].floor() as i32 + 1
    }

    fn covered(&self) -> Range<i32> {
        self.bearings[0].ceil() as i32..self.bearings[1].floor() as i32
    }
}

fn index(sector: i32) -> usize {
    sector.rem_euclid(SECTORS) as usize
}

/// Grows with the angle, from 0 to [`SECTORS`], and needs no trigonometry.
fn bearing(to: Vec2) -> f32 {
    let across = to.x / (to.x.abs() + to.y.abs());
    (if to.y < 0.0 { 3.0 + across } else { 1.0 - across }) * (SECTORS / 4) as f32
}

impl Skyline {
    /// `closed_yards` must be 0 unless the eye is above the ground.
    pub fn new(eye: DVec3, closed_yards: f32) -> Self {
        let (slopes, leaks) = ([f32::MIN; SECTORS as usize], [false; SECTORS as usize]);
        Self { eye: eye.as_vec3(), closed_yards, slopes, leaks }
    }

    pub fn hides(&self, bounds: Bounds) -> bool {
        self.covers(&self.extent(bounds))
    }

    /// Adds the next chunk, and tells whether any of it may be seen.
    pub fn add(&mut self, bounds: Bounds, has_holes: bool) -> bool {
        let extent = self.extent(bounds);
        if self.covers(&extent) {
            return false;
        }
        let ([near, far], [low, _]) = (extent.yards, extent.heights);
        if has_holes {
            extent.touched().for_each(|sector| self.leaks[index(sector)] = true);
        } else if near > 0.0 && far < self.closed_yards {
            let slope = low / if low > 0.0 { far } else { near };
            for sector in extent.covered().map(index) {
                if !self.leaks[sector] && self.slopes[sector] < slope {
                    self.slopes[sector] = slope;
                }
            }
        }
        true
    }

    fn covers(&self, extent: &Extent) -> bool {
        let ([near, far], [_, high]) = (extent.yards, extent.heights);
        let slope = high / if high > 0.0 { near } else { far };
        near > 0.0 && extent.touched().all(|sector| slope < self.slopes[index(sector)])
    }

    fn extent(&self, bounds: Bounds) -> Extent {
        let (min, max) = (bounds.min - self.eye, bounds.max - self.eye);
        let (heights, min, max) = ([min.z, max.z], min.truncate(), max.truncate());
        let yards = [Vec2::ZERO.max(min).min(max).length(), min.abs().max(max.abs()).length()];
        if yards[0] == 0.0 {
            return Extent { bearings: [0.0, SECTORS as f32], yards, heights };
        }
        // The corners at which the box begins and ends, going counter-clockwise.
        let first = Vec2::new(
            if min.y > 0.0 || (max.y >= 0.0 && max.x < 0.0) { max.x } else { min.x },
            if max.x < 0.0 || (min.x <= 0.0 && max.y < 0.0) { max.y } else { min.y },
        );
        let last = Vec2::new(
            if max.y < 0.0 || (min.y <= 0.0 && max.x < 0.0) { max.x } else { min.x },
            if min.x > 0.0 || (max.x >= 0.0 && max.y < 0.0) { max.y } else { min.y },
        );
        let (from, to) = (bearing(first), bearing(last));
        let wraps = to - from < -(SECTORS / 4) as f32;
        Extent { bearings: [from, if wraps { to + SECTORS as f32 } else { to }], yards, heights }
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec2;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const REACH: i32 = 6;
    const SIDE: i32 = 2 * REACH + 1;

    /// Flat-topped columns ten yards square, nearest first, each with whether it is a hole.
    fn columns(heights: &[(f32, bool)], eye: Vec3) -> Vec<(Bounds, bool)> {
        let column = |(at, &(height, is_hole)): (i32, _)| {
            let corner = (IVec2::new(at % SIDE, at / SIDE) - REACH).as_vec2() * 10.0;
            (Bounds { min: corner.extend(height), max: (corner + 10.0).extend(height) }, is_hole)
        };
        let mut columns: Vec<_> = (0..).zip(heights).map(column).collect();
        columns.sort_by_key(|(bounds, _)| bounds.offset_from(eye.as_dvec3()).truncate().length().to_bits());
        columns
    }

    fn is_blocked(columns: &[(Bounds, bool)], eye: Vec3, point: Vec3) -> bool {
        let first_hit = (0..1000).find_map(|step| {
            let at = eye.lerp(point, step as f32 / 1000.0);
            let holds = |(bounds, _): &&(Bounds, bool)| bounds.offset_from(at.as_dvec3()).truncate() == Vec2::ZERO;
            columns.iter().find(holds).filter(|(bounds, _)| at.z < bounds.min.z)
        });
        first_hit.is_some_and(|(_, is_hole)| !is_hole)
    }

    #[test]
    fn a_wall_hides_what_is_behind_it_unless_it_has_holes_or_the_ground_has_gaps() {
        let eye = Vec3::new(5.0, 5.0, 2.0);
        let behind = Bounds { min: Vec3::new(50.0, 0.0, 0.0), max: Vec3::new(60.0, 10.0, 30.0) };
        let wall = Bounds { min: Vec3::new(20.0, 0.0, 40.0), max: Vec3::new(30.0, 10.0, 50.0) };
        let hides = |closed_yards, has_holes, bounds| {
            let mut skyline = Skyline::new(eye.as_dvec3(), closed_yards);
            assert!(skyline.add(wall, has_holes));
            skyline.hides(bounds)
        };
        assert!(hides(100.0, false, behind));
        assert!(!hides(100.0, false, Bounds { max: behind.max.with_z(300.0), ..behind }));
        assert!(!hides(100.0, true, behind));
        assert!(!hides(20.0, false, behind));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

        #[test]
        fn only_what_no_ray_reaches_is_hidden(
            heights in prop::collection::vec((-20.0f32..40.0, prop::bool::weighted(0.03)), (SIDE * SIDE) as usize),
            (x, y, lift) in (0.0f32..10.0, 0.0f32..10.0, 1.0f32..20.0),
        ) {
            let eye = Vec3::new(x, y, heights[heights.len() / 2].0 + lift);
            let columns = columns(&heights, eye);
            let mut skyline = Skyline::new(eye.as_dvec3(), f32::MAX);
            for &(bounds, is_hole) in &columns {
                if !skyline.add(bounds, is_hole) {
                    for corner in &bounds.corners()[..4] {
                        prop_assert!(is_blocked(&columns, eye, *corner), "{corner} can be seen from {eye}");
                    }
                }
            }
        }
    }
}
