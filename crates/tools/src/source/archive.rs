//! ZIP and MPQ archives behind one face. Opening one reads its tables, and nothing else.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use realmview_formats::limits::{self, MAX_ARCHIVE_ENTRIES};
use realmview_formats::{kinds, path};
use wc3::mpq;
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

/// The slots of an MPQ's hash table that finding its files may look at: more than a full table of 65,536 needs.
const MAX_PROBES: u64 = 1 << 33;
/// Room is made at once for a file that claims up to this many times its archive's size. A larger one has to prove it.
const LIKELY_PACKING: u64 = 16;
const LISTFILE: &str = "(listfile)";
/// A patch's way to take a file out of the archives below it.
const DELETE_MARKER: u32 = 0x0200_0000;

pub trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub struct Archive {
    kind: Kind,
    size: u64,
}

enum Kind {
    Zip(ZipArchive<Box<dyn Stream>>),
    Mpq(Box<mpq::Archive<Box<dyn Stream>>>),
}

/// A file in an archive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// With `/`.
    pub name: String,
    pub size: u64,
    pub is_deleted: bool,
    id: usize,
    /// An MPQ finds and decrypts a file by its name as stored, doubled slashes and all. Empty for a ZIP.
    key: String,
}

pub struct Contents {
    /// Only game files and archives.
    pub members: Vec<Member>,
    /// Whether it holds files whose names it does not tell.
    pub has_unlisted: bool,
}

pub fn is_archive(file: &str) -> bool {
    let is_hidden = file.split('/').any(|part| part.starts_with('.'));
    !is_hidden && ["zip", "mpq"].iter().any(|extension| has_extension(file, extension))
}

pub fn has_extension(file: &str, extension: &str) -> bool {
    path::stem_and_extension(file).1.eq_ignore_ascii_case(extension)
}

fn too_many_entries() -> io::Error {
    io::Error::other(format!("it has more than the limit of {MAX_ARCHIVE_ENTRIES} entries"))
}

