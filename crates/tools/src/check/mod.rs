//! The scan of whole maps, for the panel and for `realmview check`. `docs/problems.md` lists what it finds.

mod areas;
mod heights;
mod libraries;
mod places;
mod server;
mod terrain;

use std::collections::BTreeSet;

use realmview_formats::Problem;
use realmview_formats::index::{MapEntry, MapKind};
use realmview_worker::LoadError;
use serde::{Deserialize, Serialize};

use crate::crew::OneThread;
use crate::usage::mir::MirUse;
use crate::usage::server::Server;
use crate::{Crew, Data, Progress, Tool};

#[derive(Serialize, Deserialize)]
pub struct Check {
    pub maps: Vec<MapEntry>,
    /// Whether each map that server files name in vain is a problem of its own. Otherwise each such file has one.
    pub all_lines: bool,
    /// Of server files with no byte-order mark.
    pub encoding: String,
}

impl Check {
    /// Errors first, and like problems together.
    pub async fn problems(&self, crew: &impl Crew) -> Result<Vec<Problem>, LoadError> {
        let (terrain, mir) = by_kind(&self.maps);
        let mut problems = Vec::new();
        for map in &terrain {
            problems.extend(terrain::check(crew, map).await?);
        }
        let mir = MirUse::of_all(crew, &mir).await;
        problems.extend(mir.iter().flat_map(|map| map.findings.list.clone()));
        problems.extend(libraries::check(crew, &mir).await);
        for server in Server::of_all(crew.data(), &mir, &self.encoding).await {
            problems.extend(server::check(crew, &server, self).await);
        }

        let mut told = BTreeSet::new();
        problems.retain(|problem| told.insert((problem.map.clone(), problem.file.clone(), problem.message.clone())));
        problems.sort_by_key(|problem| (problem.severity, problem.code));
        Ok(problems)
    }
}

/// Terrain maps, then Mir maps.
pub(crate) fn by_kind(maps: &[MapEntry]) -> (Vec<MapEntry>, Vec<MapEntry>) {
    maps.iter().cloned().partition(|map| map.kind == MapKind::Terrain)
}

impl Tool for Check {
    const NAME: &'static str = "check";
    /// The problems in JSON, which the page has a parser for already.
    type Output = String;

    async fn run(self, data: &dyn Data, progress: Progress<'_>) -> Result<String, LoadError> {
        let problems = self.problems(&OneThread::new(data, progress)).await?;
        Ok(serde_json::to_string(&problems).unwrap_or_default())
    }
}
