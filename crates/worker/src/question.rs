use serde::{Deserialize, Serialize};

/// What a running job can ask of the page. Answers are encoded as requests are.
#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// The files in a folder: `Result<BTreeMap<String, FileRef>, LoadError>`.
    List(String),
    /// The file at a path: `Result<Option<FileRef>, LoadError>`.
    Find(String),
    /// Only tells how far the job is.
    Progress { done: u32, total: u32 },
}
