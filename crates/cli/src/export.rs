//! `realmview export`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use realmview_formats::path;
use realmview_tools::export::{Export, Kind};

use crate::choice::Choice;
use crate::cores::{Cores, finish};
use crate::terminal::warn;

#[derive(clap::Args)]
#[command(mut_arg("map", |map| map.help("The map, if there are several")), mut_arg("encoding", |it| it.hide(true)))]
pub struct Options {
    /// What to export; a Mir map has only a picture
    #[arg(value_parser = PossibleValuesParser::new(Kind::NAMES).try_map(kind))]
    kind: Kind,
    #[command(flatten)]
    choice: Choice,
    /// The file to write: a .png for picture and heights, a .zip for blend-maps, a .glb for gltf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// One terrain tile, or two opposite corners of a rectangle of them [default: the whole map]
    #[arg(long, value_name = "X,Y[,X,Y]", value_parser = tiles)]
    tiles: Option<[u8; 4]>,
    /// For picture and gltf: the most pixels along the longer side, from 64 to 10000 [default: 4096]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,
    /// For heights: those of black and of white [default: the import's, or the ground's own]
    #[arg(long, value_name = "LOW..HIGH", value_parser = crate::import::range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// Replace FILE if it is there
    #[arg(long)]
    force: bool,
}

pub fn run(Options { kind, choice, out, tiles, size, range, force }: Options) -> Result<()> {
    let extension = path::stem_and_extension(kind.suffix()).1;
    let is_named_right = out.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension));
    ensure!(is_named_right, "{} must end in .{extension}", out.display());
    ensure!(force || !out.exists(), "{} is there already; replace it with --force", out.display());
    let (listing, maps) = choice.open()?;
    let [map] = &maps[..] else {
        bail!("there are {} maps; choose one with --map, such as {:?}", maps.len(), maps[0].name)
    };

    let export = Export { map: map.clone(), kind, tiles, size_px: size, range };
    let bar = ProgressBar::new(0);
    let progress = |done: u32, total: u32| {
        bar.set_length(total.into());
        bar.set_position(done.into());
    };
    let exported = finish(export.make(&Cores(&listing), &progress));
    bar.finish_and_clear();
    let exported = exported.context("cannot export")?;
    exported.warnings.iter().for_each(warn);

    let file = if force { File::create(&out) } else { File::create_new(&out) };
    file.and_then(|mut file| file.write_all(&exported.bytes))
        .with_context(|| format!("cannot write {}", out.display()))?;
    let range = exported.range.map(|[low, high]| format!(", with the height range {low}..{high}"));
    println!("Wrote {}{}", out.display(), range.unwrap_or_default());
    Ok(())
}

fn kind(name: String) -> Result<Kind, &'static str> {
    Kind::NAMES.iter().position(|known| *known == name).map(|at| Kind::ALL[at]).ok_or("there is no such export")
}

fn tiles(text: &str) -> Result<[u8; 4], &'static str> {
    let number = |part: &str| part.trim().parse().ok().filter(|tile| *tile < 64);
    match text.split([',', '_']).map(number).collect::<Option<Vec<u8>>>().as_deref() {
        Some(&[x, y]) => Ok([x, y, x, y]),
        Some(&[x0, y0, x1, y1]) => Ok([x0, y0, x1, y1]),
        _ => Err("give 2 or 4 numbers below 64, as in the tiles' file names: 31,30 or 31,30,33,32"),
    }
}
