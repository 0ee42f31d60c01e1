//! Square grids of samples that span the whole island map, or another square of ground.
//!
//! A point on the map is a `Vec2` of yards east and south of its centre.

use std::{
    f32::consts::SQRT_2,
    ops::{Index, IndexMut, RangeInclusive},
};

use glam::{FloatExt, Vec2};
use rayon::prelude::*;

use crate::wow::{CELLS_PER_CHUNK, CHUNKS_PER_TILE, TILE_YARDS};

pub const TILES: usize = 8;
pub const CHUNKS: usize = TILES * CHUNKS_PER_TILE;
pub const MAP_YARDS: f32 = TILES as f32 * TILE_YARDS;
/// The side of a grid with a sample at every cell corner.
pub const COARSE: usize = CHUNKS * CELLS_PER_CHUNK + 1;
pub const FINE_STEPS_PER_CHUNK: usize = 2 * CELLS_PER_CHUNK;
/// The side of a grid with a sample at every half cell, and so at every vertex.
pub const FINE: usize = CHUNKS * FINE_STEPS_PER_CHUNK + 1;

/// Column and row.
pub type Node = (usize, usize);

/// The square of ground that a grid spans.
#[derive(Clone, Copy)]
pub struct Extent {
    pub centre: Vec2,
    pub yards: f32,
}

impl Extent {
    fn point(self, (column, row): Node, side: usize) -> Vec2 {
        (Vec2::new(column as f32, row as f32) / (side - 1) as f32 - 0.5) * self.yards + self.centre
    }
}

#[derive(Clone)]
pub struct Grid<T> {
    pub extent: Extent,
    side: usize,
    samples: Vec<T>,
}

impl<T> Index<Node> for Grid<T> {
    type Output = T;

    fn index(&self, (column, row): Node) -> &T {
        &self.samples[row * self.side + column]
    }
}

impl<T> IndexMut<Node> for Grid<T> {
    fn index_mut(&mut self, (column, row): Node) -> &mut T {
        &mut self.samples[row * self.side + column]
    }
}

impl<T: Send> Grid<T> {
    pub fn from_fn(side: usize, sample: impl Fn(Node, Vec2) -> T + Sync) -> Self {
        Self::over(Extent { centre: Vec2::ZERO, yards: MAP_YARDS }, side, sample)
    }

    pub fn over(extent: Extent, side: usize, sample: impl Fn(Node, Vec2) -> T + Sync) -> Self {
        let samples = (0..side * side).into_par_iter().with_min_len(side).map(|index| {
            let node = (index % side, index / side);
            sample(node, extent.point(node, side))
        });
        Self { extent, side, samples: samples.collect() }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Yards between neighbouring samples.
    pub fn step(&self) -> f32 {
        self.extent.yards / (self.side - 1) as f32
    }

    pub fn point(&self, node: Node) -> Vec2 {
        self.extent.point(node, self.side)
    }

    pub fn nearest(&self, point: Vec2) -> Node {
        let at = self.fractional(point) + 0.5;
        (at.x as usize, at.y as usize)
    }

    /// The nodes in the square that reaches `reach` yards each way from `centre`, with their points.
    pub fn around(&self, centre: Vec2, reach: f32) -> impl Iterator<Item = (Node, Vec2)> + use<T> {
        let (first, last, side) = (self.nearest(centre - reach), self.nearest(centre + reach), self.side);
        let extent = self.extent;
        nodes(first.0..=last.0, first.1..=last.1).map(move |node| (node, extent.point(node, side)))
    }

    /// Column and row, kept short of the last so that the next ones exist too.
    fn fractional(&self, point: Vec2) -> Vec2 {
        let steps = (self.side - 1) as f32;
        (((point - self.extent.centre) / self.extent.yards + 0.5) * steps).clamp(Vec2::ZERO, Vec2::splat(steps - 0.001))
    }

    /// The four nodes around a point, with their bilinear weights.
    pub fn corners(&self, point: Vec2) -> [(Node, f32); 4] {
        let at = self.fractional(point);
        let (column, row) = (at.x as usize, at.y as usize);
        let (east, south) = (at.x - column as f32, at.y - row as f32);
        [
            ((column, row), (1.0 - east) * (1.0 - south)),
            ((column + 1, row), east * (1.0 - south)),
            ((column, row + 1), (1.0 - east) * south),
            ((column + 1, row + 1), east * south),
        ]
    }
}

impl Grid<f32> {
    pub fn at(&self, point: Vec2) -> f32 {
        self.corners(point).iter().map(|(node, weight)| self[*node] * weight).sum()
    }

