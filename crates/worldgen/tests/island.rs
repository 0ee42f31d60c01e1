//! Reads the generated island back with the viewer's parsers.

mod support;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use glam::Vec3;
use realmview_formats::wow::{
    adt::{AdtFiles, Chunk, Tile},
    blp::Blp,
    dbc,
    grid::{CELL_YARDS, TILE_YARDS, grid_from_world},
    minimap,
    wdl::Wdl,
    wdt::Wdt,
};
use realmview_worldgen::island;
use support::{Files, generated};

const FIRST_TILE: usize = 28;
const CHUNKS: usize = 8 * 16;

static FILES: LazyLock<Files> = LazyLock::new(|| generated(island::generate));
static TILES: LazyLock<BTreeMap<[u8; 2], Tile>> = LazyLock::new(|| {
    let wdt = Wdt::parse(&FILES["world/maps/island/island.wdt"]).expect("the WDT parses");
    let parse = |[x, y]: [u8; 2]| {
        let root = &FILES[&format!("world/maps/island/island_{x}_{y}.adt")];
        Tile::parse(AdtFiles { root, tex: None, obj: None }, Some(wdt.big_alpha)).expect("the tile parses")
    };
    wdt.tiles.iter().map(|tile| (*tile, parse(*tile))).collect()
});

/// By column and row over the whole island.
fn chunk(column: usize, row: usize) -> (&'static Tile, &'static Chunk) {
    let tile = &TILES[&[column, row].map(|chunk| (FIRST_TILE + chunk / 16) as u8)];
    (tile, &tile.chunks[row % 16 * 16 + column % 16])
}

fn chunks() -> impl Iterator<Item = &'static Chunk> {
    TILES.values().flat_map(|tile| &tile.chunks)
}

fn chunk_under(x: f32, y: f32) -> (&'static Chunk, [f32; 2]) {
    let grid = grid_from_world(x.into(), y.into()).map(|yards| yards / TILE_YARDS);
    TILES[&grid.map(|tiles| tiles as u8)].chunk_at(grid.map(|tiles| tiles.fract() as f32))
}

fn square(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side * side).map(move |index| (index % side, index / side))
}

/// Calls `check` for each pair of coinciding samples of neighbouring chunks, which have `side` samples each way.
fn along_borders(side: usize, check: impl Fn([(&'static Tile, &'static Chunk, usize, usize); 2]) -> bool) {
    for (before, across) in square(CHUNKS).filter(|(before, _)| before + 1 < CHUNKS) {
        let [west, east] = [before, before + 1].map(|column| chunk(column, across));
        let [north, south] = [before, before + 1].map(|row| chunk(across, row));
        for at in 0..side {
            assert!(check([(west.0, west.1, side - 1, at), (east.0, east.1, 0, at)]), "east of {before}, {across}");
            assert!(
                check([(north.0, north.1, at, side - 1), (south.0, south.1, at, 0)]),
                "south of {across}, {before}"
            );
        }
    }
}

#[test]
fn a_second_run_writes_the_same_bytes() {
    let again = generated(island::generate);
    assert!(again.keys().eq(FILES.keys()));
    for (path, bytes) in again {
        assert!(FILES[&path] == bytes, "{path} differs");
    }
}

#[test]
fn every_tile_parses_without_a_warning() {
    assert_eq!(TILES.len(), 64);
    for (id, tile) in TILES.iter() {
        assert_eq!([&tile.errors[..], &tile.warnings].concat(), [""; 0], "tile {id:?}");
    }
}

#[test]
fn vertices_agree_across_borders() {
    along_borders(9, |pair| {
        let [a, b] = pair.map(|(_, chunk, column, row)| {
            let vertex = 17 * row + column;
            let triple = 3 * vertex..3 * vertex + 3;
            (chunk.heights[vertex], &chunk.normals[triple.clone()], chunk.colors.get(triple).unwrap_or(&[127; 3]))
        });
        a == b
    });
}

#[test]
fn blend_and_shadow_maps_agree_across_borders() {
    along_borders(64, |pair| {
        let [a, b] = pair.map(|(tile, chunk, column, row)| {
            let texel = 64 * row + column;
            let alphas = || chunk.alphas.iter().skip(texel).step_by(64 * 64).map(|alpha| i32::from(*alpha));
            let weights = std::iter::once(255 - alphas().sum::<i32>()).chain(alphas());
            let textures = chunk.layers.iter().map(|layer| &tile.textures[usize::from(layer.texture)].path);
            let showing: Vec<_> = textures.zip(weights).filter(|(_, weight)| *weight != 0).collect();
            (showing, chunk.shadow.get(texel / 8).is_some_and(|bits| bits >> (texel % 8) & 1 == 1))
        });
        a == b
    });
}

#[test]
fn no_liquid_ends_in_mid_air() {
    let surface = |column: usize, row: usize| {
        let chunk = chunk(column / 8, row / 8).1;
        chunk.liquids.iter().find(|liquid| liquid.cells >> (row % 8 * 8 + column % 8) & 1 == 1)
    };
    for (column, row) in square(8 * CHUNKS - 1) {
        // The four cells that share a corner, each with that corner's place in its own chunk.
        let levels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(east, south)| {
            let corner = ((row + south) % 8 + 1 - south) * 9 + (column + east) % 8 + 1 - east;
            surface(column + east, row + south).map(|liquid| liquid.heights[corner])
        });
        let ground = chunk(column / 8, row / 8).1.heights[17 * (row % 8 + 1) + column % 8 + 1];
        let tops = levels.map(|level| level.unwrap_or(ground).max(ground));
        assert!(tops.iter().all(|top| (top - tops[0]).abs() < 0.1), "{tops:?} at the corner of cell {column}, {row}");
    }
}

