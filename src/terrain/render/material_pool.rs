//! The textures of the active tiles, in one array for each size and format. A liquid has only its current frame here.

use glam::{UVec2, UVec3};
use realmview_worker::terrain::image::{Image, SIDES};
use rustc_hash::FxHashMap;
use wgpu::TextureFormat;

use super::pages::{self, Key, Slots};
use crate::gpu::{Gpu, Texture, TextureSpec};
use crate::terrain::materials::Material;
use crate::terrain::tiles::LoadedTile;

/// In the order in which `materials.wgsl` binds them: BC3 in each size, then RGBA.
pub const ARRAYS: usize = 2 * SIDES.len();

/// A material as the shaders take it: the array in the top byte and the layer below, or else a flat colour.
pub fn flat_color([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_le_bytes([red, green, blue, ARRAYS as u8])
}

pub struct MaterialPool {
    arrays: [(Option<Texture>, Slots); ARRAYS],
    /// Bound in place of an array that nothing needs.
    placeholder: Texture,
    /// By the id of each material that has an image.
    places: FxHashMap<u32, u32>,
}

fn array_of(image: &Image) -> usize {
    (image.side / SIDES[0]).ilog2() as usize + if image.compressed { 0 } else { SIDES.len() }
}

impl MaterialPool {
    pub fn new(gpu: &Gpu) -> Self {
        let placeholder = pages::array_texture(gpu, UVec2::ONE, TextureFormat::Rgba8Unorm);
        Self { arrays: Default::default(), placeholder, places: FxHashMap::default() }
    }

    pub fn hold(&mut self, gpu: &Gpu, active: &[&LoadedTile], liquid_frame: u32) {
        let mut images: Vec<(Key, &Image)> = Vec::new();
        self.places.clear();
        for material in active.iter().flat_map(|tile| tile.materials()) {
            if let Some(frame) = liquid_frame.checked_rem(material.frames().len() as u32)
                && self.places.insert(material.id, flat_color(material.color.get())).is_none()
            {
                images.push(((material.id, frame), &material.frames()[frame as usize]));
            }
        }
        for (array, (texture, slots)) in self.arrays.iter_mut().enumerate() {
            let (keys, images): (Vec<Key>, Vec<&Image>) =
                images.iter().copied().filter(|(_, image)| array_of(image) == array).unzip();
            let layers = (keys.len() as u32).min(pages::layer_limit(gpu));
            // WebGL2 cannot copy compressed textures, so an array grows by being uploaded again.
            if layers == 0 || texture.as_ref().is_none_or(|texture| Some(layers) > texture.spec.layers) {
                *slots = Slots::default();
                *texture = images.first().map(|image| new_array(gpu, image, pages::roomy(gpu, layers)));
            }
            let Some(texture) = texture else { continue };
            for (position, layer) in slots.hold(&keys, usize::MAX, pages::layer_limit(gpu)) {
                for (mip, bytes) in (0..).zip(&images[position].mips) {
                    texture.write(gpu, mip, UVec3::new(0, 0, layer), texture.spec.size >> mip, bytes);
                }
            }
            self.places.extend(keys.iter().filter_map(|&key| Some((key.0, (array as u32) << 24 | slots.get(key)?))));
        }
    }

    pub fn place(&self, material: &Material) -> u32 {
        self.places.get(&material.id).copied().unwrap_or_else(|| flat_color(material.color.get()))
    }

    /// Whether any BC3 array is in use, and any RGBA one.
    pub fn formats(&self) -> [bool; 2] {
        [0, SIDES.len()].map(|first| self.arrays[first..][..SIDES.len()].iter().any(|(texture, _)| texture.is_some()))
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.arrays.iter().map(|(texture, _)| texture.as_ref().unwrap_or(&self.placeholder))
    }
}

fn new_array(gpu: &Gpu, like: &Image, layers: u32) -> Texture {
    let format = if like.compressed { TextureFormat::Bc3RgbaUnorm } else { TextureFormat::Rgba8Unorm };
    let spec = TextureSpec::new(UVec2::splat(like.side), format);
    Texture::new(gpu, TextureSpec { layers: Some(layers), mips: like.mips.len() as u32, ..spec })
}
