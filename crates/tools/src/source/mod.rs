//! A folder, some files or an archive, seen as the game would see it: one tree of files, found from its root, with
//! loose files over archives and patches over their base.

mod archive;
mod guess;
mod layout;
mod order;

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Cursor};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use archive::{Archive, Member, has_extension};
pub use archive::{Stream, is_archive, read_range};
pub use layout::terrain_map_of;
use realmview_formats::index::Fault;
use realmview_formats::limits::{self, MAX_ZIPPED_MPQ_BYTES};
use realmview_formats::{kinds, path};
use serde::{Deserialize, Serialize};

/// For inflated files that are read in parts.
const MEMORY_BYTES: u64 = 768 << 20;

/// Asks the tools worker for a file of one of the page's local sources: its index, or one in an archive.
#[derive(Serialize, Deserialize)]
pub struct Unpack {
    pub root_url: String,
    /// When it changes, the sources are listed afresh.
    pub generation: u32,
    pub name: String,
    pub range: Option<Range<u64>>,
}

impl Unpack {
    pub const NAME: &str = "unpack";
    /// Starts the address of a file in an archive. No loose game file's can, since it is a hidden name.
    pub const FOLDER: &str = ".packed";
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// The game's path, with `/`.
    pub name: String,
    pub size: u64,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// Its position among the files that the source was made of.
    Loose(usize),
    Packed(Packed),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packed {
    archive: usize,
    member: Member,
}

struct Layer {
    /// The position, among the source's files, of the archive or of the ZIP around it.
    file: usize,
    name: String,
    archive: Mutex<Archive>,
    has_unlisted: bool,
}

#[derive(Default)]
pub struct Source {
    /// With the marks of deleted files, which hide those of lower archives whether these are listed or not.
    by_normalized_name: BTreeMap<String, Entry>,
    /// Lowest first.
    layers: Vec<Layer>,
    /// The archives that could not be opened.
    pub faults: Vec<Fault>,
    /// Pairs of loose files whose names the games cannot tell apart; the first of each is left out.
    pub twins: Vec<[usize; 2]>,
    /// Least recently used first.
    inflated: Mutex<VecDeque<(Packed, Arc<Vec<u8>>)>>,
    nested_bytes: u64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Source {
    /// `files` are the paths and sizes of what is in the folder called `top`. `open` is called for archives only.
    pub fn mount(top: &str, files: &[(&str, u64)], mut open: impl FnMut(usize) -> io::Result<Box<dyn Stream>>) -> Self {
        let mut source = Self::default();
        let mut archives: Vec<usize> = (0..files.len()).filter(|&at| is_archive(files[at].0)).collect();
        archives.sort_by_cached_key(|&at| order::rank(files[at].0));
        for at in archives {
            source.add_archive(at, files[at].0, open(at));
        }
        if source.has_unlisted() {
            source.add_unlisted(guess::tables().into_iter());
            source.add_unlisted(guess::map_files(&source));
            // A patch can also hold any file that the archives below it list.
            let known: Vec<String> = source.by_normalized_name.values().map(|entry| entry.name.clone()).collect();
            source.add_unlisted(known.into_iter());
        }

        let loose: Vec<usize> = (0..files.len()).filter(|&at| kinds::access(files[at].0).is_some()).collect();
        let names: Vec<&str> = loose.iter().map(|&at| files[at].0).collect();
        for (name, at) in layout::place(top, &names).into_iter().zip(loose) {
            let entry = Entry { name, size: files[at].1, origin: Origin::Loose(at) };
            if let Some(Entry { origin: Origin::Loose(twin), .. }) = source.insert(entry) {
                source.twins.push([twin, at]);
            }
        }
        source
    }

    fn insert(&mut self, entry: Entry) -> Option<Entry> {
        self.by_normalized_name.insert(path::normalize(&entry.name), entry)
    }

    fn add_archive(&mut self, file: usize, name: &str, stream: io::Result<Box<dyn Stream>>) {
        let opened = stream.and_then(|stream| Archive::open(name, stream));
        let (contents, archive) = match opened.and_then(|mut archive| Ok((archive.contents()?, archive))) {
            Ok(opened) => opened,
            Err(error) => {
                return self.faults.push(Fault { file: name.to_owned(), cause: format!("cannot be opened: {error}") });
            }
        };
        let (mut nested, members): (Vec<_>, Vec<_>) =
            contents.members.into_iter().partition(|member| is_archive(&member.name));
        let (layer, has_unlisted) = (self.layers.len(), contents.has_unlisted);
        self.layers.push(Layer { file, name: name.to_owned(), archive: Mutex::new(archive), has_unlisted });

        // Patches are often handed out zipped. An MPQ lists no archives, so this goes no deeper.
        nested.retain(|member| has_extension(&member.name, "mpq"));
        nested.sort_by_cached_key(|member| order::rank(&member.name));
        for member in nested {
            self.nested_bytes = self.nested_bytes.saturating_add(member.size);
            let bytes = limits::at_most_bytes("the size of the zipped MPQs", self.nested_bytes, MAX_ZIPPED_MPQ_BYTES)
                .map_err(|cause| io::Error::other(format!("{cause}, so unzip them")))
                .and_then(|()| lock(&self.layers[layer].archive).inflate(&member));
            self.add_archive(
                file,
                &path::join(name, &member.name),
                bytes.map(|bytes| Box::new(Cursor::new(bytes)) as _),
            );
        }

        let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
        // The game itself fixes an MPQ's root.
        let placed = if has_extension(name, "zip") {
            layout::place(path::stem_and_extension(name).0, &names)
        } else {
            names.into_iter().map(str::to_owned).collect()
        };
        for (name, member) in placed.into_iter().zip(members) {
            self.insert(Entry { name, size: member.size, origin: Origin::Packed(Packed { archive: layer, member }) });
        }
    }

    fn add_unlisted(&mut self, names: impl Iterator<Item = String>) {
        for name in names {
            let Some(found) = self.find_unlisted(&name) else { continue };
            let listed = self.by_normalized_name.get(&path::normalize(&name));
            if listed.is_none_or(|listed| listed.layer() < found.layer()) {
                self.insert(found);
            }
        }
    }

    fn find_unlisted(&self, name: &str) -> Option<Entry> {
        let mut layers = self.layers.iter().enumerate().rev().filter(|(_, layer)| layer.has_unlisted);
        let (archive, member) = layers.find_map(|(at, layer)| Some((at, lock(&layer.archive).find(name)?)))?;
        kinds::access(name)?;
        Some(Entry { name: member.name.clone(), size: member.size, origin: Origin::Packed(Packed { archive, member }) })
    }

    /// Whether [`Source::find`] can find more than [`Source::entries`] shows.
    pub fn has_unlisted(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_unlisted)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.by_normalized_name.values().filter(|entry| entry.exists())
    }

