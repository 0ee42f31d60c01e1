//! The ADT file: one tile of ground, with run-length encoded 8-bit blend maps.

use glam::Vec2;

use super::{
    BLEND_TEXELS, CELLS_PER_CHUNK, CHUNK_YARDS, CHUNKS_PER_TILE, Chunk, Layer, Tile, TileId,
    bytes::{BLOCK_HEADER, Bytes, PathList},
    liquid, placement,
};

const CHUNK_HAS_SHADOW: u32 = 0x1;
const CHUNK_IMPASSABLE: u32 = 0x2;
const CHUNK_HAS_TINTS: u32 = 0x40;
const CHUNK_HAS_ALL_64_TEXELS: u32 = 0x8000;

const LAYER_SCROLLS: u32 = 0x40;
const LAYER_GLOWS: u32 = 0x80;
const LAYER_HAS_ALPHA: u32 = 0x100;
const LAYER_RUN_LENGTH: u32 = 0x200;

pub fn path(map: &str, tile: TileId) -> String {
    format!("World/Maps/{map}/{map}_{}_{}.adt", tile.x, tile.y)
}

pub fn encode(tile: &Tile) -> Vec<u8> {
    let textures = PathList::new(tile.chunks.iter().flat_map(|chunk| &chunk.layers).map(|layer| &*layer.texture));
    let mut out = Bytes::versioned();
    let header = out.block(b"MHDR", |out| out.u32s([0; 16])) + BLOCK_HEADER;
    let chunk_table = out.block(b"MCIN", |out| out.u32s([0; 4 * CHUNKS_PER_TILE * CHUNKS_PER_TILE]));
    let texture_list = out.block(b"MTEX", |out| drop(textures.write(out)));
    let placements = placement::write(&mut out, tile);

    let listed = [chunk_table, texture_list].into_iter().chain(placements);
    out.patch(header + 4, &listed.map(|start| start - header).collect::<Vec<_>>());
    if tile.chunks.iter().any(|chunk| !chunk.liquids.is_empty()) {
        let liquids = out.block(b"MH2O", |out| out.u8s(liquid::encode(&tile.chunks)));
        out.patch(header + 40, &[liquids - header]);
    }

    for index in 0..tile.chunks.len() {
        let start = out.block(b"MCNK", |out| write_chunk(out, tile, index, &textures));
        out.patch(chunk_table + BLOCK_HEADER + 16 * index as u32, &[start, out.position() - start]);
    }
    out.0
}

fn write_chunk(out: &mut Bytes, tile: &Tile, index: usize, textures: &PathList) {
    let chunk = &tile.chunks[index];
    let corner = tile.id.chunk_corner(index);
    let base_height = chunk.heights[0];
    let header = out.reserve(128);
    let tag = header - BLOCK_HEADER;
    let mut flags = CHUNK_HAS_ALL_64_TEXELS | if chunk.impassable { CHUNK_IMPASSABLE } else { 0 };

    let heights = out.block(b"MCVT", |out| out.f32s(chunk.heights.map(|height| height - base_height)));
    if let Some(tints) = &chunk.tints {
        flags |= CHUNK_HAS_TINTS;
        let bgra = tints.iter().flat_map(|tint| [tint.z, tint.y, tint.x, 1.0]);
        let start = out.block(b"MCCV", |out| out.u8s(bgra.map(|factor| (factor * 127.0).round() as u8)));
        out.patch(header + 0x74, &[start - tag]);
    }
    let axes = chunk.normals.iter().flat_map(|normal| normal.to_array());
    let normals = out.block(b"MCNR", |out| out.u8s(axes.map(|axis| ((axis * 127.0).round() as i8).cast_unsigned())));
    // The game's files have 13 bytes here that no size counts.
    out.reserve(13);

    let mut alpha_maps = Bytes::default();
    let layers = out.block(b"MCLY", |out| {
        for (number, layer) in chunk.layers.iter().enumerate() {
            let alpha_flags = if number == 0 { 0 } else { LAYER_HAS_ALPHA | LAYER_RUN_LENGTH };
            out.u32s([textures.number(&layer.texture), effect_flags(layer) | alpha_flags, alpha_maps.position(), 0]);
            if number > 0 {
                layer.weights.chunks(BLEND_TEXELS).for_each(|row| write_runs(&mut alpha_maps, row));
            }
        }
    });

    let (doodads, buildings) = placement::within(tile, corner - Vec2::splat(CHUNK_YARDS), corner);
    let references = out.block(b"MCRF", |out| out.u32s(doodads.iter().chain(&buildings).copied()));
    if chunk.shadow.iter().any(|row| *row != 0) {
        flags |= CHUNK_HAS_SHADOW;
        let start = out.block(b"MCSH", |out| out.u8s(chunk.shadow.iter().flat_map(|row| row.to_le_bytes())));
        out.patch(header + 0x2C, &[start - tag, 512]);
    }
    let alpha = out.block(b"MCAL", |out| out.u8s(alpha_maps.0));

    let (column, row) = ((index % CHUNKS_PER_TILE) as u32, (index / CHUNKS_PER_TILE) as u32);
    out.patch(header, &[flags, column, row, chunk.layers.len() as u32, doodads.len() as u32]);
    out.patch(header + 0x14, &[heights, normals, layers, references, alpha].map(|start| start - tag));
    out.patch(header + 0x28, &[out.position() - alpha]);
    out.patch(header + 0x34, &[chunk.area, buildings.len() as u32, chunk.holes.into()]);
    out.patch(header + 0x40, &dominant_layers(chunk));
    out.patch(header + 0x68, &[corner.x, corner.y, base_height].map(f32::to_bits));
}

fn effect_flags(layer: &Layer) -> u32 {
    let scroll = layer.scroll.map_or(0, |scroll| LAYER_SCROLLS | u32::from(scroll.direction | scroll.speed << 3));
    scroll | if layer.glows { LAYER_GLOWS } else { 0 }
}

/// Two bits a cell, naming the layer that shows most at its centre.
fn dominant_layers(chunk: &Chunk) -> [u32; 4] {
    let mut words = [0; 4];
    for cell in 0..CELLS_PER_CHUNK * CELLS_PER_CHUNK {
        let texel = (cell / CELLS_PER_CHUNK * 8 + 4) * BLEND_TEXELS + cell % CELLS_PER_CHUNK * 8 + 4;
        let dominant = (0..chunk.layers.len()).max_by_key(|layer| chunk.layers[*layer].weights[texel]);
        words[cell / 16] |= (dominant.unwrap_or(0) as u32) << (cell % 16 * 2);
    }
    words
}

/// Encodes one row of a blend map. The game decodes row by row, so no run may pass the end of one.
fn write_runs(out: &mut Bytes, mut row: &[u8]) {
    const REPEAT: u8 = 0x80;
    while let Some(&first) = row.first() {
        // A run of two saves nothing.
        let mut length = row.windows(3).position(|next| next[0] == next[1] && next[1] == next[2]).unwrap_or(row.len());
        if length == 0 {
            length = row.iter().take_while(|value| **value == first).count();
            out.u8s([REPEAT | length as u8, first]);
        } else {
            out.u8s([length as u8]);
            out.u8s(row[..length].iter().copied());
        }
        row = &row[length..];
    }
}
