use realmview_formats::wow::adt::{AdtFiles, Chunk, Tile};

use crate::build::{ChunkSpec, TileSpec, parse_split, parse_whole, rich_tile, section, words};

fn chunk_of(spec: ChunkSpec) -> Chunk {
    let mut tile = TileSpec::of(spec).parse();
    assert_eq!([&tile.errors[..], &tile.warnings].concat(), [""; 0]);
    tile.chunks.swap_remove(TileSpec::CHUNK)
}

fn rounded<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| (value * 100.0).round() / 100.0)
}

#[test]
fn a_split_tile_holds_all_its_parts_and_equals_the_whole_one() {
    let tile = parse_split(&rich_tile().split()).unwrap();
    assert_eq!(tile, rich_tile().parse());
    assert_eq!([&tile.errors[..], &tile.warnings].concat(), [""; 0]);
    assert_eq!(tile.textures[1].path, "tileset/old road.blp");

    let (chunk, t) = tile.chunk_at([2.5 / 16.0, 1.25 / 16.0]);
    assert_eq!(t, [0.5, 0.25]);
    assert_eq!(rounded(chunk.weights_at(t, tile.big_alpha)), [0.4, 0.2, 0.4, 0.0]);
    assert_eq!(chunk.colors[..3], [30, 20, 10]);
    assert_eq!(chunk.holes, 1 << 63 | 1 << 10);
    assert!(chunk.impassable && chunk.shadow_at([0.0, 0.0]) && !chunk.shadow_at([0.02, 0.0]));
    assert_eq!(chunk.liquid_at([3.5 / 8.0, 5.5 / 8.0]), Some((11.0, 5)));
}

#[test]
fn placements_are_in_world_coordinates() {
    let [model, building] = &rich_tile().parse().placements[..] else { panic!("two placements") };
    assert_eq!((model.building, model.path.as_str(), model.id, model.bounds), (false, "world/tree.m2", 7, None));
    assert_eq!(rounded(model.position), [1066.67, 66.67, 5.0]);
    assert_eq!((building.building, building.path.as_str()), (true, "world/inn.wmo"));
    assert_eq!(building.bounds.unwrap().map(rounded), [[1046.67, 56.67, 0.0], [1086.67, 76.67, 30.0]]);
}

#[test]
fn a_split_tile_keeps_its_ground_when_the_other_files_are_missing_or_broken() {
    let [root, tex, _] = rich_tile().split();
    for (tex, obj, causes) in [
        (None, None, &["its _tex0 file is missing"][..]),
        (Some(&tex[..999]), Some(&b"<html>"[..]), &["its _tex0 file is unreadable", "its _obj0 file is unreadable"]),
    ] {
        let tile = Tile::parse(AdtFiles { root: &root, tex, obj }, None).unwrap();
        let faults = if tex.is_some() { &tile.errors } else { &tile.warnings };
        assert_eq!(faults.len(), causes.len());
        assert!(faults.iter().zip(causes).all(|(fault, cause)| fault.starts_with(cause)));
        let chunk = &tile.chunks[TileSpec::CHUNK];
        assert_eq!((chunk.heights[9], chunk.layers.len()), (104.0, 0));
    }
}

#[test]
fn heights_follow_the_fan_of_four_triangles() {
    let chunk = chunk_of(ChunkSpec { base_height: 1.0, bumps: vec![(9, 4.0), (1, 8.0)], ..ChunkSpec::default() });
    let in_first_cell = [[0.5, 0.5], [1.0, 0.0], [0.5, 0.25], [0.75, 0.5], [0.25, 0.5], [0.5, 0.75], [0.75, 0.25]];
    assert_eq!(in_first_cell.map(|t| chunk.height_at(t.map(|t| t / 8.0))), [5.0, 9.0, 5.0, 5.0, 3.0, 3.0, 7.0]);
}

#[test]
fn a_coarse_hole_is_four_cells() {
    // A converted tile can keep the flag for fine holes.
    for flags in [0, 0x10000] {
        let chunk = chunk_of(ChunkSpec { flags, coarse_holes: 1 << 6, ..ChunkSpec::default() });
        assert_eq!(chunk.holes, 0b11 << 20 | 0b11 << 28);
        assert!(chunk.is_hole([0.55, 0.3]) && !chunk.is_hole([0.3, 0.55]));
    }
}

#[test]
fn a_tile_tells_its_own_alpha_depth_and_the_wdt_decides_otherwise() {
    for wdt in [None, Some(false), Some(true)] {
        let is_big = |chunk| parse_whole(&TileSpec::of(chunk).whole(), wdt).unwrap().big_alpha;
        assert!(!is_big(ChunkSpec::painted(0x100, vec![0; 2048])));
        assert!(is_big(ChunkSpec::painted(0x100, vec![0; 4096])));
        assert!(is_big(ChunkSpec::painted(0x300, [0xc0, 0].repeat(64))));
        assert_eq!(is_big(ChunkSpec::default()), wdt == Some(true));
    }
}

