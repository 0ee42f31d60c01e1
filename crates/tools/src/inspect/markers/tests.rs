use super::*;
use crate::inspect::map_names::for_tests;

fn table(csv: &str) -> MarkerTable {
    read(csv, &for_tests(), MapKind::Terrain).expect("a readable table")
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let marker = |x, y, z, label: &str| vec![Marker { x, y, z, label: label.to_owned() }];
    let expected = [
        ("0110".to_owned(), marker(12.0, 34.0, None, "Hen")),
        ("Isle".to_owned(), marker(-1200.5, 1.125, Some(7.0), "Wolf, grey")),
    ];
    for csv in [
        "map,x,y,z,label\nisle,-1200.5,1.125,7,\"Wolf, grey\"\n0110,12,34,,Hen\n",
        "ISLE, -1200.5, 1.125, 7, Wolf, grey\r0110.map,12,34,Hen",
        "\u{feff}sep=;\r\nSpawns;;;;\r\n\r\nMap;X;Y;Z;Label\r\n801;-1.200,5;1,125;7;Wolf, grey\r\n;;;;\r\n110;12;34;0;Hen\r\n",
        "name\tguid\tposition_x\tposition_y\tposition_z\tmap\nWolf, grey\t1\t-1,200.50\t1.125\t7\t801.000\nHen\t2\t12\t34\tNULL\t0110",
        "# spawns\n,Karte,Nord,West,Höhe,Name\n,The Isle,\"-1200,5\",\"1,125\",7,\"Wolf,\n grey\",,\n,0110,12,34,,Hen,,",
        "map|x|y|z|label\nisle|-1200.5|1.125|7|Wolf, grey\nmap|x|y|z|label\n0110|12|34||Hen",
    ] {
        let table = table(csv);
        assert_eq!((&table.by_map[..], &table.report.faults[..]), (&expected[..], &[][..]), "{csv}");
    }
}

#[test]
fn bad_lines_are_named_and_the_rest_is_kept() {
    let lines = [
        "map,x,y,z,label",
        "",
        "isle,1,2,3,\"two\r\nlines\"",
        "isle,one,2,3,a",
        "1,1,2,3,a",
        "1,4,5,6,b",
        "isle,1,5,2,5,3,5,decimal commas",
        "isle,99999,2,3,a",
        "isle,1",
        "isle,\"1,234\",2,3,a",
        "isle,1,2,3,caf\u{fffd}",
        "isle,1,2,3,\"open",
        "isle,4,5,6,lost",
    ];
    let MarkerReport { maps, skipped, faults } = table(&lines.join("\r\n")).report;
    assert_eq!((maps[0].count, skipped), (2, 8));
    let expected = [
        (5, 0, "x “one” is not a number"),
        (6, 1, "Map 1 is “kalimdor”"),
        (8, 0, "8 fields"),
        (9, 0, "outside the world"),
        (10, 0, "no y"),
        (11, 0, "could be 1234 or 1.234"),
        (12, 0, "not UTF-8"),
        (13, 0, "quote"),
    ];
    assert_eq!(faults.len(), expected.len(), "{faults:?}");
    for (fault, (line, more, cause)) in faults.iter().zip(expected) {
        assert!((fault.line, fault.more) == (line, more) && fault.message.contains(cause), "{fault:?}");
    }
}

#[test]
fn a_number_that_both_games_use_goes_to_the_likely_one() {
    let map = |kind| read("0,1,2,3,a", &for_tests(), kind).map(|table| table.by_map[0].0.clone());
    assert_eq!([MapKind::Terrain, MapKind::Mir].map(map), [Ok("Azeroth".to_owned()), Ok("0".to_owned())]);
}

#[test]
fn what_is_no_such_table_is_refused() {
    let too_long = "0,1,2\n".repeat(MAX_ROWS + 1);
    let too_wide = format!("0,1,2\n0,1,2{}", ",".repeat(998));
    for (csv, cause) in [
        ("", "No line"),
        ("PK\u{3}\u{4}\0", "No line"),
        ("x,y\n1,2", "called map"),
        (&too_long, "more than"),
        (&too_wide, "Line 2 has more than 1000 fields"),
    ] {
        assert!(read(csv, &for_tests(), MapKind::Mir).is_err_and(|message| message.contains(cause)), "{cause}");
    }
}
