//! Draws the terrain by the batch, not by the chunk.
//!
//! Heights, blend maps and textures live in array textures that are all bound at once. A chunk is then only an
//! instance of a shared mesh, and a frame takes one draw for each pairing of mesh and shader variant.

mod batches;
mod blend_pool;
mod globals;
mod horizon;
mod material_pool;
mod meshes;
mod noise;
mod pages;
mod pipelines;

use std::rc::Rc;

use glam::UVec2;
use realmview_formats::wow::dbc::LIQUID_FRAMES;
use realmview_formats::wow::grid::{CHUNK_VERTICES, TILE_CHUNKS};
use realmview_worker::terrain::tile::LIQUID_PAGE_TEXELS;
use wgpu::{BufferUsages, TextureFormat};

use self::batches::{Batch, Batches, Places};
use self::blend_pool::BlendPool;
pub use self::globals::Globals;
use self::horizon::HorizonPool;
use self::material_pool::MaterialPool;
use self::meshes::{Mesh, Meshes};
use self::pages::PagePool;
pub use self::pipelines::SHADERS;
use self::pipelines::{Pipeline, Pipelines};
use super::guides::Guides;
use super::map::Map;
use super::selection::Selection;
use super::settings::TerrainSettings;
use super::sight::Sight;
use super::tiles::{LoadedTile, Tiles};
use crate::gpu::{Buffer, Frame, Gpu, GrowingBuffer, Labels, Texture, TextureSpec};

const LIQUID_FRAME_SECONDS: f64 = 0.06;

/// All that one picture is made from.
pub struct Shot<'a> {
    pub map: &'a Map,
    pub tiles: &'a Tiles,
    pub settings: &'a TerrainSettings,
    pub sight: Sight,
    /// The same as `sight`, unless culling is frozen.
    pub culling: Sight,
    pub seconds: f64,
}

/// How a picture changes with time alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Animation {
    #[default]
    Still,
    LiquidFrames,
    Smooth,
}

impl Animation {
    pub fn differs(self, seconds: f64, other_seconds: f64) -> bool {
        match self {
            Self::Still => false,
            Self::LiquidFrames => liquid_frame(seconds) != liquid_frame(other_seconds),
            Self::Smooth => seconds != other_seconds,
        }
    }

    pub fn next_change_in(self, seconds: f64) -> Option<f64> {
        match self {
            Self::Still => None,
            Self::LiquidFrames => Some(LIQUID_FRAME_SECONDS - seconds.rem_euclid(LIQUID_FRAME_SECONDS)),
            Self::Smooth => Some(0.0),
        }
    }
}

fn liquid_frame(seconds: f64) -> u32 {
    (seconds / LIQUID_FRAME_SECONDS).floor().rem_euclid(LIQUID_FRAMES.into()) as u32
}

pub struct Renderer {
    pipelines: Pipelines,
    meshes: Meshes,
    globals: Buffer,
    repeating: wgpu::Sampler,
    bilinear: wgpu::Sampler,
    noise: Texture,
    vertices: PagePool,
    liquids: PagePool,
    blends: BlendPool,
    materials: MaterialPool,
    horizon: HorizonPool,
    chunk_instances: GrowingBuffer,
    liquid_instances: GrowingBuffer,
    horizon_instances: GrowingBuffer,
    line_points: GrowingBuffer,
    bound: Option<(Vec<wgpu::TextureView>, wgpu::BindGroup)>,
    depth: Option<Texture>,
    labels: Option<Labels>,
    last_sight: Option<Sight>,
    /// They draw the same pixels faster, and are slow to compile, so the first whole picture does without.
    uses_lean_variants: bool,
}

