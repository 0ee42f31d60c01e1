//! Reads a heightmap: a PNG, or a RAW file, which is bare samples.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::IVec2;
use rayon::prelude::*;

use super::raster::{EIGHT_BIT_STEP, Png, Raster};

/// What a RAW file does not say about itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RawLayout {
    /// Square, if not given.
    pub size: Option<[usize; 2]>,
    pub bits: Option<u8>,
    pub big_endian: Option<bool>,
}

/// Gives the heights, and a PNG's text chunks.
pub fn read_heightmap(path: &Path, layout: RawLayout) -> Result<(Raster, Vec<(String, String)>)> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let file = File::open(path)?;
    let bits = match extension.as_str() {
        "png" => {
            ensure!(layout == RawLayout::default(), "--size, --bits and --byte-order are for RAW files, not for a PNG");
            let png = Png::read(BufReader::new(file))?;
            let heights = png.grey().context("it has colours, and a heightmap must be grey")?.clone();
            return Ok((if png.has_16_bits { heights } else { without_terraces(heights) }, png.notes));
        }
        "raw" | "bin" => layout.bits,
        "r16" => layout.bits.or(Some(16)),
        "r8" => layout.bits.or(Some(8)),
        _ => bail!("a heightmap is a .png, or a RAW file named .raw, .r16, .r8 or .bin"),
    };
    Ok((read_raw(file, RawLayout { bits, ..layout })?, Vec::new()))
}

fn read_raw(mut file: File, layout: RawLayout) -> Result<Raster> {
    let (size, sample_bytes) = raw_shape(file.metadata()?.len().try_into()?, layout)?;
    let mut bytes = vec![0; size.element_product() as usize * sample_bytes];
    file.read_exact(&mut bytes)?;
    if sample_bytes == 1 {
        return Ok(without_terraces(Raster {
            size,
            samples: bytes.into_iter().map(|byte| u16::from(byte) * EIGHT_BIT_STEP).collect(),
        }));
    }
    let samples = |read: fn([u8; 2]) -> u16| bytes.as_chunks().0.iter().map(move |pair| read(*pair));
    let roughness = |read| samples(read).zip(samples(read).skip(1)).map(|(a, b)| u64::from(a.abs_diff(b))).sum::<u64>();
    // In the wrong order, ground is noise: a mean step of a third of the range.
    let (little, big) = (roughness(u16::from_le_bytes), roughness(u16::from_be_bytes));
    let looks_big_endian = little > 8 * big && little > 8000 * size.element_product() as u64;
    ensure!(
        layout.big_endian.is_some() || !looks_big_endian,
        "its samples look big-endian; say which they are with --byte-order big or --byte-order little"
    );
    let read = if layout.big_endian == Some(true) { u16::from_be_bytes } else { u16::from_le_bytes };
    Ok(Raster { size, samples: samples(read).collect() })
}

/// The size in pixels, and the bytes of a sample.
fn raw_shape(length: usize, layout: RawLayout) -> Result<(IVec2, usize)> {
    let stated_bytes = layout.bits.map(|bits| usize::from(bits / 8));
    if let Some([width, height]) = layout.size {
        let size = Raster::checked_size(width, height)?;
        let fits = |bytes: &usize| width * height * bytes == length && stated_bytes.is_none_or(|it| it == *bytes);
        let bytes = [2, 1].into_iter().find(fits).with_context(|| {
            let pixels = width * height;
            format!(
                "it has {length} bytes, but {width}x{height} pixels take {} at 16 bits and {pixels} at 8",
                2 * pixels
            )
        })?;
        return Ok((size, bytes));
    }
    let square = |bytes: usize| Some((length / bytes).isqrt()).filter(|side| side * side * bytes == length);
    let bytes = stated_bytes.unwrap_or(2);
    match (square(bytes), square(1)) {
        (Some(side), _) => Ok((Raster::checked_size(side, side)?, bytes)),
        (None, Some(side)) if stated_bytes.is_none() => bail!(
            "its {length} bytes could be {side}x{side} pixels of 8 bits, or 16-bit ones that are not a square; \
             give --bits 8 or --size WIDTHxHEIGHT"
        ),
        _ => bail!("its {length} bytes are no square of {}-bit pixels; give --size WIDTHxHEIGHT", 8 * bytes),
    }
}

/// 256 levels show as steps on a hillside. This evens them out, moving no pixel by half a level.
fn without_terraces(stepped: Raster) -> Raster {
    const ROUNDS: usize = 10;
    (0..ROUNDS).fold(stepped.clone(), |last, _| {
        let evened = stepped.samples.par_iter().enumerate().map(|(index, level)| {
            let at = IVec2::new(index as i32 % last.size.x, index as i32 / last.size.x);
            let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            let mean = (around.map(|step| u32::from(last.pixel(at + step))).iter().sum::<u32>() + 2) / 5;
            (mean as u16).clamp(level.saturating_sub(EIGHT_BIT_STEP / 2), level.saturating_add(EIGHT_BIT_STEP / 2))
        });
        Raster { size: last.size, samples: evened.collect() }
    })
}
