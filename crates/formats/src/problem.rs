use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A file is unreadable, or missing though the map draws from it.
    Error,
    Warning,
}

/// Something wrong with the user's files, and what to do about it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    pub code: &'static str,
    pub severity: Severity,
    pub file: String,
    pub message: String,
    pub fix: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// A world point or a cell of `map`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[f64; 2]>,
}

impl Problem {
    pub fn error(code: &'static str, file: impl Into<String>, message: impl Into<String>, fix: &'static str) -> Self {
        let (file, message) = (file.into(), message.into());
        Self { code, severity: Severity::Error, file, message, fix, map: None, position: None }
    }

    pub fn warning(code: &'static str, file: impl Into<String>, message: impl Into<String>, fix: &'static str) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, file, message, fix) }
    }

    pub fn at(self, position: [f64; 2]) -> Self {
        Self { position: Some(position), ..self }
    }
}
