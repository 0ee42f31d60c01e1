//! Stands props on a terrain, and turns the result into map cells and library images.

use std::path::Path;

use anyhow::Result;
use glam::{IVec2, ivec2};
use rayon::prelude::*;

use super::prop::{FRAMES, Prop, Source, Strip};
use crate::town::{
    art::{
        grid::{Grid, points},
        model::{Glow, Ground},
        picture::Picture,
        render::CELL_PX,
    },
    files::{
        library::{Library, write_library},
        map::{Cell, Image},
    },
    ground::{RIPPLE_FRAMES, Terrain},
    scenery::glows,
};

/// Images are stored block by block, so that one screen needs few ranges of a library.
const BLOCK: i32 = 16;
/// The client draws the additive images of library 14 this far above their cell, plus their offsets.
const GLOW_RISE_PX: IVec2 = ivec2(0, 64);

/// Not 8 or 10, which the client would draw additively.
const SMOKE_FRAMES: u8 = 6;

#[derive(Default)]
pub struct Libraries {
    tiles: Library,
    decals: Library,
    objects: Library,
    glows: Library,
    ripples: Library,
}

impl Libraries {
    pub fn write(&self, root: &Path) -> Result<()> {
        [
            ("Map/WemadeMir2/Tiles", &self.tiles),
            ("Map/WemadeMir2/Smtiles", &self.decals),
            ("Map/WemadeMir2/Objects", &self.objects),
            ("Map/WemadeMir2/Objects13", &self.glows),
            ("Map/ShandaMir2/AniTiles1", &self.ripples),
        ]
        .into_iter()
        .try_for_each(|(name, library)| write_library(root, name, &library.images))
    }
}

