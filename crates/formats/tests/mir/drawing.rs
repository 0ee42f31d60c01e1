use glam::IVec2;
use realmview_formats::mir::{Cell, Rect, Shape, draw};

use crate::build::maps::crystal;
use crate::maps::last_cell;

const AT: IVec2 = IVec2::new(2, 10);
const TALL: Shape = Shape { width: 48, height: 100, x: 7, y: -44 };
const FLAT: Shape = Shape { height: 32, ..TALL };

fn front(library: u8, image: u16, front_animation: u8) -> Cell {
    let mut record = [0; 26];
    record[10] = library;
    record[12..14].copy_from_slice(&(image + 1).to_le_bytes());
    Cell { front_animation, ..last_cell(&crystal(&record)).1 }
}

fn corners(pieces: impl Iterator<Item = draw::Piece>, shape: Shape) -> Vec<[i32; 2]> {
    pieces.filter_map(|piece| piece.place(AT, piece.art(0), shape)).map(|rect| rect.min.into()).collect()
}

#[test]
fn objects_stand_on_their_cell_and_few_use_their_offsets() {
    for (library, image, animation, expected) in [
        (2, 5, 0, [96, 252]),
        (2, 5, 0x80, [96, 252]),
        (14, 5, 0x80, [103, 212]),
        (120, 5, 0x80, [103, 212]),
        (2, 2723, 0x80, [103, 208]),
        (28, 5, 0, [103, 276]),
    ] {
        assert_eq!(corners(draw::objects(&front(library, image, animation), false), TALL), [expected], "{library}");
    }
}

#[test]
fn floor_sized_fronts_are_floor_unless_animated() {
    let passes = |cell: Cell, shape| {
        [corners(draw::floor(&cell, AT, false), shape).len(), corners(draw::objects(&cell, false), shape).len()]
    };
    assert_eq!(passes(front(2, 5, 0), FLAT), [1, 0]);
    assert_eq!(passes(front(2, 5, 0), TALL), [0, 1]);
    assert_eq!(passes(front(2, 5, 3), FLAT), [1, 1]);
    assert_eq!(passes(front(200, 5, 0), FLAT), [0, 0]);
}

#[test]
fn ticks_and_doors_choose_the_image() {
    let cell =
        Cell { front_hold: 1, door_step: 10, tile_image: 8, tile_step: 0x2003, tile_frames: 2, ..front(2, 5, 3) };
    let images = |tick, is_open| draw::objects(&cell, is_open).map(|piece| piece.art(tick).image).collect::<Vec<_>>();
    assert_eq!([0, 1, 2, 6].map(|tick| images(tick, false)), [[7, 5], [10, 5], [7, 6], [7, 5]]);
    assert_eq!(images(0, true), [7, 15]);
}

#[test]
fn only_lights_1_to_9_on_a_front_image_shine() {
    let light = |light, cell| draw::cell_light(&Cell { light, ..cell }, AT, Some(TALL));
    assert_eq!(light(1, front(2, 5, 0)), Some(Rect::at(IVec2::new(132 - 222, 361 - 169), IVec2::new(445, 338))));
    assert_eq!(light(9, front(2, 5, 4)).unwrap().min, IVec2::new(139 - 462, 317 - 351));
    assert_eq!([light(10, front(2, 5, 0)), light(1, Cell::default())], [None, None]);
}
