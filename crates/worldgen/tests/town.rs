//! Reads the generated town and the built-in actors back with the viewer's parsers.

mod support;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use glam::IVec2;
use pathfinding::prelude::bfs_reach;
use realmview_formats::mir::{
    Cell, Cells, Container, FileStart, Image, Library, MapHeader, MapType, draw,
    server::{Daylight, Place, ServerData, ServerFile},
};
use realmview_worldgen::town;
use support::{Files, generated};

const MAPS: [&str; 2] = ["town", "cave"];

static TOWN: LazyLock<Files> = LazyLock::new(|| generated(town::generate));
static BUILTIN: LazyLock<Files> = LazyLock::new(|| generated(town::generate_builtin));

fn images(files: &Files, path: &str) -> Vec<Option<Image>> {
    let file = &files[&format!("{}.lib", path.to_lowercase())];
    let start = FileStart { bytes: file, size: file.len() as u64 };
    let library = Library::parse(Container::Lib, start, start).expect(path);
    let table = library.table_range(0..library.count);
    let spans = library.spans(&file[table.start as usize..table.end as usize]);
    spans.iter().map(|span| library.image(&file[span.at as usize..][..span.length as usize]).expect(path)).collect()
}

fn cells(map: &str) -> Cells {
    let file = &TOWN[&format!("map/{map}.map")];
    let header = MapHeader::parse(file, file.len() as u64).expect(map);
    assert_eq!(header.map_type, MapType::Crystal);
    header.cells_in_file(header.bounds(), file).expect(map)
}

fn server() -> ServerData {
    let mut data = ServerData::default();
    for file in ServerFile::ALL {
        let text = str::from_utf8(&TOWN[&format!("envir/{}.txt", file.stem().to_lowercase())]).expect("text");
        assert!(text.is_ascii(), "only ASCII reads the same in every encoding");
        data.append(ServerData::parse(file, text));
    }
    data
}

/// The cells that can be walked to from the centre of a map, where the player starts.
fn reachable(cells: &Cells) -> HashSet<IVec2> {
    let is_open = |at: &IVec2| cells.get(*at).is_some_and(|cell| !cell.blocked);
    assert!(is_open(&cells.rect().center()));
    let beside = |&at: &IVec2| [at + IVec2::X, at - IVec2::X, at + IVec2::Y, at - IVec2::Y].into_iter().filter(is_open);
    bfs_reach(cells.rect().center(), beside).collect()
}

#[test]
fn the_same_bytes_come_every_time() {
    assert!(*TOWN == generated(town::generate));
    assert!(*BUILTIN == generated(town::generate_builtin));
}

#[test]
fn every_image_that_a_cell_draws_exists() {
    let mut libraries = HashMap::new();
    for cells in MAPS.map(cells) {
        for (at, cell) in cells.iter() {
            assert!(cell.back.is_some() || (at.x | at.y) & 1 == 1, "a hole in the ground at {at}");
            for art in draw::pieces(cell, at).chain(draw::objects(cell, true)).flat_map(draw::Piece::all_frames) {
                let library = libraries.entry(art.library).or_insert_with(|| {
                    images(&TOWN, &format!("Data/{}", art.library.paths().expect("a known library")[0]))
                });
                assert!(library.get(art.image as usize).is_some_and(Option::is_some), "{art:?} at {at}");
            }
        }
    }
}

#[test]
fn the_town_uses_what_the_viewer_can_draw() {
    let town = cells("town");
    let uses = |feature: fn(&Cell) -> bool| town.iter().any(|(_, cell)| feature(cell));
    assert!(uses(|cell| cell.middle.is_some() && cell.middle_animation == 0), "decals");
    assert!(uses(|cell| cell.middle_animation > 0), "smoke");
    assert!(uses(|cell| cell.tile_frames > 1 && cell.blocked), "water");
    assert!(uses(|cell| (2..0x80).contains(&cell.front_animation)), "moving props");
    assert!(uses(|cell| cell.front_animation > 0x81 && draw::has_light(cell)), "additive lamps that light the night");
}

