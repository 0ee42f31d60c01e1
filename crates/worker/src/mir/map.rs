use realmview_formats::mir::{Art, Cells, MapHeader, Rect, draw};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::order::sort_by_key;
use crate::ranges::read_merged;
use crate::{FileRef, Files, Job, LoadError};

/// Reading this much between two columns costs less than another request.
const COLUMN_GAP: u64 = 16 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MapFile {
    pub file: FileRef,
    pub header: MapHeader,
}

impl MapFile {
    pub(super) async fn read(&self, files: &dyn Files, cells: Rect) -> Result<RawCells, LoadError> {
        let bytes = read_merged(files, &self.file, &self.header.ranges(cells), COLUMN_GAP).await?.concat();
        Ok(RawCells { map: self.clone(), cells, bytes })
    }
}

/// A rectangle of a map as it is stored, which is how the page carries it from one job to the next.
#[derive(Debug, Serialize, Deserialize)]
pub struct RawCells {
    pub(super) map: MapFile,
    cells: Rect,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl RawCells {
    pub(super) fn parse(&self) -> Result<Cells, LoadError> {
        self.map.header.cells(self.cells, &self.bytes).map_err(|error| self.map.file.unreadable(error))
    }
}

/// Declares a job that reads `$file` by ranges.
macro_rules! ranged_job {
    ($name:literal, $job:ident => $file:expr) => {
        const NAME: &'static str = $name;

        fn file(&$job) -> Option<&FileRef> {
            Some(&$file)
        }

        fn reads_ranges(&self) -> bool {
            true
        }
    };
}
pub(super) use ranged_job;

#[derive(Serialize, Deserialize)]
pub struct MapJob(pub FileRef);

impl Job for MapJob {
    ranged_job!("mir-map", self => self.0);
    type Output = MapFile;

    async fn run(self, files: &dyn Files) -> Result<MapFile, LoadError> {
        let Self(mut file) = self;
        let start = files.read(&file, Some(0..MapHeader::BYTES)).await?;
        file.size = files.size(&file);
        let header = MapHeader::parse(&start, file.size).map_err(|error| file.unreadable(error))?;
        Ok(MapFile { file, header })
    }
}

#[derive(Serialize, Deserialize)]
pub struct CellsJob(pub MapFile, pub Rect);

impl Job for CellsJob {
    ranged_job!("mir-cells", self => self.0.file);
    type Output = Cells;

    async fn run(self, files: &dyn Files) -> Result<Cells, LoadError> {
        self.0.read(files, self.1).await?.parse()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub cells: RawCells,
    /// The images that they draw at time 0, in order.
    pub art: Vec<Art>,
}

#[derive(Serialize, Deserialize)]
pub struct PlanJob(pub MapFile, pub Rect);

impl Job for PlanJob {
    ranged_job!("mir-plan", self => self.0.file);
    type Output = Plan;

    async fn run(self, files: &dyn Files) -> Result<Plan, LoadError> {
        let cells = self.0.read(files, self.1).await?;
        let art = art_drawn(&[cells.parse()?]).into_iter().map(|(art, _)| art).collect();
        Ok(Plan { cells, art })
    }
}

/// The images drawn at time 0, in order, each with how often.
pub(super) fn art_drawn(parts: &[Cells]) -> Vec<(Art, u32)> {
    let mut uses = FxHashMap::<Art, u32>::default();
    for piece in parts.iter().flat_map(Cells::iter).flat_map(|(at, cell)| draw::pieces(cell, at)) {
        *uses.entry(piece.art(0)).or_default() += 1;
    }
    let mut uses = Vec::from_iter(uses);
    sort_by_key(&mut uses, |(art, _)| art.rank());
    uses
}
