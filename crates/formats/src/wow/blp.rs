//! BLP2 textures: palette, DXT or raw BGRA, with their mips.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::limits::MAX_TEXTURE_SIDE;
use crate::{Error, Result, read};

const BLOCK_SIDE: usize = 4;

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    content: U32,
    encoding: u8,
    alpha_bits: u8,
    dxt_kind: u8,
    /// Minimaps set this and have one level, so the offsets are counted instead.
    _has_mips: u8,
    width: U32,
    height: U32,
    mip_offsets: [U32; 16],
    mip_sizes: [U32; 16],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BlpFormat {
    Palette,
    Dxt1,
    Dxt3,
    Dxt5,
    Raw,
}

impl BlpFormat {
    fn of(header: &Header) -> Result<Self> {
        match (header.content.get(), header.encoding, header.dxt_kind) {
            (0, ..) => Err(Error::Unsupported("a BLP that holds JPEG".into())),
            (_, 1, _) => Ok(Self::Palette),
            (_, 2, 0) => Ok(Self::Dxt1),
            (_, 2, 1) => Ok(Self::Dxt3),
            (_, 2, 7) => Ok(Self::Dxt5),
            (_, 2, kind) => Err(Error::Unsupported(format!("BLP compression kind {kind}"))),
            (_, 3, _) => Ok(Self::Raw),
            (_, encoding, _) => Err(Error::Unsupported(format!("BLP encoding {encoding}"))),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Blp<'a> {
    pub width: u32,
    pub height: u32,
    pub format: BlpFormat,
    /// 0 means opaque, for palette and DXT1 images.
    pub alpha_bits: u8,
    palette_bgra: &'a [[u8; 4]],
    levels: Vec<&'a [u8]>,
}

impl<'a> Blp<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        if file.starts_with(b"BLP1") || file.starts_with(b"BLP0") {
            return Err(Error::Unsupported("Warcraft III's texture format (BLP1)".into()));
        }
        let header = read::record::<Header>(file, "the BLP header", 0)?;
        if &header.magic != b"BLP2" {
            return Err(Error::invalid("the file", "does not start with BLP2, as a texture does"));
        }
        let (width, height) = (header.width.get(), header.height.get());
        read::at_most("the texture's longer side", width.max(height).into(), MAX_TEXTURE_SIDE.into())?;
        if width == 0 || height == 0 {
            return Err(Error::invalid("the texture", format!("measures {width}×{height} texels")));
        }
        let (format, alpha_bits) = (BlpFormat::of(header)?, header.alpha_bits & 15);
        let palette_bgra = match (format, alpha_bits) {
            (BlpFormat::Palette, 0 | 1 | 4 | 8) => read::records(file, "the palette", size_of::<Header>() as u64, 256)?,
            (BlpFormat::Palette, bits) => return Err(Error::Unsupported(format!("a palette with {bits} alpha bits"))),
            _ => &[],
        };
        let mut blp = Self { width, height, format, alpha_bits, palette_bgra, levels: Vec::new() };
        blp.find_levels(file, header)?;
        Ok(blp)
    }

    fn find_levels(&mut self, file: &'a [u8], header: &Header) -> Result<()> {
        for level in 0..=self.width.max(self.height).ilog2() as usize {
            let (at, needed) = (header.mip_offsets[level].get(), self.level_len(level) as u64);
            // The last levels of an oblong image can be stored short.
            if level > 0 && (at == 0 || u64::from(header.mip_sizes[level].get()) < needed) {
                break;
            }
            if at == 0 {
                return Err(Error::invalid("the texture", "holds no image"));
            }
            self.levels.push(read::bytes(file, "a mip level", at.into(), needed)?);
        }
        Ok(())
    }

    fn level_len(&self, level: usize) -> usize {
        let [width, height] = self.mip_size(level).map(|side| side as usize);
        let (texels, blocks) = (width * height, width.div_ceil(BLOCK_SIDE) * height.div_ceil(BLOCK_SIDE));
        match self.format {
            BlpFormat::Palette => texels + (texels * usize::from(self.alpha_bits)).div_ceil(8),
            BlpFormat::Dxt1 => blocks * 8,
            BlpFormat::Dxt3 | BlpFormat::Dxt5 => blocks * 16,
            BlpFormat::Raw => texels * 4,
        }
    }

    /// At least 1. The methods below take a `level` under this.
    pub fn mips(&self) -> usize {
        self.levels.len()
    }

    pub fn mip_size(&self, level: usize) -> [u32; 2] {
        [self.width, self.height].map(|side| (side >> level).max(1))
    }

    /// The level as stored. DXT blocks upload as they are.
    pub fn mip_bytes(&self, level: usize) -> &'a [u8] {
        self.levels[level]
    }

    /// The level as RGBA bytes, top row first.
    pub fn rgba(&self, level: usize) -> Vec<u8> {
        let mut texels = match self.format {
            BlpFormat::Palette => self.look_up_palette(level),
            BlpFormat::Dxt1 => self.decode_blocks::<8>(level, bcdec_rs::bc1),
            BlpFormat::Dxt3 => self.decode_blocks::<16>(level, bcdec_rs::bc2),
            BlpFormat::Dxt5 => self.decode_blocks::<16>(level, bcdec_rs::bc3),
            BlpFormat::Raw => self.levels[level].as_chunks().0.iter().map(|&[b, g, r, a]| [r, g, b, a]).collect(),
        };
        if self.format == BlpFormat::Dxt1 && self.alpha_bits == 0 {
            texels.iter_mut().for_each(|texel| texel[3] = u8::MAX);
        }
        texels.into_flattened()
    }

    fn look_up_palette(&self, level: usize) -> Vec<[u8; 4]> {
        let [width, height] = self.mip_size(level);
        let (indices, alphas) = self.levels[level].split_at((width * height) as usize);
        let alpha = |texel: usize| match self.alpha_bits {
            1 => (alphas[texel / 8] >> (texel % 8) & 1) * 255,
            4 => (alphas[texel / 2] >> (texel % 2 * 4) & 15) * 17,
            8 => alphas[texel],
            _ => u8::MAX,
        };
        let colors = indices.iter().map(|&index| self.palette_bgra[usize::from(index)]);
        colors.enumerate().map(|(texel, [b, g, r, _])| [r, g, b, alpha(texel)]).collect()
    }

    fn decode_blocks<const BYTES: usize>(&self, level: usize, decode: fn(&[u8], &mut [u8], usize)) -> Vec<[u8; 4]> {
        let [width, height] = self.mip_size(level).map(|side| side as usize);
        let blocks_across = width.div_ceil(BLOCK_SIDE);
        let mut texels = vec![[0; 4]; width * height];
        let mut decoded = [[0; 4]; BLOCK_SIDE * BLOCK_SIDE];
        for (index, block) in self.levels[level].as_chunks::<BYTES>().0.iter().enumerate() {
            decode(block, decoded.as_flattened_mut(), BLOCK_SIDE * 4);
            let (left, top) = (index % blocks_across * BLOCK_SIDE, index / blocks_across * BLOCK_SIDE);
            let columns = BLOCK_SIDE.min(width - left);
            for (y, row) in (top..height).zip(decoded.chunks(BLOCK_SIDE)) {
                texels[y * width + left..][..columns].copy_from_slice(&row[..columns]);
            }
        }
        texels
    }
}
