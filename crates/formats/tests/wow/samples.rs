//! Real files, against the values in the samples' `expected.json`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use realmview_formats::path::normalize;
use realmview_formats::wow::adt::{Chunk, Tile};
use realmview_formats::wow::blp::{Blp, BlpFormat};
use realmview_formats::wow::dbc::{self, LiquidKind};
use realmview_formats::wow::grid::{TILE_YARDS, grid_from_world};
use realmview_formats::wow::minimap;
use realmview_formats::wow::wdl::Wdl;
use realmview_formats::wow::wdt::Wdt;
use serde_json::{Value, json};

use crate::build::parse_whole;

/// Finds a sample in any letter case.
fn find(path: &str) -> Option<PathBuf> {
    let root = Path::new(&env::var_os("REALMVIEW_SAMPLES").unwrap()).join("wow");
    normalize(path).split('/').try_fold(root, |folder, name| {
        let entry = fs::read_dir(folder).ok()?.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(name));
        entry.map(|entry| entry.path())
    })
}

fn read(path: &str) -> Vec<u8> {
    fs::read(find(path).unwrap_or_else(|| panic!("no sample {path}"))).unwrap()
}

fn expected() -> Value {
    serde_json::from_slice(&read("expected.json")).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_near(actual: f32, expected: &Value, tolerance: &Value, case: &Value) {
    assert!((f64::from(actual) - number(expected)).abs() <= number(tolerance), "{actual} for {expected} in {case}");
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn maps_match() {
    let expected = expected();
    for map in list(&expected["maps"]) {
        let (root, name) = (text(&map["root"]), text(&map["map"]));
        let stem = format!("{root}/world/maps/{name}/{name}");
        let wdt = find(&format!("{stem}.wdt")).map(|path| Wdt::parse(&fs::read(path).unwrap()).unwrap());
        assert_eq!(json!(wdt.as_ref().map(|wdt| wdt.tiles.len())), map["tiles_listed"], "{root}");

        let (mut missing_textures, mut points_checked) = (BTreeSet::new(), 0);
        for counts in list(&map["tiles"]) {
            let path = format!("{stem}_{}_{}.adt", counts["tile"][0], counts["tile"][1]);
            let tile = parse_whole(&read(&path), wdt.as_ref().map(|wdt| wdt.big_alpha)).unwrap();
            assert_eq!(tile.big_alpha, map["big_alpha"], "{path}");
            assert_eq!(tile, parse_whole(&read(&path), None).unwrap(), "{path} reads the same without its WDT");
            assert_eq!(tile.errors, [""; 0], "{path}");
            let faulty: Vec<_> = tile.warnings.iter().map(|warning| warning.split(':').next().unwrap()).collect();
            assert_eq!(faulty, if root == "odd/broken-water" { &["chunk 9,13", "chunk 9,14"][..] } else { &[] });

            check_counts(&tile, counts, &expected["tolerance"]);
            for point in list(&map["points"]).iter().filter(|point| point["tile"] == counts["tile"]) {
                check_point(&tile, point, &expected["tolerance"]);
                points_checked += 1;
            }
            let used: BTreeSet<_> = tile.chunks.iter().flat_map(|chunk| &chunk.layers).map(|it| it.texture).collect();
            let paths = used.into_iter().map(|texture| tile.textures[usize::from(texture)].path.clone());
            missing_textures.extend(paths.filter(|path| find(&format!("{root}/{path}")).is_none()));
        }
        assert_eq!(points_checked, list(&map["points"]).len(), "{root}");
        assert_eq!(json!(missing_textures), map["missing_textures"], "{root}");
    }
}

fn check_counts(tile: &Tile, expected: &Value, tolerance: &Value) {
    let count = |holds: &dyn Fn(&Chunk) -> bool| tile.chunks.iter().filter(|chunk| holds(chunk)).count();
    let buildings = tile.placements.iter().filter(|placement| placement.building).count();
    let actual = json!({
        "chunks": tile.chunks.len(),
        "chunks_by_layer_count": ([0, 1, 2, 3, 4].map(|layers| count(&|chunk| chunk.layers.len() == layers))),
        "hole_chunks": count(&|chunk| chunk.holes != 0),
        "hole_cells": tile.chunks.iter().map(|chunk| chunk.holes.count_ones()).sum::<u32>(),
        "liquid_chunks": count(&|chunk| !chunk.liquids.is_empty()),
        "shadow_texels": tile.chunks.iter().flat_map(|chunk| &chunk.shadow).map(|bits| bits.count_ones()).sum::<u32>(),
        "textures": tile.textures.len(),
        "doodads": tile.placements.len() - buildings,
        "buildings": buildings,
    });
    for (name, value) in actual.as_object().unwrap() {
        assert_eq!(value, &expected[name], "{name} in {expected}");
    }
    let heights = tile.chunks.iter().flat_map(|chunk| &chunk.heights).copied();
    assert_near(heights.clone().fold(f32::MAX, f32::min), &expected["min_height"], &tolerance["height"], expected);
    assert_near(heights.fold(f32::MIN, f32::max), &expected["max_height"], &tolerance["height"], expected);
}

fn check_point(tile: &Tile, point: &Value, tolerance: &Value) {
    let in_tiles = grid_from_world(number(&point["x"]), number(&point["y"])).map(|yards| yards / TILE_YARDS);
    assert_eq!(json!(in_tiles.map(|tiles| tiles as u8)), point["tile"]);
    let (chunk, t) = tile.chunk_at(in_tiles.map(|tiles| tiles.fract() as f32));
    assert_near(chunk.height_at(t), &point["height"], &tolerance["height"], point);
    let liquid = chunk.liquid_at(t);
    assert_eq!(
        json!([chunk.is_hole(t), chunk.area, chunk.shadow_at(t), chunk.layers.len(), liquid.map(|liquid| liquid.1)]),
        json!([point["hole"], point["area"], point["shadow"], list(&point["layers"]).len(), point["liquid"]["type"]]),
        "{point}"
    );
    if let Some((height, _)) = liquid {
        assert_near(height, &point["liquid"]["height"], &tolerance["liquid_height"], point);
    }
    let layers = chunk.layers.iter().zip(chunk.weights_at(t, tile.big_alpha));
    for ((layer, weight), expected) in layers.zip(list(&point["layers"])) {
        assert_eq!(tile.textures[usize::from(layer.texture)].path, text(&expected["texture"]));
        assert_near(weight, &expected["weight"], &tolerance["weight"], point);
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn textures_match() {
    let expected = expected();
    for case in list(&expected["blp"]) {
        let file = read(text(&case["path"]));
        let blp = Blp::parse(&file).unwrap();
        let format =
            if blp.format == BlpFormat::Raw { "bgra".into() } else { format!("{:?}", blp.format).to_lowercase() };
        assert_eq!(
            json!([blp.width, blp.height, format, blp.alpha_bits, blp.mips()]),
            json!(["width", "height", "format", "alpha_bits", "mips"].map(|name| &case[name])),
        );
        for texel in list(&case["texels"]) {
            let [mip, x, y] = ["mip", "x", "y"].map(|name| number(&texel[name]) as usize);
            let at = (y * blp.mip_size(mip)[0] as usize + x) * 4;
            for (&actual, channel) in blp.rgba(mip)[at..].iter().zip(list(&texel["rgba"])) {
                assert_near(actual.into(), channel, &expected["tolerance"]["texel"], &case["path"]);
            }
        }
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn coarse_heights_and_placements_agree_with_the_tile() {
    let stem = "jade-forest/world/maps/jadeforest/jadeforest";
    let wdl = Wdl::parse(&read(&format!("{stem}.wdl"))).unwrap();
    assert_eq!(wdl.tiles.len(), 103);
    let coarse = wdl.tiles.iter().find(|tile| tile.tile == [37, 32]).unwrap();
    let tile = parse_whole(&read(&format!("{stem}_37_32.adt")), None).unwrap();
    for (index, chunk) in tile.chunks.iter().enumerate() {
        assert!((f32::from(coarse.corners[index / 16 * 17 + index % 16]) - chunk.heights[0]).abs() <= 1.5);
    }

    let on_the_ground = tile.placements.iter().filter(|placement| {
        let [x, y, z] = placement.position;
        let (chunk, t) = tile.chunk_at(grid_from_world(x.into(), y.into()).map(|it| (it / TILE_YARDS).fract() as f32));
        (chunk.height_at(t) - z).abs() < 5.0
    });
    assert!(on_the_ground.count() > tile.placements.len() / 2);
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn tables_name_the_maps_liquids_and_minimaps() {
    let title = dbc::map_title(&read("gilneas/dbfilesclient/map.dbc"), "gilneas_bg_2").unwrap().unwrap();
    assert!(title.contains("Gilneas"), "{title}");
    let liquids = dbc::liquid_types(&read("gilneas/dbfilesclient/liquidtype.dbc")).unwrap();
    let ocean = liquids.iter().find(|liquid| liquid.id == 2).unwrap();
    assert_eq!((ocean.kind, ocean.texture.as_str()), (LiquidKind::Ocean, "xtextures/ocean/ocean_h.%d.blp"));
    assert!(liquids.iter().filter(|liquid| liquid.id <= 21).all(|liquid| liquid.kind == LiquidKind::of_id(liquid.id)));

    let files = minimap::tile_files(&read("gilneas/textures/minimap/md5translate.trs"), "Gilneas_BG_2").unwrap();
    assert_eq!((files.len(), files[&[28, 29]].as_str()), (16, "dustinstaco02190.blp"));
}
