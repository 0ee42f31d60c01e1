//! Where a client or a server keeps its files, seen from one of its maps.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use realmview_formats::mir::Container;
use realmview_formats::path;
use realmview_worker::FileRef;
use realmview_worker::mir::LibraryFiles;

use crate::stream::{Catalog, Problems};

/// Files by their names in lower case.
pub type Listing = BTreeMap<String, FileRef>;

#[derive(Clone)]
pub struct Folders {
    catalog: Catalog,
    problems: Problems,
    /// From the root down to the map's own folder.
    bases: Vec<String>,
}

impl Folders {
    pub fn around(map_path: &str, catalog: Catalog, problems: Problems) -> Self {
        let parents = map_path.match_indices('/').map(|(end, _)| map_path[..end].to_owned());
        Self { catalog, problems, bases: std::iter::once(String::new()).chain(parents).collect() }
    }

    /// The files of `folder`, which is in `parent` or, where the user's root starts lower, stands alone. Those nearest
    /// to the map win.
    pub async fn list(&self, parent: &str, folder: &str) -> Listing {
        let folders: Vec<_> = self
            .bases
            .iter()
            .flat_map(|base| [format!("{base}/{folder}"), format!("{base}/{parent}/{folder}")])
            .collect();
        let listings = join_all(folders.iter().map(|folder| self.catalog.list(folder))).await;
        listings.into_iter().filter_map(|listing| self.problems.ok(listing)).flatten().collect()
    }

    pub async fn data(&self, folder: &str) -> Listing {
        self.list("Data", folder).await
    }
}

/// The library called `stem`, or else the name of a file that should be there beside one that is.
pub fn library_in(listing: &Listing, stem: &str) -> Option<Result<LibraryFiles, String>> {
    let file = |extension: &str| listing.get(&format!("{stem}.{extension}").to_lowercase()).cloned();
    let found = Container::ALL.into_iter().filter_map(|container| {
        let (extension, index_extension) = container.extensions();
        let images = file(extension)?;
        let absent = |extension| path::join(path::split(&images.path).0, &format!("{stem}.{extension}"));
        let index = index_extension.map(|extension| file(extension).ok_or_else(|| absent(extension))).transpose();
        Some(index.map(|index| LibraryFiles { container, images, index }))
    });
    found.min_by_key(Result::is_err)
}
