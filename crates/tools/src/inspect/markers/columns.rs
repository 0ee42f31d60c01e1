//! Which column holds what: as a header names them, or else in the order map, x, y, z, label.

use super::rows::Row;
use crate::inspect::number::is_number;

/// In lower case and without punctuation, the best first. They include those of the servers' own tables.
const NAMES: [&[&str]; 5] = [
    &["map", "mapid", "mapname"],
    &["x", "positionx", "posx"],
    &["y", "positiony", "posy"],
    &["z", "positionz", "posz", "height"],
    &["label", "name", "title", "comment", "description"],
];
const EXPECTED: &str = "Each line should be map,x,y,z,label.";

pub struct Columns {
    map: usize,
    x: usize,
    y: usize,
    z: Option<usize>,
    label: Option<usize>,
    /// `None` without a header.
    width: Option<usize>,
}

impl Columns {
    /// The columns, and the rows after the header. Titles can stand above it.
    pub fn find(rows: &[Row]) -> Result<(Self, &[Row]), String> {
        let has_numbers = |row: &Row| row.fields().filter(|field| is_number(field)).count() >= 2;
        let first_data = rows.iter().position(has_numbers).ok_or(format!("No line has an x and a y. {EXPECTED}"))?;
        for (nth, row) in rows.iter().enumerate().take(first_data + 10) {
            match named(row) {
                [Some(map), Some(x), Some(y), z, label] => {
                    return Ok((Self { map, x, y, z, label, width: Some(row.fields().count()) }, &rows[nth + 1..]));
                }
                [None, Some(_), Some(_), ..] => {
                    return Err(format!("The header on line {} has no column called map. {EXPECTED}", row.line));
                }
                _ => {}
            }
        }
        let margin = |row: &Row| row.fields().take_while(|field| field.is_empty()).count();
        let map = rows.iter().map(margin).min().unwrap_or(0);
        // A header in other words has no number at all.
        let titles = rows.iter().take_while(|row| !row.fields().any(is_number)).count();
        let columns = Self { map, x: map + 1, y: map + 2, z: Some(map + 3), label: Some(map + 4), width: None };
        Ok((columns, &rows[titles..]))
    }

    /// Tables that were joined repeat it.
    pub fn is_header(&self, row: &Row) -> bool {
        !is_number(row.field(self.x)) && named(row)[..3] == [self.map, self.x, self.y].map(Some)
    }

    pub fn map<'a>(&self, row: &'a Row) -> &'a str {
        row.field(self.map)
    }

    pub fn axes<'a>(&self, row: &'a Row) -> [&'a str; 3] {
        [row.field(self.x), row.field(self.y), self.z.map_or("", |z| row.field(z))]
    }

    pub fn axes_and_label<'a>(&self, row: &'a Row) -> Result<([&'a str; 3], String), String> {
        let [x, y, z] = self.axes(row);
        let (label, count) = (self.label.map_or("", |label| row.field(label)), row.fields().count());
        let width = self.width.unwrap_or(self.map + 5);
        if count <= width {
            // A Mir cell has no z, so its label may come straight after y.
            let lacks_z = self.z == Some(count - 1) && self.label == Some(count) && !is_number(z);
            return Ok(if lacks_z { ([x, y, ""], z.to_owned()) } else { ([x, y, z], label.to_owned()) });
        }
        // A last label can hold the delimiter unquoted. A number there means that an earlier field did.
        if self.label == Some(width - 1) && !is_number(label) {
            return Ok(([x, y, z], row.fields().skip(width - 1).collect::<Vec<_>>().join(", ")));
        }
        Err(format!("it has {count} fields, not {width}: put quotes around any that holds a comma, or add a header"))
    }
}

fn named(row: &Row) -> [Option<usize>; 5] {
    // Without a unit, as in "x (yards)".
    let plain = |field: &str| {
        let name = field.split(['(', '[']).next().unwrap_or_default();
        name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
    };
    let fields: Vec<String> = row.fields().map(plain).collect();
    NAMES.map(|names| names.iter().find_map(|name| fields.iter().position(|field| field == name)))
}
