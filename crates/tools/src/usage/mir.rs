use std::collections::BTreeMap;

use foldhash::HashSet;
use glam::IVec2;
use realmview_formats::index::MapEntry;
use realmview_formats::mir::server::ServerFile;
use realmview_formats::mir::{LibraryId, Rect, draw, problems};
use realmview_formats::{Problem, path, read};
use realmview_worker::mir::{CellsJob, Folders, LibraryFiles, MapFile, MapJob};
use realmview_worker::{Failure, FileRef, Job, LoadError};

use super::Findings;
use crate::{Crew, Data};

/// A map is stored column by column.
const STRIP_COLUMNS: usize = 128;
/// Far more than any client has. Junk that passes for a map can name billions.
const MAX_FRAMES: u64 = 1 << 22;

/// Each with the first cell that draws it. A background has none.
pub type Images = BTreeMap<u32, Option<[u16; 2]>>;

pub struct MirUse {
    pub map: MapEntry,
    pub file: Option<FileRef>,
    /// `None` if the map is unreadable.
    pub ground: Option<Ground>,
    pub libraries: Vec<(LibraryFiles, Images)>,
    pub server_files: Vec<(ServerFile, FileRef, Vec<FileRef>)>,
    /// What is missing or unreadable.
    pub findings: Findings,
}

/// Some of a map's cells.
#[derive(Clone)]
pub struct Ground {
    pub bounds: Rect,
    cells: Vec<bool>,
}

impl Ground {
    pub fn empty(bounds: Rect) -> Self {
        Self { bounds, cells: vec![false; bounds.size().element_product() as usize] }
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        self.bounds.contains(at).then(|| (at.y * self.bounds.max.x + at.x) as usize)
    }

    pub fn has(&self, at: IVec2) -> bool {
        self.index(at).is_some_and(|index| self.cells[index])
    }

    /// Tells whether the cell is new.
    pub fn add(&mut self, at: IVec2) -> bool {
        self.index(at).is_some_and(|index| !std::mem::replace(&mut self.cells[index], true))
    }
}

pub fn stem_of(map: &MapEntry) -> String {
    path::stem_and_extension(&map.path).0.to_lowercase()
}

pub async fn map_file(data: &dyn Data, map: &MapEntry) -> Result<FileRef, LoadError> {
    let absent = || LoadError { file: map.path.clone(), failure: Failure::Missing, cause: "is not there".to_owned() };
    data.find(&map.path).await?.ok_or_else(absent)
}

pub fn at_cell(problem: Problem, cell: Option<[u16; 2]>) -> Problem {
    Problem { position: cell.map(|cell| cell.map(f64::from)), ..problem }
}

impl MirUse {
    pub async fn of_all(crew: &impl Crew, maps: &[MapEntry]) -> Vec<Self> {
        crew.each("Mir maps", maps, async |data: &dyn Data, map: &MapEntry| Self::of(data, map).await).await
    }

    async fn of(data: &dyn Data, map: &MapEntry) -> Self {
        let findings = Findings::of_map(&map.name);
        let (libraries, server_files) = Default::default();
        let mut used = Self { map: map.clone(), file: None, ground: None, libraries, server_files, findings };
        let unlisted = &std::cell::RefCell::new(Vec::new());
        let folders = Folders::around(&map.path, |folder| {
            let failed = |error| unlisted.borrow_mut().push(error);
            Box::pin(async move { data.list(&folder).await.map_err(failed).unwrap_or_default() })
        });
        used.server_files = folders.server_files().await;
        let read = used.read(data, &folders).await;
        read.err().into_iter().chain(unlisted.take()).for_each(|error| used.findings.report(error));
        used
    }

    async fn read(&mut self, data: &dyn Data, folders: &Folders<'_>) -> Result<(), LoadError> {
        let file = MapJob(self.file.insert(map_file(data, &self.map).await?).clone()).run(data).await?;
        let (ground, art) = scan(data, &file).await?;
        self.ground = Some(ground);

        let (has_art, unsupported) = folders.has_art(file.header.map_type).await;
        unsupported.into_iter().for_each(|problem| self.findings.report(problem));
        for (id, images) in art {
            let found = folders.library(&id.paths().map(Vec::from).unwrap_or_default()).await;
            let found = found.unwrap_or(Err(problems::missing_library(id, &self.map.path, !has_art)));
            let cell = images.values().copied().flatten().next();
            let files = self.findings.ok(found.map_err(|problem| at_cell(problem, cell)));
            self.libraries.extend(files.map(|files| (files, images)));
        }
        if let Some(image) = draw::background(&stem_of(&self.map))
            && let Some(found) = folders.library(&["Background".to_owned()]).await
        {
            self.libraries.extend(self.findings.ok(found).map(|files| (files, [(image, None)].into())));
        }
        Ok(())
    }
}

/// The open cells, and every frame that the map can draw, with its doors shut or open.
async fn scan(data: &dyn Data, map: &MapFile) -> Result<(Ground, BTreeMap<LibraryId, Images>), LoadError> {
    let bounds = map.header.bounds();
    let (mut ground, mut art) = (Ground::empty(bounds), BTreeMap::<_, Images>::new());
    let (mut seen, mut frames) = (HashSet::default(), 0);
    for left in (0..bounds.max.x).step_by(STRIP_COLUMNS) {
        let strip = Rect::at(IVec2::new(left, 0), bounds.max.with_x(STRIP_COLUMNS as i32));
        for (at, cell) in CellsJob(map.clone(), strip).run(data).await?.iter() {
            if !cell.blocked {
                ground.add(at);
            }
            let open = (cell.door > 0).then(|| draw::floor(cell, at, true).chain(draw::objects(cell, true)));
            let pieces = draw::pieces(cell, at).chain(open.into_iter().flatten());
            for frame in pieces.filter(|piece| seen.insert(*piece)).flat_map(draw::Piece::all_frames) {
                frames += 1;
                art.entry(frame.library).or_default().entry(frame.image).or_insert(Some(at.as_u16vec2().into()));
            }
            read::at_most("the number of images named", frames, MAX_FRAMES).map_err(|it| map.file.unreadable(it))?;
        }
    }
    Ok((ground, art))
}
