//! The rectangle of terrain tiles that an export covers.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::ready;

use futures_util::{Stream, StreamExt, stream};
use realmview_formats::path;
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::wdt::Wdt;
use realmview_worker::terrain::{folder::MapFolder, tile::TileJob};
use realmview_worker::{FileRef, LoadError};

use super::{Made, Work};
use crate::{Crew, Data};

/// Twice as fine as a blend map.
const MOST_TILE_PX: usize = 2048;
/// For the exports that take a few megabytes a tile.
const MOST_HEAVY_TILES: usize = 64;
/// A tile takes up to 4 MB, and what is made of it about as much.
pub const TILES_AT_ONCE: usize = 32;

pub struct Region<'a> {
    pub work: &'a Work<'a>,
    pub folder: MapFolder,
    /// x and y of the north-west tile, then of the south-east one, among those that have files.
    pub bounds: [u8; 4],
    tiles: BTreeMap<[u8; 2], FileRef>,
    big_alpha: Option<bool>,
    failures: RefCell<Vec<LoadError>>,
}

pub struct Placed {
    /// Its x and y on the map.
    pub key: [u8; 2],
    /// Its column and row in the region.
    pub place: [usize; 2],
    pub tile: Tile,
}

impl<'a> Region<'a> {
    pub async fn open(work: &'a Work<'a>) -> Made<Self> {
        let map = &work.request.map.path;
        let folder = MapFolder::new(map, work.data.list(path::split(map).0).await?);
        let [x0, y0, x1, y1] = work.request.tiles.unwrap_or([0, 0, u8::MAX, u8::MAX]);
        let is_wanted = |x, y| (x0.min(x1)..=x0.max(x1)).contains(&x) && (y0.min(y1)..=y0.max(y1)).contains(&y);
        let wanted = folder.tiles().filter(|&([x, y], _)| is_wanted(x, y));
        let tiles: BTreeMap<_, _> = wanted.map(|(tile, file)| (tile, file.clone())).collect();
        let corners = tiles.keys().map(|&[x, y]| [x, y, x, y]);
        let bounds = corners.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let bounds = bounds.ok_or_else(|| match work.request.tiles {
            Some(_) => format!("it has no tile from {x0},{y0} to {x1},{y1}"),
            None => "it has no terrain".to_owned(),
        })?;

        let mut region = Self { work, bounds, tiles, folder, big_alpha: None, failures: RefCell::default() };
        if let Some(wdt) = region.parse_sibling("wdt", Wdt::parse).await {
            region.big_alpha = Some(wdt.big_alpha);
            let mut missing =
                wdt.tiles.into_iter().filter(|&[x, y]| is_wanted(x, y) && !region.tiles.contains_key(&[x, y]));
            if let Some([x, y]) = missing.next() {
                work.warn(format!(
                    "{map}: lists tiles that are missing, {} in all, such as {x},{y}",
                    1 + missing.count()
                ));
            }
        }
        Ok(region)
    }

    /// Tiles across and down.
    pub fn size(&self) -> [usize; 2] {
        let [west, north, east, south] = self.bounds.map(usize::from);
        [east - west + 1, south - north + 1]
    }

    /// The side of a tile's picture.
    pub fn tile_px(&self) -> usize {
        let [across, down] = self.size();
        (self.work.size_px() as usize / across.max(down)).min(MOST_TILE_PX)
    }

    pub fn refuse_if_large(&self) -> Made<()> {
        if self.tiles.len() > MOST_HEAVY_TILES {
            let ([west, north, east, south], count) = (self.bounds, self.tiles.len());
            Err(format!(
                "{count} tiles are over this export's limit of {MOST_HEAVY_TILES}; \
                 choose fewer tiles from within {west},{north},{east},{south}"
            ))?;
        }
        Ok(())
    }

    /// The file beside the map that has this extension, if it is there and sound.
    pub async fn parse_sibling<T, E: ToString>(&self, extension: &str, parse: fn(&[u8]) -> Result<T, E>) -> Option<T> {
        let file = &self.folder.sibling(extension)?;
        let bytes = self.work.tolerate(self.work.data.read(file, None).await)?;
        self.work.tolerate(parse(&bytes).map_err(|cause| file.unreadable(cause)))
    }

    /// The readable tiles, row by row from the north-west.
    pub fn read(&self, crew: &impl Crew) -> impl Stream<Item = Placed> {
        let mut tiles: Vec<_> = self.tiles.iter().collect();
        tiles.sort_unstable_by_key(|([x, y], _)| [y, x]);
        let jobs = stream::iter(tiles).map(|(&key, root)| (key, self.folder.tile_job(key, root, self.big_alpha)));
        crew.flow(jobs, TILES_AT_ONCE, &read_tile).enumerate().filter_map(|(done, (key, tile))| {
            (self.work.progress)(done as u32, self.tiles.len() as u32);
            let tile = self.work.tolerate(tile.inspect_err(|error| self.failures.borrow_mut().push(error.clone())));
            for fault in tile.iter().flat_map(|tile| tile.errors.iter().chain(&tile.warnings)) {
                self.work.warn(self.tiles[&key].unreadable(fault));
            }
            let place = [0, 1].map(|axis| usize::from(key[axis] - self.bounds[axis]));
            ready(tile.map(|tile| Placed { key, place, tile }))
        })
    }

    pub fn refuse_if_all_failed(&self) -> Made<()> {
        match self.failures.borrow().get(self.tiles.len() - 1) {
            Some(last) => Err(format!("no tile is readable: {last}"))?,
            None => Ok(()),
        }
    }
}

async fn read_tile(data: &dyn Data, (key, job): ([u8; 2], TileJob)) -> ([u8; 2], Result<Tile, LoadError>) {
    (key, job.read(data).await)
}
