//! Finds the parts of one chunk, wherever the file's generation keeps them.

use zerocopy::little_endian::{F32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::limits::MAX_STORED_LAYERS;
use crate::wow::sections::{HEADER_BYTES, Sections, after_tag, payload_at, whole_records};
use crate::{Error, Result, read};

const HAS_SHADOW: u32 = 0x1;
pub const IMPASSABLE: u32 = 0x2;
const HAS_OLD_LIQUID: u32 = 0x3C;
const HAS_COLORS: u32 = 0x40;
pub const NO_EDGE_FIX: u32 = 0x8000;
const FINE_HOLES: u32 = 0x10000;

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
pub struct Header {
    flags: U32,
    _column_and_row: [U32; 2],
    layer_count: U32,
    _doodad_count: U32,
    /// With `FINE_HOLES`, a bit for each cell instead.
    heights_and_normals_at: [U32; 2],
    layers_at: U32,
    _references_at: U32,
    alphas_at: U32,
    alphas_size: U32,
    shadow_at: U32,
    _shadow_size: U32,
    pub area: U32,
    _building_count: U32,
    coarse_holes: U16,
    _clutter_and_sounds: [u8; 34],
    liquid_at: U32,
    liquid_size: U32,
    _corner: [F32; 2],
    pub base_height: F32,
    colors_at: U32,
    _lights: [U32; 2],
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
pub struct LayerRecord {
    pub texture: U32,
    pub flags: U32,
    pub alpha_at: U32,
    _ground_effect: U32,
}

/// A part that is absent is empty. One of fixed length may run on past its end.
pub struct Mcnk<'a> {
    pub header: &'a Header,
    pub holes: u64,
    pub heights: &'a [u8],
    pub normals: &'a [u8],
    pub colors: &'a [u8],
    pub layers: &'a [LayerRecord],
    pub alphas: &'a [u8],
    pub shadow: &'a [u8],
    pub liquid: &'a [u8],
    /// Why a part that should be there is absent or cut.
    pub soundness: Result<()>,
}

impl<'a> Mcnk<'a> {
    /// Before version 4.0 the parts' own sizes cannot be trusted, so the header says where they are.
    pub fn whole(body: &'a [u8]) -> Result<Self> {
        let header = Header::of(body)?;
        // Offsets count from the chunk's tag, and sizes include the part's.
        let part = |tag, at: U32| {
            let at = u64::from(at.get()).checked_sub(HEADER_BYTES);
            at.and_then(|at| after_tag(body, tag, at)).unwrap_or_default()
        };
        let sized = |tag, at, size: U32| prefix(part(tag, at), size.get().saturating_sub(HEADER_BYTES as u32));

        let [heights_at, normals_at] = header.heights_and_normals_at;
        let (mut heights, mut normals) = (part("MCVT", heights_at), part("MCNR", normals_at));
        // A tile converted to the old layout can keep the flag, with true offsets in place of the bits.
        let fine_holes = header.has(FINE_HOLES) && heights.is_empty();
        if fine_holes {
            let parts = Header::parts_after(body);
            (heights, normals) = (parts.require("MCVT")?, parts.get("MCNR").unwrap_or_default());
        }
        Ok(Self {
            header,
            holes: header.holes(fine_holes),
            heights,
            normals,
            colors: part("MCCV", header.colors_at),
            layers: prefix(whole_records(part("MCLY", header.layers_at)), header.layer_count.get()),
            alphas: sized("MCAL", header.alphas_at, header.alphas_size),
            shadow: if header.has(HAS_SHADOW) { Self::shadow_of(body, header.shadow_at) } else { &[] },
            liquid: sized("MCLQ", header.liquid_at, header.liquid_size),
            soundness: header.check(body.len() as u64 + HEADER_BYTES, fine_holes),
        })
    }

    /// The one part whose own size matters: files set the flag and give the shadow no bytes.
    fn shadow_of(body: &'a [u8], at: U32) -> &'a [u8] {
        let at = at.get().checked_sub(HEADER_BYTES as u32);
        at.and_then(|at| payload_at(body, "MCSH", at.into())).unwrap_or_default()
    }

    pub fn split(root_body: &'a [u8], tex_body: &'a [u8]) -> Result<Self> {
        let header = Header::of(root_body)?;
        let (root, tex) = (Header::parts_after(root_body), Sections::of(tex_body));
        let layers = tex.records("MCLY");
        // What follows the last known part can be padding.
        let cut_off = [&root, &tex].into_iter().find_map(|parts| parts.cut_off.clone());
        let cut_off = cut_off.filter(|cause| matches!(cause, Error::Truncated { .. }));
        Ok(Self {
            header,
            holes: header.holes(header.has(FINE_HOLES)),
            heights: root.require("MCVT")?,
            normals: root.records("MCNR"),
            colors: root.records("MCCV"),
            layers,
            alphas: tex.records("MCAL"),
            shadow: tex.records("MCSH"),
            liquid: root.records("MCLQ"),
            soundness: cut_off.map_or_else(|| check_layers(layers.len() as u64), Err),
        })
    }
}

impl Header {
    fn of(body: &[u8]) -> Result<&Self> {
        read::record(body, "the MCNK header", 0)
    }

    fn parts_after(body: &[u8]) -> Sections<'_> {
        Sections::of(body.get(size_of::<Self>()..).unwrap_or_default())
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags.get() & flag != 0
    }

    /// Fields that the chunk's flags and counts leave unused can hold anything.
    fn check(&self, chunk_bytes: u64, fine_holes: bool) -> Result<()> {
        let layers = self.layer_count.get();
        check_layers(layers.into())?;
        for (is_used, field, value) in [
            (!fine_holes, "MCNK's offset of MCNR", self.heights_and_normals_at[1]),
            (layers > 0, "MCNK's offset of MCLY", self.layers_at),
            (layers > 1, "MCNK's offset of MCAL", self.alphas_at),
            (layers > 1, "MCNK's size of MCAL", self.alphas_size),
            (self.has(HAS_SHADOW), "MCNK's offset of MCSH", self.shadow_at),
            (self.has(HAS_COLORS), "MCNK's offset of MCCV", self.colors_at),
            (self.has(HAS_OLD_LIQUID), "MCNK's offset of MCLQ", self.liquid_at),
            (self.has(HAS_OLD_LIQUID), "MCNK's size of MCLQ", self.liquid_size),
        ] {
            if is_used {
                read::within(field, value.get().into(), chunk_bytes)?;
            }
        }
        Ok(())
    }

    fn holes(&self, fine: bool) -> u64 {
        const TWO_BY_TWO_CELLS: u64 = 0x0303;
        if fine {
            let [north, south] = self.heights_and_normals_at.map(|half| u64::from(half.get()));
            return south << 32 | north;
        }
        let set = (0..16).filter(|bit| self.coarse_holes.get() >> bit & 1 != 0);
        set.fold(0, |cells, bit| cells | TWO_BY_TWO_CELLS << (bit / 4 * 16 + bit % 4 * 2))
    }
}

fn check_layers(count: u64) -> Result<()> {
    read::at_most("MCNK's number of layers (MCLY)", count, MAX_STORED_LAYERS)
}

fn prefix<T>(items: &[T], at_most: u32) -> &[T] {
    &items[..items.len().min(at_most as usize)]
}
