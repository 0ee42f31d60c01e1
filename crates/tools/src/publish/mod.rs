//! The data root of a published site: what the chosen maps use, and nothing else.

mod mir;
mod terrain;

use std::collections::BTreeMap;

use realmview_formats::Problem;
use realmview_formats::index::MapEntry;
use realmview_worker::{FileRef, LoadError};

use crate::check::by_kind;
use crate::{Crew, Data};

/// Takes each file of the root once: the source's file, and what the site holds in its place.
pub type Put<'a> = &'a (dyn Fn(&FileRef, &[u8]) -> Result<(), LoadError> + Sync);

pub struct Publish {
    pub maps: Vec<MapEntry>,
    /// The encoding of server files that have no byte-order mark, if the maps' lines of them are to go in.
    pub server_encoding: Option<String>,
}

impl Publish {
    /// Gives the problems met on the way. What is missing stays missing, but a read that fails ends the run.
    pub async fn write(&self, crew: &impl Crew, put: Put<'_>) -> Result<Vec<Problem>, LoadError> {
        let (terrain, mir) = by_kind(&self.maps);
        let mut problems = terrain::write(crew, &terrain, put).await?;
        problems.extend(mir::write(crew, &mir, self.server_encoding.as_deref(), put).await?);
        Ok(problems)
    }
}

async fn copy(crew: &impl Crew, files: Vec<FileRef>, put: Put<'_>) -> Result<(), LoadError> {
    let once: BTreeMap<_, _> = files.iter().map(|file| (&file.path, file)).collect();
    let files: Vec<_> = once.into_values().collect();
    let copy = async |data: &dyn Data, file: &&FileRef| put(file, &data.read(file, None).await?);
    crew.each("Copying", &files, copy).await.into_iter().collect()
}
