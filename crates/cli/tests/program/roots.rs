//! Finding the data root.

use crate::support::{Server, folder_of, realmview};

const TERRAIN: [&str; 5] = [
    "DBFilesClient/Map.dbc",
    "Tileset/a/grass.blp",
    "World/Maps/isle/isle.wdt",
    "World/Maps/isle/isle_1_1.adt",
    "World/Maps/isle/isle_1_2.adt",
];
const MIR: [&str; 3] = ["Data/Map/WemadeMir2/Tiles.Lib", "Envir/MapInfo.txt", "Map/0.map"];

fn listed(files: &[&str], below: &str, given: &str) -> Vec<String> {
    let files: Vec<String> = files.iter().map(|file| format!("{below}{file}")).collect();
    let folder = folder_of(&files.iter().map(String::as_str).collect::<Vec<_>>());
    Server::of(&folder.path().join(given)).listed()
}

#[test]
fn a_folder_too_high_or_too_low_gives_the_same_files() {
    for given in ["", "my", "my/game", "my/game/World", "my/game/World/Maps", "my/game/World/Maps/isle"] {
        assert_eq!(listed(&TERRAIN, "my/game/", given), TERRAIN, "{given}");
    }
    assert_eq!(listed(&TERRAIN, "", "World/Maps/isle/isle.wdt"), TERRAIN);
    assert_eq!(listed(&TERRAIN, "", "World/Maps/isle/isle_1_1.adt"), TERRAIN[..4]);
    for given in ["", "data", "data/Map"] {
        assert_eq!(listed(&MIR, "data/", given), MIR, "{given}");
    }
    assert_eq!(listed(&MIR, "", "Map/0.map"), ["0.map", MIR[0], MIR[1]]);
}

#[test]
fn a_texture_keeps_its_own_folders_below_a_root() {
    let files = ["Custom/Tileset/a.blp", "World/Maps/isle/isle.wdt"];
    assert_eq!(listed(&files, "game/", ""), files);
}

#[test]
fn loose_tiles_patch_the_map_below_them() {
    let (base, own) = (folder_of(&TERRAIN), folder_of(&["ISLE_1_1.adt"]));
    let server = Server::start(realmview().arg("serve").arg(own.path()).arg("--base").arg(base.path()));
    assert_eq!(server.get("/data/World/Maps/isle/isle_1_1.adt").text(), "ISLE_1_1.adt");
    assert_eq!(server.listed().len(), TERRAIN.len());
}

#[test]
fn two_copies_of_a_map_or_two_mir_clients_do_not_mix() {
    for files in [
        ["World/Maps/isle/isle_1_1.adt", "backup/World/Maps/isle/isle_2_2.adt", "old/isle_3_3.adt"],
        ["a/Data/Tiles.Lib", "a/Map/0.map", "b/Map/1.map"],
    ] {
        assert_eq!(listed(&files, "", ""), files);
    }
}
