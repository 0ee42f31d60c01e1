//! The folders, files and archives that a command is given. Where two hold the same path, the later one wins.

mod listing;
mod nearby;
mod walk;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
pub use listing::{GameFile, Listing};
use realmview_formats::kinds;
use realmview_tools::source::{Source, Stream, is_archive};
use walk::Found;
pub use walk::is_wanted;

pub struct Roots {
    /// Lowest first, and with links resolved, so that a prefix test tells whether a file is inside.
    paths: Vec<PathBuf>,
    /// Whether a web host is to serve the files as they lie, which leaves out what is in archives.
    is_hosted: bool,
    /// What the last scan found. Opening a client's archives takes a while, so it is done only after a change.
    layers: Mutex<Vec<Arc<Layer>>>,
}

/// What one of the paths holds.
struct Layer {
    path: PathBuf,
    files: Vec<Found>,
    source: Source,
}

impl Roots {
    /// A path that lies below a data root brings the root's art and tables with it.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let mut stack = Vec::new();
        for path in paths {
            let path = resolve(path)?;
            let beside = nearby::folders(&path);
            stack.retain(|lower| *lower != path);
            // What the user named outright wins over what we found.
            stack.splice(0..0, beside.into_iter().filter(|folder| !stack.contains(folder)).collect::<Vec<_>>());
            stack.push(path);
        }
        Ok(Self { paths: stack, is_hosted: false, layers: Mutex::default() })
    }

    /// A folder as a web host would serve it.
    pub fn hosted(folder: &Path) -> Result<Self> {
        let path = resolve(folder)?;
        ensure!(
            path.is_dir(),
            "{} is not a folder; `realmview publish` makes a site from an archive",
            folder.display()
        );
        Ok(Self { paths: vec![path], is_hosted: true, layers: Mutex::default() })
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn scan(&self) -> Listing {
        let mut warnings = BTreeSet::new();
        let mut layers = self.layers.lock().unwrap_or_else(PoisonError::into_inner);
        let layer = |path: &PathBuf| {
            let mut files = self.walk(path, &mut warnings);
            for archive in files.extract_if(.., |file| self.is_hosted && is_archive(&file.name)) {
                let advice = "a web host cannot serve what is inside it, but `realmview publish` can unpack it";
                warnings.insert(format!("left out {:?}: {advice}", archive.location));
            }
            let known = layers.iter().find(|known| known.path == *path && known.files == files);
            known.cloned().unwrap_or_else(|| Arc::new(Layer::mount(path, files)))
        };
        *layers = self.paths.iter().map(layer).collect();
        Listing::new(layers.clone(), warnings)
    }

    /// Where `location` really is, if that is a game file in one of the paths that may be served.
    /// A link can lead anywhere, and can appear at any time after a scan.
    pub fn servable(&self, location: &Path) -> Option<PathBuf> {
        let real = location.canonicalize().ok()?;
        let is_served = self.names_of(&real).any(|name| kinds::access(&name) == Some(kinds::Access::Served));
        (is_served && real.is_file()).then_some(real)
    }

    /// The name of the file at `real` in each path that holds it.
    pub fn names_of(&self, real: &Path) -> impl Iterator<Item = String> {
        self.paths.iter().filter_map(|path| walk::name_within(path, real))
    }
}

fn resolve(path: &Path) -> Result<PathBuf> {
    let open = |real: PathBuf| {
        if real.is_file() { File::open(&real).map(|_| real) } else { fs::read_dir(&real).map(|_| real) }
    };
    let real = path.canonicalize().and_then(open).with_context(|| format!("cannot open {}", path.display()))?;
    let is_known = real.is_dir() || walk::is_wanted(&walk::name_of(&real));
    ensure!(is_known, "{} is not a folder, a game file, a ZIP or an MPQ", path.display());
    Ok(real)
}

impl Layer {
    fn mount(path: &Path, files: Vec<Found>) -> Self {
        let names: Vec<_> = files.iter().map(|file| (file.name.as_str(), file.size)).collect();
        let open = |at: usize| Ok(Box::new(BufReader::new(File::open(&files[at].location)?)) as Box<dyn Stream>);
        Self { source: Source::mount(&walk::name_of(path), &names, open), path: path.to_owned(), files }
    }
}
