//! Pictures of one 16-bit channel, and reading them from PNG.

use std::io::{BufRead, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use glam::{DVec2, IVec2};

/// A pixel for every cell corner of the largest map.
pub const MAX_SIDE: usize = 8193;
/// Deflate packs no tighter than this.
const BEST_PACKING: u64 = 1032;
/// What one level of an 8-bit picture is in 16 bits.
pub const EIGHT_BIT_STEP: u16 = 257;

#[derive(Clone, PartialEq, Eq)]
pub struct Raster {
    pub size: IVec2,
    /// Row by row from the north.
    pub samples: Vec<u16>,
}

impl Raster {
    pub fn checked_size(width: usize, height: usize) -> Result<IVec2> {
        let size = format!("it is {width}x{height} pixels");
        ensure!(width.max(height) <= MAX_SIDE, "{size}, and the limit is {MAX_SIDE} a side");
        ensure!(width.min(height) >= 2, "{size}, and needs at least 2 a side");
        Ok(IVec2::new(width as i32, height as i32))
    }

    /// Beyond an edge, the pixel on it.
    pub fn pixel(&self, at: IVec2) -> u16 {
        let at = at.clamp(IVec2::ZERO, self.size - 1);
        self.samples[(at.y * self.size.x + at.x) as usize]
    }

    /// From 0 to 1, on a curve through the pixels that stays between the four around the point.
    pub fn share_at(&self, at: DVec2) -> f64 {
        let curve = |[before, from, to, after]: [f64; 4], t: f64| {
            let bend = 2.0 * before - 5.0 * from + 4.0 * to - after + t * (3.0 * (from - to) + after - before);
            (from + 0.5 * t * (to - before + t * bend)).clamp(from.min(to), from.max(to))
        };
        let (first, t) = (at.floor().as_ivec2(), at - at.floor());
        let row = |y| curve([-1, 0, 1, 2].map(|x| self.pixel(first + IVec2::new(x, y)).into()), t.x);
        curve([-1, 0, 1, 2].map(row), t.y) / f64::from(u16::MAX)
    }

    pub fn points(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }
}

pub struct Png {
    /// Grey, or red, green and blue; then alpha, if there is any.
    pub channels: Vec<Raster>,
    pub has_16_bits: bool,
    /// Its text chunks: keyword and text.
    pub notes: Vec<(String, String)>,
}

impl Png {
    pub fn read(mut file: impl BufRead + Seek) -> Result<Self> {
        let file_bytes = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().context("it is not a readable PNG")?;
        let size = Raster::checked_size(reader.info().width as usize, reader.info().height as usize)?;
        ensure!(
            reader.info().raw_bytes() as u64 / BEST_PACKING <= file_bytes,
            "it is not a readable PNG: it is too short for {}x{} pixels",
            size.x,
            size.y
        );
        let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
        let frame = reader.next_frame(&mut bytes).context("it is not a readable PNG")?;

        let count = frame.color_type.samples();
        let channel = |first: usize| match frame.bit_depth {
            png::BitDepth::Sixteen => {
                bytes.as_chunks().0[first..].iter().step_by(count).map(|pair| u16::from_be_bytes(*pair)).collect()
            }
            _ => bytes[first..].iter().step_by(count).map(|byte| u16::from(*byte) * EIGHT_BIT_STEP).collect(),
        };
        let notes = reader.info().uncompressed_latin1_text.iter();
        Ok(Self {
            channels: (0..count).map(|first| Raster { size, samples: channel(first) }).collect(),
            has_16_bits: frame.bit_depth == png::BitDepth::Sixteen,
            notes: notes.map(|note| (note.keyword.clone(), note.text.clone())).collect(),
        })
    }

    /// As a mask: its grey, where it is not transparent.
    pub fn into_opacity(self) -> Result<Raster> {
        let mut grey = self.grey().context("it has colours; name a texture for each channel, or make it grey")?.clone();
        if let [_, alpha] | [_, _, _, alpha] = &self.channels[..] {
            let cover = |(grey, alpha): (&mut u16, &u16)| *grey = ((u32::from(*grey) * u32::from(*alpha)) >> 16) as u16;
            grey.samples.iter_mut().zip(&alpha.samples).for_each(cover);
        }
        Ok(grey)
    }

    /// `None` if it has colours. Alpha does not count.
    pub fn grey(&self) -> Option<&Raster> {
        match self.channels.as_slice() {
            [red, green, blue, ..] if red != green || red != blue => None,
            channels => channels.first(),
        }
    }
}
