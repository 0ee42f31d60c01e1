//! Minimaps: a picture of each tile from above, and the list that names them.

use glam::{Vec3, Vec4};

use super::{
    BLEND_TEXELS, CELLS_PER_CHUNK, CHUNKS_PER_TILE, Chunk, LiquidKind, Tile, TileId, blp::Image, outer_vertex,
};

pub const LIST_PATH: &str = "Textures/Minimap/md5translate.trs";
const PIXELS_PER_CHUNK: usize = 2 * CELLS_PER_CHUNK;

pub fn path(map: &str, tile: TileId) -> String {
    format!("Textures/Minimap/{}", file_name(map, tile))
}

fn file_name(map: &str, tile: TileId) -> String {
    format!("{map}_{}_{}.blp", tile.x, tile.y)
}

pub fn encode_list(map: &str, tiles: &[TileId]) -> Vec<u8> {
    let lines =
        tiles.iter().map(|tile| format!("{map}\\map{:02}_{:02}.blp\t{}\r\n", tile.x, tile.y, file_name(map, *tile)));
    format!("dir: {map}\r\n{}", lines.collect::<String>()).into_bytes()
}

/// Draws a tile lit from `towards_sun`. `texture_colour` gives the mean colour of the texture at a path.
pub fn draw(tile: &Tile, towards_sun: Vec3, texture_colour: impl Fn(&str) -> Vec3) -> Image {
    let size = CHUNKS_PER_TILE * PIXELS_PER_CHUNK;
    let mut texels = vec![Vec4::ZERO; size * size];
    for (index, chunk) in tile.chunks.iter().enumerate() {
        let colours: Vec<Vec3> = chunk.layers.iter().map(|layer| texture_colour(&layer.texture)).collect();
        let first = (index / CHUNKS_PER_TILE * size + index % CHUNKS_PER_TILE) * PIXELS_PER_CHUNK;
        for y in 0..PIXELS_PER_CHUNK {
            for x in 0..PIXELS_PER_CHUNK {
                texels[first + y * size + x] = pixel(chunk, &colours, towards_sun, x, y).extend(1.0);
            }
        }
    }
    Image { size, texels }
}

fn pixel(chunk: &Chunk, layer_colours: &[Vec3], towards_sun: Vec3, x: usize, y: usize) -> Vec3 {
    // A pixel is a quarter of a cell: its centre lies midway between a corner and the cell's inner vertex.
    let (corner_column, corner_row) = (x.div_ceil(2), y.div_ceil(2));
    let (outer, inner) = (outer_vertex(corner_column, corner_row), outer_vertex(x / 2, y / 2) + 9);
    let (texel_x, texel_y) = (4 * x + 2, 4 * y + 2);

    let weights = chunk.layers.iter().map(|layer| f32::from(layer.weights[texel_y * BLEND_TEXELS + texel_x]) / 255.0);
    let albedo: Vec3 = weights.zip(layer_colours).map(|(weight, colour)| weight * *colour).sum();
    let tint = chunk.tints.as_ref().map_or(Vec3::ONE, |tints| tints[outer].midpoint(tints[inner]));
    let sunlight = chunk.normals[outer].midpoint(chunk.normals[inner]).dot(towards_sun).max(0.0);
    let shadow = if chunk.shadow[texel_y] >> texel_x & 1 == 1 { 0.7 } else { 1.0 };
    let ground = albedo * tint * (0.45 + 0.7 * sunlight) * shadow;

    chunk.liquids.iter().filter(|liquid| liquid.covers(x / 2, y / 2)).fold(ground, |below, liquid| {
        let depth = liquid.level(corner_column, corner_row) - chunk.heights[outer].midpoint(chunk.heights[inner]);
        let (shallow, deep, murk_per_yard) = match liquid.kind {
            LiquidKind::Water => ([0.2, 0.55, 0.6], [0.1, 0.33, 0.45], 0.8),
            LiquidKind::Ocean => ([0.2, 0.6, 0.62], [0.07, 0.24, 0.4], 0.4),
            LiquidKind::Magma => ([0.95, 0.3, 0.05], [1.0, 0.7, 0.15], 3.0),
            LiquidKind::Slime => ([0.4, 0.7, 0.12], [0.25, 0.5, 0.08], 2.0),
        };
        let colour = Vec3::from(shallow).lerp(deep.into(), (depth / 22.0).clamp(0.0, 1.0));
        colour.lerp(below, (-depth.max(0.0) * murk_per_yard).exp())
    })
}
