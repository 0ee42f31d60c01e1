//! `realmview import`.

use std::fs;

use png::{BitDepth, ColorType};
use realmview_formats::path;
use realmview_formats::wow::adt::Tile;

use crate::heightmaps::{Desk, Image, png_of};
use crate::support::refusal;

/// One plain texture, for the tests that are not about the painting.
const QUICK: &str = "--ground snow";

/// The share that the textures with `word` in their names have at a point of the tile.
fn weight(tile: &Tile, t: [f32; 2], word: &str) -> f32 {
    let (chunk, t) = tile.chunk_at(t);
    let layers = chunk.layers.iter().zip(chunk.weights_at(t, tile.big_alpha));
    let is_named = |texture: u16| path::split(&tile.textures[usize::from(texture)].path).1.contains(word);
    layers.filter(|(layer, _)| is_named(layer.texture)).map(|(_, weight)| weight).sum()
}

#[test]
fn heights_come_back_as_they_went_in_and_tiles_meet() {
    let hills = Image::hills([200, 131]);
    let desk = Desk::with("in.png", hills.png());
    desk.import("in.png --range -40..260");
    assert!(desk.heights().greatest_difference(&hills) <= 1);

    let (west, east, south) = (desk.tile(31, 31), desk.tile(32, 31), desk.tile(31, 32));
    let (chunk, t) = west.chunk_at([40.0 / 128.0, 7.0 / 128.0]);
    assert!((chunk.height_at(t) - (-40.0 + 300.0 * f32::from(hills.at(40, 7)[0]) / 65535.0)).abs() < 0.001);
    for along in (0..=1008).map(|texel| texel as f32 / 1008.0) {
        for (here, other, there) in [([1.0, along], &east, [0.0, along]), ([along, 1.0], &south, [along, 0.0])] {
            let height = |(chunk, t): (&realmview_formats::wow::adt::Chunk, _)| chunk.height_at(t);
            assert!((height(west.chunk_at(here)) - height(other.chunk_at(there))).abs() < 1e-4);
            for word in ["grass", "rock", "snow", "sand"] {
                assert!((weight(&west, here, word) - weight(other, there, word)).abs() < 0.07, "{word} at {here:?}");
            }
        }
    }
    assert!(desk.path("root/World/Maps/Vale/Vale.wdt").exists() && desk.path("root/World/Maps/Vale/Vale.wdl").exists());

    assert!(desk.run("check root").contains("no problems"));

    let printed = desk.run(&format!("import back.png --out again --name Vale {QUICK}"));
    assert!(printed.contains("height range -40..260"), "{printed}");
}

#[test]
fn slope_and_height_choose_the_textures_and_the_sea_fills_the_low_ground() {
    // From the west: sea floor, beach, plain, cliff, high plateau.
    let yards = |x: usize| {
        [(0, -8.0), (16, 0.5), (32, 20.0), (64, 20.0), (84, 220.0), (129, 220.0)]
            .windows(2)
            .find(|ends| x < ends[1].0)
            .map(|ends| ends[0].1 + (ends[1].1 - ends[0].1) * (x - ends[0].0) as f32 / (ends[1].0 - ends[0].0) as f32)
    };
    let desk = Desk::with(
        "in.png",
        Image::from_fn([129; 2], |x, _| ((yards(x).unwrap() + 8.0) / 228.0 * 65535.0) as u16).png(),
    );
    desk.import("in.png --range=-8..220");
    let tile = desk.tile(32, 32);
    let at = |x: f32| [x / 128.0, 0.5];
    let plants: f32 = ["grass", "meadow", "forest"].map(|word| weight(&tile, at(48.0), word)).iter().sum();
    let expected =
        [weight(&tile, at(15.0), "sand"), plants, weight(&tile, at(70.0), "rock"), weight(&tile, at(115.0), "snow")];
    assert!(expected.iter().all(|weight| *weight > 0.9), "{expected:?}");
    let sea = |x| tile.chunk_at(at(x)).0.liquid_at(tile.chunk_at(at(x)).1).map(|(level, _)| level);
    assert_eq!((sea(5.0), sea(48.0)), (Some(0.0), None));
    for texture in &tile.textures {
        let names = fs::read_dir(desk.path("root/Tileset/Vale")).unwrap();
        let is_it = |name: String| format!("tileset/vale/{}", name.to_lowercase()) == texture.path;
        assert!(names.map(|entry| entry.unwrap().file_name().into_string().unwrap()).any(is_it), "{texture:?}");
    }
}

#[test]
fn masks_paint_over_the_ground_at_any_size() {
    let desk = Desk::with("in.png", Image::from_fn([129; 2], |_, _| 0).png());
    desk.save("north.png", Image::from_fn([40; 2], |_, y| if y < 10 { u16::MAX } else { 0 }).png());
    let splat: Vec<u8> = (0..64).flat_map(|at| [[255, 0, 0], [0; 3], [0; 3], [0, 255, 0]][at % 8 / 2]).collect();
    desk.save("splat.png", png_of([8; 2], ColorType::Rgb, BitDepth::Eight, &splat));
    desk.import("in.png --ground snow --mask mud,Sand=splat.png --mask ash=north.png --sea-level 3");
    let tile = desk.tile(32, 32);
    for (t, word) in [([0.05, 0.7], "mud"), ([0.5, 0.7], "snow"), ([0.95, 0.7], "sand"), ([0.05, 0.1], "ash")] {
        assert!(weight(&tile, t, word) > 0.99, "{word}");
    }
    assert_eq!(tile.chunks[0].liquid_at([0.5; 2]).unwrap().0, 3.0);
}

