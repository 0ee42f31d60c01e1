//! Terrain as one binary glTF file: a mesh and a baked texture for each tile, with its liquids.
//!
//! glTF is in metres, with +Y up. Here +X is east and +Z south, from the middle of the region at height 0.

mod glb;

use std::pin::pin;

use futures_util::StreamExt;
use glam::{Vec2, Vec3, Vec4, vec3};
use png::ColorType;
use realmview_formats::wow::adt::{LIQUID_SIDE, Tile};
use realmview_formats::wow::grid::{CHUNK_CELLS, CHUNK_VERTICES, TILE_CHUNKS, TILE_YARDS, world_from_grid};
use serde_json::{Value, json};

use self::glb::Glb;
use super::ground::{Painter, Textured, normal};
use super::liquids::Liquids;
use super::region::{Placed, Region, TILES_AT_ONCE};
use super::{Made, image};
use crate::{Crew, Data};

const METRES_A_YARD: f32 = 0.9144;
const TILE_METRES: f32 = TILE_YARDS as f32 * METRES_A_YARD;
const TILE_CELLS: f32 = (TILE_CHUNKS * CHUNK_CELLS) as f32;
/// A row of cell corners and the row of cell centres after it.
const ROW: usize = 2 * CHUNK_CELLS + 1;

pub async fn export(region: &Region<'_>, crew: &impl Crew) -> Made<Vec<u8>> {
    region.refuse_if_large()?;
    // Some engines give no mips to other sizes.
    let tile_px = 1 << region.tile_px().ilog2();
    let middle = Vec2::from(region.size().map(|tiles| tiles as f32)) / 2.0;
    let (painter, liquid_looks) = (Painter::new(region, tile_px), Liquids::read(region.work).await);
    let bake = async |_: &dyn Data, tile: Textured| {
        let pixels = painter.paint(&tile, |spot| (spot.lit + spot.glowing).extend(1.0));
        let rgb: Vec<[u8; 3]> = pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect();
        (tile.placed, image::square(tile_px, ColorType::Rgb, rgb.as_flattened()))
    };
    let mut baked = pin!(crew.flow(painter.tiles(region, crew), TILES_AT_ONCE, &bake));
    let (mut glb, mut nodes) = (Glb::default(), Vec::new());
    while let Some((Placed { key: [x, y], place, tile }, png)) = baked.next().await {
        let name = format!("{}_{x}_{y}", region.folder.stem);
        let corner = Vec2::from(place.map(|tiles| tiles as f32)) - middle;
        let mut primitives = Vec::new();
        if tile.chunks.iter().any(|chunk| chunk.holes != u64::MAX) {
            let texture = glb.texture(&png?);
            let surface = json!({ "baseColorTexture": { "index": texture }, "metallicFactor": 0 });
            let material = glb.add("materials", json!({ "name": name, "pbrMetallicRoughness": surface }));
            primitives.push(ground(&mut glb, &tile, corner, material));
        }
        primitives.extend(liquids(&mut glb, &tile, corner, &liquid_looks));
        if !primitives.is_empty() {
            let mesh = glb.add("meshes", json!({ "name": name, "primitives": primitives }));
            nodes.push(glb.add("nodes", json!({ "name": name, "mesh": mesh })));
        }
    }
    if nodes.is_empty() {
        Err("those tiles are all holes")?;
    }
    let origin = [0, 1].map(|axis| (f64::from(region.bounds[axis]) + f64::from(middle[axis])) * TILE_YARDS);
    let extras = json!({ "worldOrigin": world_from_grid(origin) });
    glb.add("scenes", json!({ "name": region.folder.stem, "nodes": nodes, "extras": extras }));
    glb.finish()
}

/// Where a point of the chunk at `index`, given in cells, lies across the tile, from 0 to 1.
fn across_tile(index: usize, cells: Vec2) -> Vec2 {
    (Vec2::new((index % TILE_CHUNKS) as f32, (index / TILE_CHUNKS) as f32) * CHUNK_CELLS as f32 + cells) / TILE_CELLS
}

