//! A chunk's blend map as the GPU holds it: the alphas of layers 1 to 3 in RGB, and the shadow in A.
//!
//! At every size the outer texels lie on the chunk's borders and are filtered only along them, so neighbours that
//! agree on a border at full size agree at all sizes.

use realmview_formats::wow::adt::Chunk;
use realmview_formats::wow::grid::BLEND_TEXELS;

const PLANE: usize = BLEND_TEXELS * BLEND_TEXELS;
type Plane = [u8; PLANE];

/// Whether the map is all zero, and so the same at any size.
pub fn is_blank(chunk: &Chunk) -> bool {
    chunk.alphas.is_empty() && chunk.shadow.is_empty()
}

/// `side` by `side` texels, for a `side` of 16, 32 or 64.
pub fn texels(chunk: &Chunk, side: usize) -> Vec<u8> {
    let mut rgba = vec![0; side * side * 4];
    let mut add = |channel: usize, plane: &Plane| {
        let texels = rgba.as_chunks_mut().0;
        match side {
            16 => shrink::<16>(plane, texels, channel),
            32 => shrink::<32>(plane, texels, channel),
            _ => texels.iter_mut().zip(plane).for_each(|(texel, value)| texel[channel & 3] = *value),
        }
    };
    for (channel, plane) in (0..3).zip(chunk.alphas.as_chunks().0) {
        add(channel, plane);
    }
    if !chunk.shadow.is_empty() {
        add(3, &shadow_plane(&chunk.shadow));
    }
    rgba
}

fn shadow_plane(bits: &[u8]) -> Plane {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let mut plane = [0; PLANE];
    for (texels, &bits) in plane.as_chunks_mut().0.iter_mut().zip(bits) {
        // Each byte keeps its own bit, and the sum carries that to the byte's top.
        let own_bit = (u64::from(bits) * EACH_BYTE) & 0x8040_2010_0804_0201;
        *texels = (((own_bit + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE) * 255).to_le_bytes();
    }
    plane
}

/// The first of the full-size texels that a small one averages, and the logarithm of their number.
const fn spans<const SIDE: usize>() -> [(usize, usize); SIDE] {
    let (last, width) = (BLEND_TEXELS - 1, BLEND_TEXELS / SIDE);
    let mut spans = [(0, 0); SIDE];
    let mut index = 1;
    while index < SIDE - 1 {
        let start = (2 * index * last + 2 * (SIDE - 1) - width * (SIDE - 1)) / (2 * (SIDE - 1));
        spans[index] = (start, width.ilog2() as usize);
        index += 1;
    }
    spans[SIDE - 1] = (last, 0);
    spans
}

fn shrink<const SIDE: usize>(plane: &Plane, texels: &mut [[u8; 4]], channel: usize) {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    let spans = &const { spans::<SIDE>() };
    let rows = plane.as_chunks::<BLEND_TEXELS>().0;
    for (&(top, tall), texels) in spans.iter().zip(texels.as_chunks_mut::<SIDE>().0) {
        // Of the even columns and of the odd ones, four to a word.
        let mut sums = [[0_u64; BLEND_TEXELS / 8]; 2];
        for row in &rows[top..top + (1 << tall)] {
            for (word, bytes) in row.as_chunks().0.iter().enumerate() {
                let bytes = u64::from_le_bytes(*bytes);
                sums[0][word] += bytes & EVEN_BYTES;
                sums[1][word] += bytes >> 8 & EVEN_BYTES;
            }
        }
        let sums: &[[u16; BLEND_TEXELS / 2]; 2] = bytemuck::cast_ref(&sums);
        for (&(left, wide), texel) in spans.iter().zip(texels) {
            let sum: u16 = (left..left + (1 << wide)).map(|column| sums[column & 1][column >> 1 & 31]).sum();
            texel[channel & 3] = ((sum + (1 << (tall + wide) >> 1)) >> (tall + wide)) as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk<const SIDE: usize>(texel: impl Fn(usize) -> u8) -> impl Iterator<Item = (usize, u8)> {
        let mut texels = vec![[0; 4]; SIDE * SIDE];
        shrink::<SIDE>(&std::array::from_fn(texel), &mut texels, 2);
        texels.into_iter().map(|texel| texel[2]).enumerate()
    }

    #[test]
    fn each_bit_of_a_shadow_fills_a_texel() {
        let bits: Vec<u8> = (0..=255).collect();
        for (index, texel) in shadow_plane(&bits).into_iter().take(8 * 256).enumerate() {
            assert_eq!(texel, (bits[index / 8] >> (index % 8) & 1) * 255);
        }
    }

    #[test]
    fn a_ramp_stays_a_ramp_from_border_to_border() {
        let ramp = |index: usize| (index % 64 * 4) as u8;
        for (side, texels) in [(16, Vec::from_iter(shrunk::<16>(ramp))), (32, Vec::from_iter(shrunk::<32>(ramp)))] {
            for (index, value) in texels {
                let exact = (index % side) as f32 * 252.0 / (side - 1) as f32;
                assert!((f32::from(value) - exact).abs() <= 2.0, "{value} for {exact} at side {side}");
            }
        }
    }

    #[test]
    fn borders_ignore_the_inside() {
        let is_border = |index: usize, side: usize| [index % side, index / side].iter().any(|at| at % (side - 1) == 0);
        for (index, value) in shrunk::<16>(|index| if is_border(index, 64) { 200 } else { 0 }) {
            assert_eq!(value, if is_border(index, 16) { 200 } else { 0 });
        }
    }
}