#[test]
fn raw_and_8_bit_files_give_the_same_ground() {
    let (square, wide) = (Image::hills([33; 2]), Image::hills([50, 20]));
    let desk = Desk::with("square.RAW", square.bytes(u16::to_le_bytes));
    desk.save("wide.r16", wide.bytes(u16::to_be_bytes));
    desk.save("eight.png", png_of(wide.size, ColorType::Grayscale, BitDepth::Eight, &wide.high_bytes()));
    let eight = Image { size: wide.size, samples: wide.samples.iter().map(|sample| (sample >> 8) * 257).collect() };
    for (arguments, expected, tolerance) in
        [("square.RAW", &square, 1), ("wide.r16 --size 50x20 --byte-order big", &wide, 1), ("eight.png", &eight, 129)]
    {
        desk.import(&format!("{arguments} {QUICK}"));
        assert!(desk.heights().greatest_difference(expected) <= tolerance, "{arguments}");
    }
}

#[test]
fn scale_spreads_the_pixels() {
    let desk = Desk::with("in.png", Image::from_fn([3, 2], |x, _| [0, 50_000, 10_000][x]).png());
    desk.import(&format!("in.png --scale 125 {QUICK}"));
    let back = desk.heights();
    assert_eq!((back.size, [0, 30, 60].map(|x| back.at(x, 9)[0])), ([61, 31], [0, 50_000, 10_000]));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_nothing_is_written() {
    let good = Image::hills([9; 2]).png();
    let desk = Desk::with("in.png", &good);
    desk.save("cut.png", &good[..good.len() / 2]);
    desk.save("long.png", Image::from_fn([8194, 2], |_, _| 0).png());
    desk.save("colour.png", png_of([2; 2], ColorType::Rgb, BitDepth::Eight, &[1, 2, 3].repeat(4)));
    desk.save("either.raw", [0; 64 * 64]);
    desk.save("odd.raw", [0; 1001]);
    desk.save("empty.raw", []);
    desk.save("mac.raw", Image::hills([64; 2]).bytes(u16::to_be_bytes));
    desk.save("dem.tif", [0; 8]);
    for (arguments, cause) in [
        ("absent.png", "absent.png"),
        ("cut.png", "not a readable PNG"),
        ("long.png", "limit is 8193"),
        ("colour.png", "must be grey"),
        ("either.raw", "could be 64x64 pixels of 8 bits"),
        ("odd.raw", "give --size"),
        ("odd.raw --size 20x20", "take 800 at 16 bits"),
        ("odd.raw --size 99999999999x99999999999", "limit is 8193"),
        ("empty.raw", "at least 2"),
        ("mac.raw", "--byte-order big"),
        ("dem.tif", "a heightmap is a .png"),
        ("in.png --bits 8", "for RAW files"),
        ("in.png --scale 9000", "lower --scale"),
        ("in.png --range 5..5", "above LOW"),
        ("in.png --range 0..NaN", "a height is a number"),
        ("in.png --mask tarmac=in.png", "there are Grass"),
        ("in.png --mask rock,snow=in.png", "it has 1"),
    ] {
        let message = refusal(&mut desk.command(&format!("import {arguments} --out root --name Vale")));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    for name in ["", "..", "../up", "a/b", "a\\b", "/absolute", "c:", ".hidden", " padded", &"n".repeat(65)] {
        assert!(refusal(desk.command("import in.png --out root --name").arg(name)).contains("a name is"), "{name}");
    }
    assert!(!desk.path("root").exists());
}

#[test]
fn it_replaces_only_its_own_unchanged_files() {
    let desk = Desk::with("wide.png", Image::hills([140, 9]).png());
    desk.save("small.png", Image::hills([9; 2]).png());
    desk.import(&format!("wide.png {QUICK}"));
    desk.save("root/World/Maps/Vale/notes.txt", "mine");
    desk.import(&format!("small.png {QUICK}"));
    assert!(!desk.path("root/World/Maps/Vale/Vale_31_32.adt").exists());
    assert_eq!(desk.read("root/World/Maps/Vale/notes.txt"), b"mine");

    for (out, file) in
        [("root", "World/Maps/Vale/Vale_32_32.adt"), ("a", "world/maps/VALE/vale.WDT"), ("b", "Tileset/Vale/Snow.blp")]
    {
        desk.save(&format!("{out}/{file}"), "mine");
        let message = refusal(&mut desk.command(&format!("import small.png --out {out} --name Vale")));
        assert!(message.contains(path::split(file).1) && message.contains("not from an import"), "{message}");
        assert_eq!(desk.read(&format!("{out}/{file}")), b"mine");
    }
    assert_eq!(fs::read_dir(desk.path("a")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn it_follows_no_link_out_of_its_folder() {
    let desk = Desk::with("in.png", Image::hills([9; 2]).png());
    ["root", "elsewhere"].iter().for_each(|folder| fs::create_dir(desk.path(folder)).unwrap());
    std::os::unix::fs::symlink(desk.path("elsewhere"), desk.path("root/World")).unwrap();
    assert!(refusal(&mut desk.command("import in.png --out root --name Vale")).contains("is a link"));
    assert_eq!(fs::read_dir(desk.path("elsewhere")).unwrap().count(), 0);
}