    /// The file that the game would open for `name`, in any spelling.
    pub fn find(&self, name: &str) -> Option<Entry> {
        let name = path::normalize(name);
        self.by_normalized_name.get(&name).cloned().or_else(|| self.find_unlisted(&name)).filter(Entry::exists)
    }

    /// The position, among the source's files, of the entry itself or of the archive that holds it.
    pub fn file_of(&self, entry: &Entry) -> usize {
        match &entry.origin {
            Origin::Loose(file) => *file,
            Origin::Packed(packed) => self.layers[packed.archive].file,
        }
    }

    /// The whole of a file in an archive, or a range of it. Loose files are the caller's to read.
    pub fn read_packed(&self, entry: &Entry, range: Option<Range<u64>>) -> io::Result<Vec<u8>> {
        let Origin::Packed(packed) = &entry.origin else { return Err(io::ErrorKind::NotFound.into()) };
        let layer = &self.layers[packed.archive];
        let mut archive = lock(&layer.archive);
        let bytes = match range {
            None => archive.inflate(&packed.member),
            Some(range) => archive.read_stored(&packed.member, range.clone()).unwrap_or_else(|| {
                read_range(Cursor::new(self.keep_inflated(packed, &mut archive)?.as_slice()), range)
            }),
        };
        bytes.map_err(|error| io::Error::other(format!("cannot be unpacked from {}: {error}", layer.name)))
    }

    /// A compressed stream has no middle to start from, and a library is read in many small parts.
    fn keep_inflated(&self, packed: &Packed, archive: &mut Archive) -> io::Result<Arc<Vec<u8>>> {
        let mut kept = lock(&self.inflated);
        let known = kept.iter().position(|(known, _)| known == packed).and_then(|at| kept.remove(at));
        let bytes = known.map_or_else(|| archive.inflate(&packed.member).map(Arc::new), |(_, bytes)| Ok(bytes))?;
        kept.push_back((packed.clone(), Arc::clone(&bytes)));
        while kept.iter().map(|(packed, _)| packed.member.size).sum::<u64>() > MEMORY_BYTES {
            kept.pop_front();
        }
        Ok(bytes)
    }
}

impl Entry {
    fn exists(&self) -> bool {
        !matches!(&self.origin, Origin::Packed(packed) if packed.member.is_deleted)
    }

    fn layer(&self) -> usize {
        match &self.origin {
            Origin::Loose(_) => usize::MAX,
            Origin::Packed(packed) => packed.archive,
        }
    }
}
