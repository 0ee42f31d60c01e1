//! Sorts the chunks in view, and their liquids, into as few draws as the blend mode allows.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use realmview_formats::wow::adt::{Chunk, MAX_LAYERS};
use realmview_formats::wow::dbc::LiquidKind;
use realmview_worker::order;

use super::Animation;
use super::blend_pool::BlendPool;
use super::material_pool::{MaterialPool, flat_color};
use super::meshes::Mesh;
use super::pages::PagePool;
use super::pipelines::Pipeline;
use crate::terrain::materials::Material;
use crate::terrain::selection::{Selected, Selection, Treatment};
use crate::terrain::settings::{TerrainBlend, TerrainSettings, WaterMode};

/// As the game's own minimaps show a chunk with no layers.
const UNTEXTURED: [u8; 3] = [255; 3];
const LAYER_SCROLLS: u8 = 0x40;
const LAYER_GLOWS: u8 = 0x80;
const LIQUIDS_A_PAGE: u32 = 256;

/// `Chunk` in `terrain/chunk.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ChunkInstance {
    place: [u16; 3],
    flags: u8,
    pass_layer: u8,
    blend: [u16; 4],
    materials: [u32; MAX_LAYERS],
    layer_flags: [u8; MAX_LAYERS],
    area: u32,
    holes: [u32; 2],
    wet_cells: [u32; 2],
}

/// `Liquid` in `terrain/water.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LiquidInstance {
    place: [u16; 4],
    wet_cells: [u32; 2],
    material: u32,
    kind_and_mesh: u32,
}

pub struct Batch {
    pub pipeline: Pipeline,
    pub mesh: Mesh,
    pub instances: Range<u32>,
}

/// Where things are on the GPU.
pub struct Places<'a> {
    pub vertices: &'a PagePool,
    pub liquids: &'a PagePool,
    pub blends: &'a BlendPool,
    pub materials: &'a MaterialPool,
}

#[derive(Default)]
pub struct Batches {
    pub chunks: Vec<ChunkInstance>,
    pub liquids: Vec<LiquidInstance>,
    pub animation: Animation,
    batches: Vec<Batch>,
}

fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

impl Batches {
    pub fn new(selection: &Selection, places: &Places, uses_lean_variants: bool, settings: &TerrainSettings) -> Self {
        let mut batches = Self::default();
        batches.add_ground(selection, places, uses_lean_variants, settings);
        if settings.layers.water {
            batches.add_liquids(selection, places, settings);
        }
        batches
    }

    pub fn add(&mut self, pipeline: Pipeline, mesh: Mesh, instances: Range<u32>) {
        self.batches.extend((!instances.is_empty()).then_some(Batch { pipeline, mesh, instances }));
    }

    pub fn in_order(&mut self) -> &[Batch] {
        order::sort_by_key(&mut self.batches, |batch| batch.pipeline.stage().into());
        &self.batches
    }

    /// The nearest chunks come first in a batch, and so do their batches, so that the depth test spares what they hide.
    fn add_ground(
        &mut self,
        selection: &Selection,
        places: &Places,
        uses_lean_variants: bool,
        settings: &TerrainSettings,
    ) {
        let mut groups: Vec<((Pipeline, Mesh), Vec<ChunkInstance>)> = Vec::new();
        let has_overlays = settings.has_overlay();
        for selected in &selection.chunks {
            let Some(instance) = chunk_instance(selected, places) else { continue };
            let mesh = if selected.coarse_mesh { Mesh::CoarseChunk } else { Mesh::FullChunk };
            let mut add = |pipeline, instance| match groups.iter_mut().find(|(key, _)| *key == (pipeline, mesh)) {
                Some((_, instances)) => instances.push(instance),
                None => groups.push(((pipeline, mesh), vec![instance])),
            };
            if has_overlays && has_overlay(selected.chunk(), settings) {
                add(Pipeline::Overlay, instance);
            }
            let instance = if settings.layers.holes { instance } else { ChunkInstance { holes: [0; 2], ..instance } };
            if selected.treatment == Treatment::Far {
                add(Pipeline::Far, instance);
                continue;
            }
            if instance.layer_flags.iter().any(|flags| flags & LAYER_SCROLLS != 0) {
                self.animation = Animation::Smooth;
            }
            let layers = selected.chunk().layers.len().max(1) as u8;
            let one_layer = |pass_layer| ChunkInstance { pass_layer, ..instance };
            match settings.blend {
                TerrainBlend::SinglePass | TerrainBlend::PerVertex => {
                    let per_vertex = settings.blend == TerrainBlend::PerVertex;
                    // These few share one general variant, so that they cost two draws at most.
                    let rarities = instance.holes != [0; 2]
                        || !settings.layers.layer0
                        || instance.layer_flags.iter().any(|flags| flags & (LAYER_SCROLLS | LAYER_GLOWS) != 0);
                    // Until its textures have come, a chunk's own variant is not known, and not worth compiling.
                    let is_lean = uses_lean_variants && !rarities && !materials_of(selected).any(Material::is_loading);
                    let (layers, specular) =
                        if is_lean { (layers, shines(selected, settings)) } else { (MAX_LAYERS as u8, true) };
                    add(Pipeline::AllLayers { rarities, layers, specular, per_vertex }, instance);
                }
                TerrainBlend::MultiPass => {
                    (0..layers).for_each(|layer| add(Pipeline::LayerOver(layer), one_layer(layer)))
                }
                TerrainBlend::ByTexture => {
                    add(Pipeline::Black, instance);
                    (0..layers).for_each(|layer| {
                        add(Pipeline::LayerShare(instance.materials[usize::from(layer)]), one_layer(layer))
                    });
                }
                TerrainBlend::Weights => add(Pipeline::Weights, instance),
            }
        }
        for ((pipeline, mesh), instances) in groups {
            let start = self.chunks.len() as u32;
            self.chunks.extend(instances);
            self.add(pipeline, mesh, start..self.chunks.len() as u32);
        }
    }

