//! A rectangle of values that knows where it lies: pixels, samples or map cells.

use std::ops::{Add, Index, IndexMut, Mul, Sub};

use glam::{IVec2, Vec2, ivec2};

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Grid<T> {
    pub origin: IVec2,
    pub size: IVec2,
    /// Row by row, from the top.
    pub values: Vec<T>,
}

/// The points from `min` up to but not including `max`, row by row.
pub fn points(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| ivec2(x, y)))
}

impl<T> Grid<T> {
    pub fn from_fn(origin: IVec2, size: IVec2, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(size.element_product() as usize);
        for y in origin.y..origin.y + size.y {
            values.extend((origin.x..origin.x + size.x).map(|x| value(ivec2(x, y))));
        }
        Self { origin, size, values }
    }

    pub fn end(&self) -> IVec2 {
        self.origin + self.size
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { origin: self.origin, size: self.size, values: self.values.iter().map(change).collect() }
    }

    /// Where a point of the grid lies in `values`.
    #[inline(always)]
    pub fn offset(&self, at: IVec2) -> usize {
        // Wrapping, because overflow checks here would slow every pixel of a dev build.
        let within = at.wrapping_sub(self.origin);
        within.y.wrapping_mul(self.size.x).wrapping_add(within.x) as usize
    }

    #[inline(always)]
    fn position(&self, at: IVec2) -> Option<usize> {
        let within = at.wrapping_sub(self.origin).as_uvec2();
        (within.x < self.size.x as u32 && within.y < self.size.y as u32).then(|| self.offset(at))
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> Option<&T> {
        self.values.get(self.position(at)?)
    }

    #[inline]
    pub fn get_mut(&mut self, at: IVec2) -> Option<&mut T> {
        let position = self.position(at)?;
        self.values.get_mut(position)
    }
}

impl<T: Clone> Grid<T> {
    pub fn filled(origin: IVec2, size: IVec2, value: T) -> Self {
        Self { origin, size, values: vec![value; size.element_product() as usize] }
    }
}

impl<T: Copy + Default> Grid<T> {
    /// The value at a point, or the default outside the grid.
    #[inline]
    pub fn at(&self, at: IVec2) -> T {
        self.get(at).copied().unwrap_or_default()
    }
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Grid<T> {
    /// The mean of the square that reaches `radius` from each point.
    pub fn blurred(&self, radius: usize) -> Self {
        self.rows_blurred_and_transposed(radius).rows_blurred_and_transposed(radius)
    }

    fn rows_blurred_and_transposed(&self, radius: usize) -> Self {
        let mut turned =
            Self::filled(ivec2(self.origin.y, self.origin.x), ivec2(self.size.y, self.size.x), T::default());
        let share = 1.0 / (2 * radius + 1) as f32;
        for (y, row) in self.values.chunks(self.size.x.max(1) as usize).enumerate() {
            let value = |x: usize| row.get(x).copied().unwrap_or_default();
            let mut sum = (0..radius).fold(T::default(), |sum, x| sum + value(x));
            for (x, mean) in turned.values.iter_mut().skip(y).step_by(self.size.y as usize).enumerate() {
                sum = sum + value(x.wrapping_add(radius));
                *mean = sum * share;
                sum = sum - value(x.wrapping_sub(radius));
            }
        }
        turned
    }

    /// The bilinear mix of the four values around a point, whose coordinates must not be negative.
    #[inline]
    pub fn between(&self, at: Vec2) -> T {
        let corner = at.as_ivec2();
        let part = at - corner.as_vec2();
        let row = |start: IVec2| self.at(start) * (1.0 - part.x) + self.at(start + IVec2::X) * part.x;
        row(corner) * (1.0 - part.y) + row(corner + IVec2::Y) * part.y
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: IVec2) -> &T {
        self.get(at).expect("the point lies in the grid")
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: IVec2) -> &mut T {
        self.get_mut(at).expect("the point lies in the grid")
    }
}
