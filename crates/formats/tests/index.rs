//! The index as published sites hold it.

use std::collections::BTreeMap;

use realmview_formats::index::{self, Fault, Head, MapEntry, MapKind, Shard};

fn index_of(files: impl IntoIterator<Item = impl ToString>) -> Vec<u8> {
    index::write(&files.into_iter().map(|file| (file.to_string(), 7)).collect()).expect("an index")
}

fn head_and_shard(json: &[u8], folder: &str) -> (Head, Shard) {
    let (head, first_shard_at) = index::split_head(json).expect("a head");
    let head: Head = serde_json::from_slice(&head).expect("a sound head");
    let range = head.shard_range(folder).expect("a shard");
    let body = &json[first_shard_at as usize..][range.start as usize..range.end as usize];
    (head, serde_json::from_slice(body).expect("a sound shard"))
}

#[test]
fn version_1_reads_as_it_was_written() {
    let stored = br#"{"version":1,"maps":[{"name":"a","kind":"mir","path":"Map/a.map"}],"shardEnds":[19,40,43],"shards":[{"Map":{"a.map":7}},{"Data":{"b.Lib":9}},{}]}"#;
    let (head, _) = head_and_shard(stored, "");
    assert_eq!(head.maps[0].path, "Map/a.map");
    // FNV-1a of "a" is 0xe40c292c and of "foobar" 0xbf9cf968.
    let shard_of = |folder| head.shard_ranges().position(|range| Some(range) == head.shard_range(folder));
    assert_eq!(["A", "\\FooBar/"].map(shard_of), [0xe40c_292c_usize % 3, 0xbf9c_f968 % 3].map(Some));
}

#[test]
fn a_folder_of_a_large_client_is_found_in_a_small_part_of_the_index() {
    let json = index_of((0..20_000).map(|at| format!("Tileset/Zone{}/t{at}.blp", at / 20)));
    assert!(serde_json::from_slice::<serde_json::Value>(&json).is_ok());
    let (_, shard) = head_and_shard(&json, "TILESET\\zone77");
    assert_eq!(shard["Tileset/Zone77"].len(), 20);
    assert!(shard.values().map(BTreeMap::len).sum::<usize>() < 1000);
}

#[test]
fn maps_are_named_by_their_files() {
    let json = index_of([
        "World/Maps/Vale/Vale.wdt",
        "World/Maps/Vale/vale_30_30.adt",
        "World/Maps/Vale/Vale_lgt.wdt",
        "World/Maps/Bare/Bare_1_2.adt",
        "World/Maps/Bare/Bare_1_2_tex0.adt",
        "Map/D1.MAP",
        "Old/Map/d1.map",
        "page.js.map",
        r#"a,"shards":[.map"#,
    ]);
    let (head, _) = head_and_shard(&json, "");
    let maps: Vec<_> = head.maps.iter().map(|map| (map.name.as_str(), map.kind == MapKind::Terrain)).collect();
    assert_eq!(
        maps,
        [("Bare", true), ("Vale", true), (r#"a,"shards":["#, false), ("D1", false), ("Old/Map/d1.map", false)]
    );
}

#[test]
fn a_head_past_a_limit_or_out_of_order_is_refused() {
    let (sound, _) = head_and_shard(&index_of(["a.map"]), "");
    assert_eq!(sound.check(), Ok(()));
    let with_ends = |shard_ends: Vec<u32>| Head { shard_ends, ..sound.clone() };
    let deep = MapEntry { path: "a/".repeat(513), ..sound.maps[0].clone() };
    for (head, cause) in [
        (Head { version: 2, ..sound.clone() }, "has format version 2"),
        (with_ends(vec![9, 5]), "shardEnds does not rise"),
        (with_ends(vec![u32::MAX]), "is 4096 MiB, over the limit of 64 MiB"),
        (with_ends((1..=16_385).map(|nth| 3 * nth).collect()), "over the limit of 16384"),
        (Head { maps: vec![deep], ..sound.clone() }, "a path's length is 1026"),
    ] {
        assert!(head.check().is_err_and(|error| error.to_string().contains(cause)), "{cause}");
    }
}

#[test]
fn an_index_past_the_limit_is_not_written() {
    let cause = "x".repeat(16 << 20);
    let written = index::write_listed(Vec::new(), None, vec![Fault { file: "a.zip".to_owned(), cause }]);
    assert!(written.is_err_and(|error| error.to_string().contains("is 17 MiB, over the limit of 16 MiB")));
}
