use glam::IVec2;
use serde::{Deserialize, Serialize};

pub const CELL_SIZE_PX: IVec2 = IVec2::new(48, 32);

/// The points from `min` up to, but not including, `max`: cells or pixels, as the variable's name says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn at(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    /// The points no further than `reach` from `center` along either axis.
    pub fn around(center: IVec2, reach: i32) -> Self {
        Self { min: center - reach, max: center + reach + 1 }
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn center(self) -> IVec2 {
        (self.min + self.max) / 2
    }

    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Grown by `before` to the left and up, and by `after` to the right and down.
    pub fn grown(self, before: IVec2, after: IVec2) -> Self {
        Self { min: self.min - before, max: self.max + after }
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn times(self, unit: IVec2) -> Self {
        Self { min: self.min * unit, max: self.max * unit }
    }

    /// The squares of a grid of `unit` that it touches.
    pub fn in_units_of(self, unit: IVec2) -> Self {
        Self { min: self.min.div_euclid(unit), max: (self.max + unit - 1).div_euclid(unit) }
    }

    /// Row by row from the top, which is the order of drawing.
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

impl From<[i32; 4]> for Rect {
    fn from([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
    }
}
