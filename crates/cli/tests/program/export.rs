//! `realmview export`. The browser tests put its models through the Khronos validator.

use std::io::{Cursor, Read};
use std::path::PathBuf;

use crate::heightmaps::{Desk, Image};
use crate::support::{image, library, mir_map, refusal};

/// Two flat tiles of snow, with ash over the north of them.
fn two_tiles() -> Desk {
    let desk = Desk::with("in.png", Image::from_fn([257, 129], |_, _| 0).png());
    desk.save("north.png", Image::from_fn([64; 2], |_, y| if y < 20 { u16::MAX } else { 0 }).png());
    desk.import("in.png --range 7..9 --ground snow --mask ash=north.png");
    desk
}

fn sample(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REALMVIEW_SAMPLES").unwrap()).join(path)
}

#[test]
fn the_picture_has_north_up_and_goes_on_past_a_broken_tile() {
    let desk = two_tiles();
    desk.save("root/World/Maps/Vale/Vale_32_32.adt", "broken");
    assert!(desk.run("export picture root --size 200 --out map.png").contains("Vale_32_32.adt"));
    let picture = Image::read(&desk.read("map.png"));
    assert_eq!(picture.size, [200, 100]);
    let (ash, snow) = (picture.at(50, 10), picture.at(50, 80));
    assert!(ash[1] < 90 && snow[1] > 200 && snow[3] == 255, "{ash:?} {snow:?}");
    assert_eq!(picture.at(150, 80)[3], 0);
    assert!(
        refusal(&mut desk.command("export picture root --tiles 32,32 --out no.png")).contains("no tile is readable")
    );
}

#[test]
fn a_row_with_no_tiles_stays_empty_on_any_number_of_cores() {
    let desk = two_tiles();
    for x in 31..=33 {
        desk.save(&format!("root/World/Maps/Vale/Vale_{x}_34.adt"), desk.read("root/World/Maps/Vale/Vale_31_32.adt"));
    }
    std::fs::remove_dir_all(desk.path("root/Tileset")).unwrap();
    let export = |what: &str, cores: &str| {
        let mut command = desk.command(&format!("export {what} root --out out.png --force"));
        assert!(command.env("RAYON_NUM_THREADS", cores).output().unwrap().status.success());
        desk.read("out.png")
    };
    let picture = export("picture --size 96", "1");
    assert!(picture == export("picture --size 96", "3"));
    let (picture, heights) = (Image::read(&picture), Image::read(&export("heights --range 6..8", "1")));
    assert_eq!([16, 48, 80].map(|y| [16, 80].map(|x| picture.at(x, y)[3])), [[255, 0], [0, 0], [255, 255]]);
    assert_eq!([128, 129, 255, 256, 384].map(|y| heights.at(0, y)[0]), [32768, 0, 0, 32768, 32768]);
}

#[test]
fn blend_maps_hold_the_stored_alphas_and_a_mask_for_each_texture() {
    let desk = two_tiles();
    desk.run("export blend-maps root --tiles 31,32 --out blend.zip");
    let mut zip = zip::ZipArchive::new(Cursor::new(desk.read("blend.zip"))).unwrap();
    assert_eq!(zip.len(), 5);
    let mut read = |name: &str| {
        let mut bytes = Vec::new();
        zip.by_name(&format!("31_32/{name}")).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    };
    let layers: serde_json::Value = serde_json::from_slice(&read("layers.json")).unwrap();
    assert_eq!(layers["textures"][0]["path"], "tileset/vale/ash.blp");
    let [ash, snow, alphas] = ["0-ash.png", "1-snow.png", "alphas.png"].map(|name| Image::read(&read(name)));
    assert_eq!([ash.at(500, 100), ash.at(500, 900)], [[255], [0]]);
    assert!(ash.samples.iter().zip(&snow.samples).all(|(ash, snow)| ash + snow == 255));

    let stored = &desk.tile(31, 32).chunks[4 * 16 + 3].alphas;
    assert!(stored.contains(&0) && stored.iter().any(|alpha| *alpha > 0));
    assert!((0..4096).all(|at| alphas.at(3 * 64 + at % 64, 4 * 64 + at / 64) == [stored[at].into(), 0, 0]));
}

#[test]
fn bad_requests_are_refused_and_no_file_is_replaced_unasked() {
    let desk = two_tiles();
    for (arguments, cause) in [
        ("heights root --out in.png", "--force"),
        ("heights root --out root/World/Maps/Vale/Vale.wdt --force", "must end in .png"),
        ("heights root --out a.png --map Dale", "no map called \"Dale\""),
        ("heights root --out a.png --tiles 1,1,2,2", "no tile from 1,1 to 2,2"),
        ("heights root --out a.png --size 512", "size is for"),
        ("picture root --out a.png --size 10001", "from 64 to 10000"),
        ("gltf root --out a.glb --tiles 64,0", "below 64"),
    ] {
        let message = refusal(&mut desk.command(&format!("export {arguments}")));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert!(desk.run("export heights root --out a.png --range 8..9").contains("cut off"));
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn real_heights_survive_going_out_and_in() {
    let desk = Desk::with("unused", []);
    let tile = sample("wow/jade-forest");
    assert!(desk.command("export heights --tiles 37,32 --out real.png").arg(tile).status().unwrap().success());
    desk.import("real.png --ground snow");
    let real = Image::read(&desk.read("real.png"));
    assert!(real.size == [129; 2] && real.samples.iter().max().unwrap() - real.samples.iter().min().unwrap() > 60_000);
    assert!(desk.heights().greatest_difference(&real) <= 1);
}

#[test]
fn the_widest_mir_image_is_painted_whole() {
    // It stands on the bottom cell of column 7.
    let desk = Desk::with("root/Map/0.map", mir_map(60, |nth| u16::from(nth == 7 * 60 + 59)));
    desk.save("root/Data/Objects.Lib", library(&[0], &image(2048, &vec![255; 4 * 2048 * 2048], None)));
    desk.run("export picture root --size 1440 --out map.png");
    let picture = Image::read(&desk.read("map.png"));
    let white: Vec<_> = (0..picture.size[0]).filter(|&x| picture.at(x, 900)[0] == 255).collect();
    assert_eq!(white, Vec::from_iter(7 * 24..7 * 24 + 1024));
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn a_mir_picture_at_full_size_is_the_reference() {
    let desk = Desk::with("unused", []);
    assert!(
        desk.command("export picture --map D717 --size 5000 --out map.png")
            .arg(sample("mir/crystal"))
            .status()
            .unwrap()
            .success()
    );
    let picture = Image::read(&desk.read("map.png"));
    assert_eq!(picture.size, [4800, 3200]);
    let reference = Image::read(&std::fs::read(sample("mir/reference/D717_1843_331_960x640.png")).unwrap());
    for (x, y) in (0..reference.size[1]).flat_map(|y| (0..reference.size[0]).map(move |x| (x, y))) {
        let (ours, theirs) = (picture.at(1843 + x, 331 + y), reference.at(x, y));
        assert!(ours.iter().zip(theirs).all(|(a, b)| a.abs_diff(*b) <= 1), "{ours:?} for {theirs:?} at {x},{y}");
    }
}
