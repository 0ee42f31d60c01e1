//! The parsers of terrain files.

use std::collections::BTreeSet;
use std::ops::Range;

use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::blp::Blp;
use realmview_formats::wow::wdl::Wdl;
use realmview_formats::wow::wdt::Wdt;
use realmview_formats::wow::{dbc, minimap};

use super::build::{self, ChunkSpec, TileSpec, put, section, words};
use super::drawable::assert_drawable;
use crate::seed::{Seed, Site, Target, places, word};

pub const ISLAND: &str = "World/Maps/island/island";

pub fn targets(site: Site) -> Vec<Target> {
    vec![
        Target { name: "adt", inputs_a_round: 400, allowed_mib: 4, seeds: whole_tiles(site) },
        Target { name: "adt-split", inputs_a_round: 150, allowed_mib: 4, seeds: split_tiles() },
        Target { name: "wdt", inputs_a_round: 600, allowed_mib: 1, seeds: vec![wdt(site)] },
        Target { name: "wdl", inputs_a_round: 800, allowed_mib: 3, seeds: vec![wdl(site)] },
        Target { name: "blp", inputs_a_round: 3000, allowed_mib: 1, seeds: textures(site) },
        Target { name: "dbc", inputs_a_round: 2000, allowed_mib: 1, seeds: tables(site) },
        Target { name: "minimap-list", inputs_a_round: 1000, allowed_mib: 1, seeds: vec![minimap_list(site)] },
    ]
}

/// Each with its tag and size.
fn sections(file: &[u8]) -> Vec<Range<usize>> {
    let section = |at: usize| (at < file.len()).then(|| at..at + 8 + word(file, at + 4));
    std::iter::successors(section(0), |last| section(last.end)).collect()
}

/// Its records are the sections, the parts of chunks and the entries in use. Of chunks that are alike, one is enough.
fn sectioned(name: &str, file: Vec<u8>, read: impl Fn(&[u8]) -> bool + 'static) -> Seed {
    let (mut records, mut seen) = (Vec::new(), BTreeSet::new());
    for range in sections(&file).into_iter().filter(|range| seen.insert(&file[range.clone()])) {
        let payload = &file[range.start + 8..range.end];
        let in_use = |bytes: usize, end: usize| (0..end).step_by(bytes).filter(|at| word(payload, *at) != 0).take(2);
        let starts = match &file[range.start..][..4] {
            b"KNCM" => places(payload, |rest| matches!(rest, [b'A'..=b'Z', b'A'..=b'Z', b'C', b'M', ..])),
            b"NIAM" | b"FOAM" => in_use(4, payload.len()).collect(),
            b"O2HM" => in_use(12, 3072).flat_map(|at| [at, word(payload, at), word(payload, at) + 16]).collect(),
            _ => Vec::new(),
        };
        records.extend(starts.into_iter().map(|at| range.start + 8 + at..range.end));
        records.push(range);
    }
    Seed { records, ..Seed::binary(name, file, &[], read) }
}

fn is_drawable(tile: realmview_formats::Result<Tile>) -> bool {
    tile.inspect(assert_drawable).is_ok()
}

/// The island's richest chunk that has water, and then 255 bare ones.
fn island_tile(site: Site) -> Vec<u8> {
    let (file, bare) = (site(&format!("data/{ISLAND}_32_30.adt")), TileSpec::default().whole());
    let parts = sections(&file).into_iter().map(|range| file[range].to_vec());
    let (chunks, mut others): (Vec<_>, Vec<_>) = parts.partition(|part| part.starts_with(b"KNCM"));
    others.iter_mut().filter(|part| part.starts_with(b"NICM")).for_each(|offsets| offsets[8..].fill(0));
    let mut kept = 0;
    for water in others.iter_mut().filter(|part| part.starts_with(b"O2HM")) {
        kept = (0..256).max_by_key(|nth| (word(water, 12 + 12 * nth) > 0, chunks[*nth].len())).unwrap();
        water.copy_within(8 + 12 * kept..20 + 12 * kept, 8);
        water[20..8 + 3072].fill(0);
    }
    [others.concat(), chunks[kept].clone(), bare[sections(&bare).pop().unwrap()].repeat(255)].concat()
}

pub fn whole_tiles(site: Site) -> Vec<Seed> {
    let liquid = [build::mclq(3.0), build::mclq(4.0)].concat();
    let old = TileSpec::of(ChunkSpec { flags: 0x14, liquid, ..ChunkSpec::painted(0x100, vec![9; 2048]) });
    [("an island tile", island_tile(site)), ("a rich tile", build::rich_tile().whole()), ("an old tile", old.whole())]
        .map(|(name, file)| sectioned(name, file, |file| is_drawable(build::parse_whole(file, None))))
        .into()
}

