//! Blend maps as a ZIP with a folder for each tile: as they are stored, and as a mask for each texture.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::pin::pin;

use futures_util::StreamExt;
use png::ColorType;
use realmview_formats::path;
use realmview_formats::wow::adt::{Chunk, MAX_LAYERS, Tile, layer_weights};
use realmview_formats::wow::grid::{BLEND_TEXELS, TILE_CHUNKS};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::region::{Placed, Region, TILES_AT_ONCE};
use super::{Made, image};
use crate::{Crew, Data};

const SIDE: usize = TILE_CHUNKS * BLEND_TEXELS;
const PLANE: usize = BLEND_TEXELS * BLEND_TEXELS;

pub async fn export(region: &Region<'_>, crew: &impl Crew) -> Made<Vec<u8>> {
    region.refuse_if_large()?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let folder = async |_: &dyn Data, Placed { key, tile, .. }| (key, files(&tile));
    let mut folders = pin!(crew.flow(region.read(crew), TILES_AT_ONCE, &folder));
    while let Some(([x, y], files)) = folders.next().await {
        for (name, bytes) in files? {
            zip.start_file(format!("{x}_{y}/{name}"), stored)?;
            zip.write_all(&bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// Each with its name.
fn files(tile: &Tile) -> Made<Vec<(String, Vec<u8>)>> {
    let grey = |pixels: Vec<u8>| image::square(SIDE, ColorType::Grayscale, &pixels);
    let shadow = |chunk: &Chunk, texel: usize| (chunk.shadow[texel / 8] >> (texel % 8) & 1) * u8::MAX;
    let mut files = vec![
        ("alphas.png".to_owned(), image::square(SIDE, ColorType::Rgb, lay_out(tile, |_| true, alphas).as_flattened())?),
        ("shadow.png".to_owned(), grey(lay_out(tile, |chunk| !chunk.shadow.is_empty(), shadow))?),
    ];

    let used: BTreeSet<u16> = tile.chunks.iter().flat_map(|chunk| &chunk.layers).map(|it| it.texture).collect();
    let mut textures = Vec::new();
    for number in used {
        let path = &tile.textures[usize::from(number)].path;
        let plain = path::stem_and_extension(path).0.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let name = format!("{number}-{plain:.64}.png");
        textures.push(json!({ "number": number, "path": path, "mask": name }));
        files.push((name, grey(mask(tile, number))?));
    }
    let layers = |chunk: &Chunk| chunk.layers.iter().map(|layer| layer.texture).collect::<Vec<_>>();
    let chunks: Vec<_> = tile.chunks.iter().map(layers).collect();
    let law = if tile.big_alpha { "sum" } else { "over" };
    let layers = json!({ "law": law, "textures": textures, "chunks": chunks });
    files.push(("layers.json".to_owned(), serde_json::to_vec(&layers)?));
    Ok(files)
}

fn alphas(chunk: &Chunk, texel: usize) -> [u8; MAX_LAYERS - 1] {
    std::array::from_fn(|plane| chunk.alphas.get(plane * PLANE + texel).copied().unwrap_or(0))
}

/// The share of the colour that one texture has.
fn mask(tile: &Tile, texture: u16) -> Vec<u8> {
    let weight = |chunk: &Chunk, texel| {
        let weights = layer_weights(alphas(chunk, texel).map(|alpha| f32::from(alpha) / 255.0), tile.big_alpha);
        let own = chunk.layers.iter().zip(weights).filter(|(layer, _)| layer.texture == texture);
        (own.map(|(_, weight)| weight).sum::<f32>() * 255.0 + 0.5) as u8
    };
    lay_out(tile, |chunk| chunk.layers.iter().any(|layer| layer.texture == texture), weight)
}

/// The chunks' maps side by side, black for those not `wanted`.
fn lay_out<Pixel: Copy + Default>(
    tile: &Tile,
    wanted: impl Fn(&Chunk) -> bool,
    pixel: impl Fn(&Chunk, usize) -> Pixel,
) -> Vec<Pixel> {
    let mut pixels = vec![Pixel::default(); SIDE * SIDE];
    for (index, chunk) in tile.chunks.iter().enumerate().filter(|(_, chunk)| wanted(chunk)) {
        let map: Vec<Pixel> = (0..PLANE).map(|texel| pixel(chunk, texel)).collect();
        let band = &mut pixels[index / TILE_CHUNKS * BLEND_TEXELS * SIDE..];
        image::paste(band, SIDE, index % TILE_CHUNKS * BLEND_TEXELS, &map, BLEND_TEXELS);
    }
    pixels
}
