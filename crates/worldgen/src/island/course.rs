//! The winding middle line of a river or road, and the ground beside it.

use glam::{FloatExt, Vec2};

use super::{
    grid::{Grid, Node, nodes},
    plan::Station,
};
use crate::line::{self, along_segment};

pub struct Course(pub Vec<Station>);

/// A node near a course.
pub struct Beside {
    pub node: Node,
    pub point: Vec2,
    /// Yards beyond the course's edge; negative on it.
    pub distance: f32,
    /// The course's level nearby.
    pub level: f32,
}

impl Course {
    pub fn rounded(stations: &[Station], cuts: usize) -> Self {
        Self(line::rounded(stations, cuts, |from, to, t| Station {
            at: from.at.lerp(to.at, t),
            level: from.level.lerp(to.level, t),
            half_width: from.half_width.lerp(to.half_width, t),
        }))
    }

    /// The nodes of `grid` within `reach` yards of the edge.
    pub fn beside(&self, grid: &Grid<f32>, reach: f32) -> Vec<Beside> {
        let (min, max) = self.0.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), station| {
            (min.min(station.at - station.half_width), max.max(station.at + station.half_width))
        });
        let (first, last) = (grid.nearest(min - reach), grid.nearest(max + reach));
        let columns = last.0 - first.0 + 1;
        let mut sums = vec![(f32::MAX, 0.0_f64, 0.0_f64); columns * (last.1 - first.1 + 1)];
        for ends in self.0.windows(2) {
            let (from, to) = (ends[0], ends[1]);
            let length = from.at.distance(to.at);
            let extent = length / 2.0 + from.half_width.max(to.half_width) + reach;
            for ((column, row), point) in grid.around(from.at.midpoint(to.at), extent) {
                let t = along_segment(point, from.at, to.at);
                let from_middle = point.distance(from.at.lerp(to.at, t));
                let distance = from_middle - from.half_width.lerp(to.half_width, t);
                if distance < reach && (first.0..=last.0).contains(&column) && (first.1..=last.1).contains(&row) {
                    // Taking the nearest level alone would leave a step on the inside of each bend.
                    let weight = f64::from(length * (1.0 - distance / reach)) / f64::from(from_middle + 2.0).powi(6);
                    let (nearest, levels, weights) = &mut sums[(row - first.1) * columns + column - first.0];
                    *nearest = nearest.min(distance);
                    *levels += weight * f64::from(from.level.lerp(to.level, t));
                    *weights += weight;
                }
            }
        }
        nodes(first.0..=last.0, first.1..=last.1)
            .zip(sums)
            .filter(|(_, (_, _, weights))| *weights > 0.0)
            .map(|(node, (distance, levels, weights))| Beside {
                node,
                point: grid.point(node),
                distance,
                level: (levels / weights) as f32,
            })
            .collect()
    }
}
