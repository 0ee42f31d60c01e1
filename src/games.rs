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

    /// Halves it, down to half of the usual. `None` if there is none to lower.
    pub fn lower_view_distance(&self, kind: MapKind) -> Option<u32> {
        let (settings, least) = (self.terrain.get(), TerrainSettings::default().view_distance as u32 / 2);
        let yards = (settings.view_distance as u32 / 2).max(least);
        (kind == MapKind::Terrain && f64::from(yards) < settings.view_distance).then(|| {
            self.terrain.set(TerrainSettings { view_distance: yards.into(), ..settings });
            yards
        })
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
