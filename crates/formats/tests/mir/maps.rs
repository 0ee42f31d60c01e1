use glam::IVec2;
use realmview_formats::Error;
use realmview_formats::mir::{Art, Cell, MapHeader, MapType};

use crate::build::maps::{anti_hack, built, classic, crystal, heroes, shanda_mir3, shanda_wide};
use crate::whole_map;

pub fn last_cell(file: &[u8]) -> (MapType, Cell) {
    let (header, cells) = whole_map(file).unwrap();
    (header.map_type, *cells.get(IVec2::new(2, 1)).unwrap())
}

fn layers(cell: Cell) -> [Option<(u16, u32)>; 3] {
    [cell.back, cell.middle, cell.front].map(|art| art.map(|art| (art.library.number(), art.image)))
}

fn crystal_path(art: Option<Art>) -> String {
    art.unwrap().library.paths().unwrap()[0].clone()
}

#[test]
fn anti_hack_and_heroes_maps() {
    for (file, expected_type) in [(anti_hack(), MapType::AntiHack), (heroes(), MapType::Heroes)] {
        let (map_type, cell) = last_cell(&file);
        assert_eq!((map_type, layers(cell)), (expected_type, [Some((0, 9)), Some((1, 19)), Some((5, 29))]));
        assert!(cell.blocked);
        assert_eq!([cell.door, cell.door_step, cell.front_animation, cell.front_hold, cell.light], [5, 2, 0x84, 1, 2]);
    }
}

#[test]
fn shanda_mir3_maps() {
    let (map_type, cell) = last_cell(&shanda_mir3());
    assert_eq!((map_type, layers(cell)), (MapType::ShandaMir3, [Some((300, 9)), None, Some((319, 29))]));
    assert!(cell.blocked);
    assert_eq!([cell.middle_animation, cell.front_animation, cell.front_hold, cell.light], [7, 6, 1, 8]);
    assert_eq!(crystal_path(cell.front), "Map/ShandaMir3/Housescwood");
}

#[test]
fn large_library_bytes_stay_in_their_series() {
    let cell = last_cell(&shanda_wide([12, 0, 89])).1;
    assert_eq!(layers(cell).map(|layer| layer.unwrap().0), [112, 110, 209]);
    assert_eq!(
        [cell.back, cell.middle, cell.front].map(crystal_path),
        ["Map/ShandaMir2/Tiles13", "Map/ShandaMir2/SmTiles", "Map/ShandaMir2/Objects90"]
    );
    assert_eq!((cell.tile_image, cell.tile_frames, cell.tile_step), (8, 4, 0x2003));
    let paths = last_cell(&classic(120)).1.front.unwrap().library.paths();
    assert_eq!(paths.unwrap(), ["Map/WemadeMir2/Objects121", "Objects121"]);
}

#[test]
fn crystal_numbers_name_their_files() {
    let path = |number: u16| {
        let mut record = [0; 26];
        record[10..13].copy_from_slice(&[number as u8, (number >> 8) as u8, 1]);
        last_cell(&crystal(&record)).1.front.unwrap().library.paths().map(|[crystal, _]| crystal)
    };
    for (number, expected) in [
        (1, "WemadeMir2/Smtiles"),
        (28, "WemadeMir2/Objects27"),
        (90, "WemadeMir2/Objects_32bit"),
        (101, "ShandaMir2/Tiles2"),
        (190, "ShandaMir2/AniTiles1"),
        (200, "WemadeMir3/Tilesc"),
        (234, "WemadeMir3/sand/Housesc"),
        (373, "ShandaMir3/Object2cforest"),
    ] {
        assert_eq!(path(number), Some(format!("Map/{expected}")));
    }
    assert_eq!([path(29), path(214), path(275), path(0x7FFF)], [None, None, None, None]);
}

#[test]
fn short_and_outsize_maps_are_refused() {
    for file in built() {
        assert!(whole_map(&file[..file.len().min(100) - 1]).is_err());
    }
    let outsize = MapHeader::parse(&[1, 0, 0x43, 0x23, 0xFF, 0xFF, 1, 0], 1 << 30);
    assert!(matches!(outsize, Err(Error::TooLarge { value: 0xFFFF, .. })));
}
