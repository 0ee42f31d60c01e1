//! Image libraries. They reach hundreds of megabytes, so they are read in three steps: the header, a part of the table
//! of positions, and single images.

mod cut;
mod dxt;
mod image;
mod palette;
mod pixels;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::image::{Image, Shape};
use super::{FrameSet, u16_at, u32_at};
use crate::limits::MAX_LIBRARY_IMAGES;
use crate::{Error, Result, read};

const PALETTE_BYTES: u64 = 1024;
/// What to read of an image when the table does not show where it ends.
const GUESSED_IMAGE_BYTES: u64 = 16 << 10;
const LONGEST_TRUSTED_GAP: u64 = 256 << 10;

/// A kind of library file, going by its extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Container {
    Lib,
    Wzl,
    Wil,
    Wtl,
    Miz,
}

impl Container {
    /// In order of preference, where a client has a library in several.
    pub const ALL: [Self; 5] = [Self::Lib, Self::Wzl, Self::Wil, Self::Wtl, Self::Miz];

    /// Of the file with the images, and of the file with their positions if that is another.
    pub fn extensions(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Lib => ("Lib", None),
            Self::Wzl => ("wzl", Some("wzx")),
            Self::Wil => ("wil", Some("wix")),
            Self::Wtl => ("wtl", None),
            Self::Miz => ("miz", Some("mix")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Format {
    Lib,
    /// With no palette, pixels have 16 bits.
    Wil {
        palette: Option<Vec<u8>>,
        header_bytes: u8,
    },
    WilDeflated {
        has_alpha: bool,
    },
    WilMir3,
    Wzl,
    Miz,
    Wtl1,
    Wtl2,
}

/// The first `FileStart::BYTES` of a file, or all of a shorter one.
#[derive(Debug, Clone, Copy)]
pub struct FileStart<'a> {
    pub bytes: &'a [u8],
    pub size: u64,
}

impl FileStart<'_> {
    pub const BYTES: u64 = 60 + PALETTE_BYTES;
}

/// Where an image starts, and its likely length. A length of 0 is an empty slot.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub at: u32,
    pub length: u32,
    /// The table does not show where it ends, so the length tells nothing about the image.
    pub is_guess: bool,
}

impl Span {
    /// An image stored in very few bytes is an empty slot or a placeholder.
    pub fn may_hold_art(self) -> bool {
        self.length >= 64
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Library {
    format: Format,
    pub count: u32,
    size: u64,
    table_at: u64,
    frame_set_at: u32,
}

impl Library {
    /// `table` is the file with the positions: `images` again, where the container has only one.
    pub fn parse(container: Container, images: FileStart, table: FileStart) -> Result<Self> {
        let count_at = |at| u32_at(table.bytes, "the image count", at);
        let mut frame_set_at = 0;
        let (format, count, table_at) = match container {
            Container::Lib => match u32_at(images.bytes, "the version", 0)? {
                2 => (Format::Lib, count_at(4)?, 8),
                3 => {
                    frame_set_at = u32_at(images.bytes, "the frame set's position", 8)?;
                    (Format::Lib, count_at(4)?, 12)
                }
                version => return Err(Error::Unsupported(format!(".Lib version {version}"))),
            },
            Container::Wzl => (Format::Wzl, count_at(44)?, 48),
            Container::Miz => (Format::Miz, count_at(20)?, 24),
            Container::Wil if images.bytes.get(2..6) == Some(b"ILIB") => {
                let is_marked = u16_at(table.bytes, "the index's mark", 26) == Ok(0xB13A);
                (Format::WilMir3, count_at(20)?, if is_marked { 28 } else { 24 })
            }
            Container::Wil => mir2_wil(images, table)?,
            Container::Wtl if read::bytes(images.bytes, "the title", 2, 20)?.starts_with(b"ILIB v2.0") => {
                (Format::Wtl2, count_at(28)?, images.size.saturating_sub(4 * u64::from(count_at(28)?)).max(32))
            }
            Container::Wtl => (Format::Wtl1, count_at(28)?, 32),
        };
        read::at_most("the image count", count.into(), MAX_LIBRARY_IMAGES)?;
        let (needed, left) = (4 * u64::from(count), table.size.saturating_sub(table_at));
        // Editors of two-file libraries often count one image too many.
        let slack = if container.extensions().1.is_some() { 4 } else { 0 };
        if needed > left + slack || table_at > table.size {
            return Err(Error::Truncated { field: "the table of positions", at: table_at, needed, left });
        }
        Ok(Self { format, count: (needed.min(left) / 4) as u32, size: images.size, table_at, frame_set_at })
    }

    /// The bytes to give to `FrameSet::parse`, if the library has a frame set.
    pub fn frame_set_range(&self) -> Option<Range<u64>> {
        let at = u64::from(self.frame_set_at);
        (at > 0 && at < self.size).then(|| at..self.size.min(at + FrameSet::MAX_BYTES))
    }

    /// The bytes of the table that describe `slots`: one entry more, since it shows where the last image ends.
    pub fn table_range(&self, slots: Range<u32>) -> Range<u64> {
        let at = |slot: u32| self.table_at + 4 * u64::from(slot.min(self.count));
        at(slots.start)..at(slots.end.saturating_add(1))
    }

    /// A span for each position in `table`, which holds the bytes of a `table_range`.
    pub fn spans(&self, table: &[u8]) -> Vec<Span> {
        let positions = || table.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes));
        let mut sorted: Vec<u32> = positions().collect();
        sorted.sort_unstable();
        let first_image = if self.format == Format::Wzl { 64 } else { 1 };
        let span = |at: u32| {
            let next = sorted.get(sorted.partition_point(|other| *other <= at));
            let gap = next.map(|next| u64::from(next - at)).filter(|gap| *gap <= LONGEST_TRUSTED_GAP);
            // A position past the end keeps a length, so that reading it fails by name.
            let length = gap.unwrap_or(GUESSED_IMAGE_BYTES).min(self.size.saturating_sub(at.into())).max(1);
            Span { at, length: if at < first_image { 0 } else { length as u32 }, is_guess: gap.is_none() }
        };
        positions().map(span).collect()
    }
}

fn mir2_wil(images: FileStart, table: FileStart) -> Result<(Format, u32, u64)> {
    let count = u32_at(table.bytes, "the image count", 44)?;
    let colours = u32_at(images.bytes, "the colour count", 48)?;
    let palette_bytes = u32_at(images.bytes, "the palette's length", 52)?;
    // The bytes that tell the later forms apart are junk in the first, so the index gets the first word.
    let is_first_form = table.size == 48 + 4 * u64::from(count)
        || u32_at(table.bytes, "the first position", 48).ok() == palette_bytes.checked_add(56);
    if !is_first_form && matches!(images.bytes[40], 1 | 6) {
        let has_alpha = images.bytes[48] == 32 || u16_at(images.bytes, "the colour depth", 49)? == 32;
        return Ok((Format::WilDeflated { has_alpha }, count, 52));
    }
    if !images.bytes.starts_with(b"#") {
        return Err(Error::invalid("the title", "is not that of a .wil library"));
    }
    let extra = if is_first_form || u32_at(images.bytes, "the version", 56)? == 0 { 0 } else { 4 };
    let palette =
        (colours <= 256).then(|| read::bytes(images.bytes, "the palette", 56 + u64::from(extra), PALETTE_BYTES));
    let palette = palette.transpose()?.map(<[u8]>::to_vec);
    Ok((Format::Wil { palette, header_bytes: 8 + extra }, count, 48 + u64::from(extra)))
}
