//! A data root in memory, in which one file can be swapped for a damaged copy.

use std::collections::BTreeMap;
use std::future::ready;
use std::ops::Range;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use realmview_formats::index::{self, MapEntry};
use realmview_formats::path;
use realmview_tools::{Data, Tool};
use realmview_worker::{FileRef, Files, Job, LoadError};

#[derive(Clone, Default)]
pub struct Memory {
    /// By their normalised paths.
    files: BTreeMap<String, Rc<[u8]>>,
    maps: Vec<MapEntry>,
}

pub fn now<T>(task: impl Future<Output = T>) -> T {
    task.now_or_never().expect("files in memory are read at once")
}

impl Memory {
    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let files: BTreeMap<_, _> = files.into_iter().map(|(name, it)| (path::normalize(name), it.into())).collect();
        Self { maps: index::maps(files.keys().map(String::as_str)), files }
    }

    pub fn with(&self, name: &str, bytes: &[u8]) -> Self {
        let mut changed = self.clone();
        changed.files.insert(path::normalize(name), bytes.into());
        changed
    }

    pub fn file(&self, name: &str) -> Option<FileRef> {
        let (name, bytes) = self.files.get_key_value(&path::normalize(name))?;
        Some(FileRef { path: name.clone(), url: name.clone(), size: bytes.len() as u64 })
    }

    pub fn job<J: Job>(&self, job: J) -> Option<J::Output> {
        now(job.run(self)).ok()
    }

    pub fn tool<T: Tool>(&self, tool: T) -> Option<T::Output> {
        now(tool.run(self, &|_, _| ())).ok()
    }
}

impl Files for Memory {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        let (bytes, range) = (&self.files[&file.url], range.unwrap_or(0..u64::MAX));
        let within = |at: u64| at.min(bytes.len() as u64) as usize;
        Box::pin(ready(Ok(bytes[within(range.start)..within(range.end)].to_vec())))
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        encoding_rs::Encoding::for_label(encoding.as_bytes()).map(|encoding| encoding.decode(bytes).0.into_owned())
    }
}

impl Data for Memory {
    fn maps(&self) -> Vec<MapEntry> {
        self.maps.clone()
    }

    fn list<'a>(&'a self, folder: &'a str) -> LocalBoxFuture<'a, Result<BTreeMap<String, FileRef>, LoadError>> {
        let folder = path::normalize(folder);
        let inside = self.files.keys().filter(|name| path::split(name).0 == folder);
        Box::pin(ready(Ok(inside.map(|name| (path::split(name).1.to_owned(), self.file(name).unwrap())).collect())))
    }

    fn find<'a>(&'a self, file: &'a str) -> LocalBoxFuture<'a, Result<Option<FileRef>, LoadError>> {
        Box::pin(ready(Ok(self.file(file))))
    }
}
