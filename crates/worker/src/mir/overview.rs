//! A small picture of a whole map. It makes do with a sample of large libraries, and of a huge map's columns.

use futures_util::future::try_join_all;
use glam::{IVec2, UVec2};
use realmview_formats::mir::{Art, CELL_SIZE_PX, Cells, MAX_MAP_SIDE, Rect};
use serde::{Deserialize, Serialize};

use super::map::{art_drawn, ranged_job};
use super::paint::Canvas;
use super::{Detail, MapFile, RawCells, Sprite, Style, Thumbnails, cells_drawing_into};
use crate::order::sort_by_key;
use crate::{FileRef, Files, Job, LoadError, Picture};

const LONGEST_SIDE_PX: i32 = 768;
/// A whole number of pixels at every level.
const STRIP_COLUMNS: i32 = 64;
/// A map up to this size is read in one request, and of a larger one this much.
const MAP_BUDGET_BYTES: u64 = 16 << 20;
const PARALLEL_READS: usize = 6;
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
        let strips = try_join_all((0..STRIPS).map(strip)).await?;
        let uses = art_drawn(&strips.iter().map(RawCells::parse).collect::<Result<Vec<_>, _>>()?);
        // Multiples of the golden ratio leave no long gaps, wherever the list is cut.
        let rank = |(nth, (art, uses)): (u32, (Art, u32))| (nth.wrapping_mul(0x9E37_79B9) / uses, art);
        let mut ranked: Vec<_> = (0..).zip(uses).map(rank).collect();
        sort_by_key(&mut ranked, |(rank, _)| (*rank).into());
        Ok(ranked.into_iter().map(|(_, art)| art).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct OverviewJob {
    pub map: MapFile,
    pub schematic: bool,
    /// In order, for the [`overview_level`].
    pub thumbnails: Thumbnails,
}

impl OverviewJob {
    /// Neighbours in a library mostly look alike, so the nearest stands in for an image that was not loaded.
    fn stand_in(&self, art: Art) -> Option<&Sprite> {
        let after = self.thumbnails.partition_point(|(other, _)| *other < art);
        let nearest = self.thumbnails.iter().skip(after.saturating_sub(1)).take(2);
        let nearest = nearest.filter(|(other, _)| other.library == art.library);
        nearest.min_by_key(|(other, _)| other.image.abs_diff(art.image))?.1.as_ref()
    }

    /// The rows of `strip`, with premultiplied alpha.
    fn paint(&self, strip: Rect, cells: &Cells, level: u8) -> Vec<[u8; 4]> {
        let style = Style { layers: [true; 3], schematic: self.schematic, ..Style::default() };
        let mut canvas = Canvas::new(strip, level);
        // Where art is missing, the layout still shows.
        cells.iter().filter(|(_, cell)| !cell.blocked).for_each(|(at, _)| canvas.fill_cell(at, OPEN_GROUND));
        canvas.map(cells, style, |art| self.stand_in(art));
        canvas.finish(level)
    }

    fn columns(&self, left: i32, count: i32) -> Rect {
        let bounds = self.map.header.bounds();
        Rect::at(IVec2::new(left, 0), IVec2::new(count, bounds.max.y)).intersection(bounds)
    }

    async fn paint_all(&self, files: &dyn Files, level: u8, rows: &mut [Vec<u8>]) -> Result<(), LoadError> {
        let MapFile { file, header } = &self.map;
        let bytes = files.read(file, None).await?;
        for left in (0..header.bounds().max.x).step_by(STRIP_COLUMNS as usize) {
            let strip = self.columns(left, STRIP_COLUMNS);
            let cells =
                header.cells_in_file(cells_drawing_into(strip), &bytes).map_err(|error| file.unreadable(error))?;
            let part = self.paint(strip, &cells, level);
            for (row, part) in rows.iter_mut().zip(part.chunks(texels(strip, level).x as usize)) {
                row.extend(part.iter().flat_map(|&[red, green, blue, _]| [red, green, blue, 255]));
            }
        }
        Ok(())
    }

    /// Reads evenly spaced pairs of columns, since ground tiles are two wide. Each stands for those up to the next.
    async fn paint_sample(&self, files: &dyn Files, level: u8, rows: &mut [Vec<u8>]) -> Result<(), LoadError> {
        let spacing = 2 * self.map.file.size.div_ceil(MAP_BUDGET_BYTES).min(MAX_MAP_SIDE.into()) as i32;
        let lefts: Vec<i32> = (0..self.map.header.bounds().max.x).step_by(spacing as usize).collect();
        for lefts in lefts.chunks(PARALLEL_READS) {
            let pairs = try_join_all(lefts.iter().map(|left| self.map.read(files, self.columns(*left, 2)))).await?;
            for (left, cells) in lefts.iter().zip(pairs) {
                let pair = self.columns(*left, 2);
                let part = self.paint(pair, &cells.parse()?, level);
                let row_bytes = 4 * texels(self.columns(0, left + spacing), level).x as usize;
                for (row, part) in rows.iter_mut().zip(part.chunks(texels(pair, level).x as usize)) {
                    // The pair need not fill its texels, and the rest of them is transparent.
                    let mean = |channel: usize| {
                        let sum: i32 = part.iter().map(|texel| i32::from(texel[channel])).sum();
                        ((sum << level) / (pair.size().x * CELL_SIZE_PX.x)).min(255) as u8
                    };
                    row.extend([mean(0), mean(1), mean(2), 255].into_iter().cycle().take(row_bytes - row.len()));
                }
            }
        }
        Ok(())
    }
}

fn texels(cells: Rect, level: u8) -> UVec2 {
    Detail::Level(level).texels(cells.size() * CELL_SIZE_PX).as_uvec2()
}

impl Job for OverviewJob {
    ranged_job!("mir-overview", self => self.map.file);
    type Output = Picture;

    async fn run(self, files: &dyn Files) -> Result<Picture, LoadError> {
        let bounds = self.map.header.bounds();
        let level = overview_level(bounds);
        let size = texels(bounds, level);
        let mut rows = vec![Vec::new(); size.y as usize];
        if self.map.file.size <= MAP_BUDGET_BYTES {
            self.paint_all(files, level, &mut rows).await?;
        } else {
            self.paint_sample(files, level, &mut rows).await?;
        }
        Ok(Picture { width: size.x, height: size.y, rgba: rows.concat() })
    }
}
