//! The jobs and tools that use what the parsers give, on two tiny worlds of which one file at a time is damaged.

use realmview_formats::Severity;
use realmview_formats::mir::{Container, draw};
use realmview_tools::check::Check;
use realmview_tools::export::{Export, Kind};
use realmview_tools::inspect::BrowseLibrary;
use realmview_tools::publish::Publish;
use realmview_tools::{Data, OneThread};
use realmview_worker::mir::{self as jobs, CensusJob, PlanJob, ServerJob, SurveyJob};
use realmview_worker::terrain::folder::MapFolder;
use realmview_worker::terrain::horizon::HorizonJob;
use realmview_worker::terrain::image::ImageJob;
use realmview_worker::terrain::overview::OverviewJob;

use super::mir::{self, LARGEST_IMAGES_MIB};
use super::mir_build::{LibraryFiles, whole_map};
use super::terrain::{self, ISLAND};
use crate::memory::{Memory, now};
use crate::seed::{Seed, Site, Target, word};

const TEXTURE: &str = "Tileset/Island/Rock.blp";
const MINIMAPS: &str = "Textures/Minimap/md5translate.trs";
const TOWN: &str = "Map/town.map";
const TILES: &str = "Data/Map/WemadeMir2/Tiles.Lib";

/// Each seed with its path.
type World = Vec<(String, Seed)>;

pub fn targets(site: Site) -> Vec<Target> {
    let target = |name, inputs_a_round, allowed_mib, world: World, read: fn(&Memory) -> bool| {
        let sound = Memory::of(world.iter().map(|(path, seed)| (path.as_str(), &seed.bytes[..])));
        let in_world = |(path, seed): (String, Seed)| {
            let sound = sound.clone();
            Seed { name: path.as_str().into(), read: Box::new(move |bytes| read(&sound.with(&path, bytes))), ..seed }
        };
        Target { name, inputs_a_round, allowed_mib, seeds: world.into_iter().map(in_world).collect() }
    };
    vec![
        target("terrain-check", 24, 8, island(site), check_and_publish),
        target("terrain-jobs", 4, 16, island(site), terrain_jobs),
        target("terrain-export", 1, 64, island(site), terrain_exports),
        target("mir-check", 24, LARGEST_IMAGES_MIB, town(site), check_and_publish),
        target("mir-jobs", 12, LARGEST_IMAGES_MIB, town(site), mir_jobs),
    ]
}

/// The tile is in it three times, so that it takes more of the damage.
fn island(site: Site) -> World {
    let tile = || (format!("{ISLAND}_32_30.adt"), terrain::whole_tiles(site).swap_remove(0));
    let start = Seed::text("", site(&format!("data/{ISLAND}.start.json")), |_| true);
    let mut world = vec![
        tile(),
        tile(),
        tile(),
        (format!("{ISLAND}.wdt"), terrain::wdt(site)),
        (format!("{ISLAND}.wdl"), terrain::wdl(site)),
        (format!("{ISLAND}.start.json"), start),
        (TEXTURE.to_owned(), terrain::textures(site).swap_remove(0)),
        (MINIMAPS.to_owned(), terrain::minimap_list(site)),
    ];
    world.extend(terrain::tables(site).into_iter().map(|seed| (seed.name.to_string(), seed)));
    world
}

fn town(site: Site) -> World {
    let map = mir::town(site);
    let (_, cells) = whole_map(&map.bytes).unwrap();
    let mut art = cells.iter().flat_map(|(at, cell)| draw::pieces(cell, at)).map(|piece| piece.art(0));
    let slot = art.find(|art| art.library.number() == 0).unwrap().image;
    let whole = LibraryFiles { container: Container::Lib, images: site(&format!("data/{TILES}")), index: None };
    let cut = whole.cut(slot..slot + 1);
    let entry_at = cut.header().unwrap().table_range(slot..slot).start as usize;
    let starts = [entry_at, word(&cut.images, entry_at), word(&cut.images, entry_at) + 8];
    let mut world = vec![(TILES.to_owned(), Seed::binary("", cut.images, &starts, |_| true)), (TOWN.to_owned(), map)];
    world.extend(mir::server_files(site).into_iter().map(|seed| (seed.name.to_string(), seed)));
    world
}

fn check_and_publish(root: &Memory) -> bool {
    let check = Check { maps: root.maps(), all_lines: true, encoding: "gbk".to_owned() };
    let crew = OneThread::new(root, &|_, _| ());
    let problems = now(check.problems(&crew)).unwrap();
    assert!(problems.iter().all(|it| !it.file.is_empty() && it.position.iter().flatten().all(|at| at.is_finite())));
    let publish = Publish { maps: check.maps, server_encoding: Some(check.encoding) };
    // The worlds lack most of their art.
    let is_readable = problems.iter().all(|it| it.severity == Severity::Warning || it.code.starts_with("missing"));
    now(publish.write(&crew, &|_, _| Ok(()))).is_ok() && is_readable
}

fn export(root: &Memory, kind: Kind, size_px: Option<u32>) -> bool {
    root.tool(Export { map: root.maps().remove(0), kind, tiles: None, size_px, range: None }).is_some()
}

fn terrain_exports(root: &Memory) -> bool {
    let kinds = [(Kind::Picture, Some(64)), (Kind::Gltf, Some(64)), (Kind::Heights, None), (Kind::BlendMaps, None)];
    kinds.into_iter().all(|(kind, size_px)| export(root, kind, size_px))
}

fn terrain_jobs(root: &Memory) -> bool {
    let folder = MapFolder::new(&format!("{ISLAND}.wdt"), now(root.list("World/Maps/island")).unwrap());
    let (tile, file) = folder.tiles().next().unwrap();
    let overview = OverviewJob {
        map_name: folder.stem.clone(),
        first_tile: tile,
        tile_count: [16, 1],
        tiles: vec![(tile, file.clone())],
        wdl: folder.sibling("wdl"),
        translation: root.file(MINIMAPS),
        minimaps: Vec::new(),
    };
    let image = ImageJob { file: root.file(TEXTURE).unwrap(), keep_alpha: true, gpu_has_bc: true };
    root.job(HorizonJob { file: folder.sibling("wdl").unwrap(), center: tile.map(i32::from), reach: 64 });
    let packed = root.job(folder.tile_job(tile, file, None));
    root.job(overview).is_some() & root.job(image).is_some() & packed.is_some()
}

fn mir_jobs(root: &Memory) -> bool {
    let folders = jobs::Folders::around(TOWN, |folder| Box::pin(async move { root.list(&folder).await.unwrap() }));
    root.job(ServerJob { map: "town".to_owned(), files: now(folders.server_files()), encoding: "gbk".to_owned() });
    let file = TILES.to_owned();
    root.tool(BrowseLibrary { file, from: 0, backwards: false, count: 2, with_empty: false, side: 16 });

    let Some(map) = root.job(jobs::MapJob(root.file(TOWN).unwrap())) else { return false };
    let plan = root.job(PlanJob(map.clone(), map.header.bounds())).unwrap();
    root.job(SurveyJob { cells: plan.cells, existing: Some(plan.art) }).unwrap();
    root.job(CensusJob(map.clone())).unwrap();
    root.job(jobs::OverviewJob { map, schematic: true, thumbnails: Vec::new() }).unwrap();
    export(root, Kind::Picture, Some(64))
}