#[test]
fn normals_point_away_from_the_ground() {
    let agreement = chunks().map(|chunk| {
        let height = |column: usize, row: usize| chunk.heights[17 * row + column];
        let [falling, rising] = [height(5, 5) - height(4, 4), height(5, 4) - height(4, 5)];
        let [to_north, to_west] = [(falling - rising) / 2.0, (falling + rising) / 2.0];
        let stored =
            Vec3::from_array([0, 1, 2].map(|axis| chunk.normals[3 * (17 * 4 + 13) + axis].cast_signed().into()));
        stored.normalize().angle_between(Vec3::new(to_north, to_west, CELL_YARDS as f32)).to_degrees()
    });
    let mean_degrees = agreement.sum::<f32>() / (CHUNKS * CHUNKS) as f32;
    assert!(mean_degrees < 3.0, "{mean_degrees}");
}

#[test]
fn it_uses_every_terrain_feature() {
    assert_eq!(chunks().map(|chunk| chunk.layers.len()).collect::<BTreeSet<_>>(), [1, 2, 3, 4].into());
    let liquids = || chunks().flat_map(|chunk| &chunk.liquids);
    assert_eq!(liquids().map(|liquid| liquid.type_id).collect::<BTreeSet<_>>(), [1, 2, 3, 4].into());
    assert!([0, 100, 255].iter().all(|depth| liquids().any(|liquid| liquid.depths.contains(depth))));
    assert!(chunks().flat_map(|chunk| &chunk.layers).any(|layer| layer.flags & 0xC0 == 0xC0), "scrolls and glows");
    assert!(chunks().any(|chunk| chunk.impassable));
    assert!(chunks().any(|chunk| !chunk.shadow.is_empty()));
    assert!(chunks().any(|chunk| !chunk.colors.is_empty()));
    assert_eq!(chunks().map(|chunk| chunk.area).collect::<BTreeSet<_>>().len(), 12);
    assert_eq!(dbc::map_title(&FILES["dbfilesclient/map.dbc"], "island").unwrap().as_deref(), Some("Hornhaven"));
}

#[test]
fn models_stand_on_the_ground_and_each_mine_has_a_hole() {
    let placements: Vec<_> = TILES.values().flat_map(|tile| &tile.placements).collect();
    for placement in &placements {
        let [x, y, z] = placement.position;
        let (chunk, t) = chunk_under(x, y);
        assert!((chunk.height_at(t) - z).abs() < 1.5, "{} at {x}, {y}", placement.path);
        assert_eq!(chunk.is_hole(t), placement.building);
    }
    assert!(placements.iter().any(|placement| !placement.building));
    assert_eq!(chunks().filter(|chunk| chunk.holes != 0).count(), 3);
}

#[test]
fn the_horizon_matches_the_tiles() {
    let wdl = Wdl::parse(&FILES["world/maps/island/island.wdl"]).unwrap();
    assert_eq!(wdl.tiles.len(), TILES.len());
    for coarse in &wdl.tiles {
        for (column, row) in square(17) {
            let (chunk, t) = TILES[&coarse.tile].chunk_at([column as f32 / 16.0, row as f32 / 16.0]);
            assert!((chunk.height_at(t) - f32::from(coarse.corners[17 * row + column])).abs() <= 0.51);
        }
    }
}

#[test]
fn every_texture_has_all_its_mips_and_no_broad_blotches() {
    for path in TILES.values().flat_map(|tile| &tile.textures).map(|texture| &texture.path).collect::<BTreeSet<_>>() {
        let blp = Blp::parse(&FILES[path]).unwrap();
        assert_eq!(blp.mip_size(blp.mips() - 1), [1, 1], "{path}");
        let quarters = blp.rgba(blp.mips() - 2);
        let greens = || quarters.iter().skip(1).step_by(4);
        assert!(greens().max().unwrap() - greens().min().unwrap() <= 4, "{path} would repeat as a grid");
    }
}

#[test]
fn rock_and_ice_have_specular_masks() {
    for name in ["rock", "ice", "snow"] {
        let rgba = Blp::parse(&FILES[&format!("tileset/island/{name}_s.blp")]).unwrap().rgba(0);
        let mask = || rgba.iter().skip(3).step_by(4);
        assert!(mask().max().unwrap() - mask().min().unwrap() > 100, "{name}");
    }
}

#[test]
fn every_tile_has_a_minimap() {
    let listed = minimap::tile_files(&FILES["textures/minimap/md5translate.trs"], "island").unwrap();
    assert!(listed.keys().eq(TILES.keys()));
    for name in listed.values() {
        assert_eq!(Blp::parse(&FILES[&format!("textures/minimap/{name}")]).unwrap().mip_size(0), [256, 256]);
    }
}

#[test]
fn the_opening_view_looks_from_above_the_sea_at_land() {
    let start: BTreeMap<String, [f32; 3]> =
        serde_json::from_slice(&FILES["world/maps/island/island.start.json"]).unwrap();
    let [below_eye, below_target] = [start["eye"], start["target"]].map(|[x, y, _]| {
        let (chunk, t) = chunk_under(x, y);
        chunk.height_at(t)
    });
    assert!(below_eye < 0.0 && start["eye"][2] > 10.0 && below_target > 0.0);
}

#[test]
fn the_tiles_around_the_opening_view_stay_small() {
    let size = |(column, row)| FILES[&format!("world/maps/island/island_{}_{}.adt", 31 + column, 33 + row)].len();
    let bytes: usize = square(3).map(size).sum();
    assert!(bytes < 9_000_000, "every visitor waits for these {bytes} bytes");
}