impl Renderer {
    pub fn new(gpu: &Gpu, map: &Map) -> Self {
        let sampler = |anisotropy_clamp| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                ..Default::default()
            })
        };
        let vertex_buffer = || GrowingBuffer::new(gpu, BufferUsages::VERTEX);
        let vertex_page = UVec2::new(CHUNK_VERTICES as u32, (TILE_CHUNKS * TILE_CHUNKS) as u32);
        Self {
            pipelines: Pipelines::new(gpu),
            meshes: Meshes::new(gpu),
            globals: Buffer::new(gpu, BufferUsages::UNIFORM, size_of::<Globals>()),
            repeating: sampler(8),
            bilinear: sampler(1),
            noise: noise::texture(gpu),
            vertices: PagePool::new(gpu, vertex_page, TextureFormat::Rg32Uint),
            liquids: PagePool::new(gpu, UVec2::splat(LIQUID_PAGE_TEXELS as u32), TextureFormat::Rgba8Unorm),
            blends: BlendPool::new(gpu),
            materials: MaterialPool::new(gpu),
            horizon: HorizonPool::new(gpu, map.horizon.tiles()),
            chunk_instances: vertex_buffer(),
            liquid_instances: vertex_buffer(),
            horizon_instances: vertex_buffer(),
            line_points: vertex_buffer(),
            bound: None,
            depth: None,
            labels: None,
            last_sight: None,
            uses_lean_variants: false,
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, shot: &Shot) -> Animation {
        let (gpu, settings) = (frame.gpu, shot.settings);
        let active: Vec<&LoadedTile> = shot.tiles.cache.active().map(|(_, tile)| tile).collect();
        let selection = Selection::new(shot.tiles, &shot.culling, settings);
        if !Rc::ptr_eq(&self.horizon.source, &shot.map.horizon.tiles()) {
            self.horizon = HorizonPool::new(gpu, shot.map.horizon.tiles());
        }
        frame.unfinished = !self.upload(gpu, &active, &selection, shot);

        let places = Places {
            vertices: &self.vertices,
            liquids: &self.liquids,
            blends: &self.blends,
            materials: &self.materials,
        };
        let mut batches = Batches::new(&selection, &places, self.uses_lean_variants, settings);
        if !self.uses_lean_variants && !frame.unfinished && shot.tiles.pending() == 0 {
            // One more frame compiles them now, and not when the visitor first moves.
            (self.uses_lean_variants, frame.unfinished) = (true, true);
        }
        let horizon =
            if settings.layers.horizon { self.horizon.instances(shot, &active, &selection) } else { Vec::new() };
        batches.add(Pipeline::Horizon, Mesh::HorizonTile, 0..horizon.len() as u32);
        let globals = Globals::new(shot, liquid_frame(shot.seconds));
        if settings.layers.sky {
            batches.add(Pipeline::VoidFloor, Mesh::Screen, 0..(globals.void_top > -1.0).into());
            batches.add(Pipeline::Sky, Mesh::Screen, 0..(shot.sight.clip_height_of_slope(0.0) < 1.0).into());
        }
        let mut guides = Guides::new(&shot.sight);
        if settings.freeze_culling {
            guides.add_culling(&shot.culling, settings.view_distance as f32, &selection.nodes);
        }
        if settings.layers.markers {
            guides.add_markers(&active, shot.tiles, settings.view_distance as f32, frame.viewport.density);
        }
        batches.add(Pipeline::Lines, Mesh::Lines, 0..guides.points.len() as u32);

        self.globals.write(gpu, &[globals]);
        self.chunk_instances.write(gpu, &batches.chunks);
        self.liquid_instances.write(gpu, &batches.liquids);
        self.horizon_instances.write(gpu, &horizon);
        self.line_points.write(gpu, &guides.points);
        self.record(frame, globals.background(), batches.in_order());
        if !guides.labels.is_empty() {
            self.labels.get_or_insert_with(|| Labels::new(gpu)).draw(
                frame,
                &guides.labels,
                &*shot.map.context.rasterize_text,
            );
        }
        batches.animation
    }

    /// False if some blend maps had to wait for the next frame.
    fn upload(&mut self, gpu: &Gpu, active: &[&LoadedTile], selection: &Selection, shot: &Shot) -> bool {
        self.vertices.hold(gpu, active.iter().map(|tile| (tile.serial, 0, &tile.data.vertices[..])));
        let liquid_pages = active
            .iter()
            .flat_map(|tile| (0..).zip(&tile.data.liquid_pages).map(|(page, bytes)| (tile.serial, page, &bytes[..])));
        self.liquids.hold(gpu, liquid_pages);
        self.materials.hold(gpu, active, liquid_frame(shot.seconds));
        self.pipelines.allow_formats(self.materials.formats());
        let is_moving = self.last_sight.replace(shot.sight).is_some_and(|last| last != shot.sight);
        self.blends.hold(gpu, active, selection, is_moving)
    }

    /// The last one, unless a pool has been replaced by a larger.
    fn bind_group(&mut self, gpu: &Gpu) -> wgpu::BindGroup {
        let textures = [&self.vertices.texture, &self.blends.texture, &self.liquids.texture, &self.horizon.heights];
        let views: Vec<wgpu::TextureView> = textures
            .into_iter()
            .chain([&self.noise])
            .chain(self.materials.textures())
            .map(|texture| texture.view.clone())
            .collect();
        self.bound.take_if(|(bound, _)| *bound != views);
        let bind = || {
            let mut resources = vec![self.globals.as_entire_binding()];
            resources.extend([&self.repeating, &self.bilinear].map(wgpu::BindingResource::Sampler));
            resources.extend(views.iter().map(wgpu::BindingResource::TextureView));
            (views.clone(), gpu.bind_group(&self.pipelines.layout, &resources))
        };
        self.bound.get_or_insert_with(bind).1.clone()
    }

    fn record(&mut self, frame: &mut Frame, background: wgpu::Color, batches: &[Batch]) {
        let (gpu, size) = (frame.gpu, frame.viewport.size_px);
        let bind_group = self.bind_group(gpu);
        self.depth.take_if(|depth| depth.spec.size != size);
        let depth_spec = TextureSpec { render_target: true, ..TextureSpec::new(size, pipelines::DEPTH_FORMAT) };
        let depth = self.depth.get_or_insert_with(|| Texture::new(gpu, depth_spec));

        let mut pass = frame.pass(None, wgpu::LoadOp::Clear(background), Some(&depth.view));
        pass.set_bind_group(0, &bind_group, &[]);
        pass.set_index_buffer(self.meshes.indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut bound_buffer = None;
        for Batch { pipeline, mesh, instances } in batches {
            pass.set_pipeline(self.pipelines.get(gpu, *pipeline));
            let buffer = match mesh {
                Mesh::FullChunk | Mesh::CoarseChunk | Mesh::Screen => &self.chunk_instances,
                Mesh::LiquidGrid | Mesh::LiquidSquare => &self.liquid_instances,
                Mesh::HorizonTile => &self.horizon_instances,
                Mesh::Lines => &self.line_points,
            };
            if bound_buffer.replace(std::ptr::from_ref(buffer)) != Some(buffer) {
                pass.set_vertex_buffer(0, buffer.all());
            }
            match mesh {
                Mesh::Lines => pass.draw(instances.clone(), 0..1),
                _ => pass.draw_indexed(self.meshes.range(*mesh), instances.clone()),
            }
        }
    }
}
