//! The terrain's pipelines, each made when a frame first needs it.

use wgpu::{BlendState, CompareFunction, VertexAttribute, vertex_attr_array};

use super::material_pool;
use crate::gpu::{Binding, Gpu, PipelineSpec};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

macro_rules! wgsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../shaders/terrain/", $file, ".wgsl"))),*) };
}

/// Each shader as its parts, which are joined at run time so that the shared ones are downloaded once.
/// The materials come first, since they open with a directive.
pub const SHADERS: [&[&str]; 6] = [
    &[MATERIALS, COMMON, CHUNK, wgsl!("ground")],
    &[COMMON, CHUNK, wgsl!("overlay")],
    &[MATERIALS, COMMON, wgsl!("water")],
    &[COMMON, wgsl!("horizon")],
    &[COMMON, wgsl!("sky")],
    &[COMMON, wgsl!("lines")],
];
const MATERIALS: &str = wgsl!("materials");
const COMMON: &str = wgsl!("common");
const CHUNK: &str = wgsl!("chunk");

/// Positions in [`SHADERS`].
#[derive(Clone, Copy)]
enum Shader {
    Ground,
    Overlay,
    Water,
    Horizon,
    Sky,
    Lines,
}

/// `RARITIES` in the shaders says what `rarities` is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipeline {
    AllLayers {
        rarities: bool,
        layers: u8,
        specular: bool,
        per_vertex: bool,
    },
    Weights,
    /// `multi-pass`: this layer over those before it.
    LayerOver(u8),
    /// `by-texture`: black ground to add to, then the shares of each material in turn.
    Black,
    LayerShare(u32),
    Far,
    Horizon,
    VoidFloor,
    Sky,
    Overlay,
    Water {
        live: bool,
        rarities: bool,
        frames: bool,
    },
    Lines,
}

impl Pipeline {
    /// Lower stages are drawn first.
    pub fn stage(self) -> u8 {
        match self {
            Self::AllLayers { .. } | Self::Weights | Self::Black => 0,
            Self::LayerOver(layer) => layer,
            Self::LayerShare(_) | Self::Far | Self::Horizon | Self::VoidFloor | Self::Sky => 4,
            Self::Overlay => 5,
            Self::Water { .. } | Self::Lines => 6,
        }
    }
}

pub struct Pipelines {
    pub layout: wgpu::BindGroupLayout,
    shaders: [Option<wgpu::ShaderModule>; SHADERS.len()],
    /// Whether the shaders read the BC3 arrays, and the RGBA ones. Most maps need only one kind.
    formats: [bool; 2],
    made: Vec<(Pipeline, wgpu::RenderPipeline)>,
}

const CHUNK_ATTRIBUTES: &[VertexAttribute] =
    &vertex_attr_array![0 => Uint16x4, 1 => Uint16x4, 2 => Uint32x4, 3 => Uint32, 4 => Uint32, 5 => Uint32x4];
