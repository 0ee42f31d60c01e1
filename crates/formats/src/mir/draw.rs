//! The client's rules for what a cell draws, and where. The GPU's sprite lists and the coarse pictures both follow them.

use glam::IVec2;

use super::{Art, CELL_SIZE_PX, Cell, Layer, LibraryId, MAX_IMAGE_SIDE, Rect, Shape};

/// How many rows below a picture can hold an object that rises into it.
pub const ROWS_BELOW: i32 = MAX_IMAGE_SIDE / CELL_SIZE_PX.y;
pub const TICK_MS: u32 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Rule {
    Ground,
    FloorIfFloorSized,
    Standing,
    StandingUnlessFloorSized,
}

/// An image that a cell may draw. Whether it does, and where, depends on the image's size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub layer: Layer,
    pub additive: bool,
    first: Art,
    /// At least 1.
    frames: u8,
    step: i32,
    hold: u8,
    rule: Rule,
}

impl Piece {
    fn still(layer: Layer, first: Art, rule: Rule) -> Self {
        Self { layer, additive: false, first, frames: 1, step: 1, hold: 0, rule }
    }

    pub fn is_animated(&self) -> bool {
        self.frames > 1
    }

    /// The image shown `tick` steps of `TICK_MS` into the animation.
    pub fn art(&self, tick: u32) -> Art {
        self.frame(tick / (1 + u32::from(self.hold)) % u32::from(self.frames))
    }

    pub fn all_frames(self) -> impl Iterator<Item = Art> {
        (0..self.frames.into()).map(move |frame| self.frame(frame))
    }

    fn frame(&self, frame: u32) -> Art {
        Art { image: self.first.image.wrapping_add_signed(self.step * frame as i32), ..self.first }
    }

    /// The map pixels that `art` covers when `cell` draws it, or `None` if it belongs to the other pass.
    pub fn place(&self, cell: IVec2, art: Art, shape: Shape) -> Option<Rect> {
        let (corner, size) = (cell * CELL_SIZE_PX, shape.size());
        let is_floor_sized = size == CELL_SIZE_PX || size == CELL_SIZE_PX * 2;
        let top_left = match self.rule {
            Rule::FloorIfFloorSized if !is_floor_sized => return None,
            Rule::StandingUnlessFloorSized if is_floor_sized => return None,
            Rule::Ground | Rule::FloorIfFloorSized => corner,
            Rule::Standing | Rule::StandingUnlessFloorSized => {
                corner + IVec2::new(0, CELL_SIZE_PX.y) + self.shift_from_foot(art, shape)
            }
        };
        Some(Rect::at(top_left, size))
    }

    /// Map images ignore their offsets, save for a few that the client knows by number.
    fn shift_from_foot(&self, art: Art, shape: Shape) -> IVec2 {
        let up = |pixels: i32| IVec2::new(0, -pixels);
        let (number, height) = (art.library.number(), shape.size().y);
        match (self.layer, self.additive) {
            (Layer::Front, true) if matches!(number, 14 | 27) || art.library.is_shanda_mir2() => {
                shape.offset() + up(96)
            }
            (Layer::Front, true) if (2723..=2732).contains(&art.image) => shape.offset() + up(height),
            (Layer::Front, false) if number == 28 && shape.offset() != IVec2::ZERO => shape.offset() + up(32),
            _ => up(height),
        }
    }
}

fn front(cell: &Cell, is_door_open: bool) -> Option<Art> {
    let step = if is_door_open { cell.door_step.into() } else { 0 };
    cell.front.map(|art| Art { image: art.image + step, ..art })
}

/// What the floor pass draws of the cell `at`, in order.
pub fn floor(cell: &Cell, at: IVec2, is_door_open: bool) -> impl Iterator<Item = Piece> + use<> {
    let back = cell.back.filter(|_| (at.x | at.y) & 1 == 0);
    let front = front(cell, is_door_open).filter(|art| art.library.number() != 200);
    [
        back.map(|art| Piece::still(Layer::Back, art, Rule::Ground)),
        cell.middle.map(|art| Piece::still(Layer::Middle, art, Rule::FloorIfFloorSized)),
        front.map(|art| Piece::still(Layer::Front, art, Rule::FloorIfFloorSized)),
    ]
    .into_iter()
    .flatten()
}

/// What the object pass draws of a cell, in order.
pub fn objects(cell: &Cell, is_door_open: bool) -> impl Iterator<Item = Piece> + use<> {
    let animated = |layer, art, frames: u8, hold, additive| {
        let rule = if frames == 0 { Rule::StandingUnlessFloorSized } else { Rule::Standing };
        Piece { frames: frames.max(1), hold, additive, ..Piece::still(layer, art, rule) }
    };
    let tile = (cell.tile_image > 0 && cell.tile_frames > 0).then(|| {
        let art = Art { library: LibraryId::TILE_ANIMATIONS, image: cell.tile_image as u32 - 1 };
        Piece { step: (cell.tile_step ^ 0x2000).into(), ..animated(Layer::Middle, art, cell.tile_frames, 0, false) }
    });
    let middle = cell.middle.filter(|art| art.image > 0).map(|art| {
        let frames = match cell.middle_animation {
            255 => 0,
            byte if byte & 15 == 0 => byte,
            byte => byte & 15,
        };
        animated(Layer::Middle, art, frames, cell.middle_hold, matches!(frames, 8 | 10))
    });
    let front = front(cell, is_door_open).map(|art| {
        animated(Layer::Front, art, cell.front_animation & 0x7F, cell.front_hold, cell.front_animation & 0x80 != 0)
    });
    [tile, middle, front].into_iter().flatten()
}

/// The pieces of both passes, doors shut.
pub fn pieces(cell: &Cell, at: IVec2) -> impl Iterator<Item = Piece> + use<> {
    floor(cell, at, false).chain(objects(cell, false))
}

/// The map pixels that a light covers, by its size from 0 to 9.
pub fn light_ellipse(center_px: IVec2, size: u8) -> Rect {
    const HEIGHTS: [i32; 10] = [156, 217, 277, 338, 399, 460, 521, 581, 642, 703];
    let size = size.min(9);
    let size_px = IVec2::new(205 + 80 * i32::from(size), HEIGHTS[usize::from(size)]);
    Rect::at(center_px - size_px / 2, size_px)
}

/// Higher values mark other things, such as water to fish in.
pub fn has_light(cell: &Cell) -> bool {
    (1..10).contains(&cell.light)
}

/// The ellipse that the cell `at` lights. `front_shape` is that of its front image, if known.
pub fn cell_light(cell: &Cell, at: IVec2, front_shape: Option<Shape>) -> Option<Rect> {
    let offset = front_shape.filter(|_| cell.front_animation != 0).map_or(IVec2::ZERO, Shape::offset);
    (cell.front.is_some() && has_light(cell))
        .then(|| light_ellipse(at * CELL_SIZE_PX + IVec2::new(36, 41) + offset, 3 * cell.light))
}

/// The image of `Data/Background` that stands behind a map, by the name of its file.
pub fn background(map_stem: &str) -> Option<u32> {
    let stem = map_stem.to_ascii_uppercase();
    [("ID1", 10), ("ID2", 10), ("ID3_013", 22), ("ID3_015", 23), ("ID3_023", 21), ("ID3_025", 21)]
        .into_iter()
        .find_map(|(start, image)| stem.starts_with(start).then_some(image))
}
