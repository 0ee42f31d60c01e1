//! The rectangle of terrain tiles that an export covers.

use std::cell::Cell;
use std::collections::BTreeMap;

use realmview_formats::path;
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::wdt::Wdt;
use realmview_worker::{FileRef, terrain::folder::MapFolder};

use super::{Made, Work};

/// Twice as fine as a blend map.
const MOST_TILE_PX: usize = 2048;
/// For the exports that take a few megabytes a tile.
const MOST_HEAVY_TILES: usize = 64;

pub struct Region<'a> {
    pub work: &'a Work<'a>,
    pub folder: MapFolder,
    /// x and y of the north-west tile, then of the south-east one, among those that have files.
    pub bounds: [u8; 4],
    pub tiles: BTreeMap<[u8; 2], FileRef>,
    big_alpha: Option<bool>,
    tried: Cell<u32>,
    read: Cell<u32>,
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

        let (tried, read) = Default::default();
        let mut region = Self { work, bounds, tiles, folder, big_alpha: None, tried, read };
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

    /// A tile's column and row in the region.
    pub fn place_of(&self, [x, y]: [u8; 2]) -> [usize; 2] {
        [x - self.bounds[0], y - self.bounds[1]].map(usize::from)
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

    /// `None` where there is no readable tile. It stops the export if that holds for all of them.
    pub async fn load(&self, tile: [u8; 2]) -> Made<Option<Tile>> {
        let Some(root) = self.tiles.get(&tile) else { return Ok(None) };
        (self.work.progress)(self.tried.replace(self.tried.get() + 1), self.tiles.len() as u32);
        let parsed = self.folder.tile_job(tile, root, self.big_alpha).read(self.work.data).await;
        let faults = parsed.iter().flat_map(|tile| tile.errors.iter().chain(&tile.warnings));
        faults.for_each(|fault| self.work.warn(root.unreadable(fault)));
        self.read.update(|count| count + u32::from(parsed.is_ok()));
        match parsed {
            Err(cause) if self.read.get() == 0 && self.tried.get() as usize == self.tiles.len() => {
                Err(format!("no tile is readable: {cause}"))?
            }
            parsed => Ok(self.work.tolerate(parsed)),
        }
    }
}