const LIQUID_ATTRIBUTES: &[VertexAttribute] = &vertex_attr_array![0 => Uint16x4, 1 => Uint32x4];
const HORIZON_ATTRIBUTES: &[VertexAttribute] = &vertex_attr_array![0 => Uint16x4];
const LINE_ATTRIBUTES: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4];

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        use Binding::*;
        let shared = [Uniform, Sampler, Sampler, UintTextureArray, TextureArray, TextureArray, SintTexture, Texture];
        let layout = gpu.bind_layout(&[&shared[..], &[TextureArray; material_pool::ARRAYS]].concat());
        Self { layout, shaders: Default::default(), formats: [gpu.has_bc(), !gpu.has_bc()], made: Vec::new() }
    }

    pub fn allow_formats(&mut self, in_use: [bool; 2]) {
        if (0..2).any(|format| in_use[format] && !self.formats[format]) {
            self.formats = [true; 2];
            self.made.clear();
        }
    }

    pub fn get(&mut self, gpu: &Gpu, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        // These differ only in their instances.
        let pipeline = match pipeline {
            Pipeline::LayerOver(layer) => Pipeline::LayerOver(layer.min(1)),
            Pipeline::LayerShare(_) => Pipeline::LayerShare(0),
            other => other,
        };
        let index = self.made.iter().position(|(made, _)| *made == pipeline).unwrap_or_else(|| {
            let made = self.make(gpu, pipeline);
            self.made.push((pipeline, made));
            self.made.len() - 1
        });
        &self.made[index].1
    }

    fn make(&mut self, gpu: &Gpu, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let (shader, fragment, attributes) = match pipeline {
            Pipeline::AllLayers { .. } => (Shader::Ground, "all_layers", CHUNK_ATTRIBUTES),
            Pipeline::Weights => (Shader::Ground, "weights", CHUNK_ATTRIBUTES),
            Pipeline::LayerOver(_) => (Shader::Ground, "layer_over", CHUNK_ATTRIBUTES),
            Pipeline::Black => (Shader::Ground, "black", CHUNK_ATTRIBUTES),
            Pipeline::LayerShare(_) => (Shader::Ground, "layer_share", CHUNK_ATTRIBUTES),
            Pipeline::Far => (Shader::Ground, "far", CHUNK_ATTRIBUTES),
            Pipeline::Horizon => (Shader::Horizon, "fragment", HORIZON_ATTRIBUTES),
            Pipeline::VoidFloor => (Shader::Sky, "void_floor", &[][..]),
            Pipeline::Sky => (Shader::Sky, "fragment", &[][..]),
            Pipeline::Overlay => (Shader::Overlay, "fragment", CHUNK_ATTRIBUTES),
            Pipeline::Water { .. } => (Shader::Water, "fragment", LIQUID_ATTRIBUTES),
            Pipeline::Lines => (Shader::Lines, "fragment", LINE_ATTRIBUTES),
        };
        let mut constants = match pipeline {
            Pipeline::AllLayers { rarities, layers, specular, per_vertex } => vec![
                ("RARITIES", rarities.into()),
                ("LAYERS", layers.into()),
                ("SPECULAR", specular.into()),
                ("PER_VERTEX", per_vertex.into()),
            ],
            Pipeline::Water { live, rarities, .. } => vec![("LIVE", live.into()), ("RARITIES", rarities.into())],
            Pipeline::VoidFloor => vec![("IS_FLOOR", 1.0)],
            _ => Vec::new(),
        };
        if matches!(shader, Shader::Ground | Shader::Water) {
            let has_textures = !matches!(pipeline, Pipeline::Water { frames: false, .. });
            constants.extend(["BC3", "RGBA"].into_iter().zip(self.formats.map(|used| (used && has_textures).into())));
        }
        // Nearer is greater. A share has alpha 0, so the same blend adds it.
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let (depth_compare, blend) = match pipeline {
            Pipeline::LayerOver(1..) | Pipeline::LayerShare(_) => (CompareFunction::Equal, over),
            Pipeline::VoidFloor | Pipeline::Sky => (CompareFunction::GreaterEqual, None),
            Pipeline::Overlay | Pipeline::Lines => (CompareFunction::GreaterEqual, over),
            Pipeline::Water { .. } => (CompareFunction::Greater, over),
            _ => (CompareFunction::Greater, None),
        };
        let is_lines = pipeline == Pipeline::Lines;
        let module =
            self.shaders[shader as usize].get_or_insert_with(|| gpu.shader(&SHADERS[shader as usize].concat()));
        gpu.pipeline(PipelineSpec {
            fragment,
            constants: &constants,
            attributes,
            step_mode: if is_lines { wgpu::VertexStepMode::Vertex } else { wgpu::VertexStepMode::Instance },
            primitive: wgpu::PrimitiveState {
                topology: if is_lines {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                cull_mode: matches!(shader, Shader::Ground | Shader::Overlay | Shader::Horizon)
                    .then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(blend.is_none() && depth_compare == CompareFunction::Greater),
                depth_compare: Some(depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            blend,
            ..PipelineSpec::new(module, &self.layout)
        })
    }
}
