//! A terrain map's files, and what its small ones say about the whole.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, IVec2};
use realmview_formats::index::MapEntry;
use realmview_formats::wow::dbc::LiquidType;
use realmview_formats::wow::wdl::WdlTile;
use realmview_formats::{Problem, kinds, path};
use realmview_worker::terrain::map::{MapJob, Start};
use realmview_worker::terrain::overview::OverviewJob;
use realmview_worker::terrain::tile::{PackedTile, TileJob};
use realmview_worker::{FileRef, LoadError, Picture};

use super::geometry::{tile_center, tile_corner, tile_of, tiles_from_world, world_from_tiles};
use crate::scene::Context;
use crate::stream::TileKey;

pub struct Map {
    pub context: Context,
    /// The WDT's path, whether or not there is one.
    pub path: String,
    pub title: Option<String>,
    pub start: Option<Start>,
    pub horizon: Vec<WdlTile>,
    pub liquid_types: Vec<LiquidType>,
    pub tile_files: BTreeMap<TileKey, FileRef>,
    /// The north-west tile of the rectangle that has files, and its size in tiles.
    pub extent: [IVec2; 2],
    stem: String,
    folder: BTreeMap<String, FileRef>,
    listed: BTreeSet<TileKey>,
    big_alpha: Option<bool>,
}

impl Map {
    pub async fn open(context: Context, entry: &MapEntry) -> Result<Self, LoadError> {
        let stem = path::stem_and_extension(&entry.path).0.to_lowercase();
        let folder = context.catalog.list(path::split(&entry.path).0).await?;
        let sibling = |extension| folder.get(&format!("{stem}.{extension}")).cloned();
        let job = MapJob {
            name: stem.clone(),
            wdt: sibling("wdt"),
            wdl: sibling("wdl"),
            start: sibling("start.json"),
            map_table: context.catalog.find("DBFilesClient/Map.dbc").await?,
            liquid_table: context.catalog.find("DBFilesClient/LiquidType.dbc").await?,
        };
        let files = context.loader.run(job).await?;

        let tile_file = |(name, file): (&String, &FileRef)| {
            let (map, x, y) = kinds::tile_of_stem(name.strip_suffix(".adt")?)?;
            (map == stem).then(|| (tile_of([x, y]), file.clone()))
        };
        let tile_files: BTreeMap<_, _> = folder.iter().filter_map(tile_file).collect();
        let problems = &context.problems;
        let wdt = problems.ok(files.wdt).flatten();
        if tile_files.is_empty() {
            let cause = match &wdt {
                Some(wdt) if wdt.building_only => {
                    "has no terrain: the map is one building, and buildings are not drawn"
                }
                _ => "has no terrain: there is no ADT file of this map beside it",
            };
            problems.report(Problem::warning("no-terrain", &entry.path, cause, "Choose a map that has ADT tiles."));
        }
        let corners = tile_files.keys().copied().map(tile_corner);
        let first = corners.clone().reduce(IVec2::min).unwrap_or(IVec2::splat(32));
        let optional = |error: LoadError| {
            Problem::warning(
                "unreadable-table",
                error.file,
                error.cause,
                "Use the table of a 3.3.5 client, or remove it.",
            )
        };
        Ok(Self {
            path: entry.path.clone(),
            title: problems.ok(files.title.map_err(optional)).flatten(),
            start: problems.ok(files.start).flatten(),
            horizon: problems.ok(files.wdl).flatten().map(|wdl| wdl.tiles).unwrap_or_default(),
            liquid_types: problems.ok(files.liquid_types.map_err(optional)).flatten().unwrap_or_default(),
            extent: [first, corners.fold(first, IVec2::max) - first + 1],
            listed: wdt.iter().flat_map(|wdt| &wdt.tiles).copied().map(tile_of).collect(),
            big_alpha: wdt.map(|wdt| wdt.big_alpha),
            tile_files,
            stem,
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
        let part = |part| self.folder.get(&format!("{}_{}_{}_{part}.adt", self.stem, key.x, key.y)).cloned();
        let job = |root: &FileRef| TileJob {
            root: root.clone(),
            tex: part("tex0"),
            obj: part("obj0"),
            big_alpha: self.big_alpha,
        };
        let reply = self.tile_files.get(&key).map(|root| (root.path.clone(), self.context.loader.run(job(root))));
        let problems = self.context.problems.clone();
        let report = move |problem: Problem| problems.report(problem.at(tile_center(key).into()));
        if reply.is_none() && self.listed.contains(&key) {
            let (folder, stem) = (path::split(&self.path).0, path::stem_and_extension(&self.path).0);
            let file = path::join(folder, &format!("{stem}_{}_{}.adt", key.x, key.y));
            let fix = "Add the tile, or take it out of the WDT.";
            report(Problem::error("missing-tile", file, "is listed by the WDT, but is missing", fix));
        }
        async move {
            let (file, reply) = reply?;
            let packed = reply.await.map_err(|error| report(error.into())).ok()?;
            for warning in &packed.tile.warnings {
                report(Problem::warning("damaged-tile", &file, warning, "Save the tile again from an editor."));
            }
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
        self.tile_files.first_key_value()?;
        let mut minimaps = problems.ok(catalog.list("Textures/Minimap").await)?;
        let [first_tile, tile_count] = self.extent.map(|tiles| [tiles.x as u8, tiles.y as u8]);
        let job = OverviewJob {
            map_name: self.stem.clone(),
            first_tile,
            tile_count,
            tiles: self.tile_files.iter().map(|(key, file)| ([key.x as u8, key.y as u8], file.clone())).collect(),
            wdl: self.folder.get(&format!("{}.wdl", self.stem)).cloned(),
            translation: minimaps.remove("md5translate.trs"),
            minimaps: minimaps.into_values().collect(),
        };
        problems.ok(loader.run(job).await)
    }
}
