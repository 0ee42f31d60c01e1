//! One image of a library: its header, and how each format packs its pixels.

use std::io::Read;

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::pixels::{self, Pixel};
use super::{Format, Library, dxt};
use crate::limits::{self, MAX_IMAGE_SIDE, MAX_STORED_IMAGE_BYTES};
use crate::mir::{array, u16_at, u32_at};
use crate::{Error, Result, read};

const HEADER: &str = "the image's header";
const DATA: &str = "the image's data";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub width: u16,
    pub height: u16,
    pub x: i16,
    pub y: i16,
}

impl Shape {
    pub const BYTES: u32 = 8;

    /// Every format starts an image alike, though one has four bytes before. `None` is an empty slot.
    fn parse(bytes: &[u8], at: u64) -> Result<Option<Self>> {
        let field = |nth: u64| u16_at(bytes, HEADER, at + 2 * nth);
        let shape =
            Self { width: field(0)?, height: field(1)?, x: field(2)?.cast_signed(), y: field(3)?.cast_signed() };
        if shape.width == 0 || shape.height == 0 {
            return Ok(None);
        }
        read::at_most("the image's longer side", shape.width.max(shape.height).into(), MAX_IMAGE_SIDE as u64)?;
        Ok(Some(shape))
    }

    pub fn size(self) -> IVec2 {
        IVec2::new(self.width.into(), self.height.into())
    }

    pub fn offset(self) -> IVec2 {
        IVec2::new(self.x.into(), self.y.into())
    }

    pub(super) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub shape: Shape,
    /// Top row first, with straight alpha. Transparent pixels are all zero.
    pub rgba: Vec<[u8; 4]>,
}

impl Library {
    fn shape_at(&self) -> u32 {
        if self.format == Format::Wzl { 4 } else { 0 }
    }

    /// How much of an image's start `shape` wants.
    pub fn shape_bytes(&self) -> u32 {
        self.shape_at() + Shape::BYTES
    }

    /// `bytes` start where the image does. `None` is an empty slot.
    pub fn shape(&self, bytes: &[u8]) -> Result<Option<Shape>> {
        Shape::parse(bytes, self.shape_at().into())
    }

    /// `bytes` start where the image does. If they end too soon, `Error::Truncated` says how many it takes to go on.
    pub fn image(&self, bytes: &[u8]) -> Result<Option<Image>> {
        let Some(shape) = self.shape(bytes)? else { return Ok(None) };
        let rgba = match &self.format {
            Format::Lib => lib(bytes, shape)?,
            Format::Wil { palette, header_bytes } => {
                let pixel = palette.as_deref().map_or(Pixel::Rgb565, Pixel::Indexed);
                let rows = data(bytes, (*header_bytes).into(), (shape.area() * pixel.bytes()) as u64)?;
                pixels::bottom_up(rows, shape, pixel, 1)?
            }
            Format::WilDeflated { .. } if u32_at(bytes, HEADER, 12)? < 6 => return Ok(None),
            Format::WilDeflated { has_alpha } => deflated_wil(bytes, shape, *has_alpha)?,
            Format::WilMir3 => {
                let at = if u32_at(bytes, DATA, 17)? == 0 { 21 } else { 17 };
                pixels::runs(data(bytes, at, 2 * length(bytes, 13)?)?, shape)?
            }
            Format::Wzl => match bytes[0] {
                3 => zlib_rows(bytes, 12, shape, Pixel::DefaultPalette)?,
                5 => zlib_rows(bytes, 12, shape, Pixel::Rgb565)?,
                6 => zlib_rows(bytes, 12, shape, Pixel::Bgr)?,
                format => return Err(Error::Unsupported(format!(".wzl pixel format {format}"))),
            },
            Format::Miz => zlib_rows(bytes, 8, shape, Pixel::Rgb565)?,
            Format::Wtl1 => wtl1(bytes, shape)?,
            Format::Wtl2 => wtl2(bytes, shape)?,
        };
        Ok(Some(Image { shape, rgba }))
    }
}