#[test]
fn portals_spawns_and_merchants_can_be_walked_to() {
    let server = server();
    let open = HashMap::from(MAPS.map(|map| (map, reachable(&cells(map)))));
    let portals = server.portals.iter().flat_map(|portal| [&portal.from, &portal.to]);
    let spawns = server.spawns.iter().map(|spawn| &spawn.place);
    assert!(!server.spawns.is_empty() && !server.merchants.is_empty());
    for Place { map, cell } in portals.chain(spawns).chain(server.merchants.iter().map(|merchant| &merchant.place)) {
        assert!(open[map.as_str()].contains(&cell.map(i32::from).into()), "{map} {cell:?}");
    }
}

#[test]
fn portals_join_the_town_and_the_dark_cave_both_ways() {
    let ServerData { maps, portals, .. } = server();
    let darkness: Vec<_> = maps.iter().map(|map| (map.id.as_str(), map.daylight == Daylight::AlwaysNight)).collect();
    assert_eq!(darkness, [("town", false), ("cave", true)]);
    let links: Vec<_> = portals.iter().map(|portal| (portal.from.map.as_str(), portal.to.map.as_str())).collect();
    assert_eq!(links, [("town", "cave"), ("cave", "town")]);
    assert!(portals.iter().all(|portal| portals.iter().all(|other| other.from != portal.to)), "arriving on a portal");
}

#[test]
fn every_door_can_be_walked_to_and_changes_the_picture() {
    let town = cells("town");
    let open = reachable(&town);
    let doors: HashSet<_> = town.iter().map(|(_, cell)| cell.door).filter(|&door| door > 0).collect();
    assert!(doors.len() > 10);
    for door in doors {
        let parts: Vec<_> = town.iter().filter(|(_, cell)| cell.door == door).collect();
        assert!(parts.iter().any(|(at, _)| open.contains(at)), "the door at {} is out of reach", parts[0].0);
        assert!(parts.iter().any(|(_, cell)| cell.door_step > 0), "the door at {} never moves", parts[0].0);
    }
}

#[test]
fn the_built_in_libraries_fill_the_frame_tables() {
    let check = |name: &str, filled: [Range<usize>; 2]| {
        let images = images(&BUILTIN, &format!("Data/{name}"));
        let found = images.iter().enumerate().filter_map(|(index, image)| image.as_ref().map(|_| index));
        assert!(found.eq(filled.into_iter().flatten()), "{name}");
    };
    check("CArmour/00", [0..128, 416..560]);
    check("CHair/00", [0..128, 416..560]);
    check("CHumEffect/00", [0..160, 448..592]);
    check("CWeapon/00", [0..128, 0..0]);
    check("Mount/00", [0..144, 0..0]);
    check("DNItems", [0..8, 0..0]);
    check("Magic", [0..32, 0..0]);
    (0..4).for_each(|monster| check(&format!("Monster/{monster:03}"), [0..128, 0..0]));
    server().merchants.iter().for_each(|merchant| check(&format!("NPC/{:02}", merchant.appearance), [0..22, 0..0]));
    assert!(BUILTIN.values().map(Vec::len).sum::<usize>() < 2_300_000, "every site ships these");
}

#[test]
fn the_mount_looks_the_way_that_it_runs() {
    let frames = images(&BUILTIN, "Data/Mount/00");
    // The muzzle is the horse's only pale part, and it leads.
    let muzzle = |direction: usize| {
        let Image { shape, rgba } = frames[direction * 4].as_ref().expect("a frame");
        let pale = rgba.iter().enumerate().filter(|(_, [_, _, blue, alpha])| *blue > 150 && *alpha == 255);
        let xs: Vec<_> = pale.map(|(index, _)| i32::from(shape.x) + index as i32 % i32::from(shape.width)).collect();
        (xs.iter().sum::<i32>() / xs.len() as i32 - 24) / 12
    };
    assert_eq!([2, 3, 4, 5, 6].map(|direction| muzzle(direction).signum()), [1, 1, 0, -1, -1]);
}

#[test]
fn effects_and_wings_are_light_on_opaque_black() {
    for image in ["Data/Magic", "Data/CHumEffect/00"].into_iter().flat_map(|path| images(&BUILTIN, path)).flatten() {
        assert!(image.rgba.iter().all(|pixel| pixel[3] == 255));
        assert!(image.rgba.contains(&[0, 0, 0, 255]));
    }
}
