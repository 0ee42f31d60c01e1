//! What a site took from each source, so that its maker knows whose files they are about to hand out.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indicatif::DecimalBytes;
use realmview_formats::path;

use crate::terminal::counted;

/// A folder with more whole files than this takes one line.
const NAMED_IN_A_FOLDER: usize = 3;

pub struct Taken {
    pub source: PathBuf,
    pub name: String,
    pub bytes: u64,
    pub source_bytes: u64,
}

pub fn by_source(given: &[PathBuf], taken: &[Taken]) -> Vec<String> {
    let mut sources = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for file in taken {
        sources.entry(&file.source).or_default().entry(path::split(&file.name).0).or_default().push(file);
    }
    let mut lines = Vec::new();
    for (source, folders) in &mut sources {
        lines.push(format!("From {}: {}", source.display(), total(folders.values().flatten().copied())));
        for (folder, files) in folders {
            files.sort_by_key(|file| &file.name);
            let is_cut = |file: &Taken| file.bytes < file.source_bytes;
            let is_summed = files.iter().filter(|file| !is_cut(file)).count() > NAMED_IN_A_FOLDER;
            let (named, summed): (Vec<&Taken>, Vec<_>) = files.iter().partition(|file| is_cut(file) || !is_summed);
            lines.extend(is_summed.then(|| format!("  {}: {}", path::join(folder, "*"), total(summed.into_iter()))));
            for file in named {
                let cut = is_cut(file).then(|| format!(", cut down from {}", DecimalBytes(file.source_bytes)));
                lines.push(format!("  {}: {}{}", file.name, DecimalBytes(file.bytes), cut.unwrap_or_default()));
            }
        }
    }
    let is_used = |given: &&PathBuf| {
        let given = given.canonicalize().unwrap_or_default();
        sources.keys().any(|source| source.starts_with(&given) || given.starts_with(source))
    };
    lines.extend(given.iter().filter(|it| !is_used(it)).map(|source| format!("From {}: nothing", source.display())));
    lines
}

fn total<'a>(files: impl Iterator<Item = &'a Taken>) -> String {
    let (count, bytes) = files.fold((0, 0), |(count, bytes), file| (count + 1, bytes + file.bytes));
    format!("{}, {}", counted(count, "file"), DecimalBytes(bytes))
}