/// `tiles` counts from the middle of the region.
fn position(tiles: Vec2, height_yards: f32) -> [f32; 3] {
    [tiles.x * TILE_METRES, height_yards * METRES_A_YARD, tiles.y * TILE_METRES]
}

/// The column and row of each cell whose bit is set.
fn cells(bits: u64) -> impl Iterator<Item = (usize, usize)> {
    (0..CHUNK_CELLS * CHUNK_CELLS)
        .filter(move |cell| bits >> cell & 1 == 1)
        .map(|at| (at % CHUNK_CELLS, at / CHUNK_CELLS))
}

fn ground(glb: &mut Glb, tile: &Tile, corner: Vec2, material: usize) -> Value {
    let (mut positions, mut normals, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, chunk) in tile.chunks.iter().enumerate() {
        for (column, row) in cells(!chunk.holes) {
            let first = positions.len() + row * ROW + column;
            let [nw, ne, centre, sw, se] = [0, 1, CHUNK_CELLS + 1, ROW, ROW + 1].map(|step| (first + step) as u32);
            indices.extend([centre, ne, nw, centre, se, ne, centre, sw, se, centre, nw, sw]);
        }
        for vertex in 0..CHUNK_VERTICES {
            let at = Vec2::new((vertex % ROW) as f32, (vertex / ROW) as f32);
            let is_centre = vertex % ROW > CHUNK_CELLS;
            let uv = across_tile(index, if is_centre { at + Vec2::new(-0.5 - CHUNK_CELLS as f32, 0.5) } else { at });
            let Vec3 { x: north, y: west, z: up } = normal(chunk, vertex);
            positions.push(position(corner + uv, chunk.heights[vertex]));
            normals.push(vec3(-west, up, -north).normalize_or(Vec3::Y).to_array());
            uvs.push(uv.to_array());
        }
    }
    let attributes = json!({ "POSITION": glb.vectors(&positions), "NORMAL": glb.vectors(&normals), "TEXCOORD_0": glb.vectors(&uvs) });
    json!({ "attributes": attributes, "indices": glb.indices(&indices), "material": material })
}

fn liquids(glb: &mut Glb, tile: &Tile, corner: Vec2, looks: &Liquids) -> Option<Value> {
    let (mut positions, mut colors, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (index, chunk) in tile.chunks.iter().enumerate() {
        for liquid in &chunk.liquids {
            for (column, row) in cells(liquid.cells) {
                let first = positions.len() + row * LIQUID_SIDE + column;
                let [nw, ne, sw, se] = [0, 1, LIQUID_SIDE, LIQUID_SIDE + 1].map(|step| (first + step) as u32);
                indices.extend([nw, sw, se, nw, se, ne]);
            }
            for (vertex, height) in liquid.heights.iter().enumerate() {
                let at = Vec2::new((vertex % LIQUID_SIDE) as f32, (vertex / LIQUID_SIDE) as f32);
                let color: Vec4 = looks.look(liquid, (at / CHUNK_CELLS as f32).into()).1;
                positions.push(position(corner + across_tile(index, at), *height));
                // Unlike a texture, vertex colours are linear.
                colors.push(color.truncate().powf(2.2).extend(color.w).to_array());
            }
        }
    }
    (!indices.is_empty()).then(|| {
        let surface = json!({ "metallicFactor": 0, "roughnessFactor": 0.25 });
        let material = json!({ "name": "liquid", "pbrMetallicRoughness": surface, "alphaMode": "BLEND", "doubleSided": true });
        let attributes = json!({ "POSITION": glb.vectors(&positions), "COLOR_0": glb.vectors(&colors) });
        json!({ "attributes": attributes, "indices": glb.indices(&indices), "material": glb.add("materials", material) })
    })
}
