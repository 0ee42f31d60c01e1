//! A site is written beside its place and swapped in whole, so that its folder never holds half of one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use realmview_formats::path;
use tempfile::TempDir;
use walkdir::WalkDir;

/// It marks a site as ours, and lists the files that we wrote.
const MANIFEST: &str = ".realmview-site";
const MANIFEST_TITLE: &str = "Written by realmview publish, which replaces these files:";
/// Held while a run lives, so that a later run can tell a dead draft from another's work.
const LOCK: &str = "realmview.lock";
const NEW: &str = "new";
const OLD: &str = "old";

pub struct Draft {
    out: PathBuf,
    // Declared first, so that it is closed before its folder is removed.
    _lock: File,
    work: TempDir,
    /// Files and folders, from their normalised paths to their spellings.
    spellings: Mutex<BTreeMap<String, String>>,
}

impl Draft {
    pub fn beside<'a>(out: &Path, sources: impl Iterator<Item = &'a PathBuf>) -> Result<Self> {
        let out = resolve(out).with_context(|| format!("cannot write to {}", out.display()))?;
        for source in sources.collect::<BTreeSet<_>>().into_iter().filter_map(|source| source.canonicalize().ok()) {
            let (site, from) = (out.display(), source.display());
            ensure!(
                !out.starts_with(&source),
                "{site} is among your game files in {from}; choose a folder outside them"
            );
            ensure!(!source.starts_with(&out), "{site} holds your game files, in {from}; choose another folder");
        }
        own_files(&out)?;
        let (parent, name) = out.parent().zip(out.file_name()).context("a site needs a folder of its own")?;
        let prefix = format!(".{}.draft-", name.to_string_lossy());
        let start = || {
            fs::create_dir_all(parent)?;
            clear_dead_drafts(parent, &prefix, &out)?;
            let work = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)?;
            let lock = File::create(work.path().join(LOCK))?;
            lock.lock()?;
            io::Result::Ok((work, lock))
        };
        let (work, _lock) = start().with_context(|| format!("cannot write to {}", parent.display()))?;
        Ok(Self { out, _lock, work, spellings: Mutex::default() })
    }

    /// Gives the path as written. Sources can spell a folder differently; a site has one spelling, on any file system.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let mut spelled = String::new();
        for part in name.split('/') {
            let is_plain = matches!(Path::new(part).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
            ensure!(is_plain && !part.contains(['\\', '\n', '\r']), "this name cannot be that of a site's file");
            let longer = path::join(&spelled, part);
            let mut spellings = self.spellings.lock().unwrap_or_else(PoisonError::into_inner);
            spelled = spellings.entry(path::normalize(&longer)).or_insert(longer).clone();
        }
        realmview_worldgen::write_file(&self.work.path().join(NEW), &spelled, bytes)?;
        Ok(spelled)
    }

    /// Gives the number of files that someone had added to the old site. The new one has them too.
    pub fn replace_site(self) -> Result<usize> {
        let new = self.work.path().join(NEW);
        let written = self.spellings.into_inner().unwrap_or_else(PoisonError::into_inner).into_values();
        let manifest: Vec<_> = [MANIFEST_TITLE.to_owned()].into_iter().chain(written).collect();
        fs::write(new.join(MANIFEST), manifest.join("\n"))?;

        let failed = || format!("cannot put the new site in place of {}", self.out.display());
        let Some(own) = own_files(&self.out)? else {
            return fs::rename(&new, &self.out).map(|()| 0).with_context(failed);
        };
        let added = keep_added_files(&self.out, &own, &new).with_context(failed)?;
        fs::set_permissions(&new, fs::metadata(&self.out)?.permissions())?;
        if exchange(&new, &self.out).is_err() {
            // If the run dies between these two, the next one puts the old site back.
            let old = self.work.path().join(OLD);
            fs::rename(&self.out, &old).with_context(failed)?;
            if let Err(error) = fs::rename(&new, &self.out) {
                fs::rename(&old, &self.out).inspect_err(|_| drop(self.work.keep()))?;
                return Err(error).with_context(failed);
            }
        }
        Ok(added)
    }
}

/// Absolute, with links resolved as far as the path exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.parent().zip(path.file_name())) {
        (Err(error), Some((parent, name))) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            Ok(resolve(parent)?.join(name))
        }
        (resolved, _) => resolved,
    }
}

/// What an earlier run wrote into `out`; `None` if there is no such folder yet.
fn own_files(out: &Path) -> Result<Option<BTreeSet<PathBuf>>> {
    let mut entries = match fs::read_dir(out) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        entries => entries.with_context(|| format!("cannot use {} as the site's folder", out.display()))?,
    };
    match fs::read_to_string(out.join(MANIFEST)).unwrap_or_default().strip_prefix(MANIFEST_TITLE) {
        Some(names) => Ok(Some(names.lines().chain([MANIFEST]).map(PathBuf::from).collect())),
        None if entries.next().is_none() => Ok(Some(BTreeSet::new())),
        None => bail!(
            "{} was not made by realmview publish, so it is left alone; name a new or empty folder",
            out.display()
        ),
    }
}

/// Such as a `CNAME` or a `.git`. Links are linked again, never followed.
fn keep_added_files(old: &Path, own: &BTreeSet<PathBuf>, new: &Path) -> Result<usize> {
    let mut count = 0;
    for entry in WalkDir::new(old).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(old)?;
        if own.contains(name) {
            continue;
        }
        let kept = new.join(name);
        if entry.file_type().is_dir() {
            fs::create_dir_all(kept)?;
            continue;
        }
        ensure!(!kept.exists(), "{} was added by hand, and the new site has a file of that name", name.display());
        kept.parent().map(fs::create_dir_all).transpose()?;
        let copy =
            |error| if entry.file_type().is_file() { fs::copy(entry.path(), &kept).map(drop) } else { Err(error) };
        fs::hard_link(entry.path(), &kept).or_else(copy).with_context(|| format!("cannot keep {}", name.display()))?;
        count += 1;
    }
    Ok(count)
}

fn clear_dead_drafts(parent: &Path, prefix: &str, out: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent)? {
        let entry = entry?;
        let is_draft = entry.file_name().to_string_lossy().starts_with(prefix) && entry.file_type()?.is_dir();
        if is_draft && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let old = entry.path().join(OLD);
            if old.exists() && !out.exists() {
                fs::rename(old, out)?;
            }
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// In one step, where the system and the file system can.
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    return Ok(rustix::fs::renameat_with(rustix::fs::CWD, a, rustix::fs::CWD, b, rustix::fs::RenameFlags::EXCHANGE)?);
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    Err(io::Error::new(ErrorKind::Unsupported, format!("cannot exchange {} and {}", a.display(), b.display())))
}
