//! Brings a BLP into one of the few shapes that the terrain's texture arrays have.
//!
//! An array has one size and one format, yet a chunk can mix any. So a texture becomes 256, 512 or 1024 texels square,
//! with all its mips, as BC3 blocks where its own blocks allow that and as RGBA otherwise.

use realmview_formats::wow::blp::{Blp, BlpFormat};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{FileRef, Files, Job, LoadError};

pub const SIDES: [u32; 3] = [256, 512, 1024];
/// Smaller levels than this are left out: one block is the least that a compressed level can be.
const SMALLEST_SIDE: u32 = 4;

#[derive(Serialize, Deserialize)]
pub struct ImageJob {
    pub file: FileRef,
    /// Alpha is the specular mask. Without this it becomes 0.
    pub keep_alpha: bool,
    pub gpu_has_bc: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Image {
    /// One of [`SIDES`].
    pub side: u32,
    pub compressed: bool,
    pub mips: Vec<ByteBuf>,
}

impl Job for ImageJob {
    const NAME: &'static str = "terrain-image";
    type Output = Image;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.file)
    }

    async fn run(self, files: &dyn Files) -> Result<Image, LoadError> {
        let bytes = files.read(&self.file, None).await?;
        let blp = Blp::parse(&bytes).map_err(|cause| self.file.unreadable(cause))?;
        Ok(Image::new(&blp, self.keep_alpha, self.gpu_has_bc))
    }
}

impl Image {
    pub fn new(blp: &Blp, keep_alpha: bool, gpu_has_bc: bool) -> Self {
        let side = SIDES.into_iter().find(|&side| side >= blp.width.max(blp.height)).unwrap_or(SIDES[2]);
        let sides = (0..=(side / SMALLEST_SIDE).ilog2()).map(|mip| side >> mip);
        let stored = |side: u32| (0..blp.mips()).find(|&level| blp.mip_size(level) == [side; 2]);

        let as_bc3 = |side| bc3_blocks(blp.format, blp.mip_bytes(stored(side)?), keep_alpha).map(ByteBuf::from);
        if gpu_has_bc && let Some(mips) = sides.clone().map(as_bc3).collect() {
            return Self { side, compressed: true, mips };
        }
        let mut mips: Vec<ByteBuf> = Vec::new();
        for side in sides {
            let mut rgba = match (stored(side), mips.last()) {
                (Some(level), _) => blp.rgba(level),
                (None, Some(larger)) => resample(larger, [side * 2; 2], side),
                (None, None) => resample(&blp.rgba(0), blp.mip_size(0), side),
            };
            if !keep_alpha {
                rgba.chunks_exact_mut(4).for_each(|texel| texel[3] = 0);
            }
            mips.push(rgba.into());
        }
        Self { side, compressed: false, mips }
    }
}

/// Bilinear, and wrapping as the texture does on the ground. Halving a size averages 2×2 texels.
fn resample(rgba: &[u8], [width, height]: [u32; 2], side: u32) -> Vec<u8> {
    let taps = |index: u32, size: u32| {
        let at = (index as f32 + 0.5) * size as f32 / side as f32 - 0.5 + size as f32;
        [(at as u32 % size, 1.0 - at.fract()), ((at as u32 + 1) % size, at.fract())]
    };
    let mut out = Vec::with_capacity((side * side * 4) as usize);
    for index in 0..side * side {
        let mut sum = [0.5; 4];
        for (y, y_weight) in taps(index / side, height) {
            for (x, x_weight) in taps(index % side, width) {
                let texel = &rgba[(y * width + x) as usize * 4..][..4];
                sum.iter_mut().zip(texel).for_each(|(sum, &value)| *sum += f32::from(value) * x_weight * y_weight);
            }
        }
        out.extend(sum.map(|value| value as u8));
    }
    out
}

/// `None` if the colours would not stay exactly as they are.
fn bc3_blocks(format: BlpFormat, bytes: &[u8], keep_alpha: bool) -> Option<Vec<u8>> {
    let halves = bytes.as_chunks::<8>().0;
    let mut out = Vec::with_capacity(bytes.len() * 2);
    let mut push = |alpha: [u8; 8], color: &[u8; 8]| {
        out.extend(if keep_alpha { alpha } else { [0; 8] });
        out.extend(color);
    };
    match format {
        BlpFormat::Dxt1 if halves.iter().all(has_four_colors) => {
            halves.iter().for_each(|color| push([255, 255, 0, 0, 0, 0, 0, 0], color));
        }
        BlpFormat::Dxt3 => halves.chunks_exact(2).for_each(|block| push(interpolated_alpha(block[0]), &block[1])),
        BlpFormat::Dxt5 => halves.chunks_exact(2).for_each(|block| push(block[0], &block[1])),
        _ => return None,
    }
    Some(out)
}

/// Whether a DXT1 block reads the same in BC3, which lacks the mode with three colours and transparent black.
fn has_four_colors(block: &[u8; 8]) -> bool {
    let block = u64::from_le_bytes(*block);
    let (first, second, indices) = (block as u16, (block >> 16) as u16, (block >> 32) as u32);
    let mixed = indices & 0xaaaa_aaaa;
    first > second || mixed == 0 || (first == second && mixed & indices << 1 == 0)
}

/// DXT3's sixteen 4-bit alphas as the nearest of eight steps between their extremes.
fn interpolated_alpha(explicit: [u8; 8]) -> [u8; 8] {
    /// BC3's index for each step from the highest alpha to the lowest.
    const INDICES: [u64; 8] = [0, 2, 3, 4, 5, 6, 7, 1];
    let alphas: [u64; 16] = std::array::from_fn(|texel| (u64::from_le_bytes(explicit) >> (4 * texel) & 15) * 17);
    let (low, high) = alphas.iter().fold((255, 0), |(low, high), &alpha| (alpha.min(low), alpha.max(high)));
    let index = |alpha: u64| INDICES[(((high - alpha) * 7 + (high - low) / 2) / (high - low).max(1)) as usize];
    let indices = alphas.iter().rev().fold(0, |bits, &alpha| bits << 3 | index(alpha));
    (high | low << 8 | indices << 16).to_le_bytes()
}
