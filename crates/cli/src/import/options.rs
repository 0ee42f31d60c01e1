//! The arguments of `realmview import`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use realmview_worldgen::import::{MAX_HEIGHT_YARDS, Material};

/// The game's paths have 260 bytes, and hold the name twice.
const LONGEST_NAME_BYTES: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    /// A grey PNG of 16 or 8 bits, or a RAW file (.raw, .r16, .r8), with north at the top
    pub heightmap: PathBuf,
    /// The data root to write into; it is made if need be
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The map's name: letters, digits, spaces, - and _
    #[arg(long, value_parser = name)]
    pub name: String,
    /// The heights of black and of white, in yards [default: the PNG's own, or one that suits the size]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range, allow_hyphen_values = true)]
    pub range: Option<[f64; 2]>,
    /// Yards from one pixel to the next [default: 4.1667, one terrain cell]
    #[arg(long, value_name = "YARDS", value_parser = scale)]
    pub scale: Option<f64>,
    /// Flood the ground below this height [default: 0, if the ground crosses it]
    #[arg(long, value_name = "HEIGHT", value_parser = height, allow_negative_numbers = true)]
    pub sea_level: Option<f64>,
    /// Leave ground below 0 dry
    #[arg(long, conflicts_with = "sea_level")]
    pub no_sea: bool,
    /// Where snow begins [default: near the top of high mountains]
    #[arg(long, value_name = "HEIGHT", value_parser = height, allow_negative_numbers = true)]
    pub snow_line: Option<f64>,
    /// Paint a texture where a PNG is white: road=roads.png. With rock,sand,snow=splat.png, one for each channel
    #[arg(long, value_name = "TEXTURE=FILE", value_parser = mask)]
    pub mask: Vec<MaskFile>,
    /// One texture under the masks, in place of those by slope and height
    #[arg(long, value_name = "TEXTURE", value_parser = material, conflicts_with = "snow_line")]
    pub ground: Option<Material>,
    /// Its size in pixels [default: a square]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, help_heading = "For a RAW file")]
    pub size: Option<[usize; 2]>,
    /// Bits of a pixel [default: 16, or what fits --size]
    #[arg(long, help_heading = "For a RAW file")]
    #[arg(value_parser = PossibleValuesParser::new(["8", "16"]).try_map(|bits| bits.parse::<u8>()))]
    pub bits: Option<u8>,
    /// [default: little]
    #[arg(long, value_name = "ORDER", value_parser = ["little", "big"], help_heading = "For a RAW file")]
    pub byte_order: Option<String>,
}

#[derive(Clone)]
pub struct MaskFile {
    pub materials: Vec<Material>,
    pub file: PathBuf,
}

/// It becomes the name of folders and files, so it can hold nothing that a path gives a meaning to.
fn name(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    let is_sound = is_plain && text.trim() == text && (1..=LONGEST_NAME_BYTES).contains(&text.len());
    let rule =
        || format!("a name is 1 to {LONGEST_NAME_BYTES} bytes of letters, digits, - and _, or such words with spaces");
    is_sound.then(|| text.to_owned()).ok_or_else(rule)
}

fn height(text: &str) -> Result<f64, String> {
    let height = text.trim().parse().ok().filter(|height: &f64| height.abs() <= MAX_HEIGHT_YARDS);
    height.ok_or_else(|| format!("a height is a number of yards from -{MAX_HEIGHT_YARDS} to {MAX_HEIGHT_YARDS}"))
}

pub fn range(text: &str) -> Result<[f64; 2], String> {
    let ends = text.split_once("..").or_else(|| text.split_once([',', ':']));
    let (low, high) = ends.ok_or("write it as LOW..HIGH, such as -20..300")?;
    let (low, high) = (height(low)?, height(high)?);
    if low + 0.01 <= high { Ok([low, high]) } else { Err("HIGH must be above LOW".to_owned()) }
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|yards| (0.1..=10_000.0).contains(yards)).ok_or("it is a number from 0.1 to 10000")
}

fn size(text: &str) -> Result<[usize; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.map(Into::into).ok_or("write it as WIDTHxHEIGHT, such as 1025x513")
}

fn material(text: &str) -> Result<Material, String> {
    let names = Material::ALL.map(|material| format!("{material:?}"));
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(&text.replace(['-', '_', ' '], "")));
    found
        .map(|at| Material::ALL[at])
        .ok_or_else(|| format!("there is no texture {text:?}; there are {}", names.join(", ")))
}

fn mask(text: &str) -> Result<MaskFile, String> {
    let (materials, file) = text.split_once('=').ok_or("write it as TEXTURE=FILE, such as road=roads.png")?;
    Ok(MaskFile { materials: materials.split(',').map(material).collect::<Result<_, _>>()?, file: file.into() })
}
