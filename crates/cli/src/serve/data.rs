//! The data root: its index, and the files that the index lists.

use std::fs::Metadata;
use std::io::{Cursor, ErrorKind};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use headers::ETag;
use mime_guess::mime;
use realmview_formats::index;
use realmview_formats::kinds::{self, Access};
use tokio::task::block_in_place;

use super::reply::{Content, etag, wanted_range};
use crate::roots::{GameFile, Listing, Roots};
use crate::terminal::warn;

/// FAT keeps times in steps of two seconds, the coarsest in use.
const FILE_TIME_STEP: Duration = Duration::from_secs(2);

pub struct Data {
    roots: Arc<Roots>,
    latest: Mutex<Arc<Scan>>,
}

#[derive(Default)]
struct Scan {
    listing: Listing,
    index: Bytes,
}

impl Data {
    pub fn new(roots: Arc<Roots>) -> Result<Self> {
        let data = Self { roots, latest: Mutex::default() };
        data.rescan()?;
        Ok(data)
    }

    pub fn summary(&self) -> String {
        self.latest().listing.summary()
    }

    fn latest(&self) -> Arc<Scan> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn rescan(&self) -> Result<()> {
        let listing = self.roots.scan();
        listing.warnings.difference(&self.latest().listing.warnings).for_each(warn);
        let scan = Scan { index: listing.index()?.into(), listing };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(scan);
        Ok(())
    }

    async fn index(&self, request: &HeaderMap) -> Result<Response, StatusCode> {
        // A page begins at the first byte. Its later reads use offsets that it found there, and need the same index.
        if wanted_range(request, u64::MAX).is_none_or(|range| range.start == 0) {
            block_in_place(|| self.rescan()).map_err(warn).map_err(|()| StatusCode::INTERNAL_SERVER_ERROR)?;
        }
        let index = self.latest().index.clone();
        let (etag, size) = (etag(&index), index.len() as u64);
        Content { mime: mime::APPLICATION_JSON, etag, size }.stream(request, Cursor::new(index)).await
    }

    async fn game_file(&self, name: &str, request: &HeaderMap) -> Result<Response, StatusCode> {
        let scan = self.latest();
        let listed = scan.listing.file(name).filter(|file| kinds::access(&file.name) == Some(Access::Served));
        let file = listed.ok_or(StatusCode::NOT_FOUND)?;
        let Some(location) = file.location() else { return packed_file(&file, request).await };
        let location = block_in_place(|| self.roots.servable(location));
        let refusal = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::PermissionDenied => StatusCode::FORBIDDEN,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let body = tokio::fs::File::open(location.ok_or(StatusCode::NOT_FOUND)?).await.map_err(refusal)?;
        let metadata = body.metadata().await.map_err(refusal)?;
        let (etag, size) = (file_etag(&metadata), metadata.len());
        Content { mime: mime::APPLICATION_OCTET_STREAM, etag, size }.stream(request, body).await
    }
}

async fn packed_file(file: &GameFile, request: &HeaderMap) -> Result<Response, StatusCode> {
    let read = |range: Range<u64>| async move {
        let part = (range != (0..file.size())).then_some(range);
        block_in_place(|| file.read(part)).map(Body::from).map_err(|error| error.to_string())
    };
    Content { mime: mime::APPLICATION_OCTET_STREAM, etag: None, size: file.size() }.reply(request, read).await
}

pub async fn file(
    State(data): State<Arc<Data>>,
    Path(name): Path<String>,
    request: HeaderMap,
) -> Result<Response, StatusCode> {
    if name == index::FILE_NAME { data.index(&request).await } else { data.game_file(&name, &request).await }
}

/// A file that was just saved gets none: it could be saved again with no change of size or time.
fn file_etag(metadata: &Metadata) -> Option<ETag> {
    let modified = metadata.modified().ok()?;
    // Unpacking an archive over a file can restore its modification time, but not this one.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.created().ok();
    (modified.elapsed().ok()? > FILE_TIME_STEP).then(|| etag((modified, changed, metadata.len())))?
}
