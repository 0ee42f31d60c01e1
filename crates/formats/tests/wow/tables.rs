use realmview_formats::wow::dbc::{LiquidKind, liquid_types, map_title};
use realmview_formats::wow::grid::{TILE_YARDS, grid_from_world, world_from_grid};
use realmview_formats::wow::minimap::tile_files;
use realmview_formats::wow::wdl::Wdl;
use realmview_formats::wow::wdt::Wdt;

use crate::build::{dbc, wdl, wdt};

#[test]
fn the_grid_runs_against_the_world_axes() {
    let grid = grid_from_world(100.0, -700.0);
    assert_eq!(grid.map(|yards| (yards / TILE_YARDS).floor()), [33.0, 31.0]);
    assert_eq!(world_from_grid(grid).map(f64::round), [100.0, -700.0]);
}

#[test]
fn a_wdt_gives_its_flags_and_tiles() {
    for (flags, expected) in [
        (0x1, [true, false, false]),
        (0x4, [false, true, false]),
        (0x80, [false, true, false]),
        (0x200, [false, false, true]),
    ] {
        let wdt = Wdt::parse(&wdt(flags)).unwrap();
        assert_eq!(([wdt.building_only, wdt.big_alpha, wdt.textures_by_number], wdt.tiles), (expected, vec![[3, 2]]));
    }
    assert!(Wdt::parse(&wdt(0)[..9000]).unwrap_err().to_string().starts_with("MAIN at byte 60 needs 32768 bytes"));
}

#[test]
fn a_wdl_gives_the_corner_heights() {
    let tiles = Wdl::parse(&wdl()).unwrap().tiles;
    assert_eq!((tiles.len(), tiles[0].tile, &tiles[0].corners), (1, [3, 2], &(-5..284).collect()));
}

#[test]
fn liquid_types_survive_junk_in_an_edited_table() {
    let table = dbc(45, &[&[(0, 9), (3, 2), (15, 1)], &[(0, 14), (3, 77), (15, 13)]], b"\0X\\Lava.BLP\0\x000\0");
    let rows: Vec<_> = liquid_types(&table).unwrap().into_iter().map(|row| (row.id, row.kind, row.texture)).collect();
    assert_eq!(rows, [(9, LiquidKind::Magma, "x/lava.blp".into()), (14, LiquidKind::Ocean, String::new())]);
    assert!(liquid_types(&dbc(4, &[], b"")).unwrap_err().to_string().contains("4 columns"));
}

#[test]
fn liquid_kinds_are_known_without_the_table() {
    use LiquidKind::{Magma, Ocean, Slime, Water};
    assert_eq!(
        [0, 5, 6, 7, 12, 100, 19, 21, 999].map(LiquidKind::of_id),
        [Water, Water, Ocean, Magma, Slime, Ocean, Magma, Slime, Water]
    );
}

#[test]
fn a_map_title_is_in_the_first_language_that_has_one() {
    let table = dbc(66, &[&[(1, 1), (7, 6)]], "\0Vale\0Vallée\0".as_bytes());
    assert_eq!(map_title(&table, "VALE").unwrap().as_deref(), Some("Vallée"));
    assert_eq!(map_title(&table, "other").unwrap(), None);
}

#[test]
fn a_minimap_list_reads_however_it_was_typed() {
    let expected = [([3, 12], "a.blp".to_owned()), ([4, 12], "b c.blp".to_owned())].into();
    for text in [
        "dir: Vale\nVale\\map03_12.blp\ta.blp\nVale\\map4_12.blp\tb c.blp\nVale2\\map5_5.blp\tc.blp\n",
        "\u{feff}VALE/MAP3_12.BLP\tA.BLP\t\r\n\r\n  vale\\map04_12.blp   b c.blp \r\nvale\\map64_1.blp\td.blp",
        "Vale\\map3_12.blp\told.blp\rVale\\map3_12.blp\ta.blp\rVale\\map4_12.blp\tb c.blp\r",
    ] {
        assert_eq!(tile_files(text.as_bytes(), "vale").unwrap(), expected);
    }
    assert!(tile_files(b"\xff\xfeV\0a\0", "vale").unwrap_err().to_string().contains("UTF-8"));
}
