use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use realmview_formats::mir::Container;

use super::LibraryFiles;

const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [248, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 248, 255];
/// 2×2, at an offset of (7, -44).
pub const SHAPE: [u8; 8] = [2, 0, 2, 0, 7, 0, 0xD4, 0xFF];
/// Blue and clear below, red and red on top.
const ROWS_565: [u8; 8] = [0x1F, 0, 0, 0, 0, 0xF8, 0, 0xF8];
const PICTURE: [[u8; 4]; 4] = [RED, RED, BLUE, CLEAR];
/// Red on the left and blue on the right of its first row, and transparent elsewhere.
const DXT1_BLOCK: [u8; 8] = [0x1F, 0, 0, 0xF8, 0b1111_0001, 0xFF, 0xFF, 0xFF];
const DXT_PICTURE: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 0, 255, 255], CLEAR, CLEAR];

macro_rules! packed {
    ($encoder:ident, $bytes:expr) => {{
        let mut encoder = $encoder::new(Vec::new(), Compression::fast());
        encoder.write_all($bytes).unwrap();
        encoder.finish().unwrap()
    }};
}

fn int(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}

fn pair(container: Container, head: &[u8], image: &[u8], index_head: &[u8]) -> LibraryFiles {
    LibraryFiles { container, images: [head, image].concat(), index: Some([index_head, &int(head.len())].concat()) }
}

fn wil(title: &[u8], fields: &[u8], image: &[u8], index_extra: usize) -> LibraryFiles {
    let index_head = [&padded(b"#INDX v1.0", 44), &int(1)[..], &vec![0; index_extra]].concat();
    pair(Container::Wil, &[&padded(title, 44), &int(1)[..], fields].concat(), image, &index_head)
}

fn deflated_wil(depth: usize, rows: &[u8]) -> LibraryFiles {
    let data = packed!(DeflateEncoder, rows);
    let image = [&SHAPE[..], &[0; 4], &int(data.len() + 6), &[8, 0, 0, 0, 0, 0], &data].concat();
    wil(&[&padded(b"#ILIB v1.0", 40)[..], &[1]].concat(), &[int(depth), int(0)].concat(), &image, 4)
}

fn wtl(title: &[u8], body: &[u8]) -> LibraryFiles {
    let images = [&[1, 0], &padded(title, 26)[..], &int(1), body].concat();
    LibraryFiles { container: Container::Wtl, images, index: None }
}

fn wtl2(texture_type: u8, block: &[u8]) -> LibraryFiles {
    let data = packed!(DeflateEncoder, block);
    let header = [&SHAPE[..], &[0; 4], &[0, texture_type, 0, 0], &int(data.len())].concat();
    wtl(b"ILIB v2.0-WEMADE", &[&header, &padded(&data, data.len().next_multiple_of(4)), &int(32)[..]].concat())
}

pub fn masked_lib() -> LibraryFiles {
    let image = packed!(GzEncoder, [BLUE, BLUE, BLUE, CLEAR].as_flattened());
    let mask = packed!(GzEncoder, [CLEAR, [9, 9, 9, 0], RED, CLEAR].as_flattened());
    let header = [&int(2)[..], &int(1), &int(12), &SHAPE, &[0, 0, 0, 0, 0x80], &int(image.len())].concat();
    let images = [&header, &image, &SHAPE[..], &int(mask.len()), &mask].concat();
    LibraryFiles { container: Container::Lib, images, index: None }
}

pub fn built() -> Vec<(&'static str, LibraryFiles, [[u8; 4]; 4])> {
    let palette = padded(&[1, 1, 1, 0, 0, 0, 248, 0, 248, 0, 0, 0], 1024);
    let versioned = [&int(256)[..], &int(1024), &int(1), &palette].concat();
    let zlib = packed!(ZlibEncoder, &ROWS_565);
    let miz = [&SHAPE[..], &int(zlib.len()), &[0; 4], &zlib].concat();
    let count_at_20 = [&[0; 20][..], &int(1)].concat();
    let runs = [4, 0xC2, 2, 0xF800, 0xF800, 5, 0xC3, 1, 0x1F, 0xC0, 1_u16].map(u16::to_le_bytes);
    let mir3 = [&SHAPE[..], &[0; 5], &int(runs.len()), runs.as_flattened()].concat();
    let wtl1 = [&int(36)[..], &SHAPE, &[0; 4], &int(16), &[0, 1, 0, 0, 0, 0, 0, 0], &DXT1_BLOCK].concat();
    let colours = [0, 0xF8, 0x1F, 0, 0b100, 0, 0, 0];
    let wil16 = [&SHAPE[..], &ROWS_565].concat();
    let count_at_44 = [&[0; 44][..], &int(1)].concat();
    let wzl = [&[5, 0, 0, 0][..], &SHAPE, &int(zlib.len()), &zlib].concat();
    vec![
        (".wzl", pair(Container::Wzl, &[0; 64], &wzl, &count_at_44), PICTURE),
        ("masked .Lib", masked_lib(), PICTURE),
        ("16-bit .wil", wil(b"#ILIB v1.0", &[int(65536), int(0)].concat(), &wil16, 0), PICTURE),
        ("versioned .wil", wil(b"#ILIB v1.0", &versioned, &[&SHAPE[..], &[0; 4], &[2, 0, 1, 1]].concat(), 4), PICTURE),
        ("deflated .wil", deflated_wil(16, &ROWS_565), PICTURE),
        ("deflated 32-bit .wil", deflated_wil(32, [RED, CLEAR, BLUE, BLUE].as_flattened()), PICTURE),
        ("Mir 3 .wil with a mask", pair(Container::Wil, &padded(b"\x01\0ILIB", 32), &mir3, &count_at_20), PICTURE),
        (".miz", pair(Container::Miz, &[0; 24], &miz, &count_at_20), PICTURE),
        (".wtl v1", wtl(b"ILIB v1.0-WEMADE", &wtl1), DXT_PICTURE),
        (".wtl v2, DXT1", wtl2(1, &DXT1_BLOCK), DXT_PICTURE),
        (".wtl v2, DXT3", wtl2(3, &[[0xFF, 0, 0, 0, 0, 0, 0, 0], colours].concat()), DXT_PICTURE),
        (".wtl v2, DXT5", wtl2(5, &[[0, 255, 0b1001, 0, 0, 0, 0, 0], colours].concat()), DXT_PICTURE),
    ]
}
