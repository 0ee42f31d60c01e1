//! Whatever a name holds, it stays text in what the program prints, and stays inside `--out` in what it writes.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::build::{ChunkSpec, TileSpec, section};
use crate::heightmaps::Desk;
use crate::packing::{mpq, zip};
use crate::support::{Server, mir_map};

/// Two ways to clear the screen, a turn of the writing direction, and what would end a JSON string.
const ODD: &str = "a\u{1b}[2J\u{9b}2J\u{7f}\u{202e}\"<b>";

fn assert_inert(printed: &str) {
    assert!(printed.contains("2J") || printed.contains("2j"), "the name is not there: {printed}");
    assert!(
        printed.chars().all(|letter| letter == '\n' || !letter.is_control() && letter != '\u{202e}'),
        "{printed:?}"
    );
}

fn printed(desk: &Desk, line: &str) -> String {
    let output = desk.command(line).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn names_stay_text_in_every_command() {
    let desk = Desk::with(&format!("root/Map/{ODD}.map"), mir_map(2, |_| 1));
    desk.save("root/Map/0.map", mir_map(2, |_| 0));
    desk.save(&format!("root/{ODD}.zip"), "no archive");
    desk.save("root/Envir/MonGen.txt", format!("\u{feff}0 9 9 {ODD} 0 1 5"));
    symlink("absent", desk.path(format!("root/{ODD}.wdt"))).unwrap();
    for line in [
        "check root",
        "check root --json",
        "check root --map absent",
        "index root --out index.json",
        "publish root --out site",
        "export picture root --out a.png",
        "export picture root --map 0 --out a.png",
    ] {
        assert_inert(&printed(&desk, line));
    }
    assert_inert(&Server::of(&desk.path("root")).stop());

    let report = desk.command("check root --json").output().unwrap().stdout;
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    let problems = report["problems"].as_array().unwrap();
    assert!(problems.iter().any(|problem| problem["map"] == ODD));
    assert!(problems.iter().any(|problem| problem["message"].as_str().unwrap().contains(&format!("spawn of {ODD}"))));
    let index: serde_json::Value = serde_json::from_slice(&desk.read("index.json")).unwrap();
    assert_eq!(index["maps"][1]["name"], ODD);
}

/// The files on the desk that are neither a source nor in the site.
fn strays(desk: &Desk) -> Vec<String> {
    let files = WalkDir::new(desk.path("")).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let names = files.map(|file| file.path().strip_prefix(desk.path("")).unwrap().display().to_string());
    names.filter(|name| !name.starts_with("in/") && !name.starts_with("1/2/3/4/out/")).collect()
}

#[test]
fn publish_writes_only_inside_its_folder_whatever_an_archive_holds() {
    let desk = Desk::with("in/unused", "");
    let absolute = desk.path("absolute").display().to_string();
    let folders = ["..", "../../..", "..\\..", "Map/../../../..", ".. ", "C:\\..\\..", "C:", "\\\\?\\C:", &absolute];
    let textures = folders.map(|folder| format!("{folder}/t.blp"));
    let chunk =
        |first| ChunkSpec { layers: (first..first + 3).map(|nth| (nth, 0, vec![])).collect(), ..<_>::default() };
    let texture_sections = Some(vec![section("MTEX", textures.join("\0").as_bytes())]);
    let tile = |first| TileSpec { texture_sections: texture_sections.clone(), ..TileSpec::of(chunk(first)) }.whole();

    let mut files = Vec::from([0, 3, 6].map(|first| (format!("World/Maps/a/a_{first}_0.adt"), tile(first))));
    files.push(("Textures/Minimap/md5translate.trs".into(), b"a\\map0_00.blp\t../../../../t.blp".into()));
    files.extend(textures.map(|name| (name, b"texture".into())));
    files.extend(folders.iter().zip(0..).map(|(folder, nth)| (format!("{folder}/{nth}.map"), mir_map(2, |_| 0))));
    let files: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    desk.save("in/a.mpq", mpq(true, &files));
    desk.save("in/unlisted.mpq", mpq(false, &files));
    desk.save("in/a.zip", zip(CompressionMethod::Stored, &files));
    let mut links = ZipWriter::new(Cursor::new(Vec::new()));
    links.add_symlink("Map", "../../..", SimpleFileOptions::default()).unwrap();
    links.add_symlink("link.map", "../unused", SimpleFileOptions::default()).unwrap();
    links.start_file("Map/0.map", SimpleFileOptions::default()).unwrap();
    links.write_all(&mir_map(2, |_| 0)).unwrap();
    desk.save("in/links.zip", links.finish().unwrap().into_inner());

    for source in ["in/a.mpq", "in/a.zip --base in/unlisted.mpq", "in/links.zip"] {
        desk.run(&format!("publish {source} --out 1/2/3/4/out"));
        assert_eq!(strays(&desk), [""; 0], "{source}");
        assert_eq!(fs::read_dir(desk.path("1/2/3/4")).unwrap().count(), 1);
    }
    assert!(!desk.path("1/2/3/4/out/data/Map").is_symlink() && desk.path("1/2/3/4/out/data/Map/0.map").is_file());
    assert!(!desk.path("1/2/3/4/out/data/link.map").exists());

    assert!(printed(&desk, "import in/a.zip --name a --out 1/2/3/4/out").contains("a heightmap is a .png"));
    assert_eq!(strays(&desk), [""; 0]);
}
