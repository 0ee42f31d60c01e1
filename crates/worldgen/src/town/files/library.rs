//! Writes `.Lib` version 2 image libraries.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::Write,
    path::Path,
};

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;

use crate::{town::art::picture::Picture, write_file};

/// Collects a map's images, keeping each only once.
#[derive(Default)]
pub struct Library {
    pub images: Vec<Picture>,
    index_by_hash: HashMap<u64, usize>,
}

impl Library {
    /// The index of the first of `frames`, which lie in a row.
    pub fn add(&mut self, frames: Vec<Picture>) -> usize {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&frames);
        *self.index_by_hash.entry(hash).or_insert_with(|| {
            let first = self.images.len();
            self.images.extend(frames);
            first
        })
    }
}

fn record(image: &Picture) -> Result<Vec<u8>> {
    let mut data = Vec::new();
    if !image.values.is_empty() {
        let mut gzip = GzEncoder::new(&mut data, Compression::new(7));
        gzip.write_all(image.values.iter().map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
        gzip.finish()?;
    }
    let mut record = Vec::new();
    for field in [image.size.x, image.size.y, image.origin.x, image.origin.y] {
        record.extend(i16::try_from(field)?.to_le_bytes());
    }
    // The shadow's position and kind, which the client does not use.
    record.extend([0; 5]);
    record.extend(i32::try_from(data.len())?.to_le_bytes());
    record.extend(data);
    Ok(record)
}

/// Writes `Data/{name}.Lib`.
pub fn write_library(root: &Path, name: &str, images: &[Picture]) -> Result<()> {
    let records = images.par_iter().map(record).collect::<Result<Vec<_>>>()?;
    let mut file = [2, i32::try_from(records.len())?].map(i32::to_le_bytes).concat();
    let mut body = Vec::new();
    let mut position_by_record = HashMap::new();
    for record in &records {
        // Slots with the same image share it, as the way out and back of an animation do.
        let position = *position_by_record.entry(record).or_insert_with(|| {
            body.extend_from_slice(record);
            8 + 4 * records.len() + body.len() - record.len()
        });
        file.extend(i32::try_from(position)?.to_le_bytes());
    }
    file.extend(body);
    write_file(root, &format!("Data/{name}.Lib"), &file)
}
