//! Cuts a table into rows, at whichever delimiter it uses.

use csv::{ReaderBuilder, StringRecord};

use crate::inspect::number::is_number;

const DELIMITERS: [u8; 4] = [b',', b'|', b'\t', b';'];
/// A row is looked at field by field, several times over.
const MAX_COLUMNS: usize = 1000;
const ROWS_TO_JUDGE_BY: usize = 50;

pub struct Row {
    /// Where it starts, counted from 1.
    pub line: u32,
    pub has_open_quote: bool,
    fields: StringRecord,
}

impl Row {
    /// Empty past the last.
    pub fn field(&self, column: usize) -> &str {
        let field = self.fields.get(column).unwrap_or_default().trim();
        // After a space, the reader takes quotes for text.
        field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|it| !it.contains('"')).unwrap_or(field)
    }

    /// Up to the last that is not empty.
    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        let width = (0..self.fields.len()).rfind(|column| !self.field(*column).is_empty()).map_or(0, |last| last + 1);
        (0..width).map(|column| self.field(column))
    }
}

/// The rows that are not blank or comments, and the delimiter.
pub fn split(csv: &str, max_rows: usize) -> Result<(Vec<Row>, u8), String> {
    // The reader counts lines by \n alone.
    let csv = csv.replace("\r\n", "\n").replace('\r', "\n");
    let is_too_wide = |line: &str| line.bytes().filter(|byte| DELIMITERS.contains(byte)).count() >= MAX_COLUMNS;
    if let Some(nth) = csv.split('\n').position(is_too_wide) {
        return Err(format!("Line {} has more than {MAX_COLUMNS} fields. Keep only map, x, y, z and label.", nth + 1));
    }
    // A decimal comma makes numbers at a wrong cut too, so the later delimiter wins a tie.
    let numbers_in = |row: Row| row.fields().filter(|field| is_number(field)).count().min(2);
    let merit = |delimiter: &u8| rows(&csv, *delimiter).take(ROWS_TO_JUDGE_BY).map(numbers_in).sum::<usize>();
    let delimiter = DELIMITERS.into_iter().max_by_key(merit).filter(|best| merit(best) > 0).unwrap_or(b',');
    let rows: Vec<Row> = rows(&csv, delimiter).take(max_rows + 1).collect();
    if rows.len() > max_rows {
        return Err(format!("It has more than {max_rows} lines. Split it by map."));
    }
    Ok((rows, delimiter))
}

fn rows(csv: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(csv.as_bytes());
    let all = std::iter::from_fn(move || {
        let (start, mut fields) = (reader.position().clone(), StringRecord::new());
        reader.read_record(&mut fields).ok().filter(|has_more| *has_more)?;
        let text = csv.get(start.byte() as usize..reader.position().byte() as usize).unwrap_or_default();
        let blank_lines = text.bytes().take_while(|byte| *byte == b'\n').count();
        let is_whole_row = |line: &str| line.split(char::from(delimiter)).filter(|field| is_number(field)).count() >= 2;
        let has_open_quote = fields.iter().any(|field| field.lines().skip(1).any(is_whole_row));
        Some(Row { line: (start.line() as usize + blank_lines) as u32, has_open_quote, fields })
    });
    all.filter(|row| {
        let is_comment = row.field(0).starts_with('#') && row.fields().skip(1).all(|field| !is_number(field));
        let is_header = row.fields().any(|field| field.eq_ignore_ascii_case("x"));
        row.fields().next().is_some() && (!is_comment || is_header)
    })
}
