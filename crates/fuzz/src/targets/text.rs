//! The index, and what users type or paste.

use realmview_formats::index::{self, MapKind};
use realmview_formats::wow::dbc::MAP_TABLE;
use realmview_tools::Data;
use realmview_tools::inspect::{Locate, ReadMarkers};
use realmview_worker::index::{HeadJob, ShardJob};

use crate::memory::Memory;
use crate::seed::{Seed, Site, Target};

const TABLES: [&str; 3] = [
    "map,x,y,z,label\nisland,-1200.5,1.125,7,\"Wolf, grey\"\ntown,12,34,,Hen\n",
    "\u{feff}sep=;\r\nSpawns;;;;\r\nMap;X;Y;Z;Label\r\nisland;-1.200,5;1,125;7;Wolf\r\n",
    "# spawns\ntown\t1\t2\tHen\nisland\t1 200\t(3)\tNULL\ta\tb",
];
const LINES: [&str; 4] = [".go xyz -120,5 300 45,25 island", "@move town 12 345", "X: -1.5 Y: 3 Z: 4", "[1, 2]"];

pub fn targets(site: Site) -> Vec<Target> {
    let table = site("data/DBFilesClient/Map.dbc");
    let root = || Memory::of([(MAP_TABLE, &table[..]), ("World/Maps/island/island.wdt", &[]), ("Map/town.map", &[])]);
    let markers = TABLES.map(|text| {
        let root = root();
        Seed::text("a table of markers", text, move |text| {
            let csv = String::from_utf8_lossy(text).into_owned();
            let Ok(table) = root.tool(ReadMarkers { csv, likely_kind: MapKind::Terrain }).unwrap() else {
                return false;
            };
            let mut markers = table.by_map.iter().flat_map(|(_, markers)| markers);
            assert!(markers.all(|marker| (marker.x + marker.y + marker.z.unwrap_or(0.0)).is_finite()));
            !table.by_map.is_empty()
        })
    });
    let lines = LINES.map(|text| {
        let root = root();
        Seed::text("a pasted line", text, move |text| {
            let line = String::from_utf8_lossy(text).into_owned();
            root.tool(Locate { line, open_map: root.maps().into_iter().next() }).unwrap().is_ok()
        })
    });
    let in_shards = r#"{"version":1,"maps":[{"name":"town","kind":"mir","path":"Map/town.map"}],"shardEnds":[22,25],"unlistedIn":"","faults":[{"file":"a","cause":"b"}],"shards":[{"Map":{"town.map":7}},{}]}"#;
    let indexes = [site("builtin/realmview.json"), in_shards.into()].map(|it| Seed::text("an index", it, read_index));
    vec![
        Target { name: "index", inputs_a_round: 1200, allowed_mib: 1, seeds: indexes.into() },
        Target { name: "markers", inputs_a_round: 250, allowed_mib: 1, seeds: markers.into() },
        Target { name: "coordinates", inputs_a_round: 1200, allowed_mib: 1, seeds: lines.into() },
    ]
}

fn read_index(bytes: &[u8]) -> bool {
    let root = Memory::of([(index::FILE_NAME, bytes)]);
    let file = root.file(index::FILE_NAME).unwrap();
    let Some(start) = root.job(HeadJob(file.clone())) else { return false };
    let Some(range) = start.head.shard_range("Map") else { return false };
    root.job(ShardJob(file, start.first_shard_at + range.start..start.first_shard_at + range.end)).is_some()
}
