//! `realmview import`.

mod destination;
mod options;

use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use realmview_formats::index;
use realmview_tools::export::{ImportRecord, RANGE_KEYWORD};
use realmview_worldgen::import::{self, Ground, Mask, Painting, Png, RawLayout};

use self::destination::Destination;
use self::options::MaskFile;
pub use self::options::{Options, range};

pub fn run(options: Options) -> Result<()> {
    let Options { heightmap, out, name, .. } = &options;
    let ground = lay_out(&options).with_context(|| format!("cannot import {}", heightmap.display()))?;
    let mut masks = Vec::new();
    for mask in &options.mask {
        masks.extend(read_masks(mask).with_context(|| format!("cannot use the mask {}", mask.file.display()))?);
    }
    let [lowest, highest] = ground.extremes;
    let sea_level = options.sea_level.or((lowest < 0.0 && highest > 0.0 && !options.no_sea).then_some(0.0));
    let painting = Painting {
        sea_level: sea_level.map(|level| level as f32),
        snow_line: options.snow_line.map(|line| line as f32),
        base: options.ground,
        masks,
    };

    let destination = Destination::open(out, name)?;
    let bar = ProgressBar::new(ground.tile_ids().len() as u64);
    import::generate(name, &ground, &painting, &|path, bytes| {
        bar.inc(path.ends_with(".adt").into());
        destination.draft(path, bytes)
    })?;
    bar.finish_and_clear();
    destination.commit(ImportRecord { range: ground.range, tiles: ground.tile_bounds(), corners: ground.corners() })?;

    let ([width, height], [west, north, east, south]) = (ground.pixels(), ground.tile_bounds());
    let [low, high] = ground.range;
    println!("Wrote the map {name} into {}", out.display());
    println!("  {width}x{height} pixels on the tiles from {west},{north} to {east},{south}");
    println!("  height range {low}..{high} yards; the ground reaches from {lowest:.1} to {highest:.1}");
    println!("  {}", sea_level.map_or("no sea".to_owned(), |level| format!("sea level {level}")));
    if out.join(index::FILE_NAME).exists() {
        eprintln!("warning: {} is out of date now; write it again with realmview index", index::FILE_NAME);
    }
    println!("See it with: realmview serve \"{}\"", out.display());
    Ok(())
}

fn lay_out(options: &Options) -> Result<Ground> {
    let big_endian = options.byte_order.as_ref().map(|order| order == "big");
    let layout = RawLayout { size: options.size, bits: options.bits, big_endian };
    let (heights, notes) = import::read_heightmap(&options.heightmap, layout)?;
    let stated = notes.iter().find(|(keyword, _)| keyword == RANGE_KEYWORD && options.range.is_none());
    let stated = stated.map(|(_, text)| range(text).map_err(|cause| anyhow!("its own range, {text:?}: {cause}")));
    Ground::new(heights, options.scale.unwrap_or(import::DEFAULT_SCALE_YARDS), options.range.or(stated.transpose()?))
}

fn read_masks(MaskFile { materials, file }: &MaskFile) -> Result<Vec<Mask>> {
    let png = Png::read(BufReader::new(File::open(file)?))?;
    if let [material] = materials[..] {
        return Ok(vec![Mask { material, opacity: png.into_opacity()? }]);
    }
    let channels = if png.channels.len() < 3 { 1 } else { png.channels.len() };
    ensure!(materials.len() <= channels, "{} textures need as many channels, and it has {channels}", materials.len());
    Ok(materials.iter().zip(png.channels).map(|(&material, opacity)| Mask { material, opacity }).collect())
}
