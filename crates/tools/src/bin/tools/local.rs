//! The user's own folders, files and archives. Each is a data root, whose index and packed files come from here.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared, join_all};
use js_sys::{Array, Uint8Array};
use realmview_formats::{index, path};
use realmview_tools::source::{Origin, Source, Stream, Unpack, is_archive};
use realmview_worker::browser::{CHANGED_SINCE_CHOSEN, Reader};
use realmview_worker::{Failure, FileRef, LoadError};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsCast;
use web_sys::{Blob, FileReaderSync};

/// Each read of a blob is a trip to the browser's own process, and archives are read a sector at a time.
const WINDOW_BYTES: u64 = 128 << 10;

struct Mount {
    source: Source,
    index: Vec<u8>,
}

type Mounting = Shared<LocalBoxFuture<'static, Result<Rc<Mount>, LoadError>>>;

thread_local! {
    /// The generation that they belong to, and the mounts by their root's address.
    static MOUNTS: RefCell<(u32, BTreeMap<String, Mounting>)> = RefCell::default();
    /// The archives that are open. A blob cannot leave its thread, so streams name theirs by a key.
    static BLOBS: RefCell<BTreeMap<u32, Blob>> = RefCell::default();
}

pub async fn unpack(request: Unpack, reader: Rc<Reader>) -> Result<ByteBuf, LoadError> {
    let Unpack { root_url, generation, name, range } = request;
    let mounting = MOUNTS.with_borrow_mut(|mounts| {
        if mounts.0 != generation {
            *mounts = (generation, BTreeMap::new());
        }
        let start = || mount(root_url.clone(), reader).boxed_local().shared();
        mounts.1.entry(root_url.clone()).or_insert_with(start).clone()
    });
    let mount = mounting.await?;
    let file = FileRef { path: name.clone(), url: root_url, size: 0 };
    let bytes = match name.strip_prefix(Unpack::FOLDER) {
        Some(name) => {
            let entry = mount.source.find(name).ok_or_else(|| file.failed(Failure::Missing, "is not there"))?;
            mount.source.read_packed(&entry, range)
        }
        None => realmview_tools::source::read_range(io::Cursor::new(&mount.index), range.unwrap_or(0..u64::MAX)),
    };
    bytes.map(ByteBuf::from).map_err(|error| file.unreadable(error))
}

async fn mount(root_url: String, reader: Rc<Reader>) -> Result<Rc<Mount>, LoadError> {
    let root = FileRef { path: root_url.clone(), url: root_url, size: 0 };
    let listing: Array = reader.local(&root, None).await?.unchecked_into();
    let (top, names) = (listing.get(0).as_string().unwrap_or_default(), listing.get(1).as_string().unwrap_or_default());
    // Asking for every size would take long, so the catalog asks for those that it needs.
    let files: Vec<(&str, u64)> = names.split('\0').map(|name| (name, 0)).collect();

    let fetch = async |at: usize| {
        let url = format!("{}{}", root.url, js_sys::encode_uri_component(files[at].0));
        (at, reader.local(&FileRef { url, ..root.clone() }, None).await)
    };
    let archives = (0..files.len()).filter(|&at| is_archive(files[at].0));
    let mut blobs: BTreeMap<_, _> = join_all(archives.map(fetch)).await.into_iter().collect();
    let source = Source::mount(&top, &files, |at| {
        let blob = blobs.remove(&at).ok_or(io::ErrorKind::NotFound)?.map_err(|error| io::Error::other(error.cause))?;
        Ok(Box::new(BlobStream::new(blob.unchecked_into())) as Box<dyn Stream>)
    });

    let listed = source.entries().map(|entry| {
        let folder = match entry.origin {
            Origin::Loose(at) => path::split(files[at].0).0.to_owned(),
            Origin::Packed(_) => path::join(Unpack::FOLDER, path::split(&entry.name).0),
        };
        index::Listed { name: &entry.name, size: entry.size, host_folder: folder }
    });
    let unlisted = source.has_unlisted().then(|| Unpack::FOLDER.to_owned());
    let index = index::write_listed(listed.collect(), unlisted, source.faults.clone());
    Ok(Rc::new(Mount { index: index.map_err(|error| root.unreadable(error))?, source }))
}

struct BlobStream {
    key: u32,
    size: u64,
    position: u64,
    window_start: u64,
    window: Vec<u8>,
}

impl BlobStream {
    fn new(blob: Blob) -> Self {
        let size = blob.size() as u64;
        let key = BLOBS.with_borrow_mut(|blobs| {
            let key = blobs.last_key_value().map_or(0, |(key, _)| key + 1);
            blobs.insert(key, blob);
            key
        });
        Self { key, size, position: 0, window_start: 0, window: Vec::new() }
    }
}

impl Drop for BlobStream {
    fn drop(&mut self) {
        BLOBS.with_borrow_mut(|blobs| blobs.remove(&self.key));
    }
}

impl Read for BlobStream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !(self.window_start..self.window_start + self.window.len() as u64).contains(&self.position) {
            let (start, end) = (self.position as f64, (self.position + WINDOW_BYTES) as f64);
            let part = BLOBS.with_borrow(|blobs| blobs[&self.key].slice_with_f64_and_f64(start, end));
            let bytes = part.and_then(|part| FileReaderSync::new()?.read_as_array_buffer(&part));
            let bytes = bytes.map_err(|_| io::Error::other(format!("it {CHANGED_SINCE_CHOSEN}")))?;
            (self.window_start, self.window) = (self.position, Uint8Array::new(&bytes).to_vec());
        }
        let count = (&self.window[(self.position - self.window_start) as usize..]).read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobStream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
