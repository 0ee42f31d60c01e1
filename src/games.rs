//! The one place that knows which games there are.

use std::{cell::Cell, rc::Rc};

use realmview_formats::index::{MapEntry, MapKind};
use realmview_worker::LoadError;

use crate::mir::{MirScene, MirSettings};
use crate::scene::{Context, Scene};
use crate::settings::Settings;
use crate::terrain::{TerrainScene, TerrainSettings};

/// Each kind of scene keeps its settings from map to map. A scene reads them on each tick.
#[derive(Default)]
pub struct Games {
    terrain: Rc<Cell<TerrainSettings>>,
    mir: Rc<Cell<MirSettings>>,
}

impl Games {
    pub fn settings(&self, kind: MapKind) -> &dyn Settings {
        match kind {
            MapKind::Terrain => &*self.terrain,
            MapKind::Mir => &*self.mir,
        }
    }

    /// Of a Mir server's text files.
    pub fn text_encoding(&self) -> &'static str {
        self.mir.get().encoding.word()
    }

    pub async fn open(&self, context: Context, map: &MapEntry) -> Result<Box<dyn Scene>, LoadError> {
        Ok(match map.kind {
            MapKind::Terrain => Box::new(TerrainScene::open(context, map, Rc::clone(&self.terrain)).await?),
            MapKind::Mir => Box::new(MirScene::open(context, map, Rc::clone(&self.mir)).await?),
        })
    }
}