fn length(bytes: &[u8], at: u64) -> Result<u64> {
    u32_at(bytes, HEADER, at).map(u64::from)
}

fn data(bytes: &[u8], at: u64, length: u64) -> Result<&[u8]> {
    limits::at_most_bytes("the image's stored length", length, MAX_STORED_IMAGE_BYTES)?;
    read::bytes(bytes, DATA, at, length)
}

/// Stops soon after `expected` bytes, so that a small file cannot fill the memory.
fn inflate(decoder: impl Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(1 << 20) + 1);
    match decoder.take(expected as u64 + 1).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(_) => Err(Error::invalid(DATA, "is damaged: it does not decompress")),
    }
}

fn lib(bytes: &[u8], shape: Shape) -> Result<Vec<[u8; 4]>> {
    let layer = |length_at: u64| {
        let packed = data(bytes, length_at + 4, length(bytes, length_at)?)?;
        let rgba = pixels::top_down(&inflate(GzDecoder::new(packed), shape.area() * 4)?, shape, Pixel::Bgra)?;
        Ok((rgba, length_at + 4 + packed.len() as u64))
    };
    let (image, end) = layer(13)?;
    Ok(if bytes[12] & 0x80 == 0 { image } else { pixels::masked(image, &layer(end + 8)?.0) })
}

fn deflated_wil(bytes: &[u8], shape: Shape, has_alpha: bool) -> Result<Vec<[u8; 4]>> {
    let stored = data(bytes, 22, length(bytes, 12)? - 6)?;
    let rows = if bytes[16] == 8 { inflate(DeflateDecoder::new(stored), shape.area() * 4)? } else { stored.to_vec() };
    let pixel = if has_alpha && rows.len() != shape.area() * 2 { Pixel::Bgra } else { Pixel::Rgb565 };
    pixels::bottom_up(&rows, shape, pixel, 1)
}

fn zlib_rows(bytes: &[u8], length_at: u64, shape: Shape, pixel: Pixel) -> Result<Vec<[u8; 4]>> {
    let size = pixel.row_bytes(shape, 4) * usize::from(shape.height);
    match length(bytes, length_at)? {
        0 => pixels::bottom_up(data(bytes, 16, size as u64)?, shape, pixel, 4),
        length => pixels::bottom_up(&inflate(ZlibDecoder::new(data(bytes, 16, length)?), size)?, shape, pixel, 4),
    }
}

fn wtl1(bytes: &[u8], shape: Shape) -> Result<Vec<[u8; 4]>> {
    let layer = |header_at: u64| {
        let runs = data(bytes, header_at + 16, length(bytes, header_at + 12)? & 0xFF_FFFF)?;
        Ok((dxt::sparse(runs, shape)?, header_at + 16 + runs.len() as u64))
    };
    let (image, end) = layer(0)?;
    Ok(if bytes[15] & 0x80 == 0 { image } else { pixels::masked(image, &layer(end)?.0) })
}

fn wtl2(bytes: &[u8], shape: Shape) -> Result<Vec<[u8; 4]>> {
    let [_, image_type, _, mask_type] = array(bytes, HEADER, 12)?;
    let layer = |length_at: u64, texture_type: u8| {
        let codec = dxt::Codec::of_type(texture_type)?;
        let packed = data(bytes, length_at + 4, length(bytes, length_at)?)?;
        let blocks = inflate(DeflateDecoder::new(packed), codec.texture_bytes(shape))?;
        Ok((dxt::texture(&blocks, shape, codec)?, length_at + 4 + packed.len().next_multiple_of(4) as u64))
    };
    let (image, end) = layer(16, image_type)?;
    Ok(if mask_type == 0 { image } else { pixels::masked(image, &layer(end, mask_type)?.0) })
}
