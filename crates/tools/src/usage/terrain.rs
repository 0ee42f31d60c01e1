use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::OptionFuture;
use realmview_formats::index::MapEntry;
use realmview_formats::wow::adt::{Tile, TileTexture};
use realmview_formats::wow::dbc::{self, LIQUID_TABLE, LiquidType, MAP_TABLE};
use realmview_formats::wow::grid::{CHUNK_YARDS, TILE_CHUNKS, TILE_YARDS, world_from_grid};
use realmview_formats::wow::wdl::Wdl;
use realmview_formats::wow::wdt::Wdt;
use realmview_formats::wow::{minimap, problems};
use realmview_formats::{Problem, path};
use realmview_worker::terrain::folder::MapFolder;
use realmview_worker::terrain::tile::TileJob;
use realmview_worker::{FileRef, Job, LoadError};

use super::Findings;
use crate::{Crew, Data};

/// `M` is what was measured on each tile: a whole map's tiles do not fit in memory.
pub struct TerrainUse<M> {
    pub folder: MapFolder,
    pub wdt: Option<Wdt>,
    pub wdl: Option<Wdl>,
    /// With no measure where the tile is unreadable.
    pub tiles: BTreeMap<[u8; 2], (TileJob, Option<M>)>,
    /// Of ground and liquids, each with a point where it is used.
    pub textures: Vec<(FileRef, [f64; 2])>,
    pub liquid_ids: BTreeSet<u16>,
    pub minimap_list: Option<FileRef>,
    pub minimaps: BTreeMap<[u8; 2], FileRef>,
    /// What is missing or unreadable.
    pub findings: Findings,
}

/// What a tile draws with, each at the first chunk that does.
struct Paints {
    ground: Vec<(TileTexture, [f64; 2])>,
    liquids: BTreeMap<u16, [f64; 2]>,
    faults: Vec<Problem>,
}

/// The world point that lies so many chunks east and south of a tile's corner.
pub fn point_in(tile: [u8; 2], chunks: [f64; 2]) -> [f64; 2] {
    world_from_grid([0, 1].map(|axis| f64::from(tile[axis]) * TILE_YARDS + chunks[axis] * CHUNK_YARDS))
}

pub fn tile_center(tile: [u8; 2]) -> [f64; 2] {
    point_in(tile, [TILE_CHUNKS as f64 / 2.0; 2])
}

impl<M: Send> TerrainUse<M> {
    pub async fn of(crew: &impl Crew, map: &MapEntry, measure: impl Fn(&Tile) -> M + Sync) -> Result<Self, LoadError> {
        let (data, mut findings) = (crew.data(), Findings::of_map(&map.name));
        let folder = MapFolder::new(&map.path, data.list(path::split(&map.path).0).await?);
        let files = folder.map_job(data.find(MAP_TABLE).await?, data.find(LIQUID_TABLE).await?).run(data).await?;
        let optional = |error: LoadError| problems::unreadable_table(error.file, error.cause);
        let (wdt, wdl) = (findings.ok(files.wdt).flatten(), findings.ok(files.wdl).flatten());
        let liquid_types = findings.ok(files.liquid_types.map_err(optional)).flatten().unwrap_or_default();
        findings.ok(files.title.map_err(optional));
        findings.ok(files.start);

        let big_alpha = wdt.as_ref().map(|wdt| wdt.big_alpha);
        let jobs: Vec<_> = folder.tiles().map(|(at, root)| (at, folder.tile_job(at, root, big_alpha))).collect();
        let read = async |data: &dyn Data, (at, job): &([u8; 2], TileJob)| {
            job.read(data).await.map(|tile| (Paints::of(&tile, *at, &job.root, map), measure(&tile)))
        };
        let read = crew.each(&format!("Tiles of {}", map.name), &jobs, read).await;

        let mut used = Self {
            folder,
            wdt,
            wdl,
            findings,
            tiles: BTreeMap::new(),
            textures: Vec::new(),
            liquid_ids: BTreeSet::new(),
            minimap_list: None,
            minimaps: BTreeMap::new(),
        };
        let (mut ground, mut liquids) = (BTreeMap::new(), BTreeMap::new());
        for ((at, job), tile) in jobs.into_iter().zip(read) {
            let (paints, measured) = used.findings.ok(tile.map_err(|it| Problem::from(it).at(tile_center(at)))).unzip();
            if let Some(paints) = paints {
                paints.faults.into_iter().for_each(|fault| used.findings.report(fault));
                for (texture, point) in paints.ground {
                    let tile_name = || path::split(&job.root.path).1.to_owned();
                    ground.entry((texture.path.clone(), texture.masked_path())).or_insert_with(|| (tile_name(), point));
                }
                paints.liquids.into_iter().for_each(|(id, point)| _ = liquids.entry(id).or_insert(point));
            }
            used.tiles.insert(at, (job, measured));
        }
        used.find_absent_tiles(map);
        for ((plain, masked), (tile_name, point)) in ground {
            used.find_ground(data, &plain, masked.as_deref(), &tile_name, point).await?;
        }
        used.find_liquids(data, &liquid_types, liquids).await?;
        used.find_minimaps(data).await?;
        used.textures.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
        used.textures.dedup_by(|(a, _), (b, _)| a == b);
        Ok(used)
    }

