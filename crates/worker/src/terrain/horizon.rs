//! The part of a large WDL that lies around the camera.

use realmview_formats::limits;
use realmview_formats::wow::wdl::{Wdl, WdlTile};
use serde::{Deserialize, Serialize};

use crate::ranges::read_merged;
use crate::{FileRef, Files, Job, LoadError};

/// The table of tiles comes first, unless the file lists many buildings.
const HEAD_BYTES: u64 = 32 << 10;
/// Makes one request of each row of tiles.
const GAP_BYTES: u64 = 8 << 10;

#[derive(Serialize, Deserialize)]
pub struct HorizonJob {
    pub file: FileRef,
    pub center: [i32; 2],
    /// In tiles to each side.
    pub reach: u32,
}

impl Job for HorizonJob {
    const NAME: &'static str = "terrain-horizon";
    type Output = Vec<WdlTile>;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.file)
    }

    fn reads_ranges(&self) -> bool {
        true
    }

    async fn run(self, files: &dyn Files) -> Result<Vec<WdlTile>, LoadError> {
        let file = &self.file;
        limits::whole_file(&file.path, file.size).map_err(|cause| file.unreadable(cause))?;
        let mut head_bytes = HEAD_BYTES;
        let mut places = loop {
            match Wdl::places(&files.read(file, Some(0..head_bytes)).await?) {
                Err(_) if head_bytes < file.size => head_bytes *= 4,
                places => break places.map_err(|cause| file.unreadable(cause))?,
            }
        };
        places.retain(|(tile, _)| (0..2).all(|axis| self.center[axis].abs_diff(tile[axis].into()) <= self.reach));
        let ranges: Vec<_> = places.iter().map(|&(_, at)| at..at + WdlTile::BYTES).collect();
        let sections = read_merged(files, file, &ranges, GAP_BYTES).await?;
        let parse = |((tile, at), section): (_, Vec<u8>)| WdlTile::parse(&section, tile, at);
        places.into_iter().zip(sections).map(parse).collect::<Result<_, _>>().map_err(|cause| file.unreadable(cause))
    }
}
