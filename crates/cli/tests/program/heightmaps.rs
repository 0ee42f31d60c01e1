//! Heightmaps to import, and the program's calls that take them in and out.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use png::{BitDepth, ColorType};
use realmview_formats::wow::adt::{AdtFiles, Tile};
use tempfile::TempDir;

use crate::support::{realmview, save};

/// A PNG's samples, channel by channel within each pixel.
#[derive(Debug, PartialEq)]
pub struct Image {
    pub size: [usize; 2],
    pub samples: Vec<u16>,
}

impl Image {
    pub fn from_fn([width, height]: [usize; 2], sample: impl Fn(usize, usize) -> u16) -> Self {
        Self { size: [width, height], samples: (0..width * height).map(|at| sample(at % width, at / width)).collect() }
    }

    /// Alike in no two directions, and rough in its lowest bits.
    pub fn hills(size: [usize; 2]) -> Self {
        Self::from_fn(size, |x, y| {
            let wave = (x as f64 / 13.0).sin() * (y as f64 / 21.0 + 0.4).cos();
            (30_000.0 + 24_000.0 * wave) as u16 + ((x * 31 + y * y) % 97 + 9 * x) as u16
        })
    }

    pub fn read(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut data).unwrap();
        let sample = |bytes: &[u8]| bytes.iter().fold(0, |sum: u16, byte| sum << 8 | u16::from(*byte));
        let samples = data.chunks(frame.bit_depth as usize / 8).map(sample).collect();
        Self { size: [frame.width as usize, frame.height as usize], samples }
    }

    pub fn at(&self, x: usize, y: usize) -> &[u16] {
        self.samples.chunks(self.samples.len() / self.size[0] / self.size[1]).nth(y * self.size[0] + x).unwrap()
    }

    pub fn bytes(&self, of_sample: fn(u16) -> [u8; 2]) -> Vec<u8> {
        self.samples.iter().copied().flat_map(of_sample).collect()
    }

    pub fn high_bytes(&self) -> Vec<u8> {
        self.samples.iter().map(|sample| (sample >> 8) as u8).collect()
    }

    pub fn png(&self) -> Vec<u8> {
        png_of(self.size, ColorType::Grayscale, BitDepth::Sixteen, &self.bytes(u16::to_be_bytes))
    }

    pub fn greatest_difference(&self, other: &Self) -> u16 {
        assert_eq!(self.size, other.size);
        self.samples.iter().zip(&other.samples).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    }
}

pub fn png_of([width, height]: [usize; 2], color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut encoder = png::Encoder::new(&mut out, width as u32, height as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    out
}

/// A folder to run the program in. The map `Vale` goes into its `root`.
pub struct Desk(TempDir);

impl Desk {
    pub fn with(file: &str, bytes: impl AsRef<[u8]>) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.save(file, bytes);
        desk
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn save(&self, file: &str, bytes: impl AsRef<[u8]>) {
        save(self.0.path(), file, bytes);
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = realmview();
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// What a command that succeeds prints, warnings last.
    pub fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{printed}");
        printed
    }

    pub fn import(&self, arguments: &str) -> String {
        self.run(&format!("import {arguments} --out root --name Vale"))
    }

    pub fn heights(&self) -> Image {
        self.run("export heights root --out back.png --force");
        Image::read(&self.read("back.png"))
    }

    pub fn tile(&self, x: u8, y: u8) -> Tile {
        let root = self.read(&format!("root/World/Maps/Vale/Vale_{x}_{y}.adt"));
        Tile::parse(AdtFiles { root: &root, ..AdtFiles::default() }, None).unwrap()
    }
}
