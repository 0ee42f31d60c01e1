//! One HTTP request, and all that can be wrong with its reply.

use std::{cell::Cell, ops::Range, pin::pin};

use futures_util::future::{Either, select};
use gloo_net::http::{Request, Response};
use js_sys::Date;
use realmview_formats::limits;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestCredentials,
};

use super::body::Body;
use super::stall::StallWatch;
use crate::{Failure, FileRef, LoadError};

/// Of a file that the host sends whole when asked for a range.
const MAX_KEPT_BYTES: u64 = 2 << 30;
const MAX_EXPLANATION_BYTES: u64 = 600;
/// For a 429 whose `Retry-After` is absent, or hidden from other origins.
const USUAL_RETRY_AFTER_MS: f64 = 1000.0;

pub enum Fault {
    Unreachable,
    Stalled,
    CutOff,
    WebPage,
    WrongRange,
    Refused { status: u16, retry_after_ms: f64 },
    Unreadable(String),
}

impl Fault {
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Refused { status, .. } => matches!(status, 408 | 425 | 429 | 500..),
            Self::Unreadable(_) => false,
            _ => true,
        }
    }

    pub fn retry_after_ms(&self) -> f64 {
        if let Self::Refused { retry_after_ms, .. } = self { *retry_after_ms } else { 0.0 }
    }

    pub fn of(self, file: &FileRef) -> LoadError {
        let network = |cause: &str| file.failed(Failure::Network, cause);
        match self {
            Self::Unreachable => {
                network("could not be fetched: the host is out of reach, or does not allow this page to read it (CORS)")
            }
            Self::Stalled => network("did not arrive: the host has gone silent"),
            Self::CutOff => network("was cut off before its end"),
            Self::WebPage => network("came as a web page, such as a host's fallback page or a network's login"),
            Self::WrongRange => network("came with other bytes than those asked for (HTTP 206)"),
            Self::Refused { status: status @ (404 | 410), .. } => {
                file.failed(Failure::Missing, format!("is not on the host (HTTP {status})"))
            }
            Self::Refused { status, .. } => network(&format!("was refused by the host (HTTP {status})")),
            Self::Unreadable(cause) => file.unreadable(cause),
        }
    }
}

pub struct Reply {
    pub body: Body,
    /// The body is the whole file, whatever was asked for.
    pub is_whole: bool,
    pub version: Version,
}

/// What a reply tells of the file. Another origin shows only `Last-Modified`, unless it chooses to expose more.
#[derive(Default)]
pub struct Version {
    pub size: Option<u64>,
    /// `ETag` and `Last-Modified`.
    pub tags: [Option<String>; 2],
}

pub struct Attempt<'a> {
    pub file: &'a FileRef,
    pub range: Option<Range<u64>>,
    /// The browser's cache may hold the bad reply to an earlier one.
    pub is_repeat: bool,
    pub patience_seconds: u32,
    pub bytes_fetched: &'a Cell<u64>,
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Attempt<'_> {
    pub async fn run(self) -> Result<Reply, Fault> {
        let watch = StallWatch::default();
        match select(pin!(self.exchange(&watch)), pin!(watch.stalled(self.patience_seconds))).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => Err(Fault::Stalled),
        }
    }

    async fn exchange(&self, watch: &StallWatch) -> Result<Reply, Fault> {
        let abort = AbortOnDrop(AbortController::new().map_err(|_| Fault::Unreachable)?);
        let request = Request::get(&self.file.url)
            .abort_signal(Some(&abort.0.signal()))
            .credentials(RequestCredentials::SameOrigin);
        // No If-Range: on another origin it would cost a preflight, which few hosts allow.
        let request = match &self.range {
            // Chromium's cache cuts a range off at the length that the file had before it was saved again.
            Some(Range { start, end }) => {
                request.header("Range", &format!("bytes={start}-{}", end - 1)).cache(RequestCache::NoStore)
            }
            None if self.is_repeat => request.cache(RequestCache::Reload),
            None => request,
        };
        let response = request.send().await.map_err(|_| Fault::Unreachable)?;
        watch.note_arrival();

        let headers = response.headers();
        let content_range = headers.get("content-range").unwrap_or_default();
        let (span, size) = content_range.trim_start_matches("bytes ").split_once('/').unwrap_or_default();
        let first = span.split_once('-').and_then(|(first, _)| first.parse::<u64>().ok());
        let mut version =
            Version { size: size.parse().ok(), tags: ["etag", "last-modified"].map(|name| headers.get(name)) };
        let most_bytes = match (response.status(), &self.range) {
            (200, None) => limits::whole_file_bytes(&self.file.path),
            (200, Some(_)) => MAX_KEPT_BYTES,
            (206, Some(range)) if first.is_none_or(|first| first == range.start) => range.end - range.start,
            (206, _) => return Err(Fault::WrongRange),
            (416, Some(_)) => {
                // The tags are those of the host's error page.
                let version = Version { size: version.size, ..Version::default() };
                return Ok(Reply { body: Body::default(), is_whole: false, version });
            }
            // `realmview serve` says so why it cannot unpack a file.
            (422, _) => {
                let cause = self.body(&response, MAX_EXPLANATION_BYTES, watch).await?.slice(0..MAX_EXPLANATION_BYTES);
                return Err(Fault::Unreadable(String::from_utf8_lossy(&cause).into_owned()));
            }
            (status, _) => {
                let usual_ms = if status == 429 { USUAL_RETRY_AFTER_MS } else { 0.0 };
                let retry_after_ms = headers.get("retry-after").map_or(usual_ms, |value| ms_until(&value));
                return Err(Fault::Refused { status, retry_after_ms });
            }
        };

        let is_whole = response.status() == 200;
        let too_large = || {
            Fault::Unreadable(format!("is over the limit of {} MiB for a file that is read whole", most_bytes >> 20))
        };
        let declared_bytes = headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
        if is_whole && declared_bytes > Some(most_bytes) {
            return Err(too_large());
        }
        let body = self.body(&response, most_bytes, watch).await?;
        if body.length > most_bytes {
            return Err(if is_whole { too_large() } else { Fault::WrongRange });
        }
        // The type alone proves nothing: some hosts give it to every file that they do not know.
        let is_html = headers.get("content-type").is_some_and(|kind| kind.starts_with("text/html"));
        if is_whole
            && is_html
            && String::from_utf8_lossy(&body.slice(0..64)).trim_start_matches(is_blank).starts_with('<')
        {
            return Err(Fault::WebPage);
        }
        if is_whole {
            version.size = Some(body.length);
        }
        Ok(Reply { body, is_whole, version })
    }

    /// It stops with the piece that passes `most_bytes`.
    async fn body(&self, response: &Response, most_bytes: u64, watch: &StallWatch) -> Result<Body, Fault> {
        let mut body = Body::default();
        let Some(stream) = response.body() else { return Ok(body) };
        let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
        while body.length <= most_bytes {
            let next = JsFuture::from(reader.read()).await.map_err(|_| Fault::CutOff)?;
            let Ok(piece) = next.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into() else { break };
            watch.note_arrival();
            let before = body.length;
            body.push(piece);
            self.bytes_fetched.update(|bytes| bytes + body.length - before);
        }
        Ok(body)
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_ascii_whitespace() || letter == '\u{feff}'
}

/// `Retry-After` is a number of seconds, or a date.
fn ms_until(retry_after: &str) -> f64 {
    let until_date = |_| Date::parse(retry_after) - Date::now();
    retry_after.parse::<u32>().map_or_else(until_date, |seconds| f64::from(seconds) * 1e3).max(0.0)
}