fn split_tiles() -> Vec<Seed> {
    let seed = |(nth, name)| {
        let sound = build::rich_tile().split();
        sectioned(name, Vec::clone(&sound[nth]), move |file| {
            let mut files = sound.clone();
            files[nth] = file.to_vec();
            is_drawable(build::parse_split(&files))
        })
    };
    ["a split root", "a _tex0 file", "an _obj0 file"].into_iter().enumerate().map(seed).collect()
}

pub fn wdt(site: Site) -> Seed {
    sectioned("island.wdt", site(&format!("data/{ISLAND}.wdt")), |file| {
        Wdt::parse(file).inspect(|wdt| assert!(wdt.tiles.as_flattened().iter().all(|at| *at < 64))).is_ok()
    })
}

/// With one tile of the island, as tile 32,30.
pub fn wdl(site: Site) -> Seed {
    let whole = site(&format!("data/{ISLAND}.wdl"));
    let heights = sections(&whole).into_iter().find(|range| whole[range.start..].starts_with(b"ERAM")).unwrap();
    let mut table = vec![0; 4096];
    table[30 * 64 + 32] = 12 + 8 + 4 * 4096;
    sectioned("island.wdl", build::file(&[section("MAOF", &words(&table)), whole[heights].to_vec()]), |file| {
        let is_sound = |wdl: &Wdl| wdl.tiles.iter().all(|tile| tile.height_at([1.0; 2]).is_finite());
        Wdl::parse(file).inspect(|wdl| assert!(is_sound(wdl))).is_ok()
    })
}

/// The levels from 16 texels down.
fn shrunk(file: &[u8]) -> Vec<u8> {
    let texture = Blp::parse(file).unwrap();
    let small = (0..texture.mips()).filter(|level| texture.mip_size(*level)[0] <= 16);
    let levels: Vec<_> = small.map(|level| texture.mip_bytes(level).to_vec()).collect();
    let mut small = build::blp([0; 3], [16; 2], &levels);
    put(&mut small, 8, &file[8..11]);
    small
}

pub fn textures(site: Site) -> Vec<Seed> {
    let island = ["Rock.blp", "Rock_s.blp"].map(|name| (name, shrunk(&site(&format!("data/Tileset/Island/{name}")))));
    let kinds = [[1, 1, 0], [1, 4, 0], [1, 8, 0], [2, 8, 1], [3, 8, 0]];
    let others = kinds.map(|kind| ("a built texture", build::blp(kind, [9, 6], &vec![vec![0xa7; 216]; 4])));
    let read = |file: &[u8]| {
        let Ok(texture) = Blp::parse(file) else { return false };
        for level in 0..texture.mips() {
            assert_eq!(texture.rgba(level).len() as u32, 4 * texture.mip_size(level).iter().product::<u32>());
        }
        true
    };
    island.into_iter().chain(others).map(|(name, file)| Seed::binary(name, file, &[8, 12, 20, 84, 148], read)).collect()
}

/// Named by their paths.
pub fn tables(site: Site) -> Vec<Seed> {
    let seed = |name: &str, file: Vec<u8>, read: fn(&[u8]) -> bool| {
        let rows: Vec<usize> = (0..=word(&file, 4)).map(|row| 20 + row * word(&file, 12)).collect();
        Seed::binary(name, file, &rows, read)
    };
    let liquids = build::dbc(45, &[&[(0, 1), (15, 1)], &[(0, 2), (3, 1), (15, 1)]], b"\0a.%d.blp\0");
    vec![
        seed(dbc::MAP_TABLE, site("data/DBFilesClient/Map.dbc"), |file| {
            let Ok(cut) = dbc::cut_maps(file, &["island".to_owned()].into()) else { return false };
            cut.inspect(|cut| assert!(dbc::map_rows(cut).is_ok()));
            dbc::map_title(file, "island").is_ok()
        }),
        seed(dbc::AREA_TABLE, site("data/DBFilesClient/AreaTable.dbc"), |file| {
            let area = file.get(164..168).map_or(1, |id| word(id, 0) as u32);
            let Ok(cut) = dbc::cut_areas(file, &[area].into()) else { return false };
            cut.inspect(|cut| assert!(dbc::area_names(cut, area).is_ok()));
            dbc::area_names(file, area).is_ok()
        }),
        seed(dbc::LIQUID_TABLE, liquids, |file| {
            let Ok(types) = dbc::liquid_types(file) else { return false };
            assert!(dbc::liquid_frames(dbc::liquid_surface(&types, 2).1).next().is_some());
            dbc::cut_liquid_types(file, &[2].into()).is_ok()
        }),
    ]
}

pub fn minimap_list(site: Site) -> Seed {
    let text = String::from_utf8(site("data/Textures/Minimap/md5translate.trs")).unwrap();
    let kept = text.split_inclusive('\n').filter(|line| line.starts_with("dir") || line.contains("map32_3"));
    Seed::text(minimap::LIST, kept.take(3).collect::<String>(), |file| {
        let files = minimap::tile_files(file, "island").unwrap_or_default();
        assert!(files.keys().flatten().all(|at| *at < 64));
        !files.is_empty()
    })
}
