//! Quads on their way to the GPU: one flat list of vertices, and the draws that share it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2};
use realmview_formats::mir::Rect;

use crate::gpu::{Frame, Gpu, GrowingBuffer};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    clip: Vec2,
    uv: Vec2,
    tint: [u8; 4],
    ignores_alpha: f32,
}

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Float32];
}

/// How a quad's texels are coloured.
#[derive(Clone, Copy)]
pub struct Tint {
    /// With premultiplied alpha.
    pub color: [u8; 4],
    pub ignores_alpha: bool,
}

impl Tint {
    pub const NONE: Self = Self::of([255; 4]);

    pub const fn of(color: [u8; 4]) -> Self {
        Self { color, ignores_alpha: false }
    }
}

struct PassPlan {
    /// `None` is the canvas.
    target: Option<wgpu::TextureView>,
    load: wgpu::LoadOp<wgpu::Color>,
    draws: Vec<Draw>,
}

struct Draw {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    quads: Range<u32>,
}

pub struct Batch {
    vertices: Vec<Vertex>,
    passes: Vec<PassPlan>,
    target_size: Vec2,
    vertex_buffer: GrowingBuffer,
    index_buffer: GrowingBuffer,
    indexed_quads: u32,
}

impl Batch {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: Vec::new(),
            passes: Vec::new(),
            target_size: Vec2::ONE,
            vertex_buffer: GrowingBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            index_buffer: GrowingBuffer::new(gpu, wgpu::BufferUsages::INDEX),
            indexed_quads: 0,
        }
    }

    fn quads(&self) -> u32 {
        self.vertices.len() as u32 / 4
    }

    pub fn begin_pass(&mut self, target: Option<&wgpu::TextureView>, size: IVec2, load: wgpu::LoadOp<wgpu::Color>) {
        self.target_size = size.as_vec2();
        self.passes.push(PassPlan { target: target.cloned(), load, draws: Vec::new() });
    }

    pub fn begin_draw(&mut self, pipeline: &wgpu::RenderPipeline, bindings: &wgpu::BindGroup) {
        let draw = Draw { pipeline: pipeline.clone(), bindings: bindings.clone(), quads: self.quads()..self.quads() };
        if let Some(pass) = self.passes.last_mut() {
            pass.draws.push(draw);
        }
    }

    /// `pixels` are those of the pass's target, and `uv` is at their top left and bottom right.
    pub fn quad(&mut self, pixels: Rect, uv: [Vec2; 2], tint: Tint) {
        let clip =
            [pixels.min, pixels.max].map(|px| (px.as_vec2() / self.target_size * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
        self.vertices.extend([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y): (usize, usize)| Vertex {
            clip: Vec2::new(clip[x].x, clip[y].y),
            uv: Vec2::new(uv[x].x, uv[y].y),
            tint: tint.color,
            ignores_alpha: f32::from(u8::from(tint.ignores_alpha)),
        }));
        if let Some(draw) = self.passes.last_mut().and_then(|pass| pass.draws.last_mut()) {
            draw.quads.end += 1;
        }
    }

    /// Records all that was added into the frame.
    pub fn record(&mut self, frame: &mut Frame) {
        if self.quads() > self.indexed_quads {
            self.indexed_quads = self.quads().next_power_of_two();
            let indices: Vec<u32> =
                (0..self.indexed_quads).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
            self.index_buffer.write(frame.gpu, &indices);
        }
        self.vertex_buffer.write(frame.gpu, &self.vertices);
        self.vertices.clear();
        for plan in self.passes.drain(..) {
            let mut pass = frame.pass(plan.target.as_ref(), plan.load, None);
            pass.set_vertex_buffer(0, self.vertex_buffer.all());
            pass.set_index_buffer(self.index_buffer.all(), wgpu::IndexFormat::Uint32);
            for draw in plan.draws.iter().filter(|draw| !draw.quads.is_empty()) {
                pass.set_pipeline(&draw.pipeline);
                pass.set_bind_group(0, &draw.bindings, &[]);
                pass.draw_indexed(6 * draw.quads.start..6 * draw.quads.end, 0..1);
            }
        }
    }

    /// Submits all so far, so that textures can be overwritten, and goes on with the same draw.
    pub fn submit(&mut self, frame: &mut Frame) {
        let rest = self.passes.last().map(|pass| {
            let draw = pass.draws.last().map(|draw| Draw {
                pipeline: draw.pipeline.clone(),
                bindings: draw.bindings.clone(),
                quads: 0..0,
            });
            PassPlan { target: pass.target.clone(), load: wgpu::LoadOp::Load, draws: draw.into_iter().collect() }
        });
        self.record(frame);
        self.passes.extend(rest);
        let next = frame.gpu.device.create_command_encoder(&Default::default());
        frame.gpu.queue.submit([std::mem::replace(&mut frame.encoder, next).finish()]);
    }
}
