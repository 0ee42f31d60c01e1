//! Tables with only some of their rows, and of those only the columns that a viewer reads. `None` where no row is left.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use zerocopy::little_endian::U32;

use super::Table;
use crate::Result;
use crate::wow::names::{path_at, text_at};

const ID: usize = 0;

/// `folders` are normalised.
pub fn cut_maps(file: &[u8], folders: &BTreeSet<String>) -> Result<Option<Vec<u8>>> {
    const FOLDER: usize = 1;
    let table = Table::<66>::parse(file)?;
    let is_kept = |row: &[U32]| path_at(table.strings, row[FOLDER].get()).is_some_and(|it| folders.contains(&it));
    Ok(table.cut(is_kept, &[ID, 2], &[FOLDER..FOLDER + 1, 5..21]))
}

/// With the areas that these are part of.
pub fn cut_areas(file: &[u8], ids: &BTreeSet<u32>) -> Result<Option<Vec<u8>>> {
    const PARENT: usize = 2;
    const NAMES: Range<usize> = 11..27;
    let table = Table::<36>::parse(file)?;
    let parents: BTreeMap<_, _> = table.rows.iter().map(|row| (row[ID].get(), row[PARENT].get())).collect();
    let mut kept = BTreeSet::new();
    for mut id in ids.iter().copied() {
        while id != 0 && kept.insert(id) {
            id = parents.get(&id).copied().unwrap_or(0);
        }
    }
    Ok(table.cut(|row| kept.contains(&row[ID].get()), &[ID, 1, PARENT], &[NAMES]))
}

pub fn cut_liquid_types(file: &[u8], ids: &BTreeSet<u16>) -> Result<Option<Vec<u8>>> {
    let is_kept = |row: &[U32]| u16::try_from(row[ID].get()).is_ok_and(|id| ids.contains(&id));
    Ok(Table::<45>::parse(file)?.cut(is_kept, &[ID, 3], &[1..2, 15..16]))
}

impl<const COLUMNS: usize> Table<'_, COLUMNS> {
    fn cut(&self, is_kept: impl Fn(&[U32]) -> bool, numbers: &[usize], texts: &[Range<usize>]) -> Option<Vec<u8>> {
        let (mut rows, mut strings, mut moved) = (Vec::new(), vec![0], BTreeMap::new());
        for row in self.rows.iter().filter(|row| is_kept(*row)) {
            let mut kept = [0; COLUMNS];
            numbers.iter().for_each(|&column| kept[column] = row[column].get());
            for column in texts.iter().cloned().flatten() {
                let Some(text) = text_at(self.strings, row[column].get()) else { continue };
                kept[column] = *moved.entry(row[column].get()).or_insert_with(|| {
                    let at = strings.len() as u32;
                    strings.extend(text.bytes().chain([0]));
                    at
                });
            }
            rows.push(kept);
        }
        let header = [rows.len(), COLUMNS, 4 * COLUMNS, strings.len()].map(|field| field as u32);
        let fields = header.iter().chain(rows.as_flattened()).flat_map(|field| field.to_le_bytes());
        (!rows.is_empty()).then(|| b"WDBC".iter().copied().chain(fields).chain(strings).collect())
    }
}
