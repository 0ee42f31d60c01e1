//! Input past a limit is refused, and small input causes little work. The program runs with its memory and its
//! processor time capped, so a test fails if it tries the work first.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use png::{BitDepth, ColorType};
use zip::CompressionMethod::{Deflated, Stored};

use crate::build::{self, ChunkSpec, TileSpec, put, section, words};
use crate::heightmaps::{Desk, png_of};
use crate::packing::{mpq, zip};
use crate::support::{image, library, mir_map};

const MEMORY_KIB: u32 = 200 << 10;
const PROCESSOR_SECONDS: u32 = 20;

#[track_caller]
fn assert_ends(desk: &Desk, line: &str, code: i32, cause: &str) {
    let capped = format!("ulimit -d {MEMORY_KIB} && ulimit -t {PROCESSOR_SECONDS} && exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &capped, env!("CARGO_BIN_EXE_realmview")]).current_dir(desk.path(""));
    // Each thread's stack counts as memory.
    let output = shell.env("RAYON_NUM_THREADS", "2").output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.code() == Some(code) && printed.contains(cause), "{}: {printed:.2000}", output.status);
}

/// The rest is zeros, which take no room on the disk.
fn grow(desk: &Desk, file: &str, bytes: u64) {
    File::options().write(true).open(desk.path(file)).unwrap().set_len(bytes).unwrap();
}

fn with_map(file: &str, bytes: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::with(&format!("root/{file}"), bytes);
    desk.save("root/Map/0.map", mir_map(100, |nth| nth as u16 + 1));
    desk
}

#[test]
fn map_size() {
    let desk = Desk::with("0.map", words(&[4097 << 16 | 4097]));
    assert_ends(&desk, "check 0.map", 1, "0.map: a map of 4097×4097 cells needs 201424960 bytes");
    grow(&desk, "0.map", 201_424_960);
    assert_ends(&desk, "check 0.map", 1, "0.map: the map's longer side is 4097, over the limit of 4096");
    assert_ends(&desk, "export picture 0.map --out a.png", 2, "over the limit of 4096");
}

#[test]
fn file_size() {
    let desk = Desk::with("root/a_1_1.adt", TileSpec::default().whole());
    grow(&desk, "root/a_1_1.adt", 5 << 30);
    let cause = "a_1_1.adt: the file's size is 5120 MiB, over the limit of 64 MiB";
    assert_ends(&desk, "check root", 1, cause);
    assert_ends(&desk, "publish root --out site", 2, cause);
    assert_ends(&desk, "export heights root --out a.png", 2, cause);
}

#[test]
fn image_size() {
    let desk = Desk::with("root/a_1_1.adt", TileSpec::of(ChunkSpec::painted(0, vec![])).whole());
    desk.save("root/Tileset/Grass.blp", build::blp([3, 8, 0], [65_536; 2], &[vec![0]]));
    assert_ends(&desk, "check root", 1, "Grass.blp: the texture's longer side is 65536, over the limit of 4096");

    for (bytes, cause) in [
        (library(&[0], &image(30_000, &[], None)), "image 0: the image's longer side is 30000, over the limit of 2048"),
        (library(&[0], &image(1, &[], Some(u32::MAX))), "stored length is 4096 MiB, over the limit of 32 MiB"),
        (words(&[2, u32::MAX]), "Objects.Lib: the image count is 4294967295, over the limit of 4194304"),
    ] {
        assert_ends(&with_map("Data/Objects.Lib", bytes), "check root", 1, cause);
    }
}

#[test]
fn heightmap_size() {
    for (side, cause) in [(100_000_u32, "the limit is 8193 a side"), (8193, "too short for 8193x8193 pixels")] {
        let mut png = png_of([2; 2], ColorType::Rgba, BitDepth::Sixteen, &[0; 32]);
        put(&mut png, 16, [side.to_be_bytes(); 2].as_flattened());
        let checksum = crc32fast::hash(&png[12..29]);
        put(&mut png, 29, &checksum.to_be_bytes());
        assert_ends(&Desk::with("in.png", png), "import in.png --out root --name a", 2, cause);
    }
    let desk = Desk::with("in.r16", "");
    grow(&desk, "in.r16", 2 << 30);
    assert_ends(&desk, "import in.r16 --out root --name a", 2, "the limit is 8193 a side");
}

#[test]
fn inflated_size() {
    for (name, claimed_mib, cause) in [
        ("a_1_1.adt", 4000_u32, "a.zip: the file's size is 4000 MiB, over the limit of 64 MiB"),
        ("0.map", 513, "over the limit of 512 MiB"),
        ("0.map", 500, "it does not unpack to the 524288000 bytes that it claims"),
    ] {
        let mut archive = zip(Deflated, &[(name, &[0; 1000])]);
        let record = archive.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        [22, record + 24].into_iter().for_each(|at| put(&mut archive, at, &words(&[claimed_mib << 20])));
        assert_ends(&Desk::with("a.zip", archive), "check a.zip", 1, cause);
    }
}

