//! The page's stack of sources, seen from the worker.

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use futures_util::future::LocalBoxFuture;
use realmview_formats::index::MapEntry;
use realmview_tools::Data;
use realmview_tools::source::Unpack;
use realmview_worker::browser::Reader;
use realmview_worker::{FileRef, Files, LoadError, Question};

const PART_BYTES: usize = 1 << 20;

struct Page {
    reader: Rc<Reader>,
    maps: Vec<MapEntry>,
}

/// A tool's request is the list of maps, and then the tool.
pub async fn run(name: String, request: Vec<u8>, reader: Rc<Reader>) -> Option<Vec<u8>> {
    if name == Unpack::NAME {
        let unpacked = crate::local::unpack(postcard::from_bytes(&request).ok()?, reader).await;
        return postcard::to_allocvec(&unpacked).ok();
    }
    let (maps, tool) = postcard::take_from_bytes(&request).ok()?;
    let page = Page { reader, maps };
    let progress = |done, total| page.reader.tell(&Question::Progress { done, total });
    let (result, file) = realmview_tools::run(&name, tool, &page, &progress).await?;
    for (nth, part) in (0..).zip(file.chunks(PART_BYTES)) {
        page.reader.tell(&Question::Part { nth, bytes: part.to_vec() });
    }
    Some(result)
}

impl Files for Page {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        self.reader.read(file, range)
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        self.reader.decode_text(bytes, encoding)
    }
}

impl Data for Page {
    fn maps(&self) -> Vec<MapEntry> {
        self.maps.clone()
    }

    fn list<'a>(&'a self, folder: &'a str) -> LocalBoxFuture<'a, Result<BTreeMap<String, FileRef>, LoadError>> {
        Box::pin(self.reader.ask(Question::List(folder.to_owned())))
    }

    fn find<'a>(&'a self, file: &'a str) -> LocalBoxFuture<'a, Result<Option<FileRef>, LoadError>> {
        Box::pin(self.reader.ask(Question::Find(file.to_owned())))
    }
}
