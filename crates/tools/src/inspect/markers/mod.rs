//! Markers from a table of `map,x,y,z,label`.

mod columns;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use realmview_formats::index::{MapEntry, MapKind};
use realmview_worker::LoadError;
use serde::{Deserialize, Serialize};

use self::columns::Columns;
use self::rows::Row;
use super::map_names::{MapNames, on_map};
use super::{number, one_line};
use crate::{Data, Progress, Tool};

pub const MAX_CSV_BYTES: usize = 32 << 20;
const MAX_ROWS: usize = 250_000;
/// Each is looked for among all the maps.
const MAX_MAP_NAMES: usize = 2000;
const MAX_LABEL_CHARACTERS: usize = 80;
const MOST_FAULTS_NAMED: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct ReadMarkers {
    pub csv: String,
    /// Whose map a number stands for, where both games have one of that number.
    pub likely_kind: MapKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub x: f64,
    pub y: f64,
    pub z: Option<f64>,
    pub label: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MarkerTable {
    pub by_map: Vec<(String, Vec<Marker>)>,
    pub report: MarkerReport,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MarkerReport {
    maps: Vec<MapCount>,
    /// Lines that gave no marker.
    skipped: u32,
    faults: Vec<Fault>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct MapCount {
    name: String,
    count: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Fault {
    line: u32,
    /// How many later lines have the same fault.
    more: u32,
    message: String,
}

impl Tool for ReadMarkers {
    const NAME: &'static str = "read-markers";
    /// The error is a message for the user.
    type Output = Result<MarkerTable, String>;

    async fn run(self, data: &dyn Data, _: Progress<'_>) -> Result<Self::Output, LoadError> {
        Ok(read(&self.csv, &MapNames::read(data).await, self.likely_kind))
    }
}

fn read(csv: &str, names: &MapNames, likely_kind: MapKind) -> Result<MarkerTable, String> {
    let (rows, delimiter) = rows::split(csv, MAX_ROWS)?;
    let (columns, rows) = Columns::find(&rows)?;
    let mut marks = rows.iter().flat_map(|row| columns.axes(row)).filter(|text| number::is_number(text));
    // Semicolons are a sign that the comma may be taken.
    let usual_mark = marks.find_map(number::decimal_mark);
    let parse =
        |text: &str| number::parse(text, usual_mark.or((delimiter != b';' && text.contains('.')).then_some('.')));

    let find = |name: &&str| {
        // An id can be formatted like the file's other numbers.
        let by_id = || names.find(&parse(name).ok()?.to_string(), likely_kind);
        names.find(name, likely_kind).or_else(by_id).ok_or_else(|| names.why_not_found(name, likely_kind))
    };

    let mut maps: BTreeMap<&str, Result<&MapEntry, String>> = BTreeMap::new();
    let mut by_map: BTreeMap<&str, Vec<Marker>> = BTreeMap::new();
    let mut report = MarkerReport::default();
    for row in rows.iter().filter(|row| !columns.is_header(row)) {
        let placed = marker(row, &columns, parse).and_then(|marker| {
            let map = maps.entry(columns.map(row)).or_insert_with_key(find).clone()?;
            let ([x, y], z) = on_map(map.kind, [marker.x, marker.y], marker.z)?;
            Ok((map, Marker { x, y, z, ..marker }))
        });
        match placed {
            Ok((map, marker)) => {
                if marker.label.contains(char::REPLACEMENT_CHARACTER) {
                    report.note(row.line, "the label is not UTF-8, so letters are lost: save the file as “CSV UTF-8”");
                }
                by_map.entry(&map.name).or_default().push(marker);
            }
            Err(message) => {
                report.skipped += 1;
                report.note(row.line, message.trim_end_matches('.'));
            }
        }
        if maps.len() > MAX_MAP_NAMES {
            return Err(format!("It names more than {MAX_MAP_NAMES} maps. Are its columns map, x, y, z and label?"));
        }
    }
    let count = |(name, markers): (&&str, &Vec<_>)| MapCount { name: name.to_string(), count: markers.len() as u32 };
    report.maps = by_map.iter().map(count).collect();
    Ok(MarkerTable { by_map: by_map.into_iter().map(|(name, markers)| (name.to_owned(), markers)).collect(), report })
}

fn marker(row: &Row, columns: &Columns, parse: impl Fn(&str) -> Result<f64, String>) -> Result<Marker, String> {
    if row.has_open_quote {
        return Err("a quote opens here and swallows the lines after it: close it".to_owned());
    }
    let ([x, y, z], label) = columns.axes_and_label(row)?;
    if let Some((name, _)) = [("map", columns.map(row)), ("x", x), ("y", y)].iter().find(|(_, text)| text.is_empty()) {
        return Err(format!("it has no {name}"));
    }
    let axis = |name: &str, text: &str| parse(text).map_err(|why| format!("{name} {why}"));
    let has_z = !["", "-", "null", "\\n", "n/a"].iter().any(|blank| z.eq_ignore_ascii_case(blank));
    let (x, y, z) = (axis("x", x)?, axis("y", y)?, has_z.then(|| axis("z", z)).transpose()?);
    Ok(Marker { x, y, z, label: one_line(&label, MAX_LABEL_CHARACTERS) })
}

impl MarkerReport {
    fn note(&mut self, line: u32, message: &str) {
        if let Some(fault) = self.faults.iter_mut().find(|fault| fault.message == message) {
            fault.more += 1;
        } else if self.faults.len() < MOST_FAULTS_NAMED {
            self.faults.push(Fault { line, more: 0, message: message.to_owned() });
        }
    }
}
