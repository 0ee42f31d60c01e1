//! Heights as a 16-bit grey PNG, with a pixel on every cell corner and north up.

use std::io::Write;

use png::{BitDepth, ColorType};
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::grid::{CHUNK_CELLS, TILE_CHUNKS};
use serde::{Deserialize, Serialize};

use super::region::Region;
use super::{Made, image};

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

pub(super) async fn export(region: &Region<'_>) -> Made<(Vec<u8>, [f64; 2])> {
    let record =
        region.parse_sibling(ImportRecord::EXTENSION, |bytes| serde_json::from_slice::<ImportRecord>(bytes)).await;
    let mut tiles = Vec::new();
    for &key in region.tiles.keys() {
        tiles.extend(region.load(key).await?.map(|tile| (region.place_of(key), corner_heights(&tile))));
    }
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
    let level = |height: &f32| ((f64::from(*height) - low) / (high - low) * f64::from(u16::MAX)).round() as u16;
    image::in_bands(encoder, async |rows| {
        for y in 0..size[1] as usize {
            let mut row = vec![[0; 2]; whole[0] as usize];
            for ([across, down], heights) in &tiles {
                let line = y.checked_sub(down * TILE_CELLS).and_then(|y| heights.chunks(TILE_CORNERS).nth(y));
                for (pixel, height) in row[across * TILE_CELLS..].iter_mut().zip(line.unwrap_or_default()) {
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
    let within = |corner: usize| corner as f32 / TILE_CELLS as f32;
    let height = |index: usize| {
        let (chunk, t) = tile.chunk_at([index % TILE_CORNERS, index / TILE_CORNERS].map(within));
        let [column, row] = t.map(|t| (t * CHUNK_CELLS as f32).round() as usize);
        chunk.heights[row * (2 * CHUNK_CELLS + 1) + column]
    };
    (0..TILE_CORNERS * TILE_CORNERS).map(height).collect()
}
