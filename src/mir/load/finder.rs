//! Which files hold a library: the user's, in Crystal's layout or an original client's, or our own.

use std::rc::Rc;

use futures_util::FutureExt;
use realmview_formats::Problem;
use realmview_formats::mir::{LibraryId, MapType, problems};
use realmview_worker::mir::{Folders, LibraryFiles};

use super::{Once, folders_around};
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
    pub user: Folders<'static>,
    /// There is no art for this kind of map, as in a server's folder.
    pub is_schematic: bool,
    pub map_path: String,
    ours: Once<Option<Folders<'static>>>,
}

impl Finder {
    pub async fn new(context: &Context, user: Folders<'static>, map_path: &str, map_type: MapType) -> Rc<Self> {
        let Context { loader, problems, builtin_root, .. } = context.clone();
        let ours = async move {
            let catalog = Catalog::open(&loader, &[builtin_root]).await.map_err(|error| {
                let fix = "Put the viewer's builtin folder beside the page, or its own actors cannot be shown.";
                Problem::warning("missing-builtin", error.file, error.cause, fix)
            });
            Some(folders_around("", problems.ok(catalog)?, problems))
        };
        let (has_art, unsupported) = user.has_art(map_type).await;
        unsupported.into_iter().for_each(|problem| context.problems.report(problem));
        Rc::new(Self {
            problems: context.problems.clone(),
            is_schematic: !has_art,
            user,
            map_path: map_path.to_owned(),
            ours: ours.boxed_local().shared(),
        })
    }

    /// `None`, with the problem reported, if the library is not all there.
    pub async fn find(&self, source: Source) -> Option<LibraryFiles> {
        let folders = if let Source::Ours(..) = source { self.ours.clone().await? } else { self.user.clone() };
        let found = folders.library(&source.paths()).await;
        if let (None, Source::Map(id)) = (&found, source) {
            self.problems.report(problems::missing_library(id, &self.map_path, self.is_schematic));
        }
        self.problems.ok(found?)
    }
}
