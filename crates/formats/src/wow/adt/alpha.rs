//! Blend maps in their three encodings, and shadow maps.

use super::mcnk::{LayerRecord, Mcnk};
use crate::wow::grid::BLEND_TEXELS;
use crate::{Error, Result, read};

pub const PLANE_BYTES: usize = BLEND_TEXELS * BLEND_TEXELS;
const SHADOW_ROW_BYTES: usize = BLEND_TEXELS / 8;
const HAS_ALPHA: u32 = 0x100;
const RUN_LENGTH: u32 = 0x200;
const LAST: usize = BLEND_TEXELS - 1;

/// Whether a tile has 8 bits of alpha, going by the room that its blend maps take. `None` if they do not tell.
pub fn infer_big(chunks: &[Mcnk<'_>]) -> Option<bool> {
    let mut lead_of_big = 0;
    for chunk in chunks {
        let mut end = chunk.alphas.len();
        let later_layers = chunk.layers.iter().take(super::MAX_LAYERS).skip(1);
        for layer in later_layers.filter(|layer| layer.flags.get() & HAS_ALPHA != 0).rev() {
            let start = layer.alpha_at.get() as usize;
            match end.saturating_sub(start) {
                _ if layer.flags.get() & RUN_LENGTH != 0 => return Some(true),
                PLANE_BYTES => lead_of_big += 1,
                room if room == PLANE_BYTES / 2 => lead_of_big -= 1,
                _ => {}
            }
            end = start;
        }
    }
    (lead_of_big != 0).then_some(lead_of_big > 0)
}

/// Appends the layer's plane. After an error the rest of it is zero.
pub fn decode(layer: &LayerRecord, mcal: &[u8], big: bool, fix_edges: bool, planes: &mut Vec<u8>) -> Result<()> {
    let (flags, at, start) = (layer.flags.get(), layer.alpha_at.get(), planes.len());
    if big && flags & (HAS_ALPHA | RUN_LENGTH) == HAS_ALPHA {
        planes.extend_from_slice(read::bytes(mcal, "MCAL", at.into(), PLANE_BYTES as u64)?);
        return Ok(());
    }
    planes.resize(start + PLANE_BYTES, 0);
    let plane = &mut planes[start..];
    if flags & HAS_ALPHA == 0 {
        plane.fill(u8::MAX);
    } else if flags & RUN_LENGTH != 0 {
        expand_runs(mcal.get(at as usize..).unwrap_or_default(), plane)
            .ok_or_else(|| Error::broken("MCAL", "ends inside a compressed blend map"))?;
    } else {
        let nibbles = read::bytes(mcal, "MCAL", at.into(), PLANE_BYTES as u64 / 2)?;
        for (pair, byte) in plane.as_chunks_mut().0.iter_mut().zip(nibbles) {
            *pair = [(byte & 15) * 17, (byte >> 4) * 17];
        }
        if fix_edges {
            plane.chunks_exact_mut(BLEND_TEXELS).for_each(|row| row[LAST] = row[LAST - 1]);
            repeat_last_row(plane);
        }
    }
    Ok(())
}

/// Most runs are short, and in wasm a copy of any length is a slow call. So a whole row is written where there is room,
/// and the next run overwrites what was too much.
fn expand_runs(mut runs: &[u8], mut plane: &mut [u8]) -> Option<()> {
    while !plane.is_empty() {
        let Some((length, is_fill, values)) = next_run(runs, plane.len()) else {
            plane.fill(0);
            return None;
        };
        let row = plane.first_chunk_mut::<BLEND_TEXELS>().filter(|_| length <= BLEND_TEXELS);
        match (is_fill, row, values.first_chunk()) {
            (true, Some(row), _) => *row = [values[0]; BLEND_TEXELS],
            (true, None, _) => plane[..length].fill(values[0]),
            (false, Some(row), Some(values)) => *row = *values,
            (false, ..) => plane[..length].copy_from_slice(&values[..length]),
        }
        (runs, plane) = (&values[if is_fill { 1 } else { length }..], &mut plane[length..]);
    }
    Some(())
}

/// Its length, whether it repeats one value, and the bytes from its values on. `None` if it is cut off.
fn next_run(runs: &[u8], room: usize) -> Option<(usize, bool, &[u8])> {
    let (control, values) = runs.split_first()?;
    let (length, is_fill) = (usize::from(control & 0x7f).min(room), control & 0x80 != 0);
    (values.len() >= if is_fill { 1 } else { length }).then_some((length, is_fill, values))
}

/// Empty where there is no whole shadow map, or no shadow in it.
pub fn decode_shadow(mcsh: &[u8], fix_edges: bool) -> Vec<u8> {
    let mut bits = mcsh.get(..SHADOW_ROW_BYTES * BLEND_TEXELS).unwrap_or_default().to_vec();
    if fix_edges && !bits.is_empty() {
        for [.., last] in bits.as_chunks_mut::<SHADOW_ROW_BYTES>().0 {
            *last = *last & 0x7f | (*last & 0x40) << 1;
        }
        repeat_last_row(&mut bits);
    }
    if bits.iter().any(|&byte| byte != 0) { bits } else { Vec::new() }
}

fn repeat_last_row(map: &mut [u8]) {
    let row = map.len() / BLEND_TEXELS;
    map.copy_within((LAST - 1) * row..LAST * row, LAST * row);
}
