//! WDT, WDL and ADT files are sequences of sections: a reversed tag, a size and a payload.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::limits::MAX_SECTIONS;
use crate::read::{self, Record};
use crate::{Error, Result};

pub const HEADER_BYTES: u64 = 8;
const VERSION: u32 = 18;
/// A section with another tag that does not fit is taken for junk that an editor left behind.
const KNOWN_TAGS: &str = "MVER MPHD MAIN MAOF MARE MHDR MCIN MTEX MTXF MDID MMDX MMID MWMO MWID MDDF MODF MH2O \
                          MCNK MCVT MCNR MCCV MCLY MCAL MCSH MCLQ";

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Header {
    reversed_tag: [u8; 4],
    size: U32,
}

impl Header {
    fn is(&self, tag: &str) -> bool {
        self.reversed_tag.into_iter().rev().eq(tag.bytes())
    }
}

/// All that follows the section header at `at`, if it has this tag. The size in the header is not used.
pub fn after_tag<'a>(file: &'a [u8], tag: &'static str, at: u64) -> Option<&'a [u8]> {
    let header = read::record::<Header>(file, tag, at).ok()?;
    header.is(tag).then(|| &file[(at + HEADER_BYTES) as usize..])
}

/// The payload of the section at `at`, if it has this tag and fits.
pub fn payload_at<'a>(file: &'a [u8], tag: &'static str, at: u64) -> Option<&'a [u8]> {
    after_tag(file, tag, at)?.get(..read::record::<Header>(file, tag, at).ok()?.size.get() as usize)
}

/// As many records as fit.
pub fn whole_records<T: Record>(payload: &[u8]) -> &[T] {
    <[T]>::ref_from_prefix(payload).map_or(&[], |(records, _)| records)
}

/// The sections of a file, up to the first that does not fit.
#[derive(Default)]
pub struct Sections<'a> {
    found: Vec<(&'a Header, &'a [u8])>,
    /// Why the walk stopped before the end.
    pub cut_off: Option<Error>,
}

impl<'a> Sections<'a> {
    /// The sections of a whole file, whose version is checked.
    pub fn of_file(file: &'a [u8]) -> Result<Self> {
        let version = after_tag(file, "MVER", 0).ok_or_else(|| match file {
            [] => Error::invalid("the file", "is empty"),
            _ => Error::invalid("the file", "does not start with MVER, as a World of Warcraft map file does"),
        })?;
        match read::record::<U32>(version, "MVER", 0)?.get() {
            VERSION => Ok(Self::of(file)),
            other => Err(Error::Unsupported(format!("map file version {other}"))),
        }
    }

    pub fn of(bytes: &'a [u8]) -> Self {
        let mut sections = Self::default();
        sections.cut_off = sections.walk(bytes).err();
        sections
    }

    fn walk(&mut self, bytes: &'a [u8]) -> Result<()> {
        let mut at = 0;
        // Editors leave runs of zero bytes between sections and after the last.
        while let Some(zeros) = bytes[at..].iter().position(|&byte| byte != 0) {
            let start = (at + zeros) as u64;
            let junk = || Error::invalid("a section", format!("at byte {start} runs past the end"));
            let header = read::record::<Header>(bytes, "", start).map_err(|_| junk())?;
            let payload_of = |tag| read::bytes(bytes, tag, start + HEADER_BYTES, header.size.get().into());
            let named = || KNOWN_TAGS.split(' ').find(|tag| header.is(tag)).ok_or_else(junk);
            let payload = payload_of("").or_else(|_| payload_of(named()?))?;
            read::at_most("the number of sections", self.found.len() as u64 + 1, MAX_SECTIONS)?;
            self.found.push((header, payload));
            at = (start + HEADER_BYTES) as usize + payload.len();
        }
        Ok(())
    }

    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &'a [u8]> {
        self.found.iter().filter(move |(header, _)| header.is(tag)).map(|&(_, payload)| payload)
    }

    pub fn get(&self, tag: &'static str) -> Option<&'a [u8]> {
        self.all(tag).next()
    }

    /// Empty where the section is absent.
    pub fn records<T: Record>(&self, tag: &'static str) -> &'a [T] {
        whole_records(self.get(tag).unwrap_or_default())
    }

    pub fn require(&self, tag: &'static str) -> Result<&'a [u8]> {
        self.get(tag).ok_or_else(|| self.cut_off.clone().unwrap_or_else(|| Error::invalid(tag, "is missing")))
    }
}
