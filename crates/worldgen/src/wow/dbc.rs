//! The tables that name maps and areas.

use super::bytes::Bytes;

pub const MAPS_PATH: &str = "DBFilesClient/Map.dbc";
pub const AREAS_PATH: &str = "DBFilesClient/AreaTable.dbc";

pub struct Map<'a> {
    pub id: u32,
    /// The name in the map's paths.
    pub folder: &'a str,
    pub name: &'a str,
}

pub struct Area<'a> {
    pub id: u32,
    pub map: u32,
    /// The area that this one is part of, or 0.
    pub parent: u32,
    pub name: &'a str,
}

pub fn encode_maps(maps: &[Map]) -> Vec<u8> {
    encode(maps, |map, strings, columns: &mut [u32; 66]| {
        columns[0] = map.id;
        columns[1] = strings.text(map.folder);
        columns[5] = strings.text(map.name);
    })
}

pub fn encode_areas(areas: &[Area]) -> Vec<u8> {
    encode(areas, |area, strings, columns: &mut [u32; 36]| {
        columns[..3].copy_from_slice(&[area.id, area.map, area.parent]);
        columns[11] = strings.text(area.name);
    })
}

fn encode<Row, const COLUMNS: usize>(rows: &[Row], fill: impl Fn(&Row, &mut Bytes, &mut [u32; COLUMNS])) -> Vec<u8> {
    let (mut records, mut strings) = (Bytes::default(), Bytes::default());
    // Unused text columns hold offset 0.
    strings.text("");
    for row in rows {
        let mut columns = [0; COLUMNS];
        fill(row, &mut strings, &mut columns);
        records.u32s(columns);
    }
    let mut header = Bytes(b"WDBC".to_vec());
    header.u32s([rows.len() as u32, COLUMNS as u32, 4 * COLUMNS as u32, strings.position()]);
    [header.0, records.0, strings.0].concat()
}