/// The file's bytes in `range`, or as many of them as it has.
pub fn read_range(mut file: impl Read + Seek, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Archive {
    pub fn open(name: &str, mut stream: Box<dyn Stream>) -> io::Result<Self> {
        let size = stream.seek(SeekFrom::End(0))?;
        stream.rewind()?;
        if has_extension(name, "zip") {
            // This reads only the count, where opening keeps every entry.
            let count = ZipIterable::try_new(&mut stream, zip::read::Config::default())?.len();
            if count as u64 > MAX_ARCHIVE_ENTRIES {
                return Err(too_many_entries());
            }
            return Ok(Self { kind: Kind::Zip(ZipArchive::new(stream)?), size });
        }
        let options = mpq::ReadOptions {
            mode: mpq::ReadMode::Permissive,
            // A hash table is kept half empty.
            max_table_entries: 2 * MAX_ARCHIVE_ENTRIES as u32,
            ..mpq::ReadOptions::default()
        };
        match mpq::Archive::with_options(stream, options) {
            Err(mpq::Error::LimitExceeded("table entries" | "table allocation")) => Err(too_many_entries()),
            opened => Ok(Self { kind: Kind::Mpq(Box::new(opened?)), size }),
        }
    }

    pub fn contents(&mut self) -> io::Result<Contents> {
        let is_wanted = |name: &str| kinds::access(name).is_some() || is_archive(name);
        match &mut self.kind {
            Kind::Zip(zip) => {
                let mut members = Vec::new();
                for (id, name) in zip.file_names().enumerate() {
                    let name = tidy(&name?);
                    limits::short_path(&name).map_err(io::Error::other)?;
                    let entry = zip.by_index_data(id)?;
                    if is_wanted(&name) && entry.is_file() {
                        members.push(Member { name, size: entry.size(), is_deleted: false, id, key: String::new() });
                    }
                }
                Ok(Contents { members, has_unlisted: false })
            }
            Kind::Mpq(mpq) => {
                // Besides the listfile itself, `(attributes)` and `(signature)` go unlisted.
                let files = mpq.index().hashes.iter().filter(|hash| hash.is_file()).count().saturating_sub(3);
                let longest_search =
                    mpq.index().hashes.split(|hash| hash.block_index == u32::MAX).map(<[_]>::len).max();
                // Protected archives have a damaged list on purpose, and are as good as those with none.
                let list = self.find(LISTFILE).and_then(|list| self.inflate(&list).ok()).unwrap_or_default();
                let list = String::from_utf8_lossy(&list);
                let names = list.split(['\r', '\n', ';']).map(str::trim).filter(|name| !name.is_empty());
                let listed = names.clone().count() as u64;
                if listed > MAX_ARCHIVE_ENTRIES {
                    return Err(too_many_entries());
                }
                let has_unlisted = listed == 0 || listed < files as u64;
                let searches = if has_unlisted { MAX_ARCHIVE_ENTRIES } else { listed };
                if searches * longest_search.unwrap_or(0) as u64 > MAX_PROBES {
                    return Err(io::Error::other("its hash table is too full to search, so pack it with a larger one"));
                }
                let mut members = Vec::new();
                for member in names.filter(|name| kinds::access(name).is_some()).filter_map(|name| self.find(name)) {
                    limits::short_path(&member.name).map_err(io::Error::other)?;
                    members.push(member);
                }
                Ok(Contents { members, has_unlisted })
            }
        }
    }

    /// Looks a name up in an MPQ, whether it is listed or not.
    pub fn find(&self, name: &str) -> Option<Member> {
        let Kind::Mpq(mpq) = &self.kind else { return None };
        let id = platform_and_block(mpq.index(), name)?.1 as usize;
        let block = mpq.index().blocks.get(id)?;
        Some(Member {
            name: tidy(name),
            size: block.file_size.into(),
            is_deleted: block.flags.contains(DELETE_MARKER),
            id,
            key: name.replace('/', "\\"),
        })
    }

    /// A part of a member that is stored as it is. `None` if it has to be inflated.
    pub fn read_stored(&mut self, member: &Member, range: Range<u64>) -> Option<io::Result<Vec<u8>>> {
        let Kind::Zip(zip) = &mut self.kind else { return None };
        let range = range.start.min(member.size)..range.end.min(member.size);
        let stored = zip.by_index_seek(member.id).ok()?;
        let limit = limits::whole_file(&member.name, range.end.saturating_sub(range.start));
        Some(limit.map_err(io::Error::other).and_then(|()| read_range(stored, range)))
    }

    pub fn inflate(&mut self, member: &Member) -> io::Result<Vec<u8>> {
        limits::whole_file(&member.name, member.size).map_err(io::Error::other)?;
        let packed: Box<dyn Read + '_> = match &mut self.kind {
            Kind::Zip(zip) => Box::new(zip.by_index(member.id)?),
            Kind::Mpq(mpq) => {
                let (platform, _) = platform_and_block(mpq.index(), &member.key).ok_or(io::ErrorKind::NotFound)?;
                Box::new(mpq.open_file_with_locale(&member.key, 0, platform)?)
            }
        };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(member.size.min(self.size.saturating_mul(LIKELY_PACKING)) as usize)?;
        // One byte more than it claims, to reach the checksum at its end and to catch a false size.
        packed.take(member.size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != member.size {
            return Err(io::Error::other(format!("it does not unpack to the {} bytes that it claims", member.size)));
        }
        Ok(bytes)
    }
}

/// Some editors fill the spare byte beside the platform with ones.
fn platform_and_block(index: &mpq::Index, name: &str) -> Option<(u16, u32)> {
    [0, 0xff00].into_iter().find_map(|platform| Some((platform, index.find(name, 0, platform)?)))
}

fn tidy(name: &str) -> String {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}
