//! ZIPs, MPQs, and the names of the files in a source.

use std::io::{Cursor, Write};
use std::ops::Range;
use std::sync::LazyLock;

use realmview_formats::index;
use realmview_tools::source::{Source, Stream};
use wc3::mpq::{ArchiveWriter, Compression, FileOptions, WriteOptions};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::seed::{Seed, Site, Target, places, word};

const NAMES: &str = "game/World/Maps/island/island.wdt\nisland_32_30_tex0.adt\ngame/Tileset/Island/Rock.blp\n\
                     mir/Map/town.map\nmir/Data/Tiles.Lib\nmir/Envir/MapInfo.txt\nData/enUS/patch-enUS-2.MPQ";
/// Where the header gives a table's place and its number of entries, and its key: the hash table, then the blocks.
const MPQ_TABLES: [(usize, usize, u32); 2] = [(16, 24, 0xC3AF_3770), (20, 28, 0xEC83_B3A3)];

pub fn targets(site: Site) -> Vec<Target> {
    let files = ["Envir/MapInfo.txt", "DBFilesClient/Map.dbc"].map(|name| (name, site(&format!("data/{name}"))));
    let nested = [("patch.mpq", mpq(&files, true, 0))];
    let zips = [(&files[..], CompressionMethod::Deflated, false), (&nested, CompressionMethod::Stored, true)];
    let zips = zips.map(|(files, method, is_large)| {
        let archive = zip(files, SimpleFileOptions::default().compression_method(method).large_file(is_large));
        let records = places(&archive, |rest| rest.starts_with(b"PK"));
        Seed::binary("a ZIP", archive, &records, |bytes| read("a.zip", bytes))
    });
    let mpqs = [(true, 0), (false, 0), (true, 1)].map(|(listfile, version)| {
        let mut archive = mpq(&files, listfile, version);
        cipher(&mut archive, true);
        let blocks = table(&archive, MPQ_TABLES[1]).unwrap().step_by(16);
        let hashes = table(&archive, MPQ_TABLES[0]).unwrap().step_by(16).filter(|at| archive[at + 15] == 0);
        let records: Vec<_> =
            blocks.flat_map(|at| [at, word(&archive, at), word(&archive, at) + 8]).chain(hashes).collect();
        Seed { seal: |bytes| cipher(bytes, false), ..Seed::binary("an MPQ", archive, &records, |it| read("a.mpq", it)) }
    });
    let names = Seed::text("a folder's names", NAMES, |names| {
        let names = String::from_utf8_lossy(names);
        let files: Vec<_> = names.lines().map(|name| (name, 0)).collect();
        is_listable(&Source::mount("top", &files, |_| Err(std::io::ErrorKind::NotFound.into())))
    });
    vec![
        Target { name: "zip", inputs_a_round: 1000, allowed_mib: 2, seeds: zips.into() },
        Target { name: "mpq", inputs_a_round: 1000, allowed_mib: 2, seeds: mpqs.into() },
        Target { name: "names", inputs_a_round: 200, allowed_mib: 1, seeds: vec![names] },
    ]
}

fn read(name: &str, bytes: &[u8]) -> bool {
    let source = Source::mount("top", &[(name, 0)], |_| Ok(Box::new(Cursor::new(bytes.to_vec())) as Box<dyn Stream>));
    let mut is_whole = is_listable(&source);
    for entry in source.entries() {
        drop(source.read_packed(entry, Some(2..9)));
        let whole = source.read_packed(entry, None);
        is_whole &= whole.inspect(|bytes| assert_eq!(bytes.len() as u64, entry.size)).is_ok();
    }
    is_whole
}

fn is_listable(source: &Source) -> bool {
    assert!(source.entries().all(|entry| entry.name.split(['/', '\\']).all(|part| part != "..")));
    index::write(&source.entries().map(|entry| (entry.name.clone(), entry.size)).collect()).is_ok()
        && source.entries().next().is_some()
}

fn zip(files: &[(&str, Vec<u8>)], options: SimpleFileOptions) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    files
        .iter()
        .try_for_each(|(name, it)| archive.start_file(*name, options).and_then(|()| Ok(archive.write_all(it)?)))
        .unwrap();
    archive.finish().unwrap().into_inner()
}

fn mpq(files: &[(&str, Vec<u8>)], listfile: bool, header_version: u16) -> Vec<u8> {
    let options = WriteOptions { listfile, header_version, ..WriteOptions::default() };
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new()), options).unwrap();
    for ((name, bytes), compression) in files.iter().zip([Compression::Stored, Compression::Zlib]) {
        let options = FileOptions { compression, ..FileOptions::default() };
        archive.add_file(name, bytes.len() as u32, &mut &bytes[..], options).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn table(archive: &[u8], (place_at, count_at, _): (usize, usize, u32)) -> Option<Range<usize>> {
    let header = archive.get(..32)?;
    let start = word(header, place_at);
    Some(start..start.saturating_add(word(header, count_at).saturating_mul(16)).min(archive.len()))
}

/// Encrypts or decrypts an MPQ's tables.
fn cipher(archive: &mut [u8], decrypts: bool) {
    // Every fifth number of the format's generator.
    static MIX: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let halves = std::iter::successors(Some(0x0010_0001_u32), |last| Some((last * 125 + 3) % 0x2A_AAAB)).skip(1);
        let halves: Vec<u32> = halves.take(2560).collect();
        halves.chunks(10).map(|ten| ten[8] << 16 | ten[9] & 0xFFFF).collect()
    });
    for place @ (.., mut key) in MPQ_TABLES {
        let mut state = 0xEEEE_EEEE_u32;
        let words = table(archive, place).and_then(|range| archive.get_mut(range)).unwrap_or_default();
        for bytes in words.as_chunks_mut().0 {
            state = state.wrapping_add(MIX[key as usize & 0xFF]);
            let before = u32::from_le_bytes(*bytes);
            let after = before ^ key.wrapping_add(state);
            *bytes = after.to_le_bytes();
            key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
            state = state.wrapping_mul(33).wrapping_add(if decrypts { after } else { before }).wrapping_add(3);
        }
    }
}
