//! The BLP2 file: a DXT-compressed image.

use glam::Vec4;
use texpresso::{Algorithm, Format, Params};

use super::bytes::Bytes;

/// A square image whose side is a power of two. Texels are red, green, blue and alpha, from 0 to 1.
#[derive(Clone)]
pub struct Image {
    pub size: usize,
    pub texels: Vec<Vec4>,
}

impl Image {
    pub fn mean(&self) -> Vec4 {
        self.texels.iter().sum::<Vec4>() / self.texels.len() as f32
    }

    fn halved(&self) -> Option<Self> {
        let size = self.size / 2;
        let texel = |index: usize| {
            let first = index / size * 2 * self.size + index % size * 2;
            [0, 1, self.size, self.size + 1].map(|offset| self.texels[first + offset]).iter().sum::<Vec4>() / 4.0
        };
        (size > 0).then(|| Self { size, texels: (0..size * size).map(texel).collect() })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// DXT1 with mips.
    Ground,
    /// DXT5 with mips and the specular mask in alpha, for the `_s` file.
    GroundWithSpecular,
    /// DXT1 without mips.
    Minimap,
}

pub fn encode(image: &Image, usage: Usage) -> Vec<u8> {
    const DXT: u8 = 2;
    let has_alpha = usage == Usage::GroundWithSpecular;
    let has_mips = usage != Usage::Minimap;
    let (format, alpha_bits, dxt_kind) = if has_alpha { (Format::Bc3, 8, 7) } else { (Format::Bc1, 0, 0) };

    let mut out = Bytes(b"BLP2".to_vec());
    out.u32s([1]);
    out.u8s([DXT, alpha_bits, dxt_kind, has_mips.into()]);
    out.u32s([image.size as u32; 2]);
    let (offsets, sizes) = (out.reserve(64), out.reserve(64));
    let _unused_palette = out.reserve(1024);

    let mips = std::iter::successors(Some(image.clone()), |mip| has_mips.then(|| mip.halved()).flatten());
    for (level, mip) in (0..).zip(mips) {
        let opaque = if has_alpha { Vec4::ZERO } else { Vec4::W };
        let channels = mip.texels.iter().flat_map(|texel| texel.max(opaque).to_array());
        let rgba: Vec<u8> = channels.map(|channel| (channel * 255.0 + 0.5) as u8).collect();
        // Small mips colour whole hillsides, so they get the slow, exact fit.
        let algorithm = if mip.size <= 64 { Algorithm::ClusterFit } else { Algorithm::RangeFit };
        let length = format.compressed_size(mip.size, mip.size);
        let start = out.reserve(length);
        let params = Params { algorithm, ..Params::default() };
        format.compress(&rgba, mip.size, mip.size, params, &mut out.0[start as usize..]);
        out.patch(offsets + 4 * level, &[start]);
        out.patch(sizes + 4 * level, &[length as u32]);
    }
    out.0
}