#[test]
fn four_bit_layers_mix_in_order() {
    let layers = vec![(0, 0, vec![]), (1, 0x100, vec![0xff; 2048]), (0, 0x100, vec![0x33; 2048])];
    assert_eq!(
        rounded(chunk_of(ChunkSpec { layers, ..ChunkSpec::default() }).weights_at([0.5; 2], false)),
        [0.0, 0.8, 0.2, 0.0]
    );
}

#[test]
fn the_last_row_and_column_are_repaired_unless_the_chunk_says_not_to() {
    let (mut nibbles, mut shadow) = (vec![0; 2048], vec![0; 512]);
    (nibbles[62 * 32 + 31], shadow[62 * 8 + 7]) = (0x0f, 0x40);
    for (flags, corner) in [(0x1, 255), (0x8001, 0)] {
        let chunk = chunk_of(ChunkSpec { flags, shadow: shadow.clone(), ..ChunkSpec::painted(0x100, nibbles.clone()) });
        assert_eq!([62 * 64 + 62, 62 * 64 + 63, 4094, 4095].map(|at| chunk.alphas[at]), [255, corner, corner, corner]);
        assert_eq!(chunk.shadow_at([1.0, 1.0]), corner != 0);
    }
}

#[test]
fn runs_are_copied_or_repeated_and_cut_at_the_end() {
    let chunk = chunk_of(ChunkSpec::painted(0x300, [vec![3, 7, 8, 9], [0xff, 5].repeat(33)].concat()));
    assert_eq!(chunk.alphas, [vec![7, 8, 9], vec![5; 4093]].concat());
}

#[test]
fn runs_of_every_length_leave_nothing_behind_them() {
    let (mut runs, mut expected) = (Vec::new(), Vec::new());
    for length in (0..=127).map(|nth: u8| nth.wrapping_mul(37) & 127) {
        let copied: Vec<u8> = (1..=length).collect();
        runs.extend([&[0x80 | length, 200, length], &copied[..]].concat());
        expected.extend([vec![200; length.into()], copied].concat());
    }
    assert_eq!(chunk_of(ChunkSpec::painted(0x300, runs)).alphas, expected[..4096]);

    let cut_off = TileSpec::of(ChunkSpec::painted(0x300, vec![0x83, 9, 5, 1])).parse();
    assert_eq!(cut_off.chunks[TileSpec::CHUNK].alphas, [vec![9; 3], vec![0; 4093]].concat());
}

#[test]
fn a_later_layer_without_a_blend_map_is_opaque() {
    assert_eq!(chunk_of(ChunkSpec::painted(0, vec![])).alphas, [255; 4096]);
}

#[test]
fn textures_can_go_by_number_and_can_refuse_specular() {
    let texture_sections = Some(vec![section("MDID", &words(&[123, 456])), section("MTXF", &words(&[0, 1]))]);
    let tile = parse_split(&TileSpec { texture_sections, ..rich_tile() }.split()).unwrap();
    let textures: Vec<_> = tile.textures.iter().map(|texture| (texture.path.as_str(), texture.no_specular)).collect();
    assert_eq!((tile.textures_by_number, textures), (true, vec![("#123", false), ("#456", true)]));
}

#[test]
fn a_lapse_in_one_chunk_is_named_and_the_tile_still_reads() {
    let with_layers = |layers| ChunkSpec { layers, ..ChunkSpec::default() };
    for (chunk, cause, layers) in [
        (with_layers(vec![(0, 0, vec![]), (9, 0, vec![])]), "MCLY names texture 9", 1),
        (with_layers(vec![(0, 0, vec![]); 5]), "MCLY has more than the four", 4),
    ] {
        let tile = TileSpec::of(chunk).parse();
        assert!(
            matches!(&tile.warnings[..], [only] if only.starts_with(&format!("chunk 2,1: {cause}"))),
            "{:?}",
            tile.warnings
        );
        assert_eq!(tile.chunks[TileSpec::CHUNK].layers.len(), layers);
        crate::drawable::assert_drawable(&tile);
    }
}

#[test]
fn zeros_between_sections_are_no_fault_and_a_junk_tail_is_a_small_one() {
    let padded = TileSpec { root_sections: vec![vec![0; 13]], ..TileSpec::default() }.whole();
    assert_eq!(parse_whole(&[&padded, &[0; 5][..]].concat(), None).unwrap(), TileSpec::default().parse());
    assert_eq!(parse_whole(&[&padded, &b"junk"[..]].concat(), None).unwrap().warnings.len(), 1);
}

#[test]
fn an_unreadable_tile_says_why() {
    let whole = TileSpec::default().whole();
    for (file, cause) in [
        (&[][..], "the file is empty"),
        (b"<!doctype html>", "the file does not start with MVER"),
        (&section("MVER", &words(&[23])), "map file version 23 is not supported"),
        (&whole[..whole.len() - 100], "MCNK at byte"),
        (&whole[..12], "the tile has 0 chunks"),
    ] {
        let message = parse_whole(file, None).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}
