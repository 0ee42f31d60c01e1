//! Writes Crystal's own map format, type 100.

use anyhow::Result;
use glam::ivec2;

use crate::town::art::grid::Grid;

/// An image by its library's number and its index there.
#[derive(Clone, Copy)]
pub struct Image {
    pub library: i16,
    pub index: usize,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub back: Option<Image>,
    pub middle: Option<Image>,
    pub middle_frames: u8,
    pub front: Option<Image>,
    pub front_frames: u8,
    pub front_is_additive: bool,
    /// The first image in library 190, and the number of frames.
    pub tile_animation: Option<(usize, u8)>,
    pub door: u8,
    pub door_step: u8,
    pub light: u8,
    pub blocked: bool,
}

fn stored(image: Option<Image>) -> Result<(i16, i16)> {
    image.map_or(Ok((-1, 0)), |image| Ok((image.library, i16::try_from(image.index + 1)?)))
}

pub fn map_bytes(cells: &Grid<Cell>) -> Result<Vec<u8>> {
    let mut file = vec![1, 0, b'C', b'#'];
    file.extend(u16::try_from(cells.size.x)?.to_le_bytes());
    file.extend(u16::try_from(cells.size.y)?.to_le_bytes());
    for cell in (0..cells.size.x).flat_map(|x| (0..cells.size.y).map(move |y| &cells[ivec2(x, y)])) {
        let (library, image) = stored(cell.back)?;
        file.extend(library.to_le_bytes());
        file.extend((i32::from(image) | i32::from(cell.blocked) << 29).to_le_bytes());
        for (library, image) in [stored(cell.middle)?, stored(cell.front)?] {
            file.extend(library.to_le_bytes());
            file.extend(image.to_le_bytes());
        }
        let front_animation = cell.front_frames | u8::from(cell.front_is_additive) << 7;
        file.extend([cell.door, cell.door_step, front_animation, 0, cell.middle_frames, 0]);
        let (image, step, frames) =
            cell.tile_animation.map_or((0, 0, 0), |(first, frames)| (first + 1, 0x2001, frames));
        file.extend(i16::try_from(image)?.to_le_bytes());
        file.extend(i16::to_le_bytes(step));
        file.extend([frames, cell.light]);
    }
    Ok(file)
}
