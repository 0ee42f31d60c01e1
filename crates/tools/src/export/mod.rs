//! A map as files for other programs. Nothing here needs a GPU, so the page and the program give the same bytes.

mod blend_maps;
mod ground;
mod heights;
mod image;
mod liquids;
mod mir_picture;
mod model;
mod region;
mod swatches;
mod terrain_picture;

use std::cell::RefCell;

use realmview_formats::index::{MapEntry, MapKind};
use realmview_worker::{Failure, LoadError};
use serde::{Deserialize, Serialize};

pub use self::heights::{ImportRecord, RANGE_KEYWORD};
use self::region::Region;
use crate::crew::OneThread;
use crate::{Crew, Data, Progress, Tool};

const DEFAULT_SIZE_PX: u32 = 4096;
/// The limit bounds the file and a Mir map's pixels, which are held in memory.
const SIZES_PX: std::ops::RangeInclusive<u32> = 64..=10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Picture,
    Heights,
    BlendMaps,
    Gltf,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Picture, Self::Heights, Self::BlendMaps, Self::Gltf];
    /// In the order of [`Self::ALL`].
    pub const NAMES: [&str; 4] = ["picture", "heights", "blend-maps", "gltf"];

    /// What follows the map's name in the file's.
    pub fn suffix(self) -> &'static str {
        [".png", "-heights.png", "-blend-maps.zip", ".glb"][self as usize]
    }

    pub fn media_type(self) -> &'static str {
        ["image/png", "image/png", "application/zip", "model/gltf-binary"][self as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Export {
    pub map: MapEntry,
    pub kind: Kind,
    /// Two opposite corners of a rectangle of tiles: x, y, x, y. The whole map, if not given.
    pub tiles: Option<[u8; 4]>,
    /// The most pixels along the longer side of a picture, or of a model's texture.
    pub size_px: Option<u32>,
    /// The heights of black and of white.
    pub range: Option<[f64; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exported {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Of heights: those of black and of white.
    pub range: Option<[f64; 2]>,
    /// What was left out or stood in for, and why.
    pub warnings: Vec<String>,
}

impl Tool for Export {
    const NAME: &'static str = "export";
    type Output = Exported;

    async fn run(self, data: &dyn Data, progress: Progress<'_>) -> Result<Exported, LoadError> {
        self.make(&OneThread::new(data, progress), progress).await
    }

    fn take_file(exported: &mut Exported) -> Vec<u8> {
        std::mem::take(&mut exported.bytes)
    }
}

impl Export {
    pub async fn make(&self, crew: &impl Crew, progress: Progress<'_>) -> Result<Exported, LoadError> {
        let work = Work { request: self, data: crew.data(), progress, warnings: RefCell::default() };
        let (bytes, range) = work.make(crew).await.map_err(|Stopped(cause)| LoadError {
            file: self.map.name.clone(),
            failure: Failure::Unreadable,
            cause,
        })?;
        Ok(Exported { bytes, range, warnings: work.warnings.take() })
    }
}

/// Why there is no file.
struct Stopped(String);

impl<Cause: std::fmt::Display> From<Cause> for Stopped {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

type Made<T> = Result<T, Stopped>;

/// One export under way.
struct Work<'a> {
    request: &'a Export,
    data: &'a dyn Data,
    progress: Progress<'a>,
    warnings: RefCell<Vec<String>>,
}

impl Work<'_> {
    async fn make(&self, crew: &impl Crew) -> Made<(Vec<u8>, Option<[f64; 2]>)> {
        self.check_request()?;
        if self.request.map.kind == MapKind::Mir {
            return Ok((mir_picture::export(self, crew).await?, None));
        }
        let region = Region::open(self).await?;
        let without_range = |bytes| (bytes, None);
        let made = match self.request.kind {
            Kind::Picture => terrain_picture::export(&region, crew).await.map(without_range),
            Kind::Heights => heights::export(&region, crew).await.map(|(png, range)| (png, Some(range))),
            Kind::BlendMaps => blend_maps::export(&region, crew).await.map(without_range),
            Kind::Gltf => model::export(&region, crew).await.map(without_range),
        };
        region.refuse_if_all_failed().and(made)
    }

    fn check_request(&self) -> Result<(), String> {
        let Export { map, kind, tiles, size_px, range } = self.request;
        Err(if map.kind == MapKind::Mir && (*kind != Kind::Picture || tiles.is_some()) {
            "a Mir map exports only as a picture of the whole".to_owned()
        } else if size_px.is_some() && !matches!(kind, Kind::Picture | Kind::Gltf) {
            "size is for picture and gltf only".to_owned()
        } else if !SIZES_PX.contains(&self.size_px()) {
            format!("size must be from {} to {} pixels", SIZES_PX.start(), SIZES_PX.end())
        } else if range.is_some() && *kind != Kind::Heights {
            "range is for heights only".to_owned()
        } else if range.is_some_and(|[low, high]| high <= low || !(high - low).is_finite()) {
            "range must go from a lower height to a higher one".to_owned()
        } else {
            return Ok(());
        })
    }

    fn size_px(&self) -> u32 {
        self.request.size_px.unwrap_or(DEFAULT_SIZE_PX)
    }

    fn warn(&self, warning: impl ToString) {
        const MOST_WARNINGS: usize = 100;
        let (mut warnings, warning) = (self.warnings.borrow_mut(), warning.to_string());
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// A broken file costs the export only its own part.
    fn tolerate<T>(&self, result: Result<T, LoadError>) -> Option<T> {
        result.map_err(|error| self.warn(error)).ok()
    }
}
