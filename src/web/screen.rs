//! The canvas as a place to draw: its device, its surface and its size.

use std::sync::Arc;

use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;
use glam::{UVec2, Vec2};
use realmview_worker::browser::sleep;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::js;
use crate::gpu::{DrawCounts, Frame, Gpu, Viewport};

pub const BACKEND: &str = if cfg!(feature = "webgpu") { "webgpu" } else { "webgl2" };

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    size_px: UVec2,
    gl: Option<GlContext>,
}

pub struct Drawn {
    pub counts: DrawCounts,
    pub unfinished: bool,
}

impl Screen {
    pub async fn new(canvas: &HtmlCanvasElement) -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface =
            instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone())).map_err(|error| error.to_string())?;
        let gl = canvas.get_context("webgl2").ok().flatten().map(JsCast::unchecked_into);
        if gl.as_ref().is_some_and(GlContext::is_context_lost) {
            return Err("the WebGL2 context has not been restored".to_owned());
        }
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|error| error.to_string())?;
        let gpu = Gpu::new(&adapter, &surface).await?;
        // By default wgpu panics, and a call can fail for no better reason than a loss not yet told of.
        gpu.device.on_uncaptured_error(Arc::new(|error: wgpu::Error| js::log_error(&error.to_string())));
        Ok(Self { gpu, surface, size_px: UVec2::ZERO, gl })
    }

    /// WebGL2 knows this a little before it tells.
    pub fn is_lost(&self) -> bool {
        self.gl.as_ref().is_some_and(GlContext::is_context_lost)
    }

    /// Ends with the device: true if it was lost, and false if we let it go.
    pub fn lost(&self) -> impl Future<Output = bool> + use<> {
        let (sender, mut reasons) = mpsc::unbounded();
        self.gpu.device.set_device_lost_callback(move |reason, _| sender.unbounded_send(reason).unwrap_or_default());
        async move { reasons.next().await == Some(wgpu::DeviceLostReason::Unknown) }
    }

    /// `None` while the canvas has no area, or cannot be drawn on.
    pub fn viewport(&self, canvas: &HtmlCanvasElement) -> Option<Viewport> {
        let size_css = Vec2::new(canvas.client_width() as f32, canvas.client_height() as f32);
        let most_density = self.gpu.limits.max_texture_dimension_2d as f32 / size_css.max_element();
        let density = (js::window().device_pixel_ratio() as f32).min(most_density);
        let size_px = (size_css * density).round().as_uvec2();
        (size_px.min_element() > 0 && !self.is_lost()).then_some(Viewport { size_px, density })
    }

    /// `None` if the canvas gave no texture.
    pub fn draw(&mut self, viewport: Viewport, draw: impl FnOnce(&mut Frame)) -> Option<Drawn> {
        if self.size_px != viewport.size_px {
            self.size_px = viewport.size_px;
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.gpu.format,
                color_space: Default::default(),
                width: self.size_px.x,
                height: self.size_px.y,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Opaque,
                view_formats: Vec::new(),
            };
            self.surface.configure(&self.gpu.device, &configuration);
        }
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(texture) | Suboptimal(texture)) = self.surface.get_current_texture() else { return None };
        let mut frame = Frame {
            gpu: &self.gpu,
            viewport,
            canvas: texture.texture.create_view(&Default::default()),
            encoder: self.gpu.device.create_command_encoder(&Default::default()),
            counts: DrawCounts::default(),
            unfinished: false,
        };
        draw(&mut frame);
        self.gpu.queue.submit([frame.encoder.finish()]);
        self.gpu.queue.present(texture);
        Some(Drawn { counts: frame.counts, unfinished: frame.unfinished })
    }

    /// Ends when the GPU has done all that was submitted so far, or never will.
    pub fn finished(&self) -> impl Future<Output = ()> + use<> {
        let (sender, mut done) = oneshot::channel();
        self.gpu.queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        let (device, gl) = (self.gpu.device.clone(), self.gl.clone());
        async move {
            let Some(gl) = gl else { return done.await.unwrap_or_default() };
            // WebGL2 tells only when asked.
            while !gl.is_context_lost() && device.poll(wgpu::PollType::Poll).is_ok() && done.try_recv() == Ok(None) {
                sleep(2.0).await;
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.gpu.device.destroy();
    }
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type GlContext;
    #[wasm_bindgen(method, js_name = isContextLost)]
    fn is_context_lost(this: &GlContext) -> bool;
}