    /// Rise per yard towards the east and the south.
    pub fn gradient(&self, (column, row): Node) -> Vec2 {
        let (west, east) = (column.saturating_sub(1), (column + 1).min(self.side - 1));
        let (north, south) = (row.saturating_sub(1), (row + 1).min(self.side - 1));
        let across = |row| self[(east, row)] - self[(west, row)];
        let down = |column| self[(column, south)] - self[(column, north)];
        Vec2::new(across(north) + 2.0 * across(row) + across(south), down(west) + 2.0 * down(column) + down(east))
            / (8.0 * self.step())
    }

    /// The greatest rise or fall per yard to a neighbour. Unlike the gradient, it is not small on a knife edge.
    pub fn steepest(&self, (column, row): Node) -> f32 {
        let last = self.side - 1;
        let beside = [
            (column.max(1) - 1, row),
            (last.min(column + 1), row),
            (column, row.max(1) - 1),
            (column, last.min(row + 1)),
        ];
        beside.iter().fold(0.0, |most: f32, node| most.max((self[*node] - self[(column, row)]).abs())) / self.step()
    }

    /// Eases whatever is steeper than `slope` by cutting back its top and filling in its foot.
    pub fn no_steeper_than(&self, slope: f32) -> Self {
        let cut = |sign: f32| {
            let mut samples: Vec<f32> = self.samples.iter().map(|height| sign * height).collect();
            let [straight, diagonal] = [1.0, SQRT_2].map(|steps| steps * self.step() * slope);
            for _ in 0..2 {
                for index in self.side + 1..samples.len() {
                    let [before, above] = [index - 1, index - self.side];
                    let beside = samples[before].min(samples[above]) + straight;
                    let across = samples[above - 1].min(samples[above + 1]) + diagonal;
                    samples[index] = samples[index].min(beside).min(across);
                }
                samples.reverse();
            }
            samples
        };
        let (below, negated_above) = rayon::join(|| cut(1.0), || cut(-1.0));
        Self {
            samples: below.iter().zip(negated_above).map(|(below, negated)| (below - negated) / 2.0).collect(),
            ..*self
        }
    }

    /// Smooths away what is smaller than about `yards`, at a cost that does not depend on it.
    pub fn blurred(&self, yards: f32) -> Self {
        let keep = (-self.step() / yards).exp();
        let mut samples = self.samples.clone();
        for row in samples.chunks_mut(self.side) {
            (1..self.side).for_each(|column| row[column] = row[column].lerp(row[column - 1], keep));
            (1..self.side).rev().for_each(|column| row[column - 1] = row[column - 1].lerp(row[column], keep));
        }
        fn carry<'a>(rows: impl Iterator<Item = &'a mut [f32]>, keep: f32) {
            rows.reduce(|previous, row| {
                row.iter_mut().zip(previous).for_each(|(sample, previous)| *sample = sample.lerp(*previous, keep));
                row
            });
        }
        carry(samples.chunks_mut(self.side), keep);
        carry(samples.chunks_mut(self.side).rev(), keep);
        Self { samples, ..*self }
    }
}

/// A rectangle of nodes, row by row.
pub fn nodes(columns: RangeInclusive<usize>, rows: RangeInclusive<usize>) -> impl Iterator<Item = Node> {
    rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
}

/// The fine nodes of a chunk, with those on its borders.
pub fn chunk_nodes((column, row): Node) -> impl Iterator<Item = Node> {
    let span = |chunk: usize| chunk * FINE_STEPS_PER_CHUNK..=(chunk + 1) * FINE_STEPS_PER_CHUNK;
    nodes(span(column), span(row))
}
