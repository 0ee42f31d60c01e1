use std::path::{Path, PathBuf};

use glam::IVec2;
use realmview_formats::mir::server::{Daylight, ServerData, ServerFile};
use realmview_formats::mir::{Art, Container, FrameSet, Rect};
use serde_json::{Value, json};

use crate::{LibraryFiles, whole_map};

fn sample(path: &str) -> PathBuf {
    Path::new(&std::env::var("REALMVIEW_SAMPLES").unwrap()).join("mir").join(path)
}

fn expected(part: &str) -> serde_json::Map<String, Value> {
    let all: Value = serde_json::from_slice(&std::fs::read(sample("expected.json")).unwrap()).unwrap();
    all[part].as_object().unwrap().clone()
}

fn library(path: &str) -> LibraryFiles {
    let path = sample(path);
    let container = Container::ALL.into_iter().find(|it| path.extension().unwrap() == it.extensions().0).unwrap();
    let index = container.extensions().1.map(|extension| {
        let read = |extension: &str| std::fs::read(path.with_extension(extension));
        read(extension).or_else(|_| read(&extension.to_uppercase())).unwrap()
    });
    LibraryFiles { container, images: std::fs::read(path).unwrap(), index }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn maps_hold_the_expected_cells() {
    for (path, expected) in expected("maps") {
        let file = std::fs::read(sample(&path)).unwrap();
        let (header, cells) = whole_map(&file).unwrap();
        let size = header.bounds().size();
        assert_eq!(
            json!([header.map_type as u8, size.x, size.y]),
            json!([expected["type"], expected["width"], expected["height"]]),
            "{path}"
        );
        for expected in expected["cells"].as_array().unwrap() {
            let at = IVec2::from(["x", "y"].map(|axis| expected[axis].as_i64().unwrap() as i32));
            let cell = cells.get(at).unwrap();
            let art = |art: Option<Art>| art.map(|art| json!({"library": art.library.number(), "image": art.image}));
            let actual = json!({
                "x": at.x, "y": at.y, "back": art(cell.back), "middle": art(cell.middle), "front": art(cell.front),
                "blocked": cell.blocked, "door": cell.door, "light": cell.light,
            });
            assert_eq!(&actual, expected, "{path}");
            let piece = header.cells_in_file(Rect::at(at - 1, IVec2::new(3, 4)), &file).unwrap();
            assert_eq!(piece.get(at), Some(cell), "{path}, read in part");
        }
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn libraries_hold_the_expected_images() {
    for (path, expected) in expected("libraries") {
        let files = library(&path);
        assert_eq!(files.header().unwrap().count, expected["count"], "{path}");
        for expected in expected["images"].as_array().unwrap() {
            let index = expected["index"].as_u64().unwrap() as u32;
            let actual = files.image(index).unwrap().map_or(json!({"index": index, "empty": true}), |image| {
                let (shape, crc32) = (image.shape, format!("{:08x}", crc32fast::hash(image.rgba.as_flattened())));
                json!({"index": index, "width": shape.width, "height": shape.height, "x": shape.x, "y": shape.y, "crc32": crc32})
            });
            assert_eq!(&actual, expected, "{path}");
        }
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn every_image_of_the_original_libraries_decodes() {
    for path in expected("libraries").keys().filter(|path| path.starts_with("libraries/")) {
        let files = library(path);
        for slot in 0..files.header().unwrap().count {
            let image = files.image(slot).unwrap_or_else(|error| panic!("{path}, image {slot}: {error}"));
            assert!(image.is_none_or(|image| image.rgba.len() as i32 == image.shape.size().element_product()));
        }
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn the_guard_has_its_own_frame_set() {
    let files = library("crystal/Data/Monster/000.Lib");
    let range = files.header().unwrap().frame_set_range().unwrap();
    let walk = FrameSet::parse(&files.images[range.start as usize..range.end as usize]).unwrap().walk.unwrap();
    assert_eq!((walk.start, walk.count, walk.stride), (64, 6, 8));
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn server_files_give_every_line() {
    let parse = |file, name: &str| {
        ServerData::parse(file, &encoding_rs::GBK.decode(&std::fs::read(sample(&format!("envir/{name}"))).unwrap()).0)
    };
    let mut data = parse(ServerFile::MapInfo, "MapInfo.txt");
    data.append(parse(ServerFile::MonGen, "MonGen.txt"));
    data.append(parse(ServerFile::Merchant, "MerChant.txt"));
    assert_eq!([data.maps.len(), data.portals.len(), data.spawns.len(), data.merchants.len()], [370, 1624, 3091, 156]);
    assert_eq!(data.spawns.iter().filter(|spawn| spawn.place.map == "h003").count(), 36);
    assert_eq!(data.merchants.iter().filter(|merchant| merchant.place.map == "h003").count(), 3);
    let tomb = data.maps.iter().find(|map| map.id == "d71625").unwrap();
    assert_eq!((tomb.title.as_str(), tomb.daylight), ("石墓阵", Daylight::AlwaysNight));
    assert_eq!(data.garbled_name(), None);
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn libraries_are_cut_down_to_the_images_kept() {
    for (path, expected) in expected("libraries") {
        let whole = library(&path);
        let count = whole.header().unwrap().count;
        let listed = expected["images"].as_array().unwrap().iter().map(|it| it["index"].as_u64().unwrap() as u32);
        let kept: Vec<u32> = listed.step_by(2).collect();
        let cut = whole.cut(kept.iter().copied());
        assert_eq!(cut.header().unwrap().count, count, "{path}");
        assert!(cut.images.len() < whole.images.len(), "{path}");
        for slot in 0..count {
            let image = if kept.contains(&slot) { whole.image(slot) } else { Ok(None) };
            assert!(cut.image(slot) == image, "{path}, image {slot}");
        }
    }
}