    /// Level liquids, then sloping ones, each furthest first: they blend over what is behind them.
    fn add_liquids(&mut self, selection: &Selection, places: &Places, settings: &TerrainSettings) {
        let (live, mut rarities, mut frames) = (settings.water == WaterMode::Live, settings.has_overlay(), false);
        let mut by_mesh = [(Mesh::LiquidSquare, Vec::new()), (Mesh::LiquidGrid, Vec::new())];
        for selected in selection.chunks.iter().rev().filter(|selected| selected.treatment != Treatment::Far) {
            let tile = selected.tile;
            for (number, liquid) in (tile.data.shapes[selected.index].first_liquid..).zip(&selected.chunk().liquids) {
                let Some(page) = places.liquids.slots.get((tile.serial, number / LIQUIDS_A_PAGE)) else { continue };
                let Some((_, kind, material)) = tile.liquids.iter().find(|(id, ..)| *id == liquid.type_id) else {
                    continue;
                };
                let slopes = tile.data.sloping_liquids[number as usize];
                rarities |= matches!(kind, LiquidKind::Magma | LiquidKind::Slime);
                frames |= !material.frames().is_empty();
                by_mesh[usize::from(slopes)].1.push(LiquidInstance {
                    place: [
                        selected.place().x as u16,
                        selected.place().y as u16,
                        page as u16,
                        (number % LIQUIDS_A_PAGE) as u16,
                    ],
                    wet_cells: halves(liquid.cells),
                    material: places.materials.place(material),
                    kind_and_mesh: *kind as u32 | if slopes { 1 } else { 8 } << 2,
                });
                self.animation = self.animation.max(if live { Animation::Smooth } else { Animation::LiquidFrames });
            }
        }
        for (mesh, instances) in by_mesh {
            let start = self.liquids.len() as u32;
            self.liquids.extend(instances);
            self.add(Pipeline::Water { live, rarities, frames }, mesh, start..self.liquids.len() as u32);
        }
    }
}

/// Some overlays mark only a few chunks, and the rest are spared the second pass.
fn has_overlay(chunk: &Chunk, settings: &TerrainSettings) -> bool {
    let mut shown = *settings;
    shown.overlays.holes &= chunk.holes != 0;
    shown.overlays.liquids &= !chunk.liquids.is_empty();
    shown.overlays.impassable &= chunk.impassable;
    shown.has_overlay()
}

fn materials_of<'a>(selected: &Selected<'a>) -> impl Iterator<Item = &'a Material> {
    selected.chunk().layers.iter().filter_map(|layer| selected.tile.ground[usize::from(layer.texture)].as_deref())
}

fn shines(selected: &Selected, settings: &TerrainSettings) -> bool {
    settings.layers.specular && (!settings.layers.specular_mask || materials_of(selected).any(Material::has_mask))
}

fn chunk_instance(selected: &Selected, places: &Places) -> Option<ChunkInstance> {
    let (tile, chunk, place) = (selected.tile, selected.chunk(), selected.place());
    let switches = [selected.coarse_mesh, !tile.data.tile.big_alpha, chunk.impassable];
    let mut instance = ChunkInstance {
        place: [place.x as u16, place.y as u16, places.vertices.slots.get((tile.serial, 0))? as u16],
        flags: switches.into_iter().rev().fold(0, |bits, on| bits << 1 | u8::from(on)) << 2 | selected.treatment as u8,
        pass_layer: 0,
        blend: places.blends.place(selected)?,
        materials: [flat_color(UNTEXTURED); MAX_LAYERS],
        layer_flags: [0; MAX_LAYERS],
        area: chunk.area,
        holes: halves(chunk.holes),
        wet_cells: halves(chunk.liquids.iter().fold(0, |cells, liquid| cells | liquid.cells)),
    };
    for (index, layer) in chunk.layers.iter().enumerate() {
        instance.materials[index] = places.materials.place(tile.ground[usize::from(layer.texture)].as_ref()?);
        instance.layer_flags[index] = layer.flags as u8;
    }
    Some(instance)
}
