//! A value that no sound tile holds is an error that names its field. The rest of the tile is still read.

use crate::build::{ChunkSpec, TileSpec, file, mclq, parse_split, parse_whole, put, rich_tile, section};
use crate::drawable::assert_drawable;

const NAN: u32 = 0x7fc0_0000;
const HUGE: u32 = 0xffff_fff0;

/// Sets the word that is `offset` bytes after the `nth` place where `tag` stands.
fn with(file: &[u8], (tag, nth): (&str, usize), offset: usize, word: u32) -> Vec<u8> {
    let reversed: Vec<u8> = tag.bytes().rev().collect();
    let (at, _) = file.windows(4).enumerate().filter(|(_, bytes)| *bytes == reversed).nth(nth).unwrap();
    let mut file = file.to_vec();
    put(&mut file, at + offset, &word.to_le_bytes());
    file
}

#[test]
fn in_a_whole_tile() {
    let mut spec = rich_tile();
    spec.chunk.fine_holes = None;
    spec.root_sections.extend([section("MHDR", &[0; 64]), section("MCIN", &[0; 4096])]);
    let rich = [spec.whole(), section("MTXF", &[0; 8])].concat();
    let river = TileSpec::of(ChunkSpec { flags: 0x4, liquid: mclq(3.0), ..ChunkSpec::default() }).whole();
    let (chunk, liquid) = (("MCNK", TileSpec::CHUNK), 8 + 3072);
    for (sound, section, offset, word, cause) in [
        (&rich, ("MCVT", 0), 20, NAN, "chunk 0,0: MCVT holds a height that is not a number"),
        (&rich, ("MCVT", 0), 20, 1e9_f32.to_bits(), "MCVT holds a height"),
        (&rich, chunk, 8 + 0x70, NAN, "chunk 2,1: MCNK's base for MCVT holds a height"),
        (&rich, chunk, 8 + 0x0c, HUGE, "number of layers (MCLY) is 4294967280, over the limit of 8"),
        (&rich, chunk, 8 + 0x18, HUGE, "offset of MCNR is 4294967280, past the end"),
        (&rich, chunk, 8 + 0x1c, HUGE, "offset of MCLY"),
        (&rich, chunk, 8 + 0x24, HUGE, "offset of MCAL"),
        (&rich, chunk, 8 + 0x28, HUGE, "size of MCAL"),
        (&rich, chunk, 8 + 0x2c, HUGE, "offset of MCSH"),
        (&rich, chunk, 8 + 0x74, HUGE, "offset of MCCV"),
        (&rich, ("MCLY", 0), 8 + 16 + 8, HUGE, "MCAL at byte 4294967280"),
        (&rich, ("MCLY", 0), 8 + 32 + 8, HUGE, "MCAL ends inside"),
        (&rich, ("MHDR", 0), 12, HUGE, "an offset in MHDR"),
        (&rich, ("MCIN", 0), 8, HUGE, "an offset or size in MCIN"),
        (&rich, ("MTXF", 0), 4, HUGE, "MTXF at byte"),
        (&rich, ("MH2O", 0), 8 + 12 * TileSpec::CHUNK, HUGE, "MH2O's list of liquids"),
        (&rich, ("MH2O", 0), 12 + 12 * TileSpec::CHUNK, HUGE, "MH2O's number of liquids"),
        (&rich, ("MH2O", 0), liquid + 4, NAN, "MH2O holds a height"),
        (&rich, ("MH2O", 0), liquid + 20, HUGE, "MH2O's list of heights"),
        (&rich, ("MH2O", 0), liquid + 25 + 4, NAN, "MH2O holds a height"),
        (&river, chunk, 8 + 0x60, HUGE, "offset of MCLQ"),
        (&river, ("MCLQ", 0), 8, NAN, "MCLQ holds a height"),
        (&river, ("MCLQ", 0), 8 + 8 + 8 + 4, NAN, "MCLQ holds a height"),
    ] {
        let tile = parse_whole(&with(sound, section, offset, word), None).unwrap();
        assert!(tile.errors.first().is_some_and(|error| error.contains(cause)), "{cause}: {:?}", tile.errors);
        assert_drawable(&tile);
    }
    for dry_vertex in [with(&rich, ("MH2O", 0), liquid + 25, NAN), with(&river, ("MCLQ", 0), 8 + 8 + 4, NAN)] {
        assert_eq!(parse_whole(&dry_vertex, None).unwrap().errors, [""; 0]);
    }
}

#[test]
fn in_a_split_tile() {
    let [root, tex, obj] = rich_tile().split();
    let placements = file(&[section("MDDF", &vec![0; 36 * 65_537])]);
    for (files, cause) in [
        ([root.clone(), with(&tex, ("MCLY", 0), 4, HUGE), obj.clone()], "chunk 0,0: MCLY at byte"),
        ([root.clone(), tex.clone(), with(&obj, ("MODF", 0), 4, HUGE)], "MODF at byte"),
        ([root, tex, placements], "the number of placements is 65537"),
    ] {
        let errors = parse_split(&files).unwrap().errors;
        assert!(matches!(&errors[..], [only] if only.starts_with(cause)), "{cause}: {errors:?}");
    }
}
