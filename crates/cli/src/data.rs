//! A listing as the tools read it.

use std::collections::BTreeMap;
use std::fs::File;
use std::future::ready;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

use futures_util::future::LocalBoxFuture;
use realmview_formats::index::{self, MapEntry};
use realmview_formats::path;
use realmview_tools::Data;
use realmview_worker::{Failure, FileRef, Files, LoadError};

use crate::roots::{GameFile, Listing};

impl GameFile {
    fn reference(&self) -> FileRef {
        FileRef { path: self.name.clone(), url: self.name.clone(), size: self.size }
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.location)?, Vec::new());
        file.seek(SeekFrom::Start(range.start))?;
        file.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Files for Listing {
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        let listed = self.file(&file.url).ok_or_else(|| ErrorKind::NotFound.into());
        let bytes = listed.and_then(|listed| listed.read(range.unwrap_or(0..u64::MAX)));
        Box::pin(ready(bytes.map_err(|error| match error.kind() {
            ErrorKind::NotFound => file.failed(Failure::Missing, "is not there"),
            _ => file.unreadable(error),
        })))
    }

    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String> {
        Some(encoding_rs::Encoding::for_label(encoding.as_bytes())?.decode_with_bom_removal(bytes).0.into_owned())
    }
}

impl Data for Listing {
    fn maps(&self) -> Vec<MapEntry> {
        index::maps(self.files().map(|file| file.name.as_str()))
    }

    fn list<'a>(&'a self, folder: &'a str) -> LocalBoxFuture<'a, Result<BTreeMap<String, FileRef>, LoadError>> {
        let named = |file: &GameFile| (path::split(&file.name).1.to_lowercase(), file.reference());
        Box::pin(ready(Ok(self.files_in(folder).map(named).collect())))
    }

    fn find<'a>(&'a self, file: &'a str) -> LocalBoxFuture<'a, Result<Option<FileRef>, LoadError>> {
        Box::pin(ready(Ok(self.file(file).map(GameFile::reference))))
    }
}