#[derive(Clone, Default)]
struct Spot<'a> {
    /// Each with its offset from this cell.
    decals: Vec<(&'a Picture, IVec2)>,
    shadows: Vec<(&'a Picture, IVec2)>,
    /// Each with the row of its prop, which orders them.
    strips: Vec<(i32, &'a Strip)>,
    door: u8,
    blocked: bool,
}

pub struct Stage<'a> {
    pub terrain: &'a Terrain<'a>,
    spots: Grid<Spot<'a>>,
    glows: Vec<(Glow, Source)>,
    chimneys: Vec<Source>,
    doors: u8,
}

/// The images of one cell.
struct Layers {
    back: Option<Picture>,
    middle: Picture,
    front: Vec<Picture>,
    ripples: Option<Vec<Picture>>,
}

impl<'a> Stage<'a> {
    pub fn new(terrain: &'a Terrain, size: IVec2) -> Self {
        let spot = |cell| Spot { blocked: terrain.land(cell).water < 0.25, ..Spot::default() };
        Self {
            terrain,
            spots: Grid::from_fn(IVec2::ZERO, size, spot),
            glows: Vec::new(),
            chimneys: Vec::new(),
            doors: 0,
        }
    }

    pub fn block(&mut self, cell: IVec2) {
        self.spots[cell].blocked = true;
    }

    /// Whether all cells within `radius` of `cell` are open.
    pub fn is_clear(&self, cell: IVec2, radius: i32) -> bool {
        points(cell - radius, cell + radius + 1).all(|at| self.spots.get(at).is_none_or(|spot| !spot.blocked))
    }

    /// Places a prop unless it would lie on something afloat, or share a cell with another and so cost an image.
    pub fn place_if_free(&mut self, prop: &'a Prop, at: IVec2) {
        let is_free = |strip: &Strip| self.spots.get(at + strip.cell).is_none_or(|spot| spot.strips.is_empty());
        let is_afloat = self.spots[at].blocked && !self.spots[at].decals.is_empty();
        if !is_afloat && prop.strips.iter().all(is_free) {
            self.place(prop, at);
        }
    }

    pub fn place(&mut self, prop: &'a Prop, at: IVec2) {
        self.doors += u8::from(prop.ground.iter().any(|&(_, ground)| ground == Ground::Doorway));
        for strip in &prop.strips {
            let Some(spot) = self.spots.get_mut(at + strip.cell) else { continue };
            spot.strips.insert(spot.strips.partition_point(|&(row, _)| row <= at.y), (at.y, strip));
            if strip.frames.len() == 2 {
                spot.door = self.doors;
            }
        }
        for &(cell, ground) in &prop.ground {
            let Some(spot) = self.spots.get_mut(at + cell) else { continue };
            match ground {
                Ground::Blocked => spot.blocked = true,
                Ground::Deck => spot.blocked = false,
                Ground::Doorway => spot.door = self.doors,
            }
        }
        self.spread(&prop.decal, at, |spot| &mut spot.decals);
        self.spread(&prop.shadow, at, |spot| &mut spot.shadows);
        self.glows.extend(prop.glows.iter().map(|&(glow, source)| (glow, source.moved(at))));
        self.chimneys.extend(prop.chimneys.iter().map(|source| source.moved(at)));
    }

    /// Lists a picture in each cell that it reaches.
    fn spread(
        &mut self,
        picture: &'a Picture,
        at: IVec2,
        list: for<'s> fn(&'s mut Spot<'a>) -> &'s mut Vec<(&'a Picture, IVec2)>,
    ) {
        for cell in points(picture.origin.div_euclid(CELL_PX), (picture.end() - 1).div_euclid(CELL_PX) + 1) {
            if let Some(spot) = self.spots.get_mut(at + cell) {
                list(spot).push((picture, -cell * CELL_PX));
            }
        }
    }

    fn layers(&self, cell: IVec2) -> Layers {
        let spot = &self.spots[cell];
        let mut middle = Picture::filled(IVec2::ZERO, CELL_PX, 0);
        let mut shadow = middle.clone();
        spot.decals.iter().for_each(|&(decal, shift)| middle.draw(decal, shift));
        // Two shadows are no darker than one.
        spot.shadows.iter().for_each(|&(other, shift)| shadow.merge(other, shift, u32::max));
        middle.draw(&shadow, IVec2::ZERO);

        let front = front_frames(&spot.strips);
        let mut floating = middle.clone();
        if let Some(front) = front.first() {
            floating.draw(front, ivec2(0, CELL_PX.y - front.size.y));
        }
        let back = (cell % 2 == IVec2::ZERO).then(|| self.terrain.tile(cell));
        Layers { back, middle, front, ripples: self.terrain.ripples(cell, &floating) }
    }

    /// Blocks every cell that cannot be walked to from `start`, so that nothing spawns out of reach.
    fn block_unreachable(&mut self, start: IVec2) {
        let mut open = self.spots.map(|spot| !spot.blocked);
        self.spots.values.iter_mut().for_each(|spot| spot.blocked = true);
        let mut frontier = vec![start];
        while let Some(cell) = frontier.pop() {
            if open.get_mut(cell).is_some_and(std::mem::take) {
                self.spots[cell].blocked = false;
                frontier.extend(IVec2::AXES.into_iter().flat_map(|step| [cell + step, cell - step]));
            }
        }
    }

    pub fn finish(mut self, libraries: &mut Libraries) -> Grid<Cell> {
        let size = self.spots.size;
        self.block_unreachable(size / 2);
        let mut cells = self.spots.map(|spot| Cell { door: spot.door, blocked: spot.blocked, ..Cell::default() });
        let blocks = points(IVec2::ZERO, (size + BLOCK - 1) / BLOCK);
        let order: Vec<_> = blocks.flat_map(|block| points(block * BLOCK, size.min((block + 1) * BLOCK))).collect();
        let layers: Vec<_> = order.par_iter().map(|&cell| self.layers(cell)).collect();
        for (at, Layers { back, middle, front, ripples }) in order.into_iter().zip(layers) {
            let cell = &mut cells[at];
            cell.back = back.map(|tile| Image { library: 0, index: libraries.tiles.add(vec![tile]) });
            cell.middle = (!middle.is_blank()).then(|| Image { library: 1, index: libraries.decals.add(vec![middle]) });
            cell.door_step = u8::from(front.len() == 2);
            cell.front_frames = if front.len() == FRAMES { FRAMES as u8 } else { 0 };
            cell.front = (!front.is_empty()).then(|| Image { library: 2, index: libraries.objects.add(front) });
            cell.tile_animation = ripples.map(|frames| (libraries.ripples.add(frames), RIPPLE_FRAMES));
        }
        self.add_glows(&mut cells, &mut libraries.glows);
        self.add_smoke(&mut cells, &mut libraries.decals);
        cells
    }

    fn add_glows(&self, cells: &mut Grid<Cell>, library: &mut Library) {
        for &(glow, Source { px, after }) in &self.glows {
            let Some(at) = first_from(cells, after, |cell| cell.front.is_none()) else { continue };
            let offset = px - at * CELL_PX + GLOW_RISE_PX;
            let frames = glows::frames(glow, FRAMES).map(|frame| Picture { origin: frame.origin + offset, ..frame });
            let cell = &mut cells[at];
            cell.front = Some(Image { library: 14, index: library.add(frames.collect()) });
            (cell.front_frames, cell.front_is_additive, cell.light) = (FRAMES as u8, true, 1);
        }
    }

    fn add_smoke(&self, cells: &mut Grid<Cell>, library: &mut Library) {
        for source in &self.chimneys {
            let Some(at) = first_from(cells, source.after + IVec2::Y, |cell| cell.middle.is_none()) else { continue };
            let frames = glows::smoke(source.px - (at + IVec2::Y) * CELL_PX, SMOKE_FRAMES.into());
            cells[at].middle = Some(Image { library: 1, index: library.add(frames) });
            cells[at].middle_frames = SMOKE_FRAMES;
        }
    }
}

/// A cell has one image in each layer, so light and smoke are drawn by the first free cell below their source.
fn first_from(cells: &Grid<Cell>, start: IVec2, is_free: fn(&Cell) -> bool) -> Option<IVec2> {
    (start.y..cells.size.y).map(|row| start.with_y(row)).find(|&at| cells.get(at).is_some_and(is_free))
}

/// Stacks the strips that share a cell.
fn front_frames(strips: &[(i32, &Strip)]) -> Vec<Picture> {
    let count = strips.iter().map(|(_, strip)| strip.frames.len()).max().unwrap_or(0);
    let tops = strips.iter().flat_map(|(_, strip)| &strip.frames).map(|frame| frame.origin.y);
    // A floor-sized image is also drawn with the floor, where it does not move: keep moving ones a pixel taller.
    let top = tops.fold(-i32::from(count == FRAMES), i32::min);
    let frame = |index: usize| {
        let mut stack = Picture::filled(ivec2(0, top), CELL_PX - ivec2(0, top), 0);
        for (_, strip) in strips {
            let fits = strip.frames.len() == count;
            stack.draw(&strip.frames[if fits { index } else { 0 }], IVec2::ZERO);
        }
        stack.moved_to(IVec2::ZERO)
    };
    (0..count).map(frame).collect()
}
