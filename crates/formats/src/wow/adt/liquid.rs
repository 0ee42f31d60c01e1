//! Liquids, from the tile's MH2O (version 3.0 and later) or a chunk's MCLQ, brought into one form.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{F32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use super::mcnk::Mcnk;
use super::{CHUNKS, is_height, no_height};
use crate::limits::MAX_CHUNK_LIQUIDS;
use crate::wow::grid::CHUNK_CELLS;
use crate::{Error, Result, read};

/// Liquid vertices along a chunk's side.
pub const LIQUID_SIDE: usize = CHUNK_CELLS + 1;
const VERTICES: usize = LIQUID_SIDE * LIQUID_SIDE;
const DEEP: u8 = u8::MAX;
const OCEAN: u16 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Liquid {
    /// A row of `LiquidType.dbc`.
    pub type_id: u16,
    /// Bit `row * 8 + column` is set for each wet cell of the chunk. At least one is.
    pub cells: u64,
    /// 9×9 finite heights over the whole chunk.
    pub heights: Vec<f32>,
    /// 9×9, from 0 at the shore to 255, which also stands in where the file has none.
    #[serde(with = "serde_bytes")]
    pub depths: Vec<u8>,
}

/// Editors write MCLQ beside MH2O for older clients, so it counts only where MH2O has nothing.
pub fn of_chunk(mh2o: Option<&Mh2o<'_>>, index: usize, mcnk: &Mcnk<'_>, warn: &mut dyn FnMut(Error)) -> Vec<Liquid> {
    let mut liquids = mh2o.map(|mh2o| mh2o.liquids(index, warn)).unwrap_or_default();
    if liquids.is_empty() {
        liquids = old_liquids(mcnk, warn);
    }
    liquids.retain(|liquid| liquid.cells != 0);
    liquids
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct ChunkEntry {
    instances_at: U32,
    instance_count: U32,
    attributes_at: U32,
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Instance {
    type_id: U16,
    vertex_format: U16,
    min_height: F32,
    _max_height: F32,
    first_cell: [u8; 2],
    cell_count: [u8; 2],
    exists_at: U32,
    vertices_at: U32,
}

impl Instance {
    /// From here up the vertex format is the id of a row in a table that only later clients have.
    const FIRST_OBJECT_ID: u16 = 42;

    /// The instance's own vertex that is nearest to one of the chunk's.
    fn nearest_vertex(&self, chunk_vertex: usize) -> usize {
        let along =
            |axis: usize, at: usize| at.saturating_sub(self.first_cell[axis].into()).min(self.cell_count[axis].into());
        along(1, chunk_vertex / LIQUID_SIDE) * (usize::from(self.cell_count[0]) + 1)
            + along(0, chunk_vertex % LIQUID_SIDE)
    }
}

pub struct Mh2o<'a> {
    payload: &'a [u8],
    entries: &'a [ChunkEntry],
    /// Where each piece of data starts, sorted, so that one of unknown format cannot run into the next.
    starts: Vec<u32>,
}

impl<'a> Mh2o<'a> {
    pub fn parse(payload: &'a [u8]) -> Result<Option<Self>> {
        if payload.is_empty() {
            return Ok(None);
        }
        let mut mh2o = Self { payload, entries: read::records(payload, "MH2O", 0, CHUNKS as u64)?, starts: Vec::new() };
        for entry in mh2o.entries.iter().filter(|entry| entry.instance_count.get() > 0) {
            let instances = mh2o.instances(entry).unwrap_or_default();
            let data = instances.iter().flat_map(|instance| [instance.exists_at, instance.vertices_at]);
            mh2o.starts.extend(data.chain([entry.instances_at, entry.attributes_at]).map(U32::get));
        }
        mh2o.starts.sort_unstable();
        Ok(Some(mh2o))
    }

    fn instances(&self, entry: &ChunkEntry) -> Result<&'a [Instance]> {
        let count = entry.instance_count.get().into();
        if count == 0 {
            return Ok(&[]);
        }
        read::at_most("MH2O's number of liquids", count, MAX_CHUNK_LIQUIDS)?;
        read::records(self.payload, "MH2O's list of liquids", entry.instances_at.get().into(), count)
    }

    fn liquids(&self, index: usize, warn: &mut dyn FnMut(Error)) -> Vec<Liquid> {
        let instances = self.instances(&self.entries[index]).map_err(&mut *warn).unwrap_or_default();
        let mut liquids = Vec::with_capacity(instances.len());
        for instance in instances {
            let Ok(mut liquid) = self.flat_liquid(instance).map_err(&mut *warn) else { continue };
            if let Err(cause) = self.shape(instance, &mut liquid) {
                // The fault can be that of our guess at the format.
                let is_guess = instance.vertex_format.get() >= Instance::FIRST_OBJECT_ID
                    && instance.vertices_at.get() as usize <= self.payload.len();
                warn(if is_guess { Error::invalid("a liquid", format!("lies flat: {cause}")) } else { cause });
            }
            liquids.push(liquid);
        }
        liquids
    }

    fn flat_liquid(&self, instance: &Instance) -> Result<Liquid> {
        let ([left, top], [width, height]) =
            (instance.first_cell.map(usize::from), instance.cell_count.map(usize::from));
        if left + width > CHUNK_CELLS || top + height > CHUNK_CELLS {
            return Err(Error::broken("MH2O", "has a liquid that reaches outside its chunk"));
        }
        let exists = match instance.exists_at.get() {
            0 => &[u8::MAX; CHUNK_CELLS],
            at => read::bytes(self.payload, "MH2O's map of wet cells", at.into(), (width * height).div_ceil(8) as u64)?,
        };
        let wet = (0..width * height).filter(|bit| exists[bit / 8] >> (bit % 8) & 1 != 0);
        Ok(Liquid {
            type_id: instance.type_id.get(),
            cells: wet.fold(0, |cells, bit| cells | 1 << ((top + bit / width) * CHUNK_CELLS + left + bit % width)),
            heights: vec![level("MH2O", instance.min_height)?; VERTICES],
            depths: vec![DEEP; VERTICES],
        })
    }

    /// Gives a flat liquid its heights and depths. After an error it is still flat.
    fn shape(&self, instance: &Instance, liquid: &mut Liquid) -> Result<()> {
        let at = instance.vertices_at.get();
        if at == 0 {
            return Ok(());
        }
        let (format, data) = match instance.vertex_format.get() {
            Instance::FIRST_OBJECT_ID.. => (if liquid.type_id == OCEAN { 2 } else { 0 }, self.up_to_next_start(at)),
            format => (format, self.payload),
        };
        // The arrays follow each other: heights, texture coordinates, depths.
        let (has_heights, vertex_bytes_before_depths) = match format {
            0 => (true, Some(4)),
            1 => (true, None),
            2 => (false, Some(0)),
            3 => (true, Some(8)),
            _ => return Err(Error::Unsupported(format!("liquid vertex format {format}"))),
        };
        let count = instance.cell_count.iter().map(|&cells| u64::from(cells) + 1).product();
        let heights =
            read::records::<F32>(data, "MH2O's list of heights", at.into(), if has_heights { count } else { 0 })?;
        let depths = vertex_bytes_before_depths
            .map(|before| read::bytes(data, "MH2O's list of depths", u64::from(at) + before * count, count))
            .transpose()?;
        let is_bad = |vertex| heights.get(instance.nearest_vertex(vertex)).is_some_and(|it| !is_height(it.get()));
        check_wet_vertices("MH2O", liquid.cells, is_bad)?;
        for vertex in 0..VERTICES {
            let nearest = instance.nearest_vertex(vertex);
            if let Some(height) = heights.get(nearest).filter(|height| is_height(height.get())) {
                liquid.heights[vertex] = height.get();
            }
            liquid.depths[vertex] = depths.map_or(DEEP, |depths| depths[nearest]);
        }
        Ok(())
    }

    fn up_to_next_start(&self, at: u32) -> &'a [u8] {
        let next = self.starts.get(self.starts.partition_point(|&start| start <= at));
        next.and_then(|&end| self.payload.get(..end as usize)).unwrap_or(self.payload)
    }
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct OldVertex {
    /// Magma and slime have texture coordinates here.
    depth: u8,
    _flow: [u8; 3],
    height: F32,
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct OldLiquid {
    min_height: F32,
    max_height: F32,
    vertices: [OldVertex; VERTICES],
    cell_flags: [u8; CHUNK_CELLS * CHUNK_CELLS],
}

/// One record for each of the chunk's flags for river, ocean, magma and slime, which are types 1 to 4.
fn old_liquids(mcnk: &Mcnk<'_>, warn: &mut dyn FnMut(Error)) -> Vec<Liquid> {
    const RECORD_BYTES: u64 = 804;
    const DRY: u8 = 0x08;
    let decode = |(type_id, position): (u16, u64)| {
        let record = read::record::<OldLiquid>(mcnk.liquid, "MCLQ", position * RECORD_BYTES)?;
        let (min, max) = (level("MCLQ", record.min_height)?, level("MCLQ", record.max_height)?);
        let wet = record.cell_flags.iter().enumerate().filter(|(_, flags)| *flags & DRY == 0);
        let cells = wet.fold(0, |cells, (bit, _)| cells | 1 << bit);
        check_wet_vertices("MCLQ", cells, |vertex| record.vertices[vertex].height.get().is_nan())?;
        Ok(Liquid {
            type_id,
            cells,
            // Unlike `clamp`, this takes a NaN, and limits in the wrong order.
            heights: record.vertices.iter().map(|vertex| vertex.height.get().max(min).min(max)).collect(),
            depths: record.vertices.iter().map(|vertex| if type_id <= OCEAN { vertex.depth } else { DEEP }).collect(),
        })
    };
    let types = (1..=4).filter(|type_id| !mcnk.liquid.is_empty() && mcnk.header.has(2 << type_id));
    types.zip(0..).map(decode).filter_map(|liquid| liquid.map_err(&mut *warn).ok()).collect()
}

fn level(field: &'static str, height: F32) -> Result<f32> {
    Some(height.get()).filter(|&height| is_height(height)).ok_or_else(|| no_height(field))
}

/// Vertices of dry cells can hold anything.
fn check_wet_vertices(field: &'static str, cells: u64, is_bad: impl Fn(usize) -> bool) -> Result<()> {
    let is_wet = |vertex: usize| {
        let around = |at: usize| at.saturating_sub(1)..=at.min(CHUNK_CELLS - 1);
        let is_wet_in = |row| around(vertex % LIQUID_SIDE).any(|column| cells >> (row * CHUNK_CELLS + column) & 1 != 0);
        around(vertex / LIQUID_SIDE).any(is_wet_in)
    };
    if (0..VERTICES).any(|vertex| is_bad(vertex) && is_wet(vertex)) { Err(no_height(field)) } else { Ok(()) }
}
