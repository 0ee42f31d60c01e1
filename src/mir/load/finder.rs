//! Which files hold a library: the user's, in Crystal's layout or an original client's, or our own.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::join_all;
use realmview_formats::mir::{LibraryId, MapType};
use realmview_formats::{Problem, path};
use realmview_worker::mir::LibraryFiles;

use super::Once;
use super::folders::{Folders, library_in};
use crate::scene::Context;
use crate::stream::{Catalog, Problems};

/// A kind of library other than a map's. Those of `Data`'s subfolders are numbered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kit {
    /// Its folder, and how many digits its name has.
    Numbered(&'static str, u8),
    /// Its name, which a number other than 0 follows.
    Named(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Map(LibraryId),
    User(Kit, u16),
    Ours(Kit, u16),
}

impl Source {
    /// Under `Data`, without the extension; the first is Crystal's.
    fn paths(self) -> Vec<String> {
        match self {
            Self::Map(id) => id.paths().map(Vec::from).unwrap_or_default(),
            Self::User(kit, number) | Self::Ours(kit, number) => vec![match kit {
                Kit::Numbered(folder, digits) => format!("{folder}/{number:0digits$}", digits = digits.into()),
                Kit::Named(name) if number == 0 => name.to_owned(),
                Kit::Named(name) => format!("{name}{number}"),
            }],
        }
    }
}

pub struct Finder {
    problems: Problems,
    pub user: Folders,
    /// There is no art for this kind of map, as in a server's folder.
    pub is_schematic: bool,
    pub map_path: String,
    ours: Once<Option<Folders>>,
}

impl Finder {
    pub async fn new(context: &Context, user: Folders, map_path: &str, map_type: MapType) -> Rc<Self> {
        let Context { loader, problems, builtin_root, .. } = context.clone();
        let ours = async move {
            let catalog = Catalog::open(&loader, &[builtin_root]).await.map_err(|error| {
                let fix = "Put the viewer's builtin folder beside the page, or its own actors cannot be shown.";
                Problem::warning("missing-builtin", error.file, error.cause, fix)
            });
            Some(Folders::around("", problems.ok(catalog)?, problems))
        };
        let paths: Vec<String> = LibraryId::all_for(map_type).filter_map(LibraryId::paths).flatten().collect();
        let folders: BTreeSet<&str> = paths.iter().map(|path| path::split(path).0).collect();
        let listings = join_all(folders.iter().map(|folder| user.data(folder))).await;
        let listings: BTreeMap<_, _> = folders.into_iter().zip(listings).collect();
        let exists = |(folder, stem)| library_in(&listings[folder], stem).is_some();
        for file in listings.values().flat_map(BTreeMap::values) {
            let (what, fix) = match path::stem_and_extension(&file.path).1.to_ascii_lowercase().as_str() {
                "pak" => ("a .pak library", "Export it as .wzl, .wil or .Lib with the tool that packed it."),
                "mirdb" => (
                    "Crystal's server database",
                    "Give its maps, spawns and NPCs as MapInfo.txt, MonGen.txt and Merchant.txt.",
                ),
                _ => continue,
            };
            context.problems.report(Problem::warning(
                "unsupported-file",
                &file.path,
                format!("is {what}, which is unsupported"),
                fix,
            ));
        }
        Rc::new(Self {
            problems: context.problems.clone(),
            is_schematic: !paths.iter().map(|path| path::split(path)).any(exists),
            user,
            map_path: map_path.to_owned(),
            ours: ours.boxed_local().shared(),
        })
    }

    /// `None`, with the problem reported, if the library is not all there.
    pub async fn find(&self, source: Source) -> Option<LibraryFiles> {
        let folders = if let Source::Ours(..) = source { self.ours.clone().await? } else { self.user.clone() };
        for path in source.paths() {
            let (folder, stem) = path::split(&path);
            if let Some(found) = library_in(&folders.data(folder).await, stem) {
                let (message, fix) = (
                    "is missing, and its library cannot be read without it",
                    "Copy it from the client that the library came from.",
                );
                return self.problems.ok(found.map_err(|file| Problem::error("missing-file", file, message, fix)));
            }
        }
        if let Source::Map(id) = source {
            self.problems.report(self.missing(id));
        }
        None
    }

    fn missing(&self, id: LibraryId) -> Problem {
        let Some([path, _]) = id.paths() else {
            let message = format!("names library {}, which stands for no file", id.number());
            return Problem::warning(
                "unknown-library",
                &self.map_path,
                message,
                "The game draws nothing there; clear those cells in a map editor.",
            );
        };
        let (file, fix) = (
            format!("Data/{path}.Lib"),
            "Add the client's Data folder, with this library as .Lib, .wil, .wzl or .wtl.",
        );
        if self.is_schematic {
            Problem::warning(
                "missing-library",
                file,
                "is missing like all map art, so the map is shown as a schematic",
                fix,
            )
        } else if id.is_past_its_range() {
            Problem::warning("missing-library", file, "is missing, though the number that names it may be junk", fix)
        } else {
            Problem::error("missing-library", file, "is missing, and the map draws from it", fix)
        }
    }
}
