use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::retry::Trouble;

/// Starts the address of a file on the user's own disk.
pub const LOCAL_SCHEME: &str = "local:";

/// What a running job can ask of the page. Answers with a Rust type are encoded as requests are.
#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// The files in a folder: `Result<BTreeMap<String, FileRef>, LoadError>`.
    List(String),
    /// The file at a path: `Result<Option<FileRef>, LoadError>`.
    Find(String),
    /// A file on the user's own disk. The answer is its `Blob`, the bytes asked for, a string that says why it cannot
    /// be read, or null if it is not there. For a source's own address it is the source's name and its paths.
    Local { url: String, range: Option<Range<u64>> },
    /// Only tells how far the job is.
    Progress { done: u32, total: u32 },
    /// Hands over a part of the file that the job makes, which whole would grow the page's wasm memory for good.
    Part {
        nth: u32,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Only tells what the page may be able to mend.
    Trouble(Trouble),
}
