//! Cuts the finished island into tiles and chunks.

use std::array;

use glam::Vec3;

use super::{
    blend::{self, Grain},
    cover::{self, Cover},
    grid::{FINE, FINE_STEPS_PER_CHUNK, Grid, Node, TILES, nodes},
    land::{Land, snap},
    material::{MATERIALS, Material},
    palette, places, roads,
    shadows::Shadows,
    site::Survey,
    thickets,
};
use crate::wow::{
    CELLS_PER_CHUNK, CHUNK_YARDS, CHUNKS_PER_TILE, Chunk, Liquid, Tile, TileId, VERTICES_PER_CHUNK, vertex_half_cells,
};

/// Puts the island's centre at the world's origin.
const FIRST_TILE: usize = 32 - TILES / 2;

pub fn ids() -> Vec<TileId> {
    let span = FIRST_TILE..=FIRST_TILE + TILES - 1;
    nodes(span.clone(), span).map(|(x, y)| TileId { x: x as u8, y: y as u8 }).collect()
}

pub struct Island {
    land: Land,
    cover: Grid<Cover>,
    shadows: Shadows,
    grain: Grain,
}

impl Island {
    pub(super) fn new(mut land: Land, colours: &[Vec3; MATERIALS]) -> Self {
        let survey = Survey::of(&land);
        let canopy = thickets::grow(&survey);
        let wanted = cover::spread(&survey, &canopy);
        let cover = palette::restore_colours(&wanted, &palette::limit(&wanted, Material::importance), colours);
        land.heights = Grid::from_fn(FINE, |node, _| land.heights[node] + snap(canopy[node]));
        let shadows = Shadows::cast(&land.heights);
        Self { land, cover, shadows, grain: Grain::new() }
    }

    pub fn tile(&self, id: TileId) -> Tile {
        let [column, row] = [id.x, id.y].map(|tile| (usize::from(tile) - FIRST_TILE) * CHUNKS_PER_TILE);
        let corner = self.land.heights.point(node_in((column, row), (0, 0)));
        let chunks = nodes(column..=column + CHUNKS_PER_TILE - 1, row..=row + CHUNKS_PER_TILE - 1);
        Tile {
            id,
            chunks: chunks.map(|chunk| self.chunk(chunk)).collect(),
            doodads: places::trees(&self.land, &self.cover, corner, u16::from_le_bytes([id.x, id.y]).into()),
            buildings: places::mines(&self.land, corner),
        }
    }

    fn chunk(&self, chunk: Node) -> Chunk {
        let heights = &self.land.heights;
        let corner = heights.point(node_in(chunk, (0, 0)));
        let holes = roads::mine_mouths()
            .map(|mouth| ((mouth - corner) / roads::HOLE_YARDS).floor().as_ivec2())
            .filter(|block| block.min_element() >= 0 && block.max_element() < 4)
            .fold(0, |holes, block| holes | 1 << (4 * block.y + block.x));
        Chunk {
            layers: blend::layers(chunk, (0, 0), &self.cover, heights, &self.grain),
            holes,
            area: places::area_at(&self.land, corner + CHUNK_YARDS / 2.0),
            liquids: self.liquids(chunk),
            ..bare_chunk(chunk, heights, &self.cover, &self.shadows)
        }
    }

    /// Each cell goes to one liquid only, so that no two surfaces lie over each other.
    fn liquids(&self, chunk: Node) -> Vec<Liquid> {
        let Land { heights, surfaces, .. } = &self.land;
        let mut liquids: Vec<Liquid> = Vec::new();
        for (column, row) in nodes(0..=CELLS_PER_CHUNK - 1, 0..=CELLS_PER_CHUNK - 1) {
            let centre = surfaces[node_in(chunk, (2 * column + 1, 2 * row + 1))].covering();
            let level = |half_cells| {
                let here = surfaces[node_in(chunk, half_cells)];
                if centre.level > 0.0 { here.level } else { centre.level }
            };
            let mut cell = nodes(2 * column..=2 * column + 2, 2 * row..=2 * row + 2);
            if !cell.any(|half_cells| heights[node_in(chunk, half_cells)] < level(half_cells)) {
                continue;
            }
            let index = liquids.iter().position(|liquid| liquid.kind == centre.kind).unwrap_or_else(|| {
                liquids.push(Liquid { kind: centre.kind, cells: 0, levels: [centre.level; _] });
                liquids.len() - 1
            });
            liquids[index].cells |= 1 << (row * CELLS_PER_CHUNK + column);
            for (column, row) in nodes(column..=column + 1, row..=row + 1) {
                liquids[index].levels[row * (CELLS_PER_CHUNK + 1) + column] = level((2 * column, 2 * row));
            }
        }
        liquids
    }
}

/// A chunk's shape, tints and shadow, with no layers.
pub fn bare_chunk(chunk: Node, heights: &Grid<f32>, cover: &Grid<Cover>, shadows: &Shadows) -> Chunk {
    let vertices: [Node; VERTICES_PER_CHUNK] = array::from_fn(|vertex| node_in(chunk, vertex_half_cells(vertex)));
    let normals = vertices.map(|node| {
        let gradient = heights.gradient(node);
        Vec3::new(gradient.y, gradient.x, 1.0).normalize()
    });
    let tints = vertices.map(|node| cover[node].tint);
    let too_steep_to_walk = normals.iter().filter(|normal| normal.z < 0.6).count();
    Chunk {
        heights: vertices.map(|node| heights[node]),
        normals,
        tints: tints.iter().any(|tint| *tint != Vec3::ONE).then_some(tints),
        layers: Vec::new(),
        shadow: shadows.map(chunk),
        holes: 0,
        impassable: too_steep_to_walk > VERTICES_PER_CHUNK * 2 / 3,
        area: 0,
        liquids: Vec::new(),
    }
}

/// The fine node that lies some half cells east and south of a chunk's corner.
fn node_in(chunk: Node, half_cells: Node) -> Node {
    (chunk.0 * FINE_STEPS_PER_CHUNK + half_cells.0, chunk.1 * FINE_STEPS_PER_CHUNK + half_cells.1)
}
