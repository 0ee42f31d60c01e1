//! A picture of a whole map, for finding the way. Each tile comes from the best source that it has: its minimap
//! texture, the WDL's heights, or its own. All are optional, so one that cannot be read just gives way to the next.

mod canvas;
mod relief;

use std::collections::BTreeMap;

use futures_util::{Stream, StreamExt, stream};
use realmview_formats::path;
use realmview_formats::wow::adt::{AdtFiles, Tile};
use realmview_formats::wow::blp::Blp;
use realmview_formats::wow::minimap;
use realmview_formats::wow::wdl::Wdl;
use serde::{Deserialize, Serialize};

use self::canvas::Canvas;
use self::relief::Relief;
use crate::{FileRef, Files, Job, LoadError, Picture};

/// Past this, about 350 tiles, a tile gets so few pixels that the WDL shows as much.
const MINIMAP_BUDGET_BYTES: u64 = 12 << 20;
const TILE_BUDGET_BYTES: u64 = 32 << 20;
/// Leaves a browser's other connections to the view itself.
const PARALLEL_READS: usize = 3;
/// For a tile that exists, but that no source within the budgets shows.
const UNSURVEYED: [u8; 3] = [112, 122, 104];

/// The tiles that are still to be drawn, with their root ADTs.
type Blank<'a> = BTreeMap<[u8; 2], &'a FileRef>;

/// Gives a picture with north up, at most 512 pixels a side, that is transparent where there is no tile.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OverviewJob {
    pub map_name: String,
    pub first_tile: [u8; 2],
    pub tile_count: [u8; 2],
    /// Each tile with its root ADT.
    pub tiles: Vec<([u8; 2], FileRef)>,
    pub wdl: Option<FileRef>,
    /// `md5translate.trs`.
    pub translation: Option<FileRef>,
    /// The files of `Textures/Minimap`.
    pub minimaps: Vec<FileRef>,
}

impl Job for OverviewJob {
    const NAME: &'static str = "terrain-overview";
    type Output = Picture;

    fn file(&self) -> Option<&FileRef> {
        None
    }

    async fn run(self, files: &dyn Files) -> Result<Picture, LoadError> {
        let mut canvas = Canvas::new(self.first_tile, self.tile_count);
        let mut blank: Blank<'_> =
            self.tiles.iter().filter(|(tile, _)| canvas.holds(*tile)).map(|(tile, file)| (*tile, file)).collect();
        self.draw_minimaps(files, &mut blank, &mut canvas).await;
        if !blank.is_empty() {
            let mut relief = Relief::new(&canvas);
            self.survey_wdl(files, &mut blank, &mut relief).await;
            self.survey_tiles(files, &mut blank, &mut relief).await;
            let shaded = relief.shade();
            canvas.draw_pixels(shaded);
        }
        blank.into_keys().for_each(|tile| canvas.fill(tile, UNSURVEYED));
        Ok(canvas.picture)
    }
}

impl OverviewJob {
    async fn draw_minimaps(&self, files: &dyn Files, blank: &mut Blank<'_>, canvas: &mut Canvas) -> Option<()> {
        let list = files.read(self.translation.as_ref()?, None).await.ok()?;
        let names = minimap::tile_files(&list, &self.map_name).ok()?;
        let by_name: BTreeMap<_, _> =
            self.minimaps.iter().map(|file| (path::normalize(path::split(&file.path).1), file)).collect();
        let wanted: Vec<_> = blank.keys().filter_map(|tile| Some((*tile, *by_name.get(names.get(tile)?)?))).collect();
        if within_budget(&wanted, MINIMAP_BUDGET_BYTES) < wanted.len() {
            return None;
        }
        let mut loaded = read_each(files, wanted);
        while let Some((tile, bytes)) = loaded.next().await {
            if let Ok(texture) = Blp::parse(&bytes) {
                canvas.draw_texture(tile, &texture);
                blank.remove(&tile);
            }
        }
        Some(())
    }

    async fn survey_wdl(&self, files: &dyn Files, blank: &mut Blank<'_>, relief: &mut Relief<'_>) -> Option<()> {
        let mut wdl = Wdl::parse(&files.read(self.wdl.as_ref()?, None).await.ok()?).ok()?;
        wdl.tiles.retain(|coarse| blank.remove(&coarse.tile).is_some());
        relief.add_wdl(&wdl);
        Some(())
    }

    /// From the middle outwards, as far as the budget goes.
    async fn survey_tiles(&self, files: &dyn Files, blank: &mut Blank<'_>, relief: &mut Relief<'_>) {
        let off_middle = |tile: [u8; 2], axis: usize| {
            2 * (i32::from(tile[axis]) - i32::from(self.first_tile[axis])) + 1 - i32::from(self.tile_count[axis])
        };
        let mut wanted: Vec<_> = blank.clone().into_iter().collect();
        crate::order::sort_by_key(&mut wanted, |&(tile, _)| {
            (off_middle(tile, 0).pow(2) + off_middle(tile, 1).pow(2)) as u64
        });
        wanted.truncate(within_budget(&wanted, TILE_BUDGET_BYTES));
        let mut loaded = read_each(files, wanted);
        while let Some((at, root)) = loaded.next().await {
            if let Ok(tile) = Tile::parse(AdtFiles { root: &root, ..AdtFiles::default() }, None) {
                relief.add_tile(at, &tile);
                blank.remove(&at);
            }
        }
    }
}

/// How many of the first files fit.
fn within_budget(wanted: &[([u8; 2], &FileRef)], budget_bytes: u64) -> usize {
    let left = wanted.iter().scan(budget_bytes, |left, (_, file)| left.checked_sub(file.size).map(|rest| *left = rest));
    left.count()
}

/// A file that cannot be fetched comes as no bytes, which no parser takes.
fn read_each<'a>(
    files: &'a dyn Files,
    wanted: Vec<([u8; 2], &'a FileRef)>,
) -> impl Stream<Item = ([u8; 2], Vec<u8>)> + Unpin {
    let read = move |(tile, file)| async move { (tile, files.read(file, None).await.unwrap_or_default()) };
    stream::iter(wanted).map(read).buffer_unordered(PARALLEL_READS)
}
