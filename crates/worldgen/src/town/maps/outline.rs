//! Distances to the shapes that a layout is drawn with.

use glam::Vec2;

/// A line through the map, such as a road or a river.
pub struct Course(Vec<Vec2>);

impl Course {
    /// Follows `points`, rounding its corners.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Self {
        let round = |points: Vec<Vec2>| {
            let cuts = points.windows(2).flat_map(|pair| [0.25, 0.75].map(|part| pair[0].lerp(pair[1], part)));
            points.first().copied().into_iter().chain(cuts).chain(points.last().copied()).collect()
        };
        Self(round(round(points.into_iter().collect())))
    }

    pub fn distance(&self, at: Vec2) -> f32 {
        let squared = self.0.windows(2).map(|pair| {
            let (along, to) = (pair[1] - pair[0], at - pair[0]);
            (to - along * (to.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length_squared()
        });
        squared.fold(f32::MAX, f32::min).sqrt()
    }
}

/// Negative inside the rectangle.
pub fn rectangle_distance(at: Vec2, min: Vec2, max: Vec2) -> f32 {
    (min - at).max(at - max).max_element()
}
