//! The small files that describe a terrain map as a whole.

use futures_util::future::join5;
use realmview_formats::wow::dbc::{self, LiquidType};
use realmview_formats::wow::{wdl::Wdl, wdt::Wdt};
use serde::{Deserialize, Serialize};

use crate::{FileRef, Files, Job, LoadError};

#[derive(Serialize, Deserialize)]
pub struct MapJob {
    pub name: String,
    pub wdt: Option<FileRef>,
    pub wdl: Option<FileRef>,
    pub map_table: Option<FileRef>,
    pub liquid_table: Option<FileRef>,
    pub start: Option<FileRef>,
}

/// The view that a map's maker wants it to open on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Start {
    pub eye: [f64; 3],
    pub target: [f64; 3],
}

/// A map can do without any of these, so each fails alone.
#[derive(Serialize, Deserialize)]
pub struct MapFiles {
    pub wdt: Result<Option<Wdt>, LoadError>,
    pub wdl: Result<Option<Wdl>, LoadError>,
    pub title: Result<Option<String>, LoadError>,
    pub liquid_types: Result<Option<Vec<LiquidType>>, LoadError>,
    pub start: Result<Option<Start>, LoadError>,
}

impl Job for MapJob {
    const NAME: &'static str = "terrain-map";
    type Output = MapFiles;

    fn file(&self) -> Option<&FileRef> {
        self.wdt.as_ref()
    }

    async fn run(self, files: &dyn Files) -> Result<MapFiles, LoadError> {
        let (wdt, wdl, title, liquid_types, start) = join5(
            parse(files, &self.wdt, Wdt::parse),
            parse(files, &self.wdl, Wdl::parse),
            parse(files, &self.map_table, |bytes| dbc::map_title(bytes, &self.name)),
            parse(files, &self.liquid_table, dbc::liquid_types),
            parse(files, &self.start, |bytes| {
                serde_json::from_str(&files.decode_text(bytes, "utf-8").unwrap_or_default()).map_err(|cause| {
                    format!(r#"is not of the form {{"eye": [x, y, z], "target": [x, y, z]}}: {cause}"#)
                })
            }),
        )
        .await;
        Ok(MapFiles { wdt, wdl, title: title.map(Option::flatten), liquid_types, start })
    }
}

async fn parse<T, E: ToString>(
    files: &dyn Files,
    file: &Option<FileRef>,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<Option<T>, LoadError> {
    let Some(file) = file else { return Ok(None) };
    parse(&files.read(file, None).await?).map(Some).map_err(|cause| file.unreadable(cause))
}
