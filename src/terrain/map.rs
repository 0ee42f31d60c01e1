//! A terrain map's files, and what its small ones say about the whole.

use glam::{DVec2, IVec2};
use realmview_formats::index::MapEntry;
use realmview_formats::wow::dbc::{LIQUID_TABLE, LiquidType, MAP_TABLE};
use realmview_formats::wow::minimap;
use realmview_formats::wow::problems::{missing_tile, no_terrain, tile_faults, unreadable_table};
use realmview_formats::{Problem, path};
use realmview_worker::terrain::folder::MapFolder;
use realmview_worker::terrain::map::Start;
use realmview_worker::terrain::overview::OverviewJob;
use realmview_worker::terrain::tile::PackedTile;
use realmview_worker::{FileRef, LoadError, Picture};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{tile_center, tile_corner, tile_of, tiles_from_world, world_from_tiles};
use super::horizon::{Horizon, WHOLE_FILE_BYTES};
use crate::scene::Context;
use crate::stream::TileKey;

pub struct Map {
    pub context: Context,
    /// The WDT's path, whether or not there is one.
    pub path: String,
    pub title: Option<String>,
    pub start: Option<Start>,
    pub horizon: Horizon,
    pub liquid_types: Vec<LiquidType>,
    pub tile_files: FxHashMap<TileKey, FileRef>,
    /// The north-west tile of the rectangle that has files, and its size in tiles.
    pub extent: [IVec2; 2],
    folder: MapFolder,
    listed: FxHashSet<TileKey>,
    big_alpha: Option<bool>,
}

impl Map {
    pub async fn open(context: Context, entry: &MapEntry) -> Result<Self, LoadError> {
        let folder = MapFolder::new(&entry.path, context.catalog.list(path::split(&entry.path).0).await?);
        let mut job = folder.map_job(context.catalog.find(MAP_TABLE).await?, context.catalog.find(LIQUID_TABLE).await?);
        let large_wdl = job.wdl.take_if(|wdl| wdl.size > WHOLE_FILE_BYTES);
        let files = context.loader.run(job).await?;

        let tile_files: FxHashMap<_, _> = folder.tiles().map(|(tile, file)| (tile_of(tile), file.clone())).collect();
        let problems = &context.problems;
        let wdt = problems.ok(files.wdt).flatten();
        if tile_files.is_empty() {
            problems.report(no_terrain(&entry.path, wdt.as_ref()));
        }
        let corners = tile_files.keys().copied().map(tile_corner);
        let first = corners.clone().reduce(IVec2::min).unwrap_or(IVec2::splat(32));
        let optional = |error: LoadError| unreadable_table(error.file, error.cause);
        Ok(Self {
            path: entry.path.clone(),
            title: problems.ok(files.title.map_err(optional)).flatten(),
            start: problems.ok(files.start).flatten(),
            horizon: Horizon::new(problems.ok(files.wdl).flatten().map(|wdl| wdl.tiles).unwrap_or_default(), large_wdl),
            liquid_types: problems.ok(files.liquid_types.map_err(optional)).flatten().unwrap_or_default(),
            extent: [first, corners.fold(first, IVec2::max) - first + 1],
            listed: wdt.iter().flat_map(|wdt| &wdt.tiles).copied().map(tile_of).collect(),
            big_alpha: wdt.map(|wdt| wdt.big_alpha),
            tile_files,
            folder,
            context,
        })
    }

    /// Whether there is a tile, or should be.
    pub fn has_tile(&self, key: TileKey) -> bool {
        self.tile_files.contains_key(&key) || self.listed.contains(&key)
    }

    /// `None` for a tile that is not there or not readable, with the problem reported.
    pub fn load_tile(&self, key: TileKey) -> impl Future<Output = Option<PackedTile>> + use<> {
        let tile = [key.x as u8, key.y as u8];
        let job = |root| self.folder.tile_job(tile, root, self.big_alpha);
        let reply = self.tile_files.get(&key).map(|root| (root.path.clone(), self.context.loader.run(job(root))));
        let problems = self.context.problems.clone();
        let report = move |problem: Problem| problems.report(problem.at(tile_center(key).into()));
        if reply.is_none() && self.listed.contains(&key) {
            report(missing_tile(&self.path, tile));
        }
        async move {
            let (file, reply) = reply?;
            let packed = reply.await.map_err(|error| report(error.into())).ok()?;
            tile_faults(&file, &packed.tile).for_each(report);
            Some(packed)
        }
    }

    pub fn overview_from_world(&self, point: DVec2) -> DVec2 {
        (tiles_from_world(point) - self.extent[0].as_dvec2()) / self.extent[1].as_dvec2()
    }

    pub fn world_from_overview(&self, point: DVec2) -> DVec2 {
        world_from_tiles(self.extent[0].as_dvec2() + point * self.extent[1].as_dvec2())
    }

    pub async fn overview_image(&self) -> Option<Picture> {
        let Context { catalog, loader, problems, .. } = &self.context;
        self.tile_files.keys().next()?;
        let mut minimaps = problems.ok(catalog.list(minimap::FOLDER).await)?;
        let [first_tile, tile_count] = self.extent.map(|tiles| [tiles.x as u8, tiles.y as u8]);
        let job = OverviewJob {
            map_name: self.folder.stem.clone(),
            first_tile,
            tile_count,
            tiles: self.folder.tiles().map(|(tile, file)| (tile, file.clone())).collect(),
            wdl: self.folder.sibling("wdl"),
            translation: minimaps.remove(minimap::LIST),
            minimaps: minimaps.into_values().collect(),
        };
        problems.ok(loader.run(job).await)
    }
}
