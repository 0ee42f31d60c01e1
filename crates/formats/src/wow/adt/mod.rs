//! One terrain tile, from a single ADT file or from the split files of version 4.0 and later.

mod alpha;
mod chunk;
mod faults;
mod liquid;
mod mcnk;
mod placement;
mod sample;
mod texture;

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::U32;

pub use self::chunk::{Chunk, Layer, MAX_LAYERS};
use self::faults::Faults;
pub use self::liquid::{LIQUID_SIDE, Liquid};
use self::mcnk::Mcnk;
pub use self::placement::Placement;
pub use self::sample::{across_cell, layer_weights};
pub use self::texture::TileTexture;
use super::grid::TILE_CHUNKS;
use super::sections::Sections;
use crate::limits::MAX_HEIGHT_YARDS;
use crate::{Error, Result, read};

const CHUNKS: usize = TILE_CHUNKS * TILE_CHUNKS;

#[derive(Debug, Clone, Copy, Default)]
pub struct AdtFiles<'a> {
    pub root: &'a [u8],
    /// `_tex0.adt`. Like `obj`, it is ignored unless the root is split.
    pub tex: Option<&'a [u8]>,
    /// `_obj0.adt`.
    pub obj: Option<&'a [u8]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// The blend law: alphas are weights that sum, where otherwise each layer is mixed over those before it.
    pub big_alpha: bool,
    pub textures: Vec<TileTexture>,
    /// The textures have no names, and their paths are `#<id>`.
    pub textures_by_number: bool,
    /// Always 256, at `row * 16 + column`.
    pub chunks: Vec<Chunk>,
    pub placements: Vec<Placement>,
    /// Parts that are unreadable. The tile was read without them.
    pub errors: Vec<String>,
    /// Lapses of the kind that editors leave.
    pub warnings: Vec<String>,
}

impl Tile {
    /// Maps can mix both alpha depths, so `wdt_big_alpha` counts only where the tile itself does not show its depth.
    pub fn parse(files: AdtFiles<'_>, wdt_big_alpha: Option<bool>) -> Result<Self> {
        let mut faults = Faults::default();
        let root = Sections::of_file(files.root)?;
        let bodies = chunk_bodies(&root)?;
        let (mut tex, mut obj) = (Sections::default(), Sections::default());
        let (mcnks, tex, obj) = if root.get("MCIN").is_none() && root.get("MTEX").is_none() {
            let tex_bodies = faults.tolerate(open_tex(files.tex, &mut tex)).unwrap_or_else(|| vec![&[]; CHUNKS]);
            faults.tolerate(open_part("its _obj0 file", files.obj, &mut obj));
            (each_chunk(|index| Mcnk::split(bodies[index], tex_bodies[index]))?, &tex, &obj)
        } else {
            (each_chunk(|index| Mcnk::whole(bodies[index]))?, &root, &root)
        };
        if let Some(cause) = [&root, tex, obj].into_iter().find_map(|sections| sections.cut_off.as_ref()) {
            faults.add(cause, None);
        }
        faults.tolerate(check_directories(&root, files.root.len() as u64));

        let (textures, textures_by_number) = texture::list(tex)?;
        let big_alpha = alpha::infer_big(&mcnks).or(wdt_big_alpha).unwrap_or(false);
        let water = root.get("MH2O").and_then(|payload| faults.tolerate(liquid::Mh2o::parse(payload)).flatten());
        let chunks = each_chunk(|index| {
            let mut warn = |cause: Error| faults.add(&cause, Some(index));
            let liquids = liquid::of_chunk(water.as_ref(), index, &mcnks[index], &mut warn);
            Chunk::decode(&mcnks[index], &textures, big_alpha, liquids, &mut warn)
        })?;
        let placements = placement::list(obj, &mut faults);
        let (errors, warnings) = (faults.errors.finish("errors"), faults.warnings.finish("faults"));
        Ok(Self { big_alpha, textures, textures_by_number, chunks, placements, errors, warnings })
    }
}

/// We walk the sections, but the game finds them by these offsets.
fn check_directories(root: &Sections<'_>, file_bytes: u64) -> Result<()> {
    const MCIN_TO_MODF: std::ops::Range<usize> = 1..9;
    for at in root.records::<U32>("MHDR").get(MCIN_TO_MODF).unwrap_or_default() {
        read::within("an offset in MHDR", at.get().into(), file_bytes)?;
    }
    for [at, size, ..] in root.records::<[U32; 4]>("MCIN") {
        read::within("an offset or size in MCIN", at.get().max(size.get()).into(), file_bytes)?;
    }
    Ok(())
}

fn chunk_bodies<'a>(sections: &Sections<'a>) -> Result<Vec<&'a [u8]>> {
    let bodies: Vec<_> = sections.all("MCNK").collect();
    if bodies.len() == CHUNKS {
        return Ok(bodies);
    }
    let miscounted = || Error::invalid("the tile", format!("has {} chunks (MCNK) instead of {CHUNKS}", bodies.len()));
    Err(sections.cut_off.clone().unwrap_or_else(miscounted))
}

fn open_part<'a>(name: &'static str, file: Option<&'a [u8]>, sections: &mut Sections<'a>) -> Result<()> {
    if let Some(file) = file {
        *sections = Sections::of_file(file).map_err(|cause| unreadable(name, &cause))?;
    }
    Ok(())
}

fn open_tex<'a>(file: Option<&'a [u8]>, sections: &mut Sections<'a>) -> Result<Vec<&'a [u8]>> {
    const NAME: &str = "its _tex0 file";
    if file.is_none() {
        return Err(Error::invalid(NAME, "is missing, so the ground has no textures"));
    }
    open_part(NAME, file, sections)?;
    chunk_bodies(sections).map_err(|cause| {
        *sections = Sections::default();
        unreadable(NAME, &cause)
    })
}

fn unreadable(name: &'static str, cause: &Error) -> Error {
    Error::broken(name, format!("is unreadable: {cause}"))
}

fn each_chunk<T>(mut make: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
    let mut made = Vec::with_capacity(CHUNKS);
    for index in 0..CHUNKS {
        made.push(make(index).map_err(|cause| in_chunk(index, &cause))?);
    }
    Ok(made)
}

fn in_chunk(index: usize, cause: &Error) -> Error {
    Error::invalid("chunk", format!("{},{}: {cause}", index % TILE_CHUNKS, index / TILE_CHUNKS))
}

fn no_height(field: &'static str) -> Error {
    Error::broken(field, "holds a height that is not a number, or out of range")
}

/// False for infinities and NaN too.
fn is_height(yards: f32) -> bool {
    yards.abs() <= MAX_HEIGHT_YARDS
}
