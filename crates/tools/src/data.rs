use std::collections::BTreeMap;

use futures_util::future::LocalBoxFuture;
use realmview_formats::index::MapEntry;
use realmview_worker::{FileRef, Files, LoadError};

/// The whole stack of sources, as the game would see it. Paths can be in any spelling.
pub trait Data: Files {
    /// Terrain first, then by name.
    fn maps(&self) -> Vec<MapEntry>;

    /// The files directly in `folder`, by their names in lower case.
    fn list<'a>(&'a self, folder: &'a str) -> LocalBoxFuture<'a, Result<BTreeMap<String, FileRef>, LoadError>>;

    /// It can find more than [`Data::list`] shows: some archives keep no list of their names.
    fn find<'a>(&'a self, file: &'a str) -> LocalBoxFuture<'a, Result<Option<FileRef>, LoadError>>;
}
