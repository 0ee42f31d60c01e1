//! One tile's ground and cover, with enough around it that it meets its neighbours without a seam.

use glam::IVec2;

use super::ground::STEP_YARDS;
use super::{Ground, Painting};
use crate::island::blend::{self, Grain};
use crate::island::cover::Cover;
use crate::island::grid::{Extent, FINE_STEPS_PER_CHUNK, Grid, Node, chunk_nodes, nodes};
use crate::island::shadows::Shadows;
use crate::island::{palette, tiles};
use crate::wow::{CELLS_PER_CHUNK, CHUNK_YARDS, CHUNKS_PER_TILE, Chunk, Liquid, LiquidKind, Tile, TileId};

/// The choice of layers on a border looks three chunks beyond it, and their cover one more.
const MARGIN_CHUNKS: usize = 4;
const CHUNKS: usize = CHUNKS_PER_TILE + 2 * MARGIN_CHUNKS;

pub struct Window {
    id: TileId,
    sea_level: Option<f32>,
    heights: Grid<f32>,
    cover: Grid<Cover>,
    shadows: Shadows,
}

impl Window {
    pub fn around(id: TileId, ground: &Ground, painting: &Painting) -> Self {
        let steps = CHUNKS * FINE_STEPS_PER_CHUNK;
        let first = ground.corner_of(id) - (MARGIN_CHUNKS * FINE_STEPS_PER_CHUNK) as i32;
        let centre = ((first + steps as i32 / 2).as_dvec2() * STEP_YARDS).as_vec2();
        let heights =
            Grid::over(Extent { centre, yards: CHUNKS as f32 * CHUNK_YARDS }, steps + 1, |(column, row), _| {
                ground.height(first + IVec2::new(column as i32, row as i32))
            });
        let cover = palette::limit(&painting.spread(ground, &heights, first), |material| painting.importance(material));
        Self { id, sea_level: painting.sea_level, shadows: Shadows::cast(&heights), heights, cover }
    }

    pub fn tile(&self, grain: &Grain) -> Tile {
        let inside = MARGIN_CHUNKS..=MARGIN_CHUNKS + CHUNKS_PER_TILE - 1;
        let first_chunk = (usize::from(self.id.x) * CHUNKS_PER_TILE, usize::from(self.id.y) * CHUNKS_PER_TILE);
        let chunk = |chunk| Chunk {
            layers: blend::layers(chunk, first_chunk, &self.cover, &self.heights, grain),
            liquids: self.sea(chunk).into_iter().collect(),
            ..tiles::bare_chunk(chunk, &self.heights, &self.cover, &self.shadows)
        };
        let chunks = nodes(inside.clone(), inside).map(chunk).collect();
        Tile { id: self.id, chunks, doodads: Vec::new(), buildings: Vec::new() }
    }

    fn sea(&self, chunk: Node) -> Option<Liquid> {
        let level = self.sea_level?;
        let mut cells = 0;
        for (column, row) in chunk_nodes(chunk).filter(|node| self.heights[*node] < level) {
            // A node on a cell's border wets the cells on both sides.
            let touching = |node: usize, chunk: usize| {
                let within = node - chunk * FINE_STEPS_PER_CHUNK;
                within.saturating_sub(1) / 2..=(within / 2).min(CELLS_PER_CHUNK - 1)
            };
            nodes(touching(column, chunk.0), touching(row, chunk.1))
                .for_each(|(column, row)| cells |= 1 << (row * CELLS_PER_CHUNK + column));
        }
        // The game draws its ocean at height 0 only.
        let kind = if level == 0.0 { LiquidKind::Ocean } else { LiquidKind::Water };
        (cells != 0).then_some(Liquid { kind, cells, levels: [level; _] })
    }
}
