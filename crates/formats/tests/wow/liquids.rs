use realmview_formats::wow::adt::Liquid;

use crate::build::{ChunkSpec, TileSpec, floats, mclq, mh2o};

fn read(spec: &TileSpec) -> (Vec<Liquid>, Vec<String>) {
    let mut tile = spec.parse();
    (tile.chunks.swap_remove(TileSpec::CHUNK).liquids, [tile.errors, tile.warnings].concat())
}

fn with_mh2o(type_id: u16, format: u16, vertices: &[u8]) -> TileSpec {
    TileSpec { root_sections: vec![mh2o(type_id, format, vertices)], ..TileSpec::default() }
}

#[test]
fn every_vertex_format_spreads_over_the_whole_chunk() {
    let (heights, uvs, depths) = (floats(&[11.0, 12.0, 13.0, 14.0, 15.0, 16.0]), vec![99; 24], vec![1, 2, 3, 4, 5, 6]);
    let (sloped, flat, shallow, deep) = ([11.0, 12.0, 15.0, 16.0], [10.0; 4], [1, 2, 5, 6], [255; 4]);
    for (type_id, format, arrays, expected) in [
        (1, 0, vec![&heights, &depths], (sloped, shallow)),
        (3, 1, vec![&heights, &uvs], (sloped, deep)),
        (2, 2, vec![&depths], (flat, shallow)),
        (4, 3, vec![&heights, &uvs, &depths], (sloped, shallow)),
        (2, 42, vec![&depths], (flat, shallow)),
        (5, 2857, vec![&heights, &depths], (sloped, shallow)),
    ] {
        let vertices: Vec<u8> = arrays.into_iter().flatten().copied().collect();
        let (liquids, warnings) = read(&with_mh2o(type_id, format, &vertices));
        assert_eq!((liquids[0].type_id, liquids[0].cells, warnings.len()), (type_id, 1 << (5 * 8 + 3), 0));
        let probes = [0, 5 * 9 + 3, 6 * 9 + 3, 80];
        assert_eq!((probes.map(|at| liquids[0].heights[at]), probes.map(|at| liquids[0].depths[at])), expected);
    }
}

#[test]
fn a_liquid_with_unreadable_vertices_lies_flat() {
    for format in [0, 7, 2857] {
        let (liquids, warnings) = read(&with_mh2o(5, format, &[1; 6]));
        assert_eq!((&liquids[0].heights[..], warnings.len()), (&[10.0; 81][..], 1));
    }
}

#[test]
fn old_liquids_follow_the_order_of_their_flags() {
    let chunk = ChunkSpec { flags: 0x4 | 0x10, liquid: [mclq(3.0), mclq(8.0)].concat(), ..ChunkSpec::default() };
    let (liquids, warnings) = read(&TileSpec::of(chunk));
    let found: Vec<_> = liquids.iter().map(|it| (it.type_id, it.cells, it.heights[0], it.depths[0])).collect();
    assert_eq!((found, warnings.len()), (vec![(1, 0b10, 3.0, 40), (3, 0b10, 8.0, 255)], 0));
}

#[test]
fn mh2o_wins_over_an_old_copy_of_the_same_water() {
    let chunk = ChunkSpec { flags: 0x8, liquid: mclq(3.0), ..ChunkSpec::default() };
    let (liquids, _) = read(&TileSpec { chunk, ..with_mh2o(14, 2, &[0; 6]) });
    assert_eq!(liquids.iter().map(|liquid| liquid.type_id).collect::<Vec<_>>(), [14]);
}
