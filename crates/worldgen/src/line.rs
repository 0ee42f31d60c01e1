//! Lines through a map, such as roads and rivers.

use glam::Vec2;

/// Rounds a line off by cutting each corner `cuts` times. Its ends stay.
pub fn rounded<Point: Copy>(points: &[Point], cuts: usize, lerp: impl Fn(Point, Point, f32) -> Point) -> Vec<Point> {
    (0..cuts).fold(points.to_vec(), |line, _| {
        let cut = line.windows(2).flat_map(|ends| [0.25, 0.75].map(|t| lerp(ends[0], ends[1], t)));
        line.first().copied().into_iter().chain(cut).chain(line.last().copied()).collect()
    })
}

/// How far along a segment its nearest point to `point` lies, from 0 to 1.
pub fn along_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0)
}

pub fn distance(line: &[Vec2], point: Vec2) -> f32 {
    let nearest = line.windows(2).map(|ends| ends[0].lerp(ends[1], along_segment(point, ends[0], ends[1])));
    nearest.map(|on_line| on_line.distance_squared(point)).fold(f32::MAX, f32::min).sqrt()
}
