use realmview_formats::kinds;
use realmview_formats::mir::server::{Daylight, ServerData, ServerFile};

pub const MAP_INFO: &str = "; comment\n[Town \"Old  Town\" 0] SAFE day\n[d1|Cave 山洞]dark NORECONNECT(0)\n\
                            Town 3 4 -> D1 5 6\nd1 7,8->town 9,10 ;back\nloadmapinfo more.txt\nnonsense\n";
pub const MON_GEN: &str = "Town 10 11 \"Red Boar\" 5 2 30\n比齐城\nd1 1 2 鹿 0 1 5 50\nloadgen more.txt\n";
pub const MERCHANT: &str = "shops\\smith Town 12 13 Smith_Harl 0 3 0\n";

fn all(save: impl Fn(&str) -> String) -> ServerData {
    let mut data = ServerData::parse(ServerFile::MapInfo, &save(MAP_INFO));
    data.append(ServerData::parse(ServerFile::MonGen, &save(MON_GEN)));
    data.append(ServerData::parse(ServerFile::Merchant, &save(MERCHANT)));
    data
}

#[test]
fn each_kind_of_line_is_read() {
    let data = all(str::to_owned);
    let maps: Vec<_> = data.maps.iter().map(|map| (&*map.id, &*map.file, &*map.title, map.daylight)).collect();
    assert_eq!(
        maps,
        [("town", "town", "Old  Town", Daylight::AlwaysDay), ("d1", "cave", "山洞", Daylight::AlwaysNight)]
    );
    let portals: Vec<_> =
        data.portals.iter().map(|it| (&*it.from.map, it.from.cell, &*it.to.map, it.to.cell)).collect();
    assert_eq!(portals, [("town", [3, 4], "d1", [5, 6]), ("d1", [7, 8], "town", [9, 10])]);
    let spawns: Vec<_> = data.spawns.iter().map(|it| (&*it.name, it.place.cell, it.range, it.count)).collect();
    assert_eq!(spawns, [("Red Boar", [10, 11], 5, 2), ("鹿", [1, 2], 0, 1)]);
    let merchants: Vec<_> = data.merchants.iter().map(|it| (&*it.name, it.place.cell, it.appearance)).collect();
    assert_eq!(merchants, [("Smith_Harl", [12, 13], 3)]);
    assert_eq!(data.includes, ["more.txt"]);
    assert_eq!(ServerData::parse(ServerFile::MonGen, MON_GEN).includes, ["more.txt"]);
}

#[test]
fn blanks_line_ends_and_letter_case_change_nothing() {
    let clean = all(str::to_owned);
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n  "),
        (" 1", "\t\t1"),
        ("\n", "\n\u{feff}"),
        ("dark", "Dark"),
        ("d1", "D1"),
    ] {
        assert_eq!(all(|text| text.replace(from, to)), clean, "{to:?}");
    }
}

#[test]
fn a_name_that_did_not_decode_is_found() {
    assert_eq!(all(|text| text.replace("comment", "\u{FFFD}")).garbled_name(), None);
    assert_eq!(all(|text| text.replace('鹿', "a\u{FFFD}")).garbled_name(), Some("a\u{FFFD}"));
}

#[test]
fn a_title_that_swallowed_its_bracket_did_not_decode() {
    let text = encoding_rs::GBK.decode("[0 比奇省]".as_bytes()).0;
    assert!(ServerData::parse(ServerFile::MapInfo, &text).garbled_name().is_some());
}

#[test]
fn entries_that_cannot_be_read_are_listed_and_headings_are_not() {
    let data = ServerData::parse(ServerFile::MonGen, "Floor 2\n0 10  11 Red Boar 5 2 30\n0,10,11,Deer,5,2,30");
    assert_eq!(data.skipped, ["0 10 11 red boar 5 2 30", "0,10,11,deer,5,2,30"]);
}

#[test]
fn included_files_are_served_and_scripts_are_not() {
    assert!(["Envir/MonGen/cave.txt", "envir/MAPINFO/More.TXT"].iter().all(|file| kinds::access(file).is_some()));
    assert!(["Envir/Market_Def/smith.txt", "Envir/AdminList.txt"].iter().all(|file| kinds::access(file).is_none()));
}
