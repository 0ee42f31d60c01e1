//! The device, and the little that both renderers need on top of wgpu. Nothing here knows either game.

mod frame;
mod labels;
mod pipeline;
mod resources;

use std::{cell::Cell, rc::Rc};

pub use frame::{DrawCounts, Frame, Pass, Viewport};
pub use labels::{Label, Labels, RasterizeText};
pub use pipeline::{Binding, PipelineSpec};
pub use resources::{Buffer, GrowingBuffer, Texture, TextureSpec};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Of the canvas. Never sRGB: both games shade in gamma space.
    pub format: wgpu::TextureFormat,
    pub limits: wgpu::Limits,
    bytes: Rc<Cell<u64>>,
}

impl Gpu {
    pub async fn new(adapter: &wgpu::Adapter, surface: &wgpu::Surface<'_>) -> Result<Self, String> {
        let offered = adapter.limits();
        let limits = wgpu::Limits {
            max_texture_array_layers: offered.max_texture_array_layers,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(offered)
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TEXTURE_COMPRESSION_BC,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| error.to_string())?;
        let is_plain = |format: &_| matches!(format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm);
        let format = surface.get_capabilities(adapter).formats.into_iter().find(is_plain);
        Ok(Self {
            device,
            queue,
            format: format.ok_or("the canvas has no 8-bit format")?,
            limits,
            bytes: Rc::default(),
        })
    }

    pub fn has_bc(&self) -> bool {
        self.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
    }

    /// Held in buffers and textures.
    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }
}
