//! Range and revalidation, alike for files on disk and bytes in memory.
//!
//! Last-Modified is left out on purpose: it counts whole seconds, and would hide the second of two quick saves.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::SeekFrom;
use std::ops::Range;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{
    AcceptRanges, CacheControl, ContentLength, ContentRange, ContentType, ETag, HeaderMapExt, IfNoneMatch, IfRange,
};
use http_range_header::{EndPosition, StartPosition, parse_range_header};
use mime_guess::Mime;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncSeek, AsyncSeekExt};
use tokio_util::io::ReaderStream;

const READ_BYTES: usize = 256 * 1024;

pub struct Content {
    pub mime: Mime,
    pub etag: Option<ETag>,
    pub size: u64,
}

pub fn etag(version: impl Hash) -> Option<ETag> {
    format!("\"{:016x}\"", BuildHasherDefault::<DefaultHasher>::new().hash_one(version)).parse().ok()
}

/// The part of `size` bytes that the request asks for, which is empty if it lies beyond them. `None` stands for the
/// whole, which HTTP allows in answer to a malformed header or to several ranges.
pub fn wanted_range(request: &HeaderMap, size: u64) -> Option<Range<u64>> {
    let parsed = parse_range_header(request.get(header::RANGE)?.to_str().ok()?).ok()?;
    let [range] = parsed.ranges.as_slice() else { return None };
    let start = match range.start {
        StartPosition::Index(first) => first,
        StartPosition::FromLast(count) => size.saturating_sub(count),
    };
    let end = match range.end {
        EndPosition::Index(last) => last.saturating_add(1).min(size),
        EndPosition::LastByte => size,
    };
    Some(start..end)
}

impl Content {
    pub async fn stream(
        self,
        request: &HeaderMap,
        mut whole: impl AsyncRead + AsyncSeek + Unpin + Send + 'static,
    ) -> Result<Response, StatusCode> {
        let part = |range: Range<u64>| async move {
            whole.seek(SeekFrom::Start(range.start)).await.map_err(|error| error.to_string())?;
            Ok(Body::from_stream(ReaderStream::with_capacity(whole.take(range.end - range.start), READ_BYTES)))
        };
        self.reply(request, part).await
    }

    /// `read` gives the body, or the reason that the page will show for the file.
    pub async fn reply<F: Future<Output = Result<Body, String>>>(
        self,
        request: &HeaderMap,
        read: impl FnOnce(Range<u64>) -> F,
    ) -> Result<Response, StatusCode> {
        let mut headers = HeaderMap::new();
        headers.typed_insert(CacheControl::new().with_no_cache());
        headers.typed_insert(AcceptRanges::bytes());
        if let Some(etag) = &self.etag {
            headers.typed_insert(etag.clone());
            if request.typed_get::<IfNoneMatch>().is_some_and(|known| !known.precondition_passes(etag)) {
                return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
            }
        }

        let has_changed =
            request.typed_get::<IfRange>().is_some_and(|known| known.is_modified(self.etag.as_ref(), None));
        let (status, range) = match wanted_range(request, self.size).filter(|_| !has_changed) {
            None => (StatusCode::OK, 0..self.size),
            Some(range) if range.is_empty() => {
                headers.typed_insert(ContentRange::unsatisfied_bytes(self.size));
                return Ok((StatusCode::RANGE_NOT_SATISFIABLE, headers).into_response());
            }
            Some(range) => {
                let span = ContentRange::bytes(range.clone(), self.size);
                headers.typed_insert(span.map_err(|_| StatusCode::RANGE_NOT_SATISFIABLE)?);
                (StatusCode::PARTIAL_CONTENT, range)
            }
        };

        let length = range.end - range.start;
        headers.typed_insert(ContentLength(length));
        headers.typed_insert(ContentType::from(self.mime));
        Ok(match read(range).await {
            Ok(body) => (status, headers, body).into_response(),
            Err(cause) => (StatusCode::UNPROCESSABLE_ENTITY, cause).into_response(),
        })
    }
}
