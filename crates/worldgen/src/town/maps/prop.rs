//! A model rendered and cut up, ready to stand on a map any number of times.

use glam::{IVec2, Vec2, ivec2, vec2};
use rayon::prelude::*;

use crate::town::art::{
    grid::points,
    model::{Footprint, Glow, Ground, Model, around, spread},
    picture::Picture,
    render::{CELL_PX, px_from_model, render},
};

pub const SOUTH_EAST: usize = 3;
pub const SOUTH: usize = 4;
pub const SOUTH_WEST: usize = 5;
/// Every moving prop has this many frames, so that any two can share a cell.
pub const FRAMES: usize = 8;
/// How near a footprint, in cells, the centre of a cell may lie and still count as on it.
const CLEARANCE: f32 = 0.4;
const REACH: IVec2 = IVec2::splat(8);

/// The part of a prop that one cell draws: 48 pixels wide, with its foot at the foot of the cell.
pub struct Strip {
    pub cell: IVec2,
    /// One picture; or two, for a door shut and open; or [`FRAMES`].
    pub frames: Vec<Picture>,
}

/// Where light or smoke leaves a prop.
#[derive(Clone, Copy)]
pub struct Source {
    pub px: IVec2,
    /// The cell whose strip it must be drawn after.
    pub after: IVec2,
}

impl Source {
    pub fn moved(self, cells: IVec2) -> Self {
        Self { px: self.px + cells * CELL_PX, after: self.after + cells }
    }
}

/// Positions count from the cell that the prop stands on.
#[derive(Default)]
pub struct Prop {
    pub strips: Vec<Strip>,
    /// All of a prop that lies flat, which actors walk over.
    pub decal: Picture,
    pub shadow: Picture,
    pub ground: Vec<(IVec2, Ground)>,

    pub glows: Vec<(Glow, Source)>,
    pub chimneys: Vec<Source>,
}

impl Prop {
    pub fn still(direction: usize, build: impl FnOnce(&mut Model)) -> Self {
        Self::standing(&[Model::facing(direction, build)])
    }

    /// `build` is told whether the door is open.
    pub fn with_door(direction: usize, build: impl Fn(&mut Model, bool)) -> Self {
        Self::standing(&[false, true].map(|open| Model::facing(direction, |model| build(model, open))))
    }

    /// `build` is given the angle of each frame in the loop.
    pub fn moving(direction: usize, build: impl Fn(&mut Model, f32)) -> Self {
        Self::standing(
            &around(FRAMES).map(|phase| Model::facing(direction, |model| build(model, phase))).collect::<Vec<_>>(),
        )
    }

    pub fn flat(direction: usize, build: impl FnOnce(&mut Model)) -> Self {
        let model = Model::facing(direction, build);
        Self { decal: render(&model).with_shadow(), ground: marked_cells(&model.footprints), ..Self::default() }
    }

    fn standing(frames: &[Model]) -> Self {
        let model = &frames[0];
        let sprites: Vec<_> = frames.iter().map(render).collect();
        let pictures: Vec<_> = sprites.iter().map(|sprite| &sprite.picture).collect();
        let source = |at| {
            let px = px_from_model(at).as_ivec2();
            let column = px.x.div_euclid(CELL_PX.x);
            Source { px, after: ivec2(column, sorting_row(&model.footprints, column)) }
        };
        Self {
            strips: cut(&pictures, &model.footprints),
            decal: Picture::default(),
            shadow: sprites[0].ground_shadow(model),
            ground: marked_cells(&model.footprints),
            glows: model.glows.iter().map(|&(glow, at)| (glow, source(at))).collect(),
            chimneys: model.chimneys.iter().copied().map(source).collect(),
        }
    }
}

/// Makes one prop for each seed below `count`.
pub fn variants(count: u32, make: impl Fn(u32) -> Prop + Sync + Send) -> Vec<Prop> {
    (0..count).into_par_iter().map(make).collect()
}

fn marked_cells(footprints: &[Footprint]) -> Vec<(IVec2, Ground)> {
    let cells = |footprint: Footprint| {
        points(-REACH, REACH + 1)
            .filter(move |cell| footprint.distance(cell.as_vec2()) < CLEARANCE)
            .map(move |cell| (cell, footprint.ground))
    };
    footprints.iter().copied().flat_map(cells).collect()
}

/// The row halfway through the prop in a column. Actors behind it are then hidden and those before it are not,
/// even where their wings reach into the next columns.
fn sorting_row(footprints: &[Footprint], column: i32) -> i32 {
    let distance = |at: Vec2| footprints.iter().map(|footprint| footprint.distance(at)).fold(f32::MAX, f32::min);
    let samples = spread(-REACH.y as f32, REACH.y as f32, 129).map(|y| (y, distance(vec2(column as f32, y))));
    let least = samples.clone().fold(f32::MAX, |least, (_, distance)| least.min(distance));
    let nearest: Vec<_> = samples.filter(|&(_, distance)| distance <= least + 0.01).map(|(y, _)| y).collect();
    (nearest.iter().sum::<f32>() / nearest.len() as f32).round() as i32
}

/// One tall strip in each column, down to its sorting row, and below that a floor-sized piece for each cell.
fn cut(pictures: &[&Picture], footprints: &[Footprint]) -> Vec<Strip> {
    let min = pictures.iter().fold(IVec2::MAX, |min, picture| min.min(picture.origin));
    let last = pictures.iter().fold(IVec2::MIN, |max, picture| max.max(picture.end() - 1)).div_euclid(CELL_PX);
    let mut strips = Vec::new();
    for column in min.x.div_euclid(CELL_PX.x)..=last.x {
        let first_row = sorting_row(footprints, column);
        for row in first_row..=last.y.max(first_row) {
            let cell = ivec2(column, row);
            let top = if row == first_row { min.y.min(row * CELL_PX.y) } else { row * CELL_PX.y };
            let (origin, size) = (ivec2(column * CELL_PX.x, top), ivec2(CELL_PX.x, (row + 1) * CELL_PX.y - top));
            let piece = |picture: &&Picture| picture.cropped(origin, size).moved_to(origin - cell * CELL_PX).trimmed(0);
            let mut frames: Vec<_> = pictures.iter().map(piece).collect();
            if frames.iter().all(|frame| *frame == frames[0]) {
                frames.truncate(1);
            }
            if !frames.iter().all(Picture::is_blank) {
                strips.push(Strip { cell, frames });
            }
        }
    }
    strips
}
