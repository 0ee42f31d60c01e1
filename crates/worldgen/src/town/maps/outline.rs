//! Distances to the shapes that a layout is drawn with.

use glam::Vec2;

use crate::line;

/// A line through the map, such as a road or a river.
pub struct Course(Vec<Vec2>);

impl Course {
    /// Follows `points`, rounding its corners.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(line::rounded(&Vec::from_iter(points), 2, Vec2::lerp))
    }

    pub fn distance(&self, at: Vec2) -> f32 {
        line::distance(&self.0, at)
    }
}

/// Negative inside the rectangle.
pub fn rectangle_distance(at: Vec2, min: Vec2, max: Vec2) -> f32 {
    (min - at).max(at - max).max_element()
}
