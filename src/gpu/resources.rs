//! Buffers and textures that are counted, and destroyed when dropped: WebGPU would keep them until garbage collection.
//!
//! So do not drop one between recording a pass that uses it and the end of that frame.

use std::{cell::Cell, ops::Deref, rc::Rc};

use bytemuck::Pod;
use glam::{UVec2, UVec3};

use super::Gpu;

struct Counted {
    bytes: u64,
    total: Rc<Cell<u64>>,
}

impl Counted {
    fn new(gpu: &Gpu, bytes: u64) -> Self {
        gpu.bytes.update(|total| total + bytes);
        Self { bytes, total: Rc::clone(&gpu.bytes) }
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.total.update(|total| total - self.bytes);
    }
}

pub struct Buffer {
    buffer: wgpu::Buffer,
    _counted: Counted,
}

impl Buffer {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages, size: usize) -> Self {
        let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        Self { buffer: gpu.device.create_buffer(&descriptor), _counted: Counted::new(gpu, size) }
    }

    pub fn with<T: Pod>(gpu: &Gpu, usage: wgpu::BufferUsages, items: &[T]) -> Self {
        let buffer = Self::new(gpu, usage, size_of_val(items));
        buffer.write(gpu, items);
        buffer
    }

    /// The length in bytes must be a multiple of 4.
    pub fn write<T: Pod>(&self, gpu: &Gpu, items: &[T]) {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
    }
}

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.buffer.destroy();
    }
}

/// A buffer that is written afresh, at most once a frame, and grows to fit.
pub struct GrowingBuffer(Buffer);

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self(Buffer::new(gpu, usage, 1024))
    }

    pub fn write<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        if size_of_val(items) as u64 > self.0.size() {
            self.0 = Buffer::new(gpu, self.0.usage(), size_of_val(items).next_power_of_two());
        }
        if !items.is_empty() {
            self.0.write(gpu, items);
        }
    }

    pub fn all(&self) -> wgpu::BufferSlice<'_> {
        self.0.slice(..)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct TextureSpec {
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
    /// `Some` makes an array texture, with at least this many layers.
    pub layers: Option<u32>,
    pub mips: u32,
    pub render_target: bool,
}

impl TextureSpec {
    pub fn new(size: UVec2, format: wgpu::TextureFormat) -> Self {
        Self { size, format, layers: None, mips: 1, render_target: false }
    }

    /// In one row of blocks, and how many such rows there are.
    fn row_bytes_and_rows(&self, size: UVec2) -> (u32, u32) {
        let (block_width, block_height) = self.format.block_dimensions();
        (size.x.div_ceil(block_width) * self.format.block_copy_size(None).unwrap_or(4), size.y.div_ceil(block_height))
    }
}

pub struct Texture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub spec: TextureSpec,
    _counted: Counted,
}

impl Texture {
    pub fn new(gpu: &Gpu, mut spec: TextureSpec) -> Self {
        use wgpu::TextureUsages as Usage;
        let dimension = Some(match spec.layers {
            Some(_) => wgpu::TextureViewDimension::D2Array,
            None => wgpu::TextureViewDimension::D2,
        });
        // The GL back end takes one layer for a plain texture, and a multiple of six for a cube map.
        spec.layers = spec.layers.map(|layers| layers.max(2)).map(|layers| layers + u32::from(layers % 6 == 0));
        let layers = spec.layers.unwrap_or(1);
        let mut usage = if spec.render_target { Usage::RENDER_ATTACHMENT } else { Usage::empty() };
        if !spec.format.is_depth_stencil_format() {
            usage |= Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::COPY_SRC;
        }
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(spec.size, layers),
            mip_level_count: spec.mips,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: spec.format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let mip_bytes = |mip: u32| {
            let (row_bytes, rows) = spec.row_bytes_and_rows((spec.size >> mip).max(UVec2::ONE));
            u64::from(row_bytes) * u64::from(rows)
        };
        let counted = Counted::new(gpu, (0..spec.mips).map(mip_bytes).sum::<u64>() * u64::from(layers));
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        Self { texture, view, spec, _counted: counted }
    }

    /// Writes a rectangle of tightly packed rows. `origin.z` is the layer.
    pub fn write(&self, gpu: &Gpu, mip: u32, origin: UVec3, size: UVec2, bytes: &[u8]) {
        let (row_bytes, _) = self.spec.row_bytes_and_rows(size);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        gpu.queue.write_texture(self.at(mip, origin), bytes, layout, extent(size, 1).physical_size(self.spec.format));
    }

    /// A longer array that starts with this one's layers. Not for compressed formats, which WebGL2 cannot copy.
    pub fn with_layers(&self, gpu: &Gpu, layers: u32) -> Self {
        let grown = Self::new(gpu, TextureSpec { layers: Some(layers), ..self.spec });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        // WebGL2 copies one layer at a time.
        for origin in (0..self.spec.layers.unwrap_or(1)).map(|layer| UVec3::new(0, 0, layer)) {
            encoder.copy_texture_to_texture(self.at(0, origin), grown.at(0, origin), extent(self.spec.size, 1));
        }
        gpu.queue.submit([encoder.finish()]);
        grown
    }

    pub fn at(&self, mip_level: u32, UVec3 { x, y, z }: UVec3) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x, y, z };
        wgpu::TexelCopyTextureInfo { texture: &self.texture, mip_level, origin, aspect: wgpu::TextureAspect::All }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.texture.destroy();
    }
}

fn extent(size: UVec2, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers }
}
