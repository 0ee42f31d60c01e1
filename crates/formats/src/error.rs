pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some bytes could not be read. The parser knows the cause; whoever loaded the file adds its name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{field} at byte {at} needs {needed} bytes, but only {left} remain")]
    Truncated { field: &'static str, at: u64, needed: u64, left: u64 },
    #[error("{field} {why}")]
    Invalid { field: &'static str, why: String },
    /// Unlike `Invalid`, which can be an editor's lapse, this is a value that no sound file holds.
    #[error("{field} {why}")]
    Broken { field: &'static str, why: String },
    #[error("{field} is {value}, over the limit of {limit}")]
    TooLarge { field: &'static str, value: u64, limit: u64 },
    #[error("{0} is not supported")]
    Unsupported(String),
}

impl Error {
    /// `why` continues the sentence that `field` starts: `invalid("MCVT", "is missing")`.
    pub fn invalid(field: &'static str, why: impl Into<String>) -> Self {
        Self::Invalid { field, why: why.into() }
    }

    pub fn broken(field: &'static str, why: impl Into<String>) -> Self {
        Self::Broken { field, why: why.into() }
    }
}
