//! Places in array textures, held from frame to frame by whatever is still asked for.

use glam::{UVec2, UVec3};
use rustc_hash::FxHashMap;

use crate::gpu::{Gpu, Texture, TextureSpec};

/// A tile's serial number or a material's id, and which part of it.
pub type Key = (u32, u32);

/// Gives keys the lowest free numbers, so that a pool stays as short as it can.
#[derive(Default)]
pub struct Slots(FxHashMap<Key, u32>);

impl Slots {
    /// Frees the slots of all but `keys`. Of those that have none, the first `most_new` get one, below `limit`.
    /// Returns these as positions in `keys`, with their slots.
    pub fn hold(&mut self, keys: &[Key], most_new: usize, limit: u32) -> Vec<(usize, u32)> {
        let mut taken = vec![false; self.end() as usize];
        for slot in keys.iter().filter_map(|key| self.get(*key)) {
            taken[slot as usize] = true;
        }
        self.0.retain(|_, slot| taken[*slot as usize]);
        let mut free = (0..limit).filter(|&slot| taken.get(slot as usize) != Some(&true)).take(most_new);
        let mut new = Vec::new();
        for (position, &key) in keys.iter().enumerate() {
            if !self.0.contains_key(&key)
                && let Some(slot) = free.next()
            {
                self.0.insert(key, slot);
                new.push((position, slot));
            }
        }
        new
    }

    pub fn get(&self, key: Key) -> Option<u32> {
        self.0.get(&key).copied()
    }

    /// One past the highest slot in use.
    pub fn end(&self) -> u32 {
        self.0.values().max().map_or(0, |slot| slot + 1)
    }
}

/// The most layers that an array can be asked for: `Texture` may add one.
pub fn layer_limit(gpu: &Gpu) -> u32 {
    gpu.limits.max_texture_array_layers - 1
}

/// With some to spare, since growing is a copy.
pub fn roomy(gpu: &Gpu, layers: u32) -> u32 {
    (layers + layers / 4).min(layer_limit(gpu))
}

pub fn array_texture(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Texture {
    Texture::new(gpu, TextureSpec { layers: Some(1), ..TextureSpec::new(size, format) })
}

pub fn grow(gpu: &Gpu, texture: &mut Texture, layers: u32) {
    if Some(layers) > texture.spec.layers {
        *texture = texture.with_layers(gpu, roomy(gpu, layers));
    }
}

/// An array texture whose layers are each written whole.
pub struct PagePool {
    pub texture: Texture,
    pub slots: Slots,
}

impl PagePool {
    pub fn new(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        Self { texture: array_texture(gpu, size, format), slots: Slots::default() }
    }

    pub fn hold<'a>(&mut self, gpu: &Gpu, pages: impl Iterator<Item = (u32, u32, &'a [u8])>) {
        let (keys, bytes): (Vec<Key>, Vec<&[u8]>) = pages.map(|(serial, part, bytes)| ((serial, part), bytes)).unzip();
        let new = self.slots.hold(&keys, usize::MAX, layer_limit(gpu));
        grow(gpu, &mut self.texture, self.slots.end());
        for (position, layer) in new {
            self.texture.write(gpu, 0, UVec3::new(0, 0, layer), self.texture.spec.size, bytes[position]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_keys_stay_put_and_new_ones_fill_the_gaps() {
        let mut slots = Slots::default();
        assert_eq!(slots.hold(&[(1, 0), (2, 0), (3, 0)], 9, 9), [(0, 0), (1, 1), (2, 2)]);
        assert_eq!(slots.hold(&[(4, 0), (3, 0), (5, 0), (6, 0)], 9, 9), [(0, 0), (2, 1), (3, 3)]);
        assert_eq!((slots.get((3, 0)), slots.get((1, 0))), (Some(2), None));
    }

    #[test]
    fn the_budget_and_the_limit_both_hold() {
        let keys = [(1, 0), (2, 0), (3, 0), (4, 0)];
        let mut slots = Slots::default();
        assert_eq!(slots.hold(&keys, 2, 3).len(), 2);
        assert_eq!(slots.hold(&keys, 2, 3), [(2, 2)]);
    }
}
