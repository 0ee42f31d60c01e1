//! Heights as a 16-bit grey PNG, with a pixel on every cell corner and north up.

use std::io::Write;

use futures_util::StreamExt;
use png::{BitDepth, ColorType};
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::grid::{CHUNK_CELLS, TILE_CHUNKS};
use serde::{Deserialize, Serialize};

use super::region::{Placed, Region};
use super::{Made, image};
use crate::Crew;

/// Of the PNG text chunk that holds the heights of black and of white, as `LOW..HIGH`.
pub const RANGE_KEYWORD: &str = "Height range";
const TILE_CELLS: usize = TILE_CHUNKS * CHUNK_CELLS;
const TILE_CORNERS: usize = TILE_CELLS + 1;

/// What an import leaves beside its map, so that the heights go out as they came in.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ImportRecord {
    pub range: [f64; 2],
    /// x and y of the north-west tile, then of the south-east one.
    pub tiles: [u8; 4],
    /// How many cell corners the heightmap covers, across and down.
    pub corners: [u32; 2],
}

impl ImportRecord {
    pub const EXTENSION: &str = "import.json";
}

pub(super) async fn export(region: &Region<'_>, crew: &impl Crew) -> Made<(Vec<u8>, [f64; 2])> {
    let record =
        region.parse_sibling(ImportRecord::EXTENSION, |bytes| serde_json::from_slice::<ImportRecord>(bytes)).await;
    // The range depends on all heights, so they wait here, which costs less than reading every tile twice.
    let tiles: Vec<_> =
        region.read(crew).map(|Placed { place, tile, .. }| (place, corner_heights(&tile))).collect().await;
    let heights = tiles.iter().flat_map(|(_, heights)| heights).map(|height| f64::from(*height));
    let [lowest, highest] = heights.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    let holds_all = |&[low, high]: &[f64; 2]| {
        let step = (high - low) / f64::from(u16::MAX);
        low < high && low - step <= lowest && highest <= high + step
    };
    let whole_yards = [lowest.floor(), highest.ceil().max(lowest.floor() + 1.0)];
    let range = region.work.request.range.or(record.map(|it| it.range).filter(holds_all)).unwrap_or(whole_yards);
    if !holds_all(&range) {
        region.work.warn(format!("the ground reaches from {lowest} to {highest}, and is cut off at the range given"));
    }

    let whole = region.size().map(|tiles| (tiles * TILE_CELLS + 1) as u32);
    let imported = record.filter(|record| record.tiles == region.bounds);
    let size = imported.map_or(whole, |record| [0, 1].map(|axis| record.corners[axis].clamp(1, whole[axis])));
    let mut png = Vec::new();
    let mut encoder = image::encoder(&mut png, size, ColorType::Grayscale);
    encoder.set_depth(BitDepth::Sixteen);
    let [low, high] = range;
    encoder.add_text_chunk(RANGE_KEYWORD.to_owned(), format!("{low}..{high}"))?;
    let level = |height: &f32| ((f64::from(*height) - low) / (high - low) * f64::from(u16::MAX) + 0.5) as u16;
    image::in_bands(encoder, async |rows| {
        for y in 0..size[1] as usize {
            let mut row = vec![[0; 2]; whole[0] as usize];
            let not_above = &tiles[tiles.partition_point(|([_, down], _)| (down + 1) * TILE_CELLS < y)..];
            for ([across, down], heights) in not_above.iter().take_while(|([_, down], _)| down * TILE_CELLS <= y) {
                let line = &heights[(y - down * TILE_CELLS) * TILE_CORNERS..][..TILE_CORNERS];
                for (pixel, height) in row[across * TILE_CELLS..].iter_mut().zip(line) {
                    *pixel = level(height).to_be_bytes();
                }
            }
            rows.write_all(row[..size[0] as usize].as_flattened())?;
        }
        Ok(())
    })
    .await?;
    Ok((png, range))
}

fn corner_heights(tile: &Tile) -> Vec<f32> {
    let mut heights = Vec::with_capacity(TILE_CORNERS * TILE_CORNERS);
    for y in 0..TILE_CORNERS {
        let row = (y / CHUNK_CELLS).min(TILE_CHUNKS - 1);
        let first = (y - row * CHUNK_CELLS) * (2 * CHUNK_CELLS + 1);
        let chunks = &tile.chunks[row * TILE_CHUNKS..][..TILE_CHUNKS];
        chunks.iter().for_each(|chunk| heights.extend(&chunk.heights[first..][..CHUNK_CELLS]));
        heights.push(chunks[TILE_CHUNKS - 1].heights[first + CHUNK_CELLS]);
    }
    heights
}
