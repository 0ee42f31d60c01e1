//! A chunk's blend map as the GPU holds it: the alphas of layers 1 to 3 in RGB, and the shadow in A.
//!
//! At every size the outer texels lie on the chunk's borders and are filtered only along them, so neighbours that
//! agree on a border at full size agree at all sizes.

use realmview_formats::wow::adt::Chunk;
use realmview_formats::wow::grid::BLEND_TEXELS;

const PLANE: usize = BLEND_TEXELS * BLEND_TEXELS;

/// Whether the map is all zero, and so the same at any size.
pub fn is_blank(chunk: &Chunk) -> bool {
    chunk.alphas.is_empty() && chunk.shadow.is_empty()
}

/// `side` by `side` texels, for a `side` from 2 to 64.
pub fn texels(chunk: &Chunk, side: usize) -> Vec<u8> {
    let mut shadow = Vec::with_capacity(chunk.shadow.len() * 8);
    for bits in &chunk.shadow {
        shadow.extend(std::array::from_fn::<u8, 8, _>(|bit| (bits >> bit & 1) * 255));
    }
    let planes =
        chunk.alphas.chunks_exact(PLANE).take(3).enumerate().chain(shadow.chunks_exact(PLANE).map(|plane| (3, plane)));
    let mut rgba = vec![0; side * side * 4];
    for (channel, plane) in planes {
        let shrunk = (side < BLEND_TEXELS).then(|| shrink(plane, side));
        for (texel, value) in rgba.chunks_exact_mut(4).zip(shrunk.as_deref().unwrap_or(plane)) {
            texel[channel] = *value;
        }
    }
    rgba
}

fn shrink(plane: &[u8], side: usize) -> Vec<u8> {
    // The full-size texels that a small one averages.
    let span = |index: usize| {
        let (last, width) = (BLEND_TEXELS - 1, BLEND_TEXELS / side);
        let start = (2 * index * last + 2 * (side - 1)).saturating_sub(width * (side - 1)) / (2 * (side - 1));
        match index {
            0 => 0..1,
            _ if index == side - 1 => last..last + 1,
            _ => start..start + width,
        }
    };
    let spans: Vec<_> = (0..side).map(span).collect();
    let mut small = Vec::with_capacity(side * side);
    for rows in &spans {
        let mut sums = [0u16; BLEND_TEXELS];
        for row in plane[rows.start * BLEND_TEXELS..rows.end * BLEND_TEXELS].chunks_exact(BLEND_TEXELS) {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += u16::from(*value));
        }
        small.extend(spans.iter().map(|columns| {
            let count = (rows.len() * columns.len()) as u32;
            ((sums[columns.clone()].iter().map(|&sum| u32::from(sum)).sum::<u32>() + count / 2) / count) as u8
        }));
    }
    small
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_stays_a_ramp_from_border_to_border() {
        let ramp: Vec<u8> = (0..PLANE).map(|index| (index % 64 * 4) as u8).collect();
        for side in [16, 32] {
            for (index, value) in shrink(&ramp, side).into_iter().enumerate() {
                let exact = (index % side) as f32 * 252.0 / (side - 1) as f32;
                assert!((f32::from(value) - exact).abs() <= 2.0, "{value} for {exact} at side {side}");
            }
        }
    }

    #[test]
    fn borders_ignore_the_inside() {
        let is_border = |index: usize, side: usize| [index % side, index / side].iter().any(|at| at % (side - 1) == 0);
        let plane: Vec<u8> = (0..PLANE).map(|index| if is_border(index, 64) { 200 } else { 0 }).collect();
        for (index, value) in shrink(&plane, 16).into_iter().enumerate() {
            assert_eq!(value, if is_border(index, 16) { 200 } else { 0 });
        }
    }
}
