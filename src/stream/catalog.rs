//! Finds files in a stack of data roots, in any spelling. Later roots win.

use std::{cell::RefCell, collections::BTreeMap, ops::Range, rc::Rc};

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared, join_all};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use realmview_formats::index::{self, Head, MapEntry, Shard};
use realmview_formats::path;
use realmview_tools::source::Unpack;
use realmview_worker::index::{HeadJob, IndexStart, ProbeJob, ShardJob};
use realmview_worker::{Failure, FileRef, LOCAL_SCHEME, LoadError};

use super::Loader;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

type SharedShard = Shared<LocalBoxFuture<'static, Result<Rc<Shard>, LoadError>>>;

#[derive(Clone)]
pub struct Catalog {
    loader: Loader,
    roots: Rc<[Root]>,
}

struct Root {
    url: String,
    index: FileRef,
    head: Head,
    first_shard_at: u64,
    /// By where they start.
    shards: RefCell<BTreeMap<u64, SharedShard>>,
}

impl Catalog {
    /// Reads the head of each root's index. Each URL is absolute and ends in a slash.
    pub async fn open(loader: &Loader, root_urls: &[String]) -> Result<Self, LoadError> {
        let start = |url: &String| {
            let index_url = format!("{url}{}", index::FILE_NAME);
            let index = FileRef { path: index_url.clone(), url: index_url, size: 0 };
            (url.clone(), index.clone(), loader.run(HeadJob(index)))
        };
        let mut roots = Vec::new();
        for (url, index, reply) in root_urls.iter().map(start).collect::<Vec<_>>() {
            let IndexStart { head, first_shard_at, shards } = reply.await.map_err(|mut error| {
                if url.starts_with(LOCAL_SCHEME) && error.failure == Failure::Missing {
                    error.cause = "is no longer open, so choose it again".to_owned();
                } else if error.failure == Failure::Missing {
                    error.cause += "; a data root needs this index, which `realmview index` writes";
                }
                error
            })?;
            let ready = |(start, shard)| (start, std::future::ready(Ok(Rc::new(shard))).boxed_local().shared());
            let shards = RefCell::new(shards.into_iter().map(ready).collect());
            roots.push(Root { url, index, head, first_shard_at, shards });
        }
        Ok(Self { loader: loader.clone(), roots: roots.into() })
    }

    /// The address and head of each root, lowest first.
    pub fn heads(&self) -> impl Iterator<Item = (&str, &Head)> {
        self.roots.iter().map(|root| (root.url.as_str(), &root.head))
    }

    /// Terrain first, then by name.
    pub fn maps(&self) -> Vec<MapEntry> {
        let mut maps = BTreeMap::new();
        for map in self.roots.iter().flat_map(|root| &root.head.maps) {
            maps.insert((map.kind, path::normalize(&map.name)), map);
        }
        maps.into_values().cloned().collect()
    }

    pub async fn find(&self, file: &str) -> Result<Option<FileRef>, LoadError> {
        let file = path::normalize(file);
        let (folder, name) = path::split(&file);
        for root in self.roots.iter().rev() {
            if let Some((_, found)) = root.files_in(&self.loader, folder, Some(name)).await?.pop() {
                return Ok(Some(found));
            }
            if let Some(host_folder) = &root.head.unlisted_in {
                let unlisted = root.file(file.clone(), &path::join(host_folder, &file), 0);
                if self.loader.run(ProbeJob(unlisted.clone())).await? {
                    return Ok(Some(unlisted));
                }
            }
        }
        Ok(None)
    }

    /// The paths of the files whose names pass, in any folder. It reads the whole of every index.
    pub async fn search(&self, is_wanted: fn(&str) -> bool) -> Result<Vec<String>, LoadError> {
        let mut found = BTreeMap::new();
        for root in self.roots.iter() {
            for shard in root.head.shard_ranges().map(|range| root.shard_at(&self.loader, range)).collect::<Vec<_>>() {
                for (folder, files) in shard.await?.iter() {
                    for name in files.keys().filter(|name| is_wanted(name)) {
                        let file = path::join(index::folders_of(folder).0, name);
                        found.insert(path::normalize(&file), file);
                    }
                }
            }
        }
        Ok(found.into_values().collect())
    }

    /// The files directly in `folder`, by their names in lower case.
    pub async fn list(&self, folder: &str) -> Result<BTreeMap<String, FileRef>, LoadError> {
        let mut found = BTreeMap::new();
        for root in self.roots.iter() {
            for (key, file) in root.files_in(&self.loader, &path::normalize(folder), None).await? {
                found.insert(key, file);
            }
        }
        Ok(found)
    }
}

impl Root {
    fn file(&self, path: String, host_path: &str, size: u64) -> FileRef {
        FileRef { path, url: format!("{}{}", self.url, utf8_percent_encode(host_path, ESCAPED_IN_PATHS)), size }
    }

    async fn files_in(
        &self,
        loader: &Loader,
        folder: &str,
        only: Option<&str>,
    ) -> Result<Vec<(String, FileRef)>, LoadError> {
        let Some(shard) = self.shard(loader, folder) else { return Ok(Vec::new()) };
        let (mut found, mut sizes) = (Vec::new(), Vec::new());
        for (key, files) in shard.await?.iter() {
            let (spelling, host_folder) = index::folders_of(key);
            let is_local_folder = self.url.starts_with(LOCAL_SCHEME) && !host_folder.starts_with(Unpack::FOLDER);
            if path::normalize(spelling) != folder {
                continue;
            }
            for (name, &size) in files {
                let key = name.to_lowercase();
                if only.is_none_or(|only| only == key) {
                    let file = self.file(path::join(spelling, name), &path::join(host_folder, name), size);
                    // A local folder's index has no sizes. Textures come by the thousand, and do without.
                    if is_local_folder && !key.ends_with(".blp") {
                        let at = found.len();
                        sizes.push(loader.local_size(&file.url).map(move |size| (at, size)));
                    }
                    found.push((key, file));
                }
            }
        }
        for (at, size) in join_all(sizes).await {
            found[at].1.size = size;
        }
        Ok(found)
    }

    fn shard(&self, loader: &Loader, folder: &str) -> Option<SharedShard> {
        self.head.shard_range(folder).map(|range| self.shard_at(loader, range))
    }

    fn shard_at(&self, loader: &Loader, range: Range<u64>) -> SharedShard {
        let mut shards = self.shards.borrow_mut();
        // A failed read is tried again by the next to ask.
        if shards.get(&range.start).is_none_or(|shard| shard.peek().is_some_and(Result::is_err)) {
            let job = ShardJob(self.index.clone(), self.first_shard_at + range.start..self.first_shard_at + range.end);
            shards.insert(range.start, loader.run(job).map(|shard| shard.map(Rc::new)).boxed_local().shared());
        }
        shards[&range.start].clone()
    }
}
