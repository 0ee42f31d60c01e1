//! The canvas as a place to draw: its device, its surface and its size.

use std::sync::Arc;

use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;
use glam::{UVec2, Vec2};
use realmview_worker::browser::sleep;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use super::js;
use crate::gpu::{DrawCounts, Frame, Gpu, Viewport};

pub const BACKEND: &str = if cfg!(feature = "webgpu") { "webgpu" } else { "webgl2" };

const LOSS_IS_TOLD_WITHIN_MS: f64 = 200.0;

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    size_px: UVec2,
    canvas: HtmlCanvasElement,
    gl: Option<GlContext>,
    /// It is closed by the first mishap, or by dropping the screen.
    alarm: mpsc::UnboundedSender<Mishap>,
    mishaps: Option<mpsc::UnboundedReceiver<Mishap>>,
    /// What the device held when WebGL2 was last asked for errors.
    checked_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mishap {
    Lost,
    OutOfMemory,
}

fn raise(alarm: &mpsc::UnboundedSender<Mishap>, mishap: Mishap) {
    let _ = alarm.unbounded_send(mishap);
    alarm.close_channel();
}

/// A call can fail for no better reason than a loss, which WebGL2 tells of only in a later task.
async fn log_unless_lost(error: String, alarm: mpsc::UnboundedSender<Mishap>) {
    if cfg!(feature = "webgl2") {
        sleep(LOSS_IS_TOLD_WITHIN_MS).await;
    }
    if !alarm.is_closed() {
        js::log_error(&error);
    }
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
        let (alarm, mishaps) = mpsc::unbounded();
        let (on_loss, on_error) = (alarm.clone(), alarm.clone());
        gpu.device.set_device_lost_callback(move |_, _| raise(&on_loss, Mishap::Lost));
        // By default wgpu panics.
        gpu.device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => raise(&on_error, Mishap::OutOfMemory),
            _ => spawn_local(log_unless_lost(error.to_string(), on_error.clone())),
        }));
        let (canvas, mishaps) = (canvas.clone(), Some(mishaps));
        Ok(Self { gpu, surface, size_px: UVec2::ZERO, canvas, gl, alarm, mishaps, checked_bytes: 0 })
    }

    /// It is known a little before it is told.
    pub fn has_failed(&self) -> bool {
        self.alarm.is_closed() || self.gl.as_ref().is_some_and(GlContext::is_context_lost)
    }

    /// For one caller. It ends with the device, in `None` if we let that go.
    pub fn mishap(&mut self) -> impl Future<Output = Option<Mishap>> + use<> {
        let (mishaps, gl) = (self.mishaps.take(), self.gl.clone());
        async move {
            let mishap = mishaps?.next().await?;
            // wgpu takes some of a lost context's refusals for a lack of memory.
            Some(if gl.as_ref().is_some_and(GlContext::is_context_lost) { Mishap::Lost } else { mishap })
        }
    }

    fn size_css(&self) -> Vec2 {
        Vec2::new(self.canvas.client_width() as f32, self.canvas.client_height() as f32)
    }

    /// `None` while the canvas has no area, or cannot be drawn on. `halvings` lower the resolution.
    pub fn viewport(&self, halvings: u8) -> Option<Viewport> {
        let size_css = self.size_css();
        let most_density = self.gpu.limits.max_texture_dimension_2d as f32 / size_css.max_element();
        let density = (js::window().device_pixel_ratio() as f32).min(most_density) / f32::from(1_u8 << halvings);
        let size_px = (size_css * density).round().as_uvec2().max(UVec2::ONE);
        (size_css.min_element() > 0.0 && !self.has_failed()).then_some(Viewport { size_px, density })
    }

    /// `None` if the canvas gave no texture.
    pub fn draw(&mut self, viewport: Viewport, draw: impl FnOnce(&mut Frame)) -> Option<Drawn> {
        if self.size_px != viewport.size_px {
            self.resize(viewport.size_px);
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

    fn resize(&mut self, size_px: UVec2) {
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.gpu.format,
            color_space: Default::default(),
            width: size_px.x,
            height: size_px.y,
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Opaque,
            view_formats: Vec::new(),
        };
        let size_css = self.size_css();
        self.surface.configure(&self.gpu.device, &configuration);
        self.size_px = size_px;
        // A canvas that CSS gives no size takes that of its pixels, and so would double with each frame.
        let has_followed = (self.size_css() - size_css).abs().cmpgt(Vec2::ONE);
        for (name, has_followed, css_px) in
            [("width", has_followed.x, size_css.x), ("height", has_followed.y, size_css.y)]
        {
            if has_followed {
                let _ = self.canvas.style().set_property(name, &format!("{}px", css_px as u32));
            }
        }
    }

    /// Ends when the GPU has done all that was submitted so far, or never will.
    pub fn finished(&mut self) -> impl Future<Output = ()> + use<> {
        let (sender, mut done) = oneshot::channel();
        self.gpu.queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        let (device, gl, alarm) = (self.gpu.device.clone(), self.gl.clone(), self.alarm.clone());
        let has_allocated = std::mem::replace(&mut self.checked_bytes, self.gpu.bytes()) != self.gpu.bytes();
        async move {
            let Some(gl) = gl else { return done.await.unwrap_or_default() };
            // WebGL2 tells of either only when asked, and asking for errors makes the page wait for the GPU.
            let is_sound = || !alarm.is_closed() && !gl.is_context_lost();
            while is_sound() && device.poll(wgpu::PollType::Poll).is_ok() && done.try_recv() == Ok(None) {
                sleep(2.0).await;
            }
            let mut errors =
                std::iter::repeat_with(|| gl.get_error()).take(GL_KINDS_OF_ERROR).take_while(|code| *code != 0);
            if has_allocated && is_sound() && errors.any(|code| code == GL_OUT_OF_MEMORY) {
                raise(&alarm, Mishap::OutOfMemory);
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.alarm.close_channel();
        self.gpu.device.destroy();
    }
}

const GL_OUT_OF_MEMORY: u32 = 0x0505;
const GL_KINDS_OF_ERROR: usize = 6;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type GlContext;
    #[wasm_bindgen(method, js_name = isContextLost)]
    fn is_context_lost(this: &GlContext) -> bool;
    #[wasm_bindgen(method, js_name = getError)]
    fn get_error(this: &GlContext) -> u32;
}
