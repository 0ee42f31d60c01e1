use std::ops::{Deref, DerefMut, Range};

use glam::{UVec2, Vec2};

use super::Gpu;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewport {
    /// In device pixels; never zero.
    pub size_px: UVec2,
    /// Device pixels to a CSS pixel.
    pub density: f32,
}

impl Viewport {
    pub fn size_css(self) -> Vec2 {
        self.size_px.as_vec2() / self.density
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct DrawCounts {
    pub draws: u32,
    pub triangles: u32,
}

/// One picture being drawn.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub viewport: Viewport,
    pub canvas: wgpu::TextureView,
    pub encoder: wgpu::CommandEncoder,
    pub counts: DrawCounts,
    /// Set by a scene that has put uploads off to keep the frame short, and so needs another.
    pub unfinished: bool,
}

impl Frame<'_> {
    /// A pass onto `target`, or else the canvas. A depth buffer is cleared to 0, the far end, and not kept.
    pub fn pass(
        &mut self,
        target: Option<&wgpu::TextureView>,
        load: wgpu::LoadOp<wgpu::Color>,
        depth: Option<&wgpu::TextureView>,
    ) -> Pass<'_> {
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.unwrap_or(&self.canvas),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        Pass { pass, counts: &mut self.counts }
    }
}

/// A render pass that counts its draws, and leaves out the empty ones.
pub struct Pass<'a> {
    pass: wgpu::RenderPass<'a>,
    counts: &'a mut DrawCounts,
}

impl Pass<'_> {
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        if self.count(&vertices, &instances) {
            self.pass.draw(vertices, instances);
        }
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        if self.count(&indices, &instances) {
            self.pass.draw_indexed(indices, 0, instances);
        }
    }

    fn count(&mut self, vertices: &Range<u32>, instances: &Range<u32>) -> bool {
        let vertices = (vertices.len() * instances.len()) as u32;
        self.counts.draws += u32::from(vertices > 0);
        self.counts.triangles += vertices / 3;
        vertices > 0
    }
}

impl<'a> Deref for Pass<'a> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.pass
    }
}

impl DerefMut for Pass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pass
    }
}
