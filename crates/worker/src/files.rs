use std::{fmt, ops::Range};

use futures_util::future::LocalBoxFuture;
use realmview_formats::Problem;
use serde::{Deserialize, Serialize};

pub const FETCH_FAILED: &str = "fetch-failed";

/// A file of a data root, and where to get it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRef {
    /// From the root, as the user spelled it. Messages name the file by this.
    pub path: String,
    pub url: String,
    /// As the index has it.
    pub size: u64,
}

impl FileRef {
    pub fn failed(&self, failure: Failure, cause: impl ToString) -> LoadError {
        LoadError { file: self.path.clone(), failure, cause: cause.to_string() }
    }

    /// Adds this file's name to a parser's error.
    pub fn unreadable(&self, cause: impl ToString) -> LoadError {
        self.failed(Failure::Unreadable, cause)
    }
}

/// What a job can ask of the place where it runs.
pub trait Files {
    /// The whole file, or a range of it. A range that runs past the end gives what there is.
    fn read<'a>(
        &'a self,
        file: &'a FileRef,
        range: Option<Range<u64>>,
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>>;

    /// After a range of it was read, the size that the file has now, which an old index may not know.
    fn size(&self, file: &FileRef) -> u64 {
        file.size
    }

    /// Decodes by a WHATWG encoding label, with U+FFFD for bytes that do not fit. `None` for an unknown label.
    fn decode_text(&self, bytes: &[u8], encoding: &str) -> Option<String>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    Missing,
    Network,
    Unreadable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadError {
    pub file: String,
    pub failure: Failure,
    pub cause: String,
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.file, self.cause)
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Self {
        let (code, fix) = match error.failure {
            Failure::Missing => ("missing-file", "Put the file back, or write the index again if it is gone for good."),
            Failure::Network => (FETCH_FAILED, "Check the connection and the host."),
            Failure::Unreadable => ("unreadable-file", "Save the file again from its editor, or restore a sound copy."),
        };
        Self::error(code, error.file, error.cause, fix)
    }
}
