//! A library with only some of its images. They keep their numbers, their format and their very bytes.

use super::{Format, Library, PALETTE_BYTES};
use crate::{Error, Result, read};

/// An image of no size, in every format. Slots that are left out all point at one, so that any reader takes them.
const BLANK: [u8; 24] = [0; 24];

impl Library {
    /// Of `bytes`, which start where an image does, those that it is stored in. It fails as [`Library::image`] does.
    pub fn stored_image<'a>(&self, bytes: &'a [u8]) -> Result<Option<&'a [u8]>> {
        // The decoder knows every layout, and says how many bytes it needs before it does any work.
        let mut stored = &bytes[..0];
        loop {
            match self.image(stored) {
                Err(Error::Truncated { field, at, needed, .. }) if at + needed > stored.len() as u64 => {
                    read::bytes(bytes, field, at, needed)?;
                    stored = &bytes[..(at + needed) as usize];
                }
                decoded => return decoded.map(|image| image.map(|_| stored)),
            }
        }
    }

    /// The file with `images`, each after the slots that share it, and the file with their positions if that is another.
    /// `start` and `table_start` are the bytes that the library was parsed from.
    pub fn cut(
        &self,
        start: &[u8],
        table_start: &[u8],
        images: &[(Vec<u32>, Vec<u8>)],
    ) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        // The length of the header, and where the count is in the file of positions.
        let (head_bytes, index_count_at) = match &self.format {
            Format::Lib => (self.table_at, None),
            Format::Wtl1 | Format::Wtl2 => (32, None),
            Format::Wil { palette, header_bytes } => {
                (48 + u64::from(*header_bytes) + palette.as_ref().map_or(0, |_| PALETTE_BYTES), Some(44))
            }
            Format::WilDeflated { .. } => (56, Some(44)),
            Format::Wzl => (64, Some(44)),
            Format::WilMir3 => (32, Some(20)),
            Format::Miz => (24, Some(20)),
        };
        let mut file = read::bytes(start, "the header", 0, head_bytes)?.to_vec();
        let (table_at, table_bytes) = (file.len(), 4 * self.count as usize);
        let is_table_first = matches!(self.format, Format::Lib | Format::Wtl1);
        if is_table_first {
            file.resize(table_at + table_bytes, 0);
        }

        let mut table = vec![position(&file)?; self.count as usize];
        file.extend(BLANK);
        for (slots, image) in images {
            for slot in slots.iter().filter(|slot| **slot < self.count) {
                table[*slot as usize] = position(&file)?;
            }
            file.extend(image);
            if self.format == Format::Wtl2 {
                file.resize(file.len().next_multiple_of(4), 0);
            }
        }
        if self.format == Format::Lib && self.table_at == 12 {
            let empty_frame_set = position(&file)?;
            file[8..12].copy_from_slice(&empty_frame_set);
            file.extend([0; 4]);
        }

        let table = table.as_flattened();
        let Some(count_at) = index_count_at else {
            match is_table_first {
                true => file[table_at..][..table_bytes].copy_from_slice(table),
                false => file.extend(table),
            }
            return Ok((file, None));
        };
        let mut index = [read::bytes(table_start, "the index's header", 0, self.table_at)?, table].concat();
        index[count_at..][..4].copy_from_slice(&self.count.to_le_bytes());
        Ok((file, Some(index)))
    }
}

/// Of the next byte to be written.
fn position(file: &[u8]) -> Result<[u8; 4]> {
    read::at_most("the library's size", file.len() as u64, u32::MAX.into())?;
    Ok((file.len() as u32).to_le_bytes())
}