#[test]
fn archive_entries() {
    // A directory of two million entries, and the three records that end a ZIP64.
    let (count, directory_bytes) = (2_000_000, 2_000_000 * 46);
    let desk = Desk::with("a.zip", "PK\x01\x02");
    grow(&desk, "a.zip", directory_bytes.into());
    let end = [0x0606_4b50, 44, 0, 45 << 16 | 45, 0, 0, count, 0, count, 0, directory_bytes, 0, 0, 0];
    let locator_and_old_end = [0x0706_4b50, 0, directory_bytes, 0, 1, 0x0605_4b50, 0, u32::MAX, u32::MAX, u32::MAX];
    let ends = [words(&end), words(&locator_and_old_end), vec![0; 2]].concat();
    File::options().append(true).open(desk.path("a.zip")).unwrap().write_all(&ends).unwrap();
    assert_ends(&desk, "check a.zip", 2, "a.zip cannot be opened: it has more than the limit of 524288 entries");

    for (slots, cause) in [(1 << 24, "more than the limit of 524288 entries"), (1 << 16, "too full to search")] {
        let mut archive = mpq(false, &[("0.map", b"")]);
        put(&mut archive, 16, &words(&[4096]));
        put(&mut archive, 24, &words(&[slots]));
        desk.save("a.mpq", archive);
        grow(&desk, "a.mpq", 4096 + 16 * u64::from(slots));
        assert_ends(&desk, "check a.mpq", 2, cause);
    }

    desk.save("deep.zip", zip(Stored, &[(&format!("{}0.map", "a/".repeat(30_000)), &mir_map(1, |_| 0))]));
    assert_ends(&desk, "check deep.zip", 2, "a path's length is 60005, over the limit of 1024");
}

#[test]
fn index_size() {
    // JSON takes six bytes for each of these.
    let long = "\u{1}".repeat(240);
    let desk = Desk::with(&format!("root/{}0.map", format!("{long}/").repeat(5)), "");
    assert_ends(&desk, "index root --out i.json", 0, "a path's length is 1210, over the limit of 1024");
    (0..2400).for_each(|nth| desk.save(&format!("root/{long}/{long}/{long}/{long}{nth}.map"), ""));
    assert_ends(&desk, "index root --out i.json", 2, "the index's list of maps is 17 MiB, over the limit of 16 MiB");
}

#[test]
fn counts_in_terrain_files() {
    let textures = Some(vec![section("MTEX", &b"a\0".repeat(1025))]);
    let desk = Desk::with("root/a_1_1.adt", TileSpec { texture_sections: textures, ..TileSpec::default() }.whole());
    desk.save("root/DBFilesClient/Map.dbc", [&b"WDBC"[..], &words(&[u32::MAX, 66, 264, 0])].concat());
    assert_ends(&desk, "check root", 1, "a_1_1.adt: the number of textures is 1025, over the limit of 1024");
    assert_ends(&desk, "check root", 1, "Map.dbc: the number of rows is 4294967295, over the limit of 65536");
}

#[test]
fn server_files() {
    for (text, cause) in [
        (" ".repeat(17 << 20), "MonGen.txt: the file's size is 17 MiB, over the limit of 16 MiB"),
        ("x\n".repeat(200_001), "the number of lines is 200001, over the limit of 200000"),
        ("loadgen a\n".repeat(2001), "the number of included files is 2001, over the limit of 2000"),
    ] {
        assert_ends(&with_map("Envir/MonGen.txt", text), "check root", 1, cause);
    }
    assert_ends(&with_map("Envir/MonGen.txt", "\n".repeat(2 << 20)), "check root", 0, "Checked 1 map");
}

#[test]
fn spawns_that_each_span_a_large_map() {
    let desk = Desk::with("root/Map/0.map", mir_map(500, |_| 0x8000));
    desk.save("root/Envir/MonGen.txt", "0 1 1 Hen 60000 1\n".repeat(20_000));
    assert_ends(&desk, "check root", 0, "blocked cell × 20000");
}

#[test]
fn slots_that_share_one_large_image_or_overlap() {
    let desk = with_map("Data/Objects.Lib", library(&[0; 10_000], &image(1024, &vec![9; 4 << 20], None)));
    assert_ends(&desk, "check root", 0, "no problems");
    assert_ends(&desk, "publish root --out site", 0, "1 map");
    assert_eq!(desk.run("check site/data"), "Checked 1 map: no problems.\n");

    let image = image(1, &[9; 4], Some(1 << 20));
    let positions: Vec<u32> = (0..10_000).map(|nth| nth * image.len() as u32).collect();
    desk.save("root/Data/Objects.Lib", library(&positions, &[image.repeat(10_000), vec![0; 1 << 20]].concat()));
    assert_ends(&desk, "check root", 1, "Objects.Lib: has images whose stored lengths overlap");
    assert_ends(&desk, "publish root --out site", 0, "The site lacks what is missing or broken");
}

#[test]
fn folders_that_link_to_each_other() {
    let desk = Desk::with("root/0.map", mir_map(1, |_| 0));
    for nth in 0..30 {
        fs::create_dir(desk.path(format!("root/{nth}"))).unwrap();
        for link in ["a", "b"].into_iter().filter(|_| nth > 0) {
            std::os::unix::fs::symlink(format!("../{}", nth - 1), desk.path(format!("root/{nth}/{link}"))).unwrap();
        }
    }
    assert_ends(&desk, "check root", 0, "after the first 1000");
}
