//! What `realmview import` reads.

use std::fs;
use std::io::Cursor;

use png::{BitDepth, ColorType};
use realmview_formats::wow::wdl::Wdl;
use realmview_worldgen::import::{DEFAULT_SCALE_YARDS, Ground, Png, Raster, RawLayout, read_heightmap};

use super::terrain::ISLAND;
use crate::seed::{Seed, Site, Target, places};

const SIDE: u32 = 6;

pub fn targets(site: Site) -> Vec<Target> {
    let wdl = Wdl::parse(&site(&format!("data/{ISLAND}.wdl"))).unwrap();
    let heights = wdl.tiles[wdl.tiles.len() / 2].corners.iter().flat_map(|height| height.to_be_bytes());
    let heights: Vec<u8> = heights.collect();
    let kinds = [
        (ColorType::Grayscale, BitDepth::Sixteen, 16),
        (ColorType::Grayscale, BitDepth::Four, 4),
        (ColorType::Indexed, BitDepth::Eight, 8),
        (ColorType::Rgba, BitDepth::Eight, 32),
    ];
    let pngs = kinds.map(|(color, depth, bits)| {
        let file = png(color, depth, &heights[..(SIDE * SIDE * bits / 8) as usize]);
        let chunks = places(&file, |rest| [b"IHDR", b"PLTE", b"tEXt", b"IDAT"].iter().any(|it| rest.starts_with(*it)));
        // The mutator's numbers are little-endian, so it also aims at the low bytes of the width and the height.
        let records: Vec<_> = chunks.into_iter().flat_map(|at| [at - 4, at + 4]).chain([18, 22]).collect();
        Seed { seal: mend_checksums, ..Seed::binary("a PNG", file, &records, read_png) }
    });
    let raws = [(None, 16, 72), (Some([9, 4]), 16, 72), (None, 8, 36)].map(|(size, bits, bytes)| {
        let folder = tempfile::tempdir().unwrap();
        Seed::binary("a RAW file", heights[..bytes].to_vec(), &[8, 18, 32, 50], move |bytes| {
            let file = folder.path().join("in.raw");
            fs::write(&file, bytes).unwrap();
            let layout = RawLayout { size, bits: Some(bits), big_endian: size.is_none().then_some(true) };
            // Which order looks right depends on the island.
            read_heightmap(&file, layout).map_or_else(|error| error.to_string().contains("endian"), |it| lay_out(it.0))
        })
    });
    vec![
        Target { name: "heightmap-png", inputs_a_round: 1000, allowed_mib: 4, seeds: pngs.into() },
        Target { name: "heightmap-raw", inputs_a_round: 40, allowed_mib: 1, seeds: raws.into() },
    ]
}

fn png(color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE, SIDE);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![7; 3 * 256]);
    }
    encoder.add_text_chunk("Height range".to_owned(), "-40..260".to_owned()).unwrap();
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn mend_checksums(file: &mut [u8]) {
    let mut rest = file.get_mut(8..).unwrap_or_default();
    while let Some(length) = rest.first_chunk().map(|length| u32::from_be_bytes(*length) as usize)
        && let Some(chunk) = rest.split_off_mut(..length.saturating_add(12))
    {
        let (summed, sum) = chunk[4..].split_at_mut(4 + length);
        sum.copy_from_slice(&crc32fast::hash(summed).to_be_bytes());
    }
}

fn read_png(file: &[u8]) -> bool {
    let Ok(png) = Png::read(Cursor::new(file)) else { return false };
    let heights = png.channels[0].clone();
    drop(png.into_opacity());
    lay_out(heights)
}

fn lay_out(heights: Raster) -> bool {
    assert_eq!(heights.samples.len() as i32, heights.size.element_product());
    let ground = Ground::new(heights, DEFAULT_SCALE_YARDS, None).unwrap();
    assert!(ground.extremes.iter().all(|yards| yards.is_finite()));
    !ground.tile_ids().is_empty()
}
