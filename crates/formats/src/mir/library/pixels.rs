//! Stored pixels to RGBA.

use super::Shape;
use super::palette::DEFAULT_PALETTE;
use crate::{Error, Result};

pub const CLEAR: [u8; 4] = [0; 4];

#[derive(Clone, Copy)]
pub enum Pixel<'a> {
    /// Into 256 entries of blue, green, red and an unused byte.
    Indexed(&'a [u8]),
    DefaultPalette,
    Rgb565,
    Bgr,
    Bgra,
}

impl Pixel<'_> {
    pub fn bytes(self) -> usize {
        match self {
            Self::Indexed(_) | Self::DefaultPalette => 1,
            Self::Rgb565 => 2,
            Self::Bgr => 3,
            Self::Bgra => 4,
        }
    }

    pub fn row_bytes(self, shape: Shape, alignment: usize) -> usize {
        (usize::from(shape.width) * self.bytes()).next_multiple_of(alignment)
    }

    fn append(self, row: &[u8], rgba: &mut Vec<[u8; 4]>) {
        let unless = |is_clear: bool, colour| if is_clear { CLEAR } else { colour };
        match self {
            Self::Indexed(palette) => rgba.extend(row.iter().map(|&index| {
                let entry = &palette[4 * usize::from(index)..];
                unless(index == 0, [entry[2], entry[1], entry[0], 255])
            })),
            Self::DefaultPalette => rgba.extend(
                row.iter()
                    .map(|&index| unless(index == 0, (DEFAULT_PALETTE[usize::from(index)] << 8 | 255).to_be_bytes())),
            ),
            Self::Rgb565 => rgba.extend(row.as_chunks().0.iter().map(|&bytes| {
                let value = u16::from_le_bytes(bytes);
                unless(value == 0, [(value >> 8) as u8 & 0xF8, (value >> 3) as u8 & 0xFC, (value << 3) as u8, 255])
            })),
            Self::Bgr => rgba.extend(row.as_chunks().0.iter().map(|&[b, g, r]| unless(b | g | r == 0, [r, g, b, 255]))),
            Self::Bgra => rgba.extend(row.as_chunks().0.iter().map(|&[b, g, r, a]| unless(a == 0, [r, g, b, a]))),
        }
    }
}

pub fn too_few() -> Error {
    Error::invalid("the image's data", "holds fewer pixels than its size needs")
}

fn rows<'a>(
    bytes: &'a [u8],
    shape: Shape,
    pixel: Pixel,
    alignment: usize,
) -> Result<impl DoubleEndedIterator<Item = &'a [u8]> + use<'a>> {
    let (stride, used) = (pixel.row_bytes(shape, alignment), pixel.row_bytes(shape, 1));
    let bytes = bytes.get(..stride * usize::from(shape.height)).ok_or_else(too_few)?;
    Ok(bytes.chunks_exact(stride).map(move |row| &row[..used]))
}

fn convert<'a>(rows: impl Iterator<Item = &'a [u8]>, shape: Shape, pixel: Pixel) -> Vec<[u8; 4]> {
    let mut rgba = Vec::with_capacity(shape.area());
    rows.for_each(|row| pixel.append(row, &mut rgba));
    rgba
}

pub fn top_down(bytes: &[u8], shape: Shape, pixel: Pixel) -> Result<Vec<[u8; 4]>> {
    Ok(convert(rows(bytes, shape, pixel, 1)?, shape, pixel))
}

pub fn bottom_up(bytes: &[u8], shape: Shape, pixel: Pixel, alignment: usize) -> Result<Vec<[u8; 4]>> {
    Ok(convert(rows(bytes, shape, pixel, alignment)?.rev(), shape, pixel))
}

/// Mir 3's rows of runs.
pub fn runs(mut bytes: &[u8], shape: Shape) -> Result<Vec<[u8; 4]>> {
    fn words<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
        bytes.split_off(..2 * count).ok_or_else(too_few)
    }
    fn word(bytes: &mut &[u8]) -> Result<usize> {
        words(bytes, 1).map(|word| u16::from_le_bytes([word[0], word[1]]).into())
    }

    let mut rgba = Vec::new();
    for _ in 0..shape.height {
        let row_end = rgba.len() + usize::from(shape.width);
        let length = word(&mut bytes)?;
        let mut row = words(&mut bytes, length)?;
        while !row.is_empty() {
            match (word(&mut row)?, word(&mut row)?) {
                (0xC0, count) => rgba.resize(row_end.min(rgba.len() + count), CLEAR),
                (0xC1..=0xC3, count) => Pixel::Rgb565.append(words(&mut row, count)?, &mut rgba),
                (code, _) => return Err(Error::invalid("a run of pixels", format!("has the unknown code {code}"))),
            }
        }
        rgba.resize(row_end, CLEAR);
    }
    Ok(rgba)
}

/// A mask is the part of an image that the game dyes. Undyed, it is simply drawn over the image.
pub fn masked(mut image: Vec<[u8; 4]>, mask: &[[u8; 4]]) -> Vec<[u8; 4]> {
    for (under, over) in image.iter_mut().zip(mask).filter(|(_, over)| over[3] > 0) {
        let over_share = u32::from(over[3]) * 255;
        let under_share = u32::from(under[3]) * (255 - u32::from(over[3]));
        let both = over_share + under_share;
        for channel in 0..3 {
            under[channel] =
                ((u32::from(over[channel]) * over_share + u32::from(under[channel]) * under_share) / both) as u8;
        }
        under[3] = (both / 255) as u8;
    }
    image
}
