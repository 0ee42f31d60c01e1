//! Where an import goes. It replaces only files that an earlier import made and that are still as it left them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use realmview_formats::path;
use realmview_tools::export::ImportRecord;
use realmview_worldgen::{import, write_file};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// The file `NAME.import.json`.
#[derive(Serialize, Deserialize)]
struct Receipt {
    #[serde(flatten)]
    record: ImportRecord,
    /// The CRC-32 of each file made, by its name in lower case.
    files: BTreeMap<String, u32>,
}

pub struct Destination {
    name: String,
    /// Each of the map's folders as the import spells it, and where it is.
    folders: Vec<(String, PathBuf)>,
    /// The new files wait here, so that a failed run leaves an earlier import whole.
    draft: TempDir,
}

impl Destination {
    pub fn open(out: &Path, name: &str) -> Result<Self> {
        let unwritable = || format!("cannot write into {}", out.display());
        fs::create_dir_all(out).with_context(unwritable)?;
        let locate = |folder: String| Ok((folder.clone(), folder.split('/').try_fold(out.to_owned(), subfolder)?));
        let folders = import::folders(name).into_iter().map(locate).collect::<Result<_>>()?;
        let draft = TempDir::with_prefix_in(".import-", out).with_context(unwritable)?;
        let destination = Self { name: name.to_owned(), folders, draft };
        destination.replaceable_files()?;
        Ok(destination)
    }

    pub fn draft(&self, path: &str, bytes: &[u8]) -> Result<()> {
        write_file(self.draft.path(), path, bytes)
    }

    /// Wherever this is interrupted, the receipt in place covers the files in place.
    pub fn commit(self, record: ImportRecord) -> Result<()> {
        let mut moves = Vec::new();
        let mut files = BTreeMap::new();
        for (folder, location) in &self.folders {
            fs::create_dir_all(location).with_context(|| format!("cannot write {}", location.display()))?;
            for file in files_in(&self.draft.path().join(folder))? {
                files.insert(key(&file), checksum(&file)?);
                moves.push((location.join(file.file_name().unwrap_or_default()), file));
            }
        }
        let receipt = self.receipt_name();
        self.draft(&receipt, &serde_json::to_vec(&Receipt { record, files })?)?;
        moves.insert(0, (self.folders[0].1.join(&receipt), self.draft.path().join(&receipt)));

        for file in self.replaceable_files()? {
            fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        moves
            .iter()
            .try_for_each(|(to, from)| fs::rename(from, to).with_context(|| format!("cannot write {}", to.display())))
    }

    fn receipt_name(&self) -> String {
        format!("{}.{}", self.name, ImportRecord::EXTENSION)
    }

    /// An earlier import's files, with its receipt last. Any other game file in its folders is an error.
    fn replaceable_files(&self) -> Result<Vec<PathBuf>> {
        let mut present = Vec::new();
        for (_, location) in &self.folders {
            present.extend(files_in(location)?);
        }
        let is_receipt = |file: &PathBuf| key(file) == self.receipt_name().to_lowercase();
        present.sort_by_key(is_receipt);
        let receipt = present.last().filter(|file| is_receipt(file)).and_then(|file| fs::read(file).ok());
        let made = receipt.and_then(|bytes| serde_json::from_slice::<Receipt>(&bytes).ok()).map(|it| it.files);

        let is_ours = |file: &PathBuf| {
            made.as_ref().is_some_and(|made| {
                is_receipt(file)
                    || made.get(&key(file)).is_some_and(|sum| checksum(file).is_ok_and(|found| found == *sum))
            })
        };
        // Notes, sources and a start view can stay beside the map.
        present.retain(|file| {
            is_receipt(file) || matches!(path::stem_and_extension(&key(file)).1, "adt" | "wdt" | "wdl" | "blp")
        });
        if let Some(file) = present.iter().find(|file| file.is_symlink() || !is_ours(file)) {
            anyhow::bail!(
                "{} is not from an import, or has changed since; move it away, or choose another --name or --out",
                file.display()
            );
        }
        Ok(present)
    }
}

/// The games ignore letter case, so a folder that is there in another spelling is the one meant.
fn subfolder(parent: PathBuf, name: &str) -> Result<PathBuf> {
    let existing = files_in(&parent)?.into_iter().find(|entry| key(entry) == name.to_lowercase());
    let folder = existing.unwrap_or_else(|| parent.join(name));
    ensure!(!folder.is_symlink(), "{} is a link, and an import writes only inside --out", folder.display());
    ensure!(!folder.is_file(), "{} is a file, and must be a folder", folder.display());
    Ok(folder)
}

/// None, if the folder is not there.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    entries.with_context(|| format!("cannot read {}", folder.display()))
}

fn key(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn checksum(file: &Path) -> Result<u32> {
    Ok(crc32fast::hash(&fs::read(file)?))
}