    fn find_absent_tiles(&mut self, map: &MapEntry) {
        if self.tiles.is_empty() {
            self.findings.report(problems::no_terrain(&map.path, self.wdt.as_ref()));
        }
        for &tile in self.wdt.iter().flat_map(|wdt| &wdt.tiles).filter(|tile| !self.tiles.contains_key(*tile)) {
            self.findings.report(problems::missing_tile(&map.path, tile).at(tile_center(tile)));
        }
    }

    async fn find_ground(
        &mut self,
        data: &dyn Data,
        plain: &str,
        masked: Option<&str>,
        tile_name: &str,
        point: [f64; 2],
    ) -> Result<(), LoadError> {
        let found =
            [data.find(plain).await?, OptionFuture::from(masked.map(|it| data.find(it))).await.transpose()?.flatten()];
        match &found {
            [None, None] => self.findings.report(problems::missing_texture(plain, tile_name).at(point)),
            [None, Some(_)] => {
                let fix = "Add it. The viewer draws from the _s file, but the game needs this one when specular light is off.";
                let problem = Problem::warning("missing-plain-texture", plain, "is missing beside its _s file", fix);
                self.findings.report(problem.at(point));
            }
            _ => {}
        }
        self.textures.extend(found.into_iter().flatten().map(|file| (file, point)));
        Ok(())
    }

    /// Custom maps seldom ship liquid frames, so their absence is no problem.
    async fn find_liquids(
        &mut self,
        data: &dyn Data,
        types: &[LiquidType],
        liquids: BTreeMap<u16, [f64; 2]>,
    ) -> Result<(), LoadError> {
        let patterns: BTreeMap<_, _> =
            liquids.iter().map(|(id, at)| (dbc::liquid_surface(types, *id).1, *at)).collect();
        for (pattern, point) in patterns {
            for frame in dbc::liquid_frames(pattern) {
                self.textures.extend(data.find(&frame).await?.map(|file| (file, point)));
            }
        }
        self.liquid_ids = liquids.into_keys().collect();
        Ok(())
    }

    async fn find_minimaps(&mut self, data: &dyn Data) -> Result<(), LoadError> {
        let Some(list) = data.find(&path::join(minimap::FOLDER, minimap::LIST)).await? else { return Ok(()) };
        let parse = |bytes: Vec<u8>| minimap::tile_files(&bytes, &self.folder.stem).map_err(|it| list.unreadable(it));
        let names = self.findings.ok(data.read(&list, None).await.and_then(parse)).unwrap_or_default();
        for (tile, name) in names.into_iter().filter(|(tile, _)| self.tiles.contains_key(tile)) {
            let picture = path::join(minimap::FOLDER, &name);
            if let Some(file) = data.find(&picture).await? {
                self.minimaps.insert(tile, file);
            } else {
                let message = format!("is missing, though {} gives it to tile {},{}", minimap::LIST, tile[0], tile[1]);
                let fix = "Add the picture, or take its line out. The overview shades that tile by its heights.";
                self.findings.report(Problem::warning("missing-minimap", picture, message, fix).at(tile_center(tile)));
            }
        }
        self.minimap_list = Some(list);
        Ok(())
    }
}

impl Paints {
    fn of(tile: &Tile, at: [u8; 2], file: &FileRef, map: &MapEntry) -> Self {
        let (mut ground, mut liquids) = (BTreeMap::new(), BTreeMap::new());
        for (index, chunk) in tile.chunks.iter().enumerate() {
            let point = point_in(at, [index % TILE_CHUNKS, index / TILE_CHUNKS].map(|nth| nth as f64 + 0.5));
            chunk.layers.iter().for_each(|layer| _ = ground.entry(usize::from(layer.texture)).or_insert(point));
            chunk.liquids.iter().for_each(|liquid| _ = liquids.entry(liquid.type_id).or_insert(point));
        }
        let mut faults: Vec<_> = problems::tile_faults(&file.path, tile).map(|it| it.at(tile_center(at))).collect();
        if tile.textures_by_number {
            faults.push(problems::textures_by_number(&map.path));
            ground.clear();
        }
        let ground = ground.into_iter().map(|(texture, point)| (tile.textures[texture].clone(), point)).collect();
        Self { ground, liquids, faults }
    }
}
