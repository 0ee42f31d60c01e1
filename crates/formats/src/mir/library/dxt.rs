//! The block-compressed images of `.wtl` libraries.

use super::Shape;
use super::pixels::{CLEAR, too_few};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Codec {
    block_bytes: usize,
    decode: fn(&[u8], &mut [u8], usize),
}

impl Codec {
    const DXT1: Self = Self { block_bytes: 8, decode: bcdec_rs::bc1 };

    pub fn of_type(texture_type: u8) -> Result<Self> {
        match texture_type {
            0 | 1 => Ok(Self::DXT1),
            3 => Ok(Self { block_bytes: 16, decode: bcdec_rs::bc2 }),
            5 => Ok(Self { block_bytes: 16, decode: bcdec_rs::bc3 }),
            _ => Err(Error::Unsupported(format!(".wtl texture type {texture_type}"))),
        }
    }

    pub fn texture_bytes(self, shape: Shape) -> usize {
        blocks_across(shape) * usize::from(shape.height).div_ceil(4) * self.block_bytes
    }

    /// Decodes the `nth` block of the padded texture into what the image keeps of it.
    fn paint(self, block: &[u8], nth: usize, shape: Shape, rgba: &mut [[u8; 4]]) {
        let mut pixels = [CLEAR; 16];
        (self.decode)(block, pixels.as_flattened_mut(), 16);
        let (width, across) = (usize::from(shape.width), blocks_across(shape));
        for (index, pixel) in pixels.into_iter().enumerate() {
            let (x, y) = (nth % across * 4 + index % 4, nth / across * 4 + index / 4);
            if x < width && y < usize::from(shape.height) && pixel[3] > 0 {
                rgba[y * width + x] = pixel;
            }
        }
    }
}

fn blocks_across(shape: Shape) -> usize {
    usize::from(shape.width).next_power_of_two().div_ceil(4)
}

pub fn texture(blocks: &[u8], shape: Shape, codec: Codec) -> Result<Vec<[u8; 4]>> {
    let blocks = blocks.get(..codec.texture_bytes(shape)).ok_or_else(too_few)?;
    let mut rgba = vec![CLEAR; shape.area()];
    for (nth, block) in blocks.chunks_exact(codec.block_bytes).enumerate() {
        codec.paint(block, nth, shape, &mut rgba);
    }
    Ok(rgba)
}

/// DXT1 with the transparent blocks left out: eight counts, by turns of blocks absent and present, then those present.
pub fn sparse(mut bytes: &[u8], shape: Shape) -> Result<Vec<[u8; 4]>> {
    let mut rgba = vec![CLEAR; shape.area()];
    let blocks = Codec::DXT1.texture_bytes(shape) / 8;
    let mut nth = 0;
    while let Some(counts) = bytes.split_off(..8).filter(|_| nth < blocks) {
        for &[absent, present] in counts.as_chunks().0 {
            nth += usize::from(absent);
            for _ in 0..present {
                Codec::DXT1.paint(bytes.split_off(..8).ok_or_else(too_few)?, nth, shape, &mut rgba);
                nth += 1;
            }
        }
    }
    Ok(rgba)
}
