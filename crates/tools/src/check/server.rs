//! A server's text files: lines that cannot be read or name no map, and where the portals lead.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use realmview_formats::index::{MapEntry, MapKind};
use realmview_formats::mir::server::Portal;
use realmview_formats::mir::{Rect, problems};
use realmview_formats::{Problem, path};
use realmview_worker::Job;
use realmview_worker::mir::{CellsJob, MapJob};

use super::Check;
use super::places::{self, Fault, Said};
use crate::usage::mir::{MirUse, at_cell, map_file, stem_of};
use crate::usage::server::{Server, lines};
use crate::{Crew, Data};

/// The numbers of the lines that name a map with no file: by the file that they are in, then by that map.
type Strays<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<usize>>>;

pub async fn check(crew: &impl Crew, server: &Server<'_>, check: &Check) -> Vec<Problem> {
    let mut problems: Vec<Problem> = server.errors.iter().cloned().map(Into::into).collect();
    for text in &server.texts {
        let (file, skipped) = (&text.file.path, &text.data.skipped);
        let garbled = text.misreading(&check.encoding).map(|why| problems::undecodable_name(file, &why));
        problems.extend(garbled.or_else(|| Some(problems::skipped_lines(file, skipped.len(), skipped.first()?))));
    }
    let said = server.texts.iter().flat_map(|text| lines(text).map(|line| Said { file: &text.file.path, line }));
    let said: Vec<Said<'_>> = said.collect();
    let mut by_stem = BTreeMap::<_, Vec<_>>::new();
    for said in &said {
        let stems: BTreeSet<_> = said.line.map_ids().map(|id| server.stem(id)).collect();
        stems.into_iter().for_each(|stem| by_stem.entry(stem).or_default().push(said));
    }
    let mut maps = BTreeMap::<_, Vec<_>>::new();
    for map in crew.data().maps().into_iter().filter(|map| map.kind == MapKind::Mir) {
        maps.entry(stem_of(&map)).or_default().push(map);
    }

    let of_map = async |data: &dyn Data, used: &&MirUse| {
        let stem = stem_of(&used.map);
        let said = by_stem.get(stem.as_str()).map_or(&[][..], Vec::as_slice);
        let mut problems = places::check(used, said, |id| server.stem(id) == stem);
        for (said, portal) in said.iter().flat_map(|said| said.line.says.portals.iter().map(move |it| (said, it))) {
            let to_stem = server.stem(&portal.to.map);
            if to_stem == stem {
                continue;
            }
            // Where several files have that name, the one beside this map is meant.
            let is_elsewhere = |map: &&MapEntry| path::split(&map.path).0 != path::split(&used.map.path).0;
            problems.extend(match maps.get(to_stem).and_then(|maps| maps.iter().min_by_key(is_elsewhere)) {
                Some(to) => landing(data, said, portal, to).await,
                None => {
                    let problem = problems::portal_to_missing_map(said.file, &stem, to_stem);
                    Some(Problem { map: Some(used.map.name.clone()), ..at_cell(problem, Some(portal.from.cell)) })
                }
            });
        }
        problems
    };
    problems.extend(crew.each("Portals, spawns and NPCs", &server.maps, of_map).await.into_iter().flatten());

    let mut strays = Strays::new();
    for (stem, said) in by_stem.iter().filter(|(stem, _)| !maps.contains_key(**stem)) {
        // A portal from a map that is there is told with that map.
        let is_told = |it: &Said| it.line.says.portals.iter().any(|it| maps.contains_key(server.stem(&it.from.map)));
        for said in said.iter().filter(|said| !is_told(said)) {
            strays.entry(said.file).or_default().entry(stem).or_default().push(said.line.number);
        }
    }
    problems.extend(tell_strays(&strays, check.all_lines));
    problems
}

/// Reads the one cell of the other map. If that map is unreadable, its own check says so.
async fn landing(data: &dyn Data, said: &Said<'_>, portal: &Portal, to: &MapEntry) -> Option<Problem> {
    let map = MapJob(map_file(data, to).await.ok()?).run(data).await.ok()?;
    let (at, bounds) = (places::point(&portal.to), map.header.bounds());
    let fault = match bounds.contains(at) {
        true => {
            CellsJob(map, Rect::at(at, IVec2::ONE)).run(data).await.ok()?.get(at)?.blocked.then_some(Fault::Blocked)?
        }
        false => Fault::Outside(bounds),
    };
    Some(said.landing(portal, fault, to))
}

/// A server's files name hundreds of maps, so a check of one map tells only the first that each file lacks.
fn tell_strays(strays: &Strays<'_>, each_map: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (file, by_stem) in strays {
        for (stem, numbers) in by_stem.iter().take(if each_map { usize::MAX } else { 1 }) {
            let lines = match numbers.len() - 1 {
                0 => format!("names map {stem} on line {}", numbers[0]),
                more => format!("names map {stem} on line {} and {more} more", numbers[0]),
            };
            let mut problem = problems::missing_map(file, &lines, stem);
            if !each_map && by_stem.len() > 1 {
                problem.message += &format!("; it names {} maps that have no file", by_stem.len());
            }
            problems.push(problem);
        }
    }
    problems
}
