use std::{collections::BTreeMap, fs, path::Path};

/// File contents by lower-case path.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn generated(generate: fn(&Path) -> anyhow::Result<()>) -> Files {
    let root = tempfile::tempdir().expect("a temporary folder");
    generate(root.path()).expect("the generator runs");
    let (mut files, mut paths) = (Files::new(), vec![root.path().to_owned()]);
    while let Some(path) = paths.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            paths.extend(entries.map(|entry| entry.expect("a folder entry").path()));
        } else {
            let name = path.strip_prefix(&root).expect("a path under the root").to_string_lossy();
            files.insert(name.replace('\\', "/").to_lowercase(), fs::read(&path).expect("a readable file"));
        }
    }
    files
}
