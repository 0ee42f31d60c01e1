//! Writing PNG, a band of rows at a time, so that a large picture need not be in memory unpacked.

use png::{BitDepth, ColorType, Compression, Encoder, StreamWriter};

use super::Made;

pub fn encoder(out: &mut Vec<u8>, [width, height]: [u32; 2], color: ColorType) -> Encoder<'static, &mut Vec<u8>> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(color);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Fast);
    encoder
}

/// Writes the header, then the rows that `draw` gives.
pub async fn in_bands(
    encoder: Encoder<'static, &mut Vec<u8>>,
    draw: impl AsyncFnOnce(&mut StreamWriter<'_, &mut Vec<u8>>) -> Made<()>,
) -> Made<()> {
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(1 << 20)?;
    draw(&mut rows).await?;
    rows.finish()?;
    Ok(writer.finish()?)
}

pub fn square(side: usize, color: ColorType, pixels: &[u8]) -> Made<Vec<u8>> {
    let mut out = Vec::new();
    let mut writer = encoder(&mut out, [side as u32; 2], color).write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(out)
}

/// Copies rows of `width` pixels into a band, from its column `left` on.
pub fn paste<Pixel: Copy>(band: &mut [Pixel], band_width: usize, left: usize, part: &[Pixel], width: usize) {
    for (row, part) in band.chunks_exact_mut(band_width).zip(part.chunks_exact(width)) {
        row[left..left + width].copy_from_slice(part);
    }
}
