//! The parsers of Mir files.

use realmview_formats::mir::server::{ServerData, ServerFile};
use realmview_formats::mir::{Cell, Container, FileStart, FrameSet, Library, MapHeader, Rect, Shape, draw};

use super::build::words;
use super::mir_build::{LibraryFiles, libraries, maps, whole_map};
use crate::seed::{Seed, Site, Target, word};

/// A few bytes can stand for a clear image of the largest size, and its mask: 16 MiB each.
pub const LARGEST_IMAGES_MIB: u64 = 50;

pub fn targets(site: Site) -> Vec<Target> {
    let all_maps = maps::built().into_iter().map(|file| map("a built map", file)).chain([town(site)]);
    vec![
        Target { name: "mir-map", inputs_a_round: 3000, allowed_mib: 1, seeds: all_maps.collect() },
        Target {
            name: "mir-library",
            inputs_a_round: 5000,
            allowed_mib: LARGEST_IMAGES_MIB,
            seeds: all_libraries(site),
        },
        Target { name: "mir-frames", inputs_a_round: 1000, allowed_mib: 0, seeds: vec![frames()] },
        Target { name: "mir-server", inputs_a_round: 2000, allowed_mib: 1, seeds: server_files(site) },
    ]
}

/// Four by three cells of the town, from one that has both a ground tile and an object.
pub fn town(site: Site) -> Seed {
    let file = site("data/Map/town.map");
    let (header, cells) = whole_map(&file).unwrap();
    let is_rich = |cell: &Cell| cell.back.is_some_and(|art| art.library.number() == 0) && cell.front.is_some();
    let mut areas = cells.iter().filter(|(_, cell)| is_rich(cell)).map(|(at, _)| Rect::at(at, [4, 3].into()));
    let columns = header.ranges(areas.find(|area| area.intersection(header.bounds()) == *area).unwrap());
    let cells = columns.into_iter().flat_map(|column| file[column.start as usize..column.end as usize].to_vec());
    map("Map/town.map", [&file[..4], &[4, 0, 3, 0]].concat().into_iter().chain(cells).collect())
}

fn map(name: &str, file: Vec<u8>) -> Seed {
    let (header, _) = whole_map(&file).unwrap();
    let columns: Vec<usize> = header.ranges(header.bounds()).iter().map(|column| column.start as usize).collect();
    Seed::binary(name, file, &columns, |file| {
        // An index can claim any size.
        drop(MapHeader::parse(file, u64::MAX).map(|header| header.cells_in_file([0, 0, 2, 2].into(), file)));
        let Ok((header, cells)) = whole_map(file) else { return false };
        assert_eq!(cells.iter().count() as i32, header.bounds().size().element_product());
        let shape = Shape { width: 48, height: 2048, x: i16::MIN, y: i16::MAX };
        for (at, cell) in cells.iter() {
            draw::cell_light(cell, at, Some(shape));
            for piece in draw::pieces(cell, at).chain(draw::objects(cell, true)) {
                assert!(piece.place(at, piece.art(u32::MAX), shape).is_none_or(|rect| rect.size() == shape.size()));
            }
        }
        let art = cells.iter().last().into_iter().flat_map(|(_, cell)| [cell.back, cell.middle, cell.front]).flatten();
        assert!(art.filter_map(|art| art.library.paths()).all(|[path, _]| path.starts_with("Map/")));
        true
    })
}

/// One of the demo's libraries, with only its image in `slot`.
fn one_image(file: Vec<u8>, slot: u32) -> LibraryFiles {
    let whole = LibraryFiles { container: Container::Lib, images: file, index: None };
    let position = word(&whole.images, whole.header().unwrap().table_range(slot..slot).start as usize);
    let image = whole.header().unwrap().stored_image(&whole.images[position..]).unwrap().unwrap();
    LibraryFiles { images: [&words(&[3, 1, 0, 16]), image].concat(), ..whole }
}

fn all_libraries(site: Site) -> Vec<Seed> {
    let built = libraries::built().into_iter().map(|(name, files, _)| (name, files));
    let mut seeds = Vec::new();
    for (name, files) in built.chain([("DNItems.Lib", one_image(site("builtin/Data/DNItems.Lib"), 0))]) {
        let table_at = files.header().unwrap().table_range(0..0).start as usize;
        let image_at = word(files.table(), table_at);
        if let Some(index) = files.index.clone() {
            let files = files.clone();
            seeds.push(Seed::binary(&format!("the index of {name}"), index, &[20, 44, table_at], move |index| {
                read_library(&LibraryFiles { index: Some(index.to_vec()), ..files.clone() })
            }));
        }
        let starts = [28, 40, image_at, image_at + 8, image_at + 16];
        seeds.push(Seed::binary(name, files.images.clone(), &starts, move |images| {
            read_library(&LibraryFiles { images: images.to_vec(), ..files.clone() })
        }));
    }
    seeds
}

fn read_library(files: &LibraryFiles) -> bool {
    let [images, table] = [&files.images[..], files.table()].map(|bytes| FileStart { bytes, size: u64::MAX });
    drop(Library::parse(files.container, images, table).map(|it| (it.table_range(0..u32::MAX), it.frame_set_range())));
    let (Ok(library), Ok(Some(image))) = (files.header(), files.image(0)) else { return false };
    assert_eq!(image.rgba.len() as i32, image.shape.size().element_product());
    drop(image);
    let from_image = &files.images[word(files.table(), library.table_range(0..0).start as usize)..];
    let stored = library.stored_image(from_image).unwrap().unwrap().to_vec();
    library.cut(&files.images, files.table(), &[(vec![0], stored)]).is_ok()
}

fn frames() -> Seed {
    let action = |number: u8| [vec![number], words(&[0, 4, 0, 500]), vec![0; 18]].concat();
    Seed::binary("a built frame set", [words(&[2]), action(0), action(1)].concat(), &[4, 5, 39, 40], |bytes| {
        let Ok(set) = FrameSet::parse(bytes) else { return false };
        assert!([set.stand, set.walk].iter().flatten().all(|it| it.frame_ms > 0 && it.image(7, u32::MAX) < u32::MAX));
        true
    })
}

/// Named by their paths.
pub fn server_files(site: Site) -> Vec<Seed> {
    let seed = |kind: ServerFile| {
        let name = format!("Envir/{}.txt", kind.stem());
        let text = String::from_utf8(site(&format!("data/{name}"))).unwrap();
        let inside = ["town 1 1 -> town 2 2\n", "town 1 1 \"Red Boar\" 12 2 5\n", "a town 1 2 Smith 0 1\n"];
        let text: String = text.split_inclusive('\n').take(5).chain([inside[kind as usize]]).collect();
        Seed::text(&name, text, move |bytes| {
            let data = ServerData::of_file(kind, &String::from_utf8_lossy(bytes)).unwrap();
            data.skipped.is_empty() && data.garbled_name().is_none()
        })
    };
    ServerFile::ALL.map(seed).into()
}
