//! Pipelines and bind groups, from the few choices that differ between ours.

use super::Gpu;

#[derive(Debug, Clone, Copy)]
pub enum Binding {
    Uniform,
    Sampler,
    Texture,
    TextureArray,
    UintTextureArray,
    SintTexture,
}

impl Binding {
    fn wgpu_type(self) -> wgpu::BindingType {
        use wgpu::{TextureSampleType as Sample, TextureViewDimension as Dimension};
        let (sample_type, view_dimension) = match self {
            Self::Uniform => {
                let ty = wgpu::BufferBindingType::Uniform;
                return wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            }
            Self::Sampler => return wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::Texture => (Sample::Float { filterable: true }, Dimension::D2),
            Self::TextureArray => (Sample::Float { filterable: true }, Dimension::D2Array),
            Self::UintTextureArray => (Sample::Uint, Dimension::D2Array),
            Self::SintTexture => (Sample::Sint, Dimension::D2),
        };
        wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
    }
}

pub struct PipelineSpec<'a> {
    pub shader: &'a wgpu::ShaderModule,
    /// Of group 0, the only one.
    pub layout: &'a wgpu::BindGroupLayout,
    pub vertex: &'a str,
    pub fragment: &'a str,
    /// Values for the shader's `override` constants.
    pub constants: &'a [(&'a str, f64)],
    /// One vertex buffer, tightly packed; none if this is empty.
    pub attributes: &'a [wgpu::VertexAttribute],
    pub step_mode: wgpu::VertexStepMode,
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub blend: Option<wgpu::BlendState>,
    /// `None` is the canvas's.
    pub format: Option<wgpu::TextureFormat>,
}

impl<'a> PipelineSpec<'a> {
    /// Opaque triangles onto the canvas, through entry points called `vertex` and `fragment`.
    pub fn new(shader: &'a wgpu::ShaderModule, layout: &'a wgpu::BindGroupLayout) -> Self {
        Self {
            shader,
            layout,
            vertex: "vertex",
            fragment: "fragment",
            constants: &[],
            attributes: &[],
            step_mode: wgpu::VertexStepMode::Vertex,
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            blend: None,
            format: None,
        }
    }
}

impl Gpu {
    pub fn shader(&self, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// Bindings are numbered in order, and seen by both stages.
    pub fn bind_layout(&self, bindings: &[Binding]) -> wgpu::BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, kind): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: kind.wgpu_type(),
            count: None,
        };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind_group(&self, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn pipeline(&self, spec: PipelineSpec) -> wgpu::RenderPipeline {
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(spec.layout)],
            ..Default::default()
        });
        let compilation_options = wgpu::PipelineCompilationOptions { constants: spec.constants, ..Default::default() };
        let buffer = spec.attributes.last().map(|last| {
            let array_stride = last.offset + last.format.size();
            Some(wgpu::VertexBufferLayout { array_stride, step_mode: spec.step_mode, attributes: spec.attributes })
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(spec.fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: spec.shader,
                entry_point: Some(spec.vertex),
                compilation_options: compilation_options.clone(),
                buffers: buffer.as_slice(),
            },
            primitive: spec.primitive,
            depth_stencil: spec.depth,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: spec.shader,
                entry_point: Some(spec.fragment),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: spec.format.unwrap_or(self.format),
                    blend: spec.blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
