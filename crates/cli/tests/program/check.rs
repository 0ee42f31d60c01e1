//! What `realmview check` makes of damaged tiles and of server text. The browser tests compare it with the panel.

use std::path::Path;

use crate::build::{ChunkSpec, TileSpec};
use crate::support::{folder_of, mir_map, realmview, save};

/// Each as "severity code file: message".
fn problems(folder: &Path, options: &[&str]) -> Vec<String> {
    let output = realmview().arg("check").arg(folder).arg("--json").args(options).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let line = |problem: &serde_json::Value| {
        let [severity, code, file, message] = ["severity", "code", "file", "message"].map(|key| problem[key].as_str());
        format!("{} {} {}: {}", severity.unwrap(), code.unwrap(), file.unwrap(), message.unwrap())
    };
    report["problems"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_height_that_is_no_number_is_an_error_that_names_the_file_and_the_field() {
    let folder = folder_of(&[]);
    let chunk = ChunkSpec { bumps: vec![(3, f32::NAN)], ..ChunkSpec::default() };
    save(folder.path(), "a_1_1.adt", TileSpec::of(chunk).whole());
    let expected = "error damaged-tile World/Maps/a/a_1_1.adt: chunk 2,1: MCVT holds a height that is not a number";
    assert!(problems(folder.path(), &[])[0].starts_with(expected));
}

#[test]
fn utf8_that_passes_for_gbk_is_warned_of_and_gbk_that_passes_for_utf8_is_not() {
    let folder = folder_of(&[]);
    save(folder.path(), "Map/0.map", mir_map(4, |_| 0));
    let spawn = |name: &[u8]| save(folder.path(), "Envir/MonGen.txt", [b"0 1 1 ", name, b" 0 1 5"].concat());
    for name in ["比奇", "Café", "Олень"] {
        spawn(name.as_bytes());
        let found = problems(folder.path(), &[]);
        let expected = "warning undecodable-name Envir/MonGen.txt: looks like UTF-8";
        assert!(matches!(&found[..], [only] if only.starts_with(expected)), "{found:?}");
        assert_eq!(problems(folder.path(), &["--encoding", "utf-8"]), [""; 0]);
    }
    for name in ["鹿", "稻草人", "Deer"] {
        spawn(&encoding_rs::GBK.encode(name).0);
        assert_eq!(problems(folder.path(), &[]), [""; 0]);
    }
}

#[test]
fn a_check_of_one_map_tells_once_of_lines_whose_maps_have_no_file() {
    let folder = folder_of(&[]);
    save(folder.path(), "Map/0.map", mir_map(4, |_| 0));
    save(folder.path(), "Envir/MonGen.txt", "0 1 1 Hen 0 1\nmars 1 1 Hen 0 1\nvenus 1 1 Hen 0 1\nmars 2 2 Hen 0 1");
    save(folder.path(), "Envir/Merchant.txt", "a moon 1 1 Smith 0 0");
    let of_npcs = "warning missing-map Envir/Merchant.txt: names map moon on line 1, but there is no moon.map";
    let of_spawns =
        "warning missing-map Envir/MonGen.txt: names map mars on line 2 and 1 more, but there is no mars.map";
    assert_eq!(
        problems(folder.path(), &["--map", "0"]),
        [of_npcs, &format!("{of_spawns}; it names 2 maps that have no file")]
    );
    assert_eq!(problems(folder.path(), &[]).len(), 3);
}
