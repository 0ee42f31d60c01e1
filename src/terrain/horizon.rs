//! The WDL's coarse heights. A small file is read whole with the map, and a large one only around the camera.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use glam::{DVec3, IVec2};
use realmview_formats::wow::grid::TILE_YARDS;
use realmview_formats::wow::wdl::WdlTile;
use realmview_worker::FileRef;
use realmview_worker::terrain::horizon::HorizonJob;

use super::geometry::{locate, tile_corner, tile_of};
use crate::scene::Context;
use crate::stream::{Task, TileKey};

/// Beyond the view distance. Further hills would be a pixel or two high.
pub const REACH_YARDS: f64 = 12.0 * TILE_YARDS;
/// About a continent, which is as much as one reading around the camera takes.
pub const WHOLE_FILE_BYTES: u64 = 1200 << 10;
/// Read besides, so that the camera can go this many tiles before the next reading.
const SLACK_TILES: u32 = 2;

pub struct Horizon {
    tiles: RefCell<Rc<Vec<WdlTile>>>,
    large_file: Option<FileRef>,
    /// The centre and the reach of the last reading.
    asked: Cell<Option<(IVec2, u32)>>,
    reading: RefCell<Option<Task<Option<Vec<WdlTile>>>>>,
}

impl Horizon {
    pub fn new(tiles: Vec<WdlTile>, large_file: Option<FileRef>) -> Self {
        Self { tiles: Rc::new(tiles).into(), large_file, asked: Cell::default(), reading: RefCell::default() }
    }

    pub fn tiles(&self) -> Rc<Vec<WdlTile>> {
        self.tiles.borrow().clone()
    }

    pub fn tile(&self, key: TileKey) -> Option<Ref<'_, WdlTile>> {
        Ref::filter_map(self.tiles.borrow(), |tiles| tiles.iter().find(|tile| tile_of(tile.tile) == key)).ok()
    }

    pub fn is_loading(&self) -> bool {
        self.reading.borrow().is_some()
    }

    /// Tells whether the tiles have changed.
    pub fn update(&self, context: &Context, eye: DVec3, view_distance: f64) -> bool {
        let Some(file) = &self.large_file else { return false };
        let mut reading = self.reading.borrow_mut();
        let arrived = Task::take_from(&mut reading).flatten().map(|tiles| self.tiles.replace(Rc::new(tiles))).is_some();

        let center = tile_corner(locate(eye.truncate()).0);
        let needed = ((view_distance + REACH_YARDS) / TILE_YARDS).ceil() as u32;
        let covers = |(asked, reach): (IVec2, u32)| asked.chebyshev_distance(center).saturating_add(needed) <= reach;
        if reading.is_none() && !self.asked.get().is_some_and(covers) {
            let reach = needed + SLACK_TILES;
            self.asked.set(Some((center, reach)));
            let tiles = context.loader.run(HorizonJob { file: file.clone(), center: center.into(), reach });
            let problems = context.problems.clone();
            *reading = Some(context.loader.spawn(async move { problems.ok(tiles.await) }));
        }
        arrived
    }
}
