//! Text over the picture. The browser sets each line once, in any script; the lines are kept in an atlas.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use realmview_worker::Picture;

use super::{Binding, Frame, Gpu, GrowingBuffer, PipelineSpec, Texture, TextureSpec};

/// Sets one line in white with a black outline, at a pixel density.
pub type RasterizeText = dyn Fn(&str, f32) -> Option<Picture>;

const ATLAS_SIZE: UVec2 = UVec2::new(1024, 1024);

pub struct Label<'a> {
    pub text: &'a str,
    /// In device pixels from the canvas's top left.
    pub center_px: Vec2,
    pub color: [u8; 4],
}

impl Label<'_> {
    /// By a guess at their widths, since they have not been set yet.
    pub fn overlaps(&self, other: &Label, density: f32) -> bool {
        let half_size = |label: &Label| Vec2::new(label.text.len() as f32 * 3.4 + 6.0, 11.0) * density;
        (other.center_px - self.center_px).abs().cmplt(half_size(other) + half_size(self)).all()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Quad {
    clip_corners: [Vec2; 2],
    texel_corners: [Vec2; 2],
    color: [u8; 4],
}

pub struct Labels {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    atlas: Texture,
    packer: etagere::AtlasAllocator,
    /// Each line's top left and size in the atlas, at `density`.
    lines: BTreeMap<String, [UVec2; 2]>,
    density: f32,
    quads: GrowingBuffer,
}

impl Labels {
    pub const SHADER: &str = include_str!("../../shaders/labels.wgsl");

    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.bind_layout(&[Binding::Texture]);
        let atlas = Texture::new(gpu, TextureSpec::new(ATLAS_SIZE, wgpu::TextureFormat::Rgba8Unorm));
        let pipeline = gpu.pipeline(PipelineSpec {
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4],
            step_mode: wgpu::VertexStepMode::Instance,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            ..PipelineSpec::new(&gpu.shader(Self::SHADER), &layout)
        });
        Self {
            pipeline,
            bind_group: gpu.bind_group(&layout, &[atlas.binding()]),
            atlas,
            packer: etagere::AtlasAllocator::new(etagere::size2(ATLAS_SIZE.x as i32, ATLAS_SIZE.y as i32)),
            lines: BTreeMap::new(),
            density: 0.0,
            quads: GrowingBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
        }
    }

    /// Draws over the canvas, in a pass of its own with one draw. Call it at most once a frame.
    pub fn draw(&mut self, frame: &mut Frame, labels: &[Label], rasterize: &RasterizeText) {
        let density = frame.viewport.density;
        if self.density != density || !self.add_lines(frame.gpu, labels, rasterize) {
            self.density = density;
            self.lines.clear();
            self.packer.clear();
            self.add_lines(frame.gpu, labels, rasterize);
        }
        let clip_from_px = |px: Vec2| (px / frame.viewport.size_px.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let quad = |label: &Label| {
            let [origin, size] = self.lines.get(label.text)?.map(|texels| texels.as_vec2());
            let corner = (label.center_px - size / 2.0).round();
            let clip_corners = [corner, corner + size].map(clip_from_px);
            Some(Quad { clip_corners, texel_corners: [origin, origin + size], color: label.color })
        };
        let quads: Vec<Quad> = labels.iter().filter_map(quad).collect();
        self.quads.write(frame.gpu, &quads);

        let mut pass = frame.pass(None, wgpu::LoadOp::Load, None);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.quads.all());
        pass.draw(0..6, 0..quads.len() as u32);
    }

    /// False if the atlas is full.
    fn add_lines(&mut self, gpu: &Gpu, labels: &[Label], rasterize: &RasterizeText) -> bool {
        for label in labels {
            if self.lines.contains_key(label.text) {
                continue;
            }
            let Some(line) = rasterize(label.text, self.density) else { continue };
            let Some(slot) = self.packer.allocate(etagere::size2(line.width as i32, line.height as i32)) else {
                return false;
            };
            let origin = UVec2::new(slot.rectangle.min.x as u32, slot.rectangle.min.y as u32);
            let size = UVec2::new(line.width, line.height);
            self.atlas.write(gpu, 0, origin.extend(0), size, &line.rgba);
            self.lines.insert(label.text.to_owned(), [origin, size]);
        }
        true
    }
}
