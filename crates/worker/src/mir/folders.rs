//! Where a client or a server keeps its files, seen from one of its maps.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures_util::future::{LocalBoxFuture, join_all};
use realmview_formats::mir::server::ServerFile;
use realmview_formats::mir::{Container, LibraryId, MapType, problems};
use realmview_formats::{Problem, path};

use super::LibraryFiles;
use crate::FileRef;

/// Files by their names in lower case.
pub type Listing = BTreeMap<String, FileRef>;

#[derive(Clone)]
pub struct Folders<'a> {
    list_folder: Rc<dyn Fn(String) -> LocalBoxFuture<'a, Listing> + 'a>,
    /// From the root down to the map's own folder.
    bases: Vec<String>,
}

impl<'a> Folders<'a> {
    pub fn around(map_path: &str, list_folder: impl Fn(String) -> LocalBoxFuture<'a, Listing> + 'a) -> Self {
        let parents = map_path.match_indices('/').map(|(end, _)| map_path[..end].to_owned());
        Self { list_folder: Rc::new(list_folder), bases: std::iter::once(String::new()).chain(parents).collect() }
    }

    /// The files of `folder`, which is in `parent` or, where the user's root starts lower, stands alone. Those nearest
    /// to the map win.
    pub async fn list(&self, parent: &str, folder: &str) -> Listing {
        let places = |base| [format!("{base}/{folder}"), format!("{base}/{parent}/{folder}")];
        let mut files = Listing::new();
        files.extend(join_all(self.bases.iter().flat_map(places).map(&*self.list_folder)).await.into_iter().flatten());
        files
    }

    pub async fn data(&self, folder: &str) -> Listing {
        self.list("Data", folder).await
    }

    /// The first library of `paths`, which are under `Data` and have no extension.
    pub async fn library(&self, paths: &[String]) -> Option<Result<LibraryFiles, Problem>> {
        for (folder, stem) in paths.iter().map(|path| path::split(path)) {
            if let Some(found) = library_in(&self.data(folder).await, stem) {
                return Some(found.map_err(problems::missing_index));
            }
        }
        None
    }

    /// Whether there is any art for this kind of map, and the files in its place that cannot be read.
    pub async fn has_art(&self, map_type: MapType) -> (bool, Vec<Problem>) {
        let paths: Vec<String> = LibraryId::all_for(map_type).filter_map(LibraryId::paths).flatten().collect();
        let mut folders = Vec::new();
        for (folder, _) in paths.iter().map(|path| path::split(path)) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        let listings = join_all(folders.iter().map(|folder| self.data(folder))).await;
        let exists = |(folder, stem)| {
            folders
                .iter()
                .zip(&listings)
                .any(|(other, listing)| *other == folder && library_in(listing, stem).is_some())
        };
        let files = listings.iter().flat_map(BTreeMap::values);
        let unsupported = files.filter_map(|file| problems::unsupported_file(&file.path)).collect();
        (paths.iter().map(|path| path::split(path)).any(exists), unsupported)
    }

    /// Each of a server's text files, with those that it could include.
    pub async fn server_files(&self) -> Vec<(ServerFile, FileRef, Vec<FileRef>)> {
        let envir = self.list("Envir", "").await;
        let find = async |kind: ServerFile| {
            let file = envir.get(&format!("{}.txt", kind.stem().to_lowercase()))?.clone();
            Some((kind, file, self.list("Envir", kind.stem()).await.into_values().collect()))
        };
        join_all(ServerFile::ALL.map(find)).await.into_iter().flatten().collect()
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
