//! ZIP and MPQ archives as sources.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::{env, fs};

use wc3::mpq::ArchiveWriter;
use zip::CompressionMethod;

use crate::packing::{mpq, zip};
use crate::support::{Server, folder_of, realmview, refusal, save};

fn sample(path: &str) -> PathBuf {
    Path::new(&env::var("REALMVIEW_SAMPLES").unwrap()).join(path)
}

#[test]
fn a_clients_archives_stack_in_the_games_order_under_its_loose_files() {
    let lowest_first = [
        "common.MPQ",
        "common-2.MPQ",
        "expansion.MPQ",
        "lichking.MPQ",
        "enUS/locale-enUS.MPQ",
        "enUS/patch-enUS.MPQ",
        "patch.MPQ",
        "enUS/patch-enUS-2.MPQ",
        "patch-2.MPQ",
        "patch-9.mpq",
        "patch-a.MPQ",
        "Patch-Z.MPQ",
        "mine.mpq",
    ];
    let client = folder_of(&["Tileset/loose.blp"]);
    // Each archive holds its own file and those of all the archives above it.
    let names: Vec<String> = (0..lowest_first.len()).map(|at| format!("Tileset\\{at}.blp")).collect();
    for (at, archive) in lowest_first.iter().enumerate() {
        let held = names[at..].iter().map(String::as_str).chain(["Tileset\\loose.blp"]);
        let files: Vec<_> = held.map(|name| (name, archive.as_bytes())).collect();
        save(client.path(), &format!("Data/{archive}"), mpq(true, &files));
    }
    let server = Server::of(client.path());
    for (at, archive) in lowest_first.iter().enumerate() {
        assert_eq!(server.get(&format!("/data/tileset/{at}.blp")).text(), *archive);
    }
    assert_eq!(server.get("/data/Tileset/loose.blp").text(), "Tileset/loose.blp");
    assert_eq!(server.get("/data/Data/common.MPQ").status, 404);
}

#[test]
fn a_zip_is_a_source_with_ranges_a_root_and_mpqs_of_its_own() {
    let patch = mpq(true, &[("Tileset\\a.blp", b"from the patch")]);
    let files: [(&str, &[u8]); 5] = [
        ("game/Map/0.map", b"0123456789"),
        ("game\\Data\\Tiles.Lib", b"tiles"),
        ("game/Accounts.txt", b"secret"),
        ("../up.map", b"outside"),
        ("patch-4.MPQ", &patch),
    ];
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let folder = folder_of(&[]);
        save(folder.path(), "game.ZIP", zip(method, &files));
        let server = Server::of(&folder.path().join("game.ZIP"));
        assert_eq!(server.listed(), ["Data/Tiles.Lib", "Map/0.map", "Tileset/a.blp"]);
        assert_eq!(server.get_with("/data/Map/0.map", &["Range: bytes=2-4"]).text(), "234");
        assert_eq!(server.get_with("/data/Map/0.map", &["Range: bytes=8-99"]).text(), "89");
        assert_eq!(server.get("/data/Tileset/a.blp").text(), "from the patch");
    }
}

#[test]
fn an_mpq_without_a_listfile_answers_by_name_and_still_patches() {
    let client = folder_of(&[]);
    save(client.path(), "common.MPQ", mpq(true, &[("Tileset\\a.blp", b"stock")]));
    let hidden: [(&str, &[u8]); 5] = [
        ("World\\Maps\\Azeroth\\Azeroth.wdt", b""),
        ("World\\Maps\\Azeroth\\Azeroth_3_63.adt", b""),
        ("Tileset\\a.blp", b"patched"),
        ("Tileset\\new.blp", b"new"),
        ("Accounts.txt", b"secret"),
    ];
    save(client.path(), "patch.MPQ", mpq(false, &hidden));
    let server = Server::of(client.path());
    let listed: Vec<_> = server.listed().iter().map(|name| name.to_lowercase()).collect();
    assert_eq!(listed, ["tileset/a.blp", "world/maps/azeroth/azeroth.wdt", "world/maps/azeroth/azeroth_3_63.adt"]);
    assert_eq!(server.get("/data/tileset/a.blp").text(), "patched");
    assert_eq!(server.get("/data/tileset/NEW.blp").text(), "new");
    assert_eq!(server.get("/data/Accounts.txt").status, 404);
}

/// A patch that deletes `name`. The writer has no call for that, but flipping a bit in the last word of an encrypted
/// table flips just that bit of the plain one, and there lie the last file's flags.
fn deleting(name: &str) -> Vec<u8> {
    let mut patch = mpq(false, &[("(listfile)", name.as_bytes()), (name, b"")]);
    let field = |at: usize| u32::from_le_bytes(patch[at..at + 4].try_into().unwrap()) as usize;
    let table_end = field(20) + 16 * field(28);
    patch[table_end - 1] ^= 0x02;
    patch
}

