//! Writes archives.

use std::io::{Cursor, Write};

use wc3::mpq::{ArchiveWriter, FileOptions, WriteOptions};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn zip(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn mpq(listfile: bool, files: &[(&str, &[u8])]) -> Vec<u8> {
    let options = WriteOptions { listfile, ..WriteOptions::default() };
    let mut mpq = ArchiveWriter::new(Cursor::new(Vec::new()), options).unwrap();
    for (name, mut bytes) in files.iter().copied() {
        let options = FileOptions { encrypted: true, ..FileOptions::default() };
        mpq.add_file(name, bytes.len() as u32, &mut bytes, options).unwrap();
    }
    mpq.finish().unwrap().into_inner()
}
