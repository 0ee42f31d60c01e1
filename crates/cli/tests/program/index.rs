//! `realmview index`.

use std::fs;

use crate::support::{Server, folder_of, listed, realmview, refusal};

#[test]
fn it_writes_what_serve_would_send_and_leaves_the_folder_alone() {
    let (data, out) = (folder_of(&["Map/0.map", "Data/Tiles.Lib", "Accounts.txt"]), folder_of(&[]));
    let file = out.path().join("realmview.json");
    let output = realmview().arg("index").arg(data.path()).arg("--out").arg(&file).output().unwrap();

    assert!(String::from_utf8(output.stdout).unwrap().ends_with("1 map, 2 game files\n"));
    let index = fs::read(file).unwrap();
    assert_eq!(listed(&index), ["Data/Tiles.Lib", "Map/0.map"]);
    assert_eq!(index, Server::of(data.path()).get("/data/realmview.json").body);
    assert_eq!(fs::read_dir(data.path()).unwrap().count(), 3);
}

#[test]
fn it_names_a_file_that_it_cannot_write() {
    let data = folder_of(&["0.map"]);
    let message = refusal(realmview().arg("index").arg(data.path()).arg("--out").arg(data.path().join("no/i.json")));
    assert!(message.contains("cannot write") && message.contains("i.json"), "{message}");
}

#[test]
fn it_refuses_to_write_over_a_game_file() {
    let data = folder_of(&["0.map"]);
    let map = data.path().join("0.map");
    assert!(refusal(realmview().arg("index").arg(data.path()).arg("--out").arg(&map)).contains("game file"));
    assert_eq!(fs::read(map).unwrap(), b"0.map");
}
