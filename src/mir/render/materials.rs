//! The four pipelines, and textures bound for them.

use std::cell::OnceCell;

use glam::IVec2;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::Vertex;
use crate::gpu::{Binding, Gpu, PipelineSpec, Texture, TextureSpec};

pub const SHADER: &str = include_str!("../../../shaders/sprites.wgsl");

#[derive(Clone, Copy)]
pub enum Material {
    Sprite,
    Opaque,
    Light,
    Multiply,
}

pub struct Materials {
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    /// Made on first use: by day, half of them never are.
    pipelines: [OnceCell<wgpu::RenderPipeline>; 4],
}

/// A texture, ready to be sampled either way.
pub struct Sheet {
    pub texture: Texture,
    sharp: wgpu::BindGroup,
    smooth: wgpu::BindGroup,
}

impl Sheet {
    pub fn size(&self) -> IVec2 {
        self.texture.spec.size.as_ivec2()
    }

    pub fn bindings(&self, is_smooth: bool) -> &wgpu::BindGroup {
        if is_smooth { &self.smooth } else { &self.sharp }
    }
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.bind_layout(&[Binding::Texture, Binding::Sampler]);
        Self { shader: gpu.shader(SHADER), layout, pipelines: Default::default() }
    }

    /// All of them draw in the canvas's format.
    pub fn pipeline(&self, gpu: &Gpu, material: Material) -> &wgpu::RenderPipeline {
        self.pipelines[material as usize].get_or_init(|| {
            let product = BlendComponent {
                src_factor: BlendFactor::Dst,
                dst_factor: BlendFactor::Zero,
                operation: BlendOperation::Add,
            };
            let (fragment, blend) = match material {
                Material::Sprite => ("sprite", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
                Material::Opaque => ("opaque", None),
                Material::Light => ("light", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
                Material::Multiply => ("opaque", Some(BlendState { color: product, alpha: product })),
            };
            gpu.pipeline(PipelineSpec {
                fragment,
                blend,
                attributes: &Vertex::ATTRIBUTES,
                ..PipelineSpec::new(&self.shader, &self.layout)
            })
        })
    }

    pub fn atlas(&self, gpu: &Gpu, size: IVec2) -> Sheet {
        self.sheet(
            gpu,
            TextureSpec::new(size.as_uvec2(), wgpu::TextureFormat::Rgba8Unorm),
            wgpu::AddressMode::ClampToEdge,
        )
    }

    pub fn target(&self, gpu: &Gpu, size: IVec2, edges: wgpu::AddressMode) -> Sheet {
        self.sheet(gpu, TextureSpec { render_target: true, ..TextureSpec::new(size.as_uvec2(), gpu.format) }, edges)
    }

    fn sheet(&self, gpu: &Gpu, spec: TextureSpec, edges: wgpu::AddressMode) -> Sheet {
        let texture = Texture::new(gpu, spec);
        let [sharp, smooth] = [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear].map(|filter| {
            let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: edges,
                address_mode_v: edges,
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            });
            gpu.bind_group(&self.layout, &[texture.binding(), wgpu::BindingResource::Sampler(&sampler)])
        });
        Sheet { texture, sharp, smooth }
    }
}
