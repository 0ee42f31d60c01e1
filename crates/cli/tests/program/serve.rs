//! What `realmview serve` gives.

use std::fs::File;
use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use flate2::read::GzDecoder;

use crate::support::{Server, folder_of, realmview, refusal, save};

#[test]
fn odd_names_and_any_spelling_find_the_file() {
    let data = folder_of(&["Map/比奇 省.map", "Map/#1 100%+.map", "World/A.blp"]);
    let server = Server::of(data.path());
    assert_eq!(server.get("/data/Map/%E6%AF%94%E5%A5%87%20%E7%9C%81.map").text(), "Map/比奇 省.map");
    assert_eq!(server.get("/data/Map/%231%20100%25+.map").text(), "Map/#1 100%+.map");
    assert_eq!(server.get("/data/WORLD%5Ca.BLP?v=2").text(), "World/A.blp");
}

#[test]
fn later_folders_win_whatever_the_letter_case() {
    let (stock, patch) = (folder_of(&["a.blp", "b.blp", "c.blp"]), folder_of(&["B.blp", "C.blp"]));
    let own = folder_of(&["C.BLP"]);
    let server = Server::start(
        realmview().arg("serve").arg(own.path()).arg("--base").arg(stock.path()).arg("--base").arg(patch.path()),
    );
    assert_eq!(server.listed(), ["B.blp", "C.BLP", "a.blp"]);
    assert_eq!(server.get("/data/c.blp").text(), "C.BLP");
}

#[test]
fn ranges_follow_the_http_rules() {
    let data = folder_of(&[]);
    save(data.path(), "a.lib", "0123456789");
    save(data.path(), "empty.lib", "");
    let server = Server::of(data.path());
    for (range, status, content_range, body) in [
        ("2-4", 206, Some("bytes 2-4/10"), "234"),
        ("7-", 206, Some("bytes 7-9/10"), "789"),
        ("8-18446744073709551615", 206, Some("bytes 8-9/10"), "89"),
        ("-2", 206, Some("bytes 8-9/10"), "89"),
        ("-99", 206, Some("bytes 0-9/10"), "0123456789"),
        ("10-", 416, Some("bytes */10"), ""),
        ("0-1,4-5", 200, None, "0123456789"),
        ("nonsense", 200, None, "0123456789"),
    ] {
        let reply = server.get_with("/data/a.lib", &[&format!("Range: bytes={range}")]);
        let span = reply.headers.get("content-range").map(String::as_str);
        assert_eq!((reply.status, span, reply.text()), (status, content_range, body), "{range}");
    }
    assert_eq!(server.get("/data/empty.lib").status, 200);
    assert_eq!(server.get_with("/data/empty.lib", &["Range: bytes=0-9"]).status, 416);
}

#[test]
fn whole_files_are_compressed_and_ranges_are_not() {
    let (data, content) = (folder_of(&[]), "terrain ".repeat(100_000));
    save(data.path(), "a.blp", &content);
    let server = Server::of(data.path());

    let whole = server.get_with("/data/a.blp", &["Accept-Encoding: gzip"]);
    assert!(whole.body.len() < content.len() / 10);
    assert_eq!(std::io::read_to_string(GzDecoder::new(&whole.body[..])).unwrap(), content);
    let part = server.get_with("/data/a.blp", &["Accept-Encoding: gzip", "Range: bytes=8-400007"]);
    assert_eq!(part.text(), &content[8..400_008]);
}

#[test]
fn an_unchanged_file_is_not_sent_again_and_one_saved_twice_at_once_is() {
    let data = folder_of(&["0.map"]);
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
    File::options().write(true).open(data.path().join("0.map")).unwrap().set_modified(an_hour_ago).unwrap();
    let server = Server::of(data.path());

    let first = server.get("/data/0.map");
    assert_eq!(first.headers["cache-control"], "no-cache");
    let known = format!("If-None-Match: {}", first.headers["etag"]);
    assert_eq!(server.get_with("/data/0.map", &[&known]).status, 304);

    for content in ["saved", "again"] {
        save(data.path(), "0.map", content);
        let reply = server.get_with("/data/0.map", &[&known]);
        assert_eq!(reply.text(), content);
        assert!(!reply.headers.contains_key("etag") && !reply.headers.contains_key("last-modified"));
    }
    let if_range = format!("If-Range: {}", first.headers["etag"]);
    assert_eq!(server.get_with("/data/0.map", &[&if_range, "Range: bytes=1-2"]).text(), "again");
}

#[test]
fn the_index_is_made_afresh_for_each_page_and_not_between_its_reads() {
    let data = folder_of(&["0.map"]);
    let server = Server::of(data.path());
    let before = server.get("/data/realmview.json").body;
    save(data.path(), "1.map", "new");

    assert_eq!(server.get_with("/data/realmview.json", &["Range: bytes=20-"]).body, before[20..]);
    assert!(server.get_with("/data/realmview.json", &["Range: bytes=0-9999"]).text().contains("1.map"));
    assert_eq!(server.get("/data/1.map").text(), "new");
    std::fs::remove_file(data.path().join("0.map")).unwrap();
    assert_eq!(server.get("/data/0.map").status, 404);
    assert_eq!(server.listed(), ["1.map"]);
}

#[test]
fn a_folder_with_no_map_is_served_with_one_warning() {
    let data = folder_of(&["notes.txt"]);
    let server = Server::of(data.path());
    assert!(server.listed().is_empty());
    assert_eq!(server.stop().matches("found no map").count(), 1);
}

#[test]
fn a_missing_folder_a_foreign_file_and_a_taken_port_are_named() {
    let data = folder_of(&["notes.txt"]);
    for (name, cause) in [("absent", "cannot open"), ("notes.txt", "is not a folder, a game file")] {
        let message = refusal(realmview().arg("serve").arg(data.path().join(name)));
        assert!(message.contains(cause) && message.contains(name), "{message}");
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let message = refusal(realmview().arg("serve").arg(data.path()).args(["--port", &port]));
    assert!(message.contains(&port) && message.contains("--port"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn names_from_a_badly_unpacked_archive_are_served() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let data = folder_of(&["World\\a.blp", "twice.map", "TWICE.map"]);
    std::fs::write(data.path().join(OsStr::from_bytes(b"\xb1.map")), "GBK").unwrap();
    let server = Server::of(data.path());
    assert_eq!(server.listed(), ["World/a.blp", "twice.map", "\u{fffd}.map"]);
    assert_eq!(server.get("/data/World/a.blp").status, 200);
    assert_eq!(server.get("/data/%EF%BF%BD.map").text(), "GBK");
    assert!(server.stop().contains("TWICE.map"));
}
