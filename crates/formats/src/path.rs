//! Paths as the games treat them: letter case and slash direction mean nothing.

/// The one spelling that all spellings of a path share.
pub fn normalize(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/").to_lowercase()
}

/// The folder, which is empty at the root, and the file name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The file name without its extension, and the extension without its dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = split(path).1;
    name.rsplit_once('.').unwrap_or((name, ""))
}