#[test]
fn a_patch_deletes_a_file_from_the_archives_below_it_listed_or_not() {
    const WDT: &str = "World\\Maps\\Azeroth\\Azeroth.wdt";
    let stock: [(&str, &[u8]); 4] = [(WDT, b""), ("gone.blp", b""), ("back.blp", b"old"), ("kept.blp", b"kept")];
    for is_listed in [true, false] {
        let client = folder_of(&[]);
        save(client.path(), "common.MPQ", mpq(is_listed, &stock));
        for (nth, name) in (2..).zip([WDT, "gone.blp", "back.blp"]) {
            save(client.path(), &format!("patch-{nth}.MPQ"), deleting(name));
        }
        save(client.path(), "patch-9.MPQ", mpq(is_listed, &[("back.blp", b"new")]));
        let server = Server::of(client.path());
        assert_eq!(server.listed(), ["back.blp", "kept.blp"][..1 + usize::from(is_listed)]);
        assert_eq!(["back", "kept"].map(|name| server.get(&format!("/data/{name}.blp")).body), [&b"new"[..], b"kept"]);
        for name in ["gone.blp", "World/Maps/Azeroth/Azeroth.wdt"] {
            assert_eq!(server.get(&format!("/data/{name}")).status, 404, "{name}");
        }
    }
}

#[test]
fn a_broken_archive_is_named_and_the_rest_opens() {
    let folder = folder_of(&["0.map", "junk.zip", "junk.mpq"]);
    let whole = mpq(true, &[("a.blp", &[7; 9000])]);
    save(folder.path(), "cut.mpq", &whole[..whole.len() / 2]);
    let server = Server::of(folder.path());
    assert_eq!(server.listed(), ["0.map"]);
    assert!(server.get("/data/realmview.json").text().contains("junk.zip"));
    let warnings = server.stop();
    for name in ["junk.zip", "junk.mpq", "cut.mpq"] {
        assert!(warnings.contains(&format!("{name} cannot be opened")), "{warnings}");
    }
}

#[test]
fn a_file_that_is_too_large_or_lies_about_its_size_is_refused() {
    for (claimed, refusal) in [(65_u32 << 20, "over the limit of 64 MiB"), (10, "cannot be unpacked from a.zip")] {
        let mut archive = zip(CompressionMethod::Deflated, &[("a.blp", &[0; 100_000])]);
        let record = archive.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        archive[record + 24..record + 28].copy_from_slice(&claimed.to_le_bytes());
        let folder = folder_of(&[]);
        save(folder.path(), "a.zip", archive);
        let reply = Server::of(folder.path()).get("/data/a.blp");
        assert!(reply.status == 422 && reply.text().contains(refusal), "{}", reply.text());
    }
}

#[test]
fn an_archive_with_too_many_entries_is_refused() {
    let folder = folder_of(&[]);
    save(folder.path(), "a.mpq", mpq(false, &[("(listfile)", "a\n".repeat(524_289).as_bytes())]));
    assert!(Server::of(folder.path()).stop().contains("more than the limit of 524288 entries"));
}

#[test]
fn an_index_for_a_web_host_leaves_archives_out_and_says_so() {
    let (folder, out) = (folder_of(&["0.map"]), folder_of(&[]));
    save(folder.path(), "a.mpq", mpq(true, &[("a.blp", b"")]));
    let index = |source: &Path| {
        let mut command = realmview();
        command.arg("index").arg(source).arg("--out").arg(out.path().join("i.json"));
        command
    };
    let output = index(folder.path()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("a.mpq"));
    assert!(String::from_utf8(output.stdout).unwrap().ends_with("1 map, 1 game file\n"));
    assert!(refusal(&mut index(&folder.path().join("a.mpq"))).contains("realmview publish"));
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn a_real_patch_gives_the_bytes_of_its_loose_twin_with_or_without_its_listfile() {
    let (patch, folder) = (sample("wow/odd/mpq/patch-Z.MPQ"), folder_of(&[]));
    let mut archive = wc3::mpq::Archive::open(fs::File::open(&patch).unwrap()).unwrap();
    let mut copy = ArchiveWriter::from_archive(Cursor::new(Vec::new()), &mut archive).unwrap();
    for platform in [0, 0xff00] {
        drop(copy.remove_file("(listfile)", 0, platform));
    }
    save(folder.path(), "bare.mpq", copy.finish().unwrap().into_inner());

    let tile = "/data/World/Maps/CustomMaps/CustomMaps_49_14.adt";
    let loose = Server::of(&sample("wow/odd/edge-fix")).get(tile).body;
    assert!(loose.len() > 100_000);
    for (source, is_listed) in [(patch.as_path(), true), (folder.path(), false)] {
        let server = Server::of(source);
        assert_eq!(server.get("/data/realmview.json").text().contains(r#""unlistedIn":null"#), is_listed);
        assert_eq!(server.listed().iter().filter(|name| name.ends_with(".adt")).count(), 10);
        assert!(server.get(tile).body == loose);
    }
}

#[test]
#[ignore = "needs REALMVIEW_SAMPLES"]
fn check_reads_an_archive_and_counts_a_broken_one_as_an_error() {
    let (broken, mut check) = (folder_of(&["cut.zip"]), realmview());
    check.arg("check").arg(sample("wow/odd/mpq/patch-Z.MPQ")).arg("--base").arg(broken.path()).arg("--json");
    let report: serde_json::Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    let errors = report["problems"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error");
    let mut codes: Vec<_> = errors.map(|problem| problem["code"].as_str().unwrap()).collect();
    codes.dedup();
    assert_eq!(codes, ["unreadable-archive", "missing-texture"]);
}
