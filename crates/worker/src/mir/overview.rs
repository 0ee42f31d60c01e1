//! A small picture of a whole map. It makes do with a sample of its images, so that it costs little of the libraries.

use std::collections::BTreeMap;

use futures_util::future::{OptionFuture, try_join_all};
use glam::IVec2;
use realmview_formats::mir::{Art, CELL_SIZE_PX, Rect};
use serde::{Deserialize, Serialize};

use super::map::{art_drawn, ranged_job};
use super::paint::Canvas;
use super::{Detail, MapFile, Sprite, Style, Thumbnails, cells_drawing_into};
use crate::{FileRef, Files, Job, LoadError, Picture};

const LONGEST_SIDE_PX: i32 = 768;
/// A whole number of pixels at every level.
const STRIP_COLUMNS: i32 = 64;
/// Hosts compress a whole file, but not a range.
const LARGEST_READ_WHOLE: u64 = 40 << 20;
const LARGEST_COUNTED_WHOLE: u64 = 2 << 20;
const OPEN_GROUND: [u8; 4] = [58, 62, 66, 255];

pub fn overview_level(bounds: Rect) -> u8 {
    let side_px = (bounds.size() * CELL_SIZE_PX).max_element();
    (1..8).find(|level| side_px >> level <= LONGEST_SIDE_PX).unwrap_or(8)
}

/// Lists the images of some of a map's columns, such that any start of the list is a fair sample: common images come
/// early, and rare ones are spread evenly over their libraries.
#[derive(Serialize, Deserialize)]
pub struct CensusJob(pub MapFile);

impl Job for CensusJob {
    ranged_job!("mir-census", self => self.0.file);
    type Output = Vec<Art>;

    async fn run(self, files: &dyn Files) -> Result<Vec<Art>, LoadError> {
        const STRIPS: i32 = 12;
        let size = self.0.header.bounds().size();
        let spacing = (size.x + STRIPS - 1) / STRIPS;
        let columns = if self.0.file.size <= LARGEST_COUNTED_WHOLE { spacing } else { spacing.min(6) };
        let strip = |nth| self.0.read(files, Rect::at(IVec2::new(nth * spacing, 0), IVec2::new(columns, size.y)));
        let mut uses = BTreeMap::<Art, u32>::new();
        for cells in try_join_all((0..STRIPS).map(strip)).await? {
            art_drawn(&cells.parse()?).for_each(|art| *uses.entry(art).or_default() += 1);
        }
        // Multiples of the golden ratio leave no long gaps, wherever the list is cut.
        let rank = |(nth, (art, uses)): (u32, (Art, u32))| (nth.wrapping_mul(0x9E37_79B9) / uses, art);
        let mut ranked: Vec<_> = (0..).zip(uses).map(rank).collect();
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|(_, art)| art).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct OverviewJob {
    pub map: MapFile,
    pub schematic: bool,
    /// For the [`overview_level`].
    pub thumbnails: Thumbnails,
}

impl OverviewJob {
    /// Neighbours in a library mostly look alike, so the nearest stands in for an image that was not loaded.
    fn stand_in(&self, art: Art) -> Option<&Sprite> {
        let nearest = [self.thumbnails.range(..=art).next_back(), self.thumbnails.range(art..).next()];
        let nearest = nearest.into_iter().flatten().filter(|(other, _)| other.library == art.library);
        nearest.min_by_key(|(other, _)| other.image.abs_diff(art.image))?.1.as_ref()
    }
}

impl Job for OverviewJob {
    ranged_job!("mir-overview", self => self.map.file);
    type Output = Picture;

    async fn run(self, files: &dyn Files) -> Result<Picture, LoadError> {
        let MapFile { file, header } = &self.map;
        let whole =
            OptionFuture::from((file.size <= LARGEST_READ_WHOLE).then(|| files.read(file, None))).await.transpose()?;
        let bounds = header.bounds();
        let level = overview_level(bounds);
        let texels = |cells: Rect| Detail::Level(level).texels(cells.size() * CELL_SIZE_PX).as_uvec2();
        let style = Style { layers: [true; 3], schematic: self.schematic, ..Style::default() };
        let mut rows = vec![Vec::new(); texels(bounds).y as usize];
        for left in (0..bounds.max.x).step_by(STRIP_COLUMNS as usize) {
            let strip = Rect::at(IVec2::new(left, 0), IVec2::new(STRIP_COLUMNS, bounds.max.y)).intersection(bounds);
            let cells = match &whole {
                Some(bytes) => {
                    header.cells_in_file(cells_drawing_into(strip), bytes).map_err(|error| file.unreadable(error))?
                }
                None => self.map.read(files, cells_drawing_into(strip)).await?.parse()?,
            };
            let mut canvas = Canvas::new(strip, level);
            // Where art is missing, the layout still shows.
            cells.iter().filter(|(_, cell)| !cell.blocked).for_each(|(at, _)| canvas.fill_cell(at, OPEN_GROUND));
            canvas.map(&cells, style, |art| self.stand_in(art));
            for (row, part) in rows.iter_mut().zip(canvas.finish(level).chunks(texels(strip).x as usize)) {
                row.extend(part.iter().flat_map(|&[red, green, blue, _]| [red, green, blue, 255]));
            }
        }
        Ok(Picture { width: texels(bounds).x, height: texels(bounds).y, rgba: rows.concat() })
    }
}
