//! The cells around the camera, in the ring cache.

use glam::IVec2;
use realmview_formats::mir::{Cell, Cells, Rect};
use realmview_worker::LoadError;
use realmview_worker::mir::{CellsJob, MapFile};

use super::{cells_of, loaded, tiles_under};
use crate::stream::{Limits, Loader, Problems, RingCache, Task, TileKey, TileStatus};

/// Tall, since a map is stored column by column.
const REGION_CELLS: IVec2 = IVec2::new(16, 256);
const LIMITS: Limits = Limits { spare_tiles: 16, spare_bytes: 16 << 20, parallel_loads: 6 };

pub struct Regions {
    pub map: MapFile,
    pub cache: RingCache<Cells, Task<Result<Cells, LoadError>>>,
    loader: Loader,
    problems: Problems,
}

impl Regions {
    pub fn new(map: MapFile, loader: Loader, problems: Problems) -> Self {
        Self { map, cache: RingCache::new(LIMITS), loader, problems }
    }

    pub fn bounds(&self) -> Rect {
        self.map.header.bounds()
    }

    /// Makes the regions under `areas` the active ones, loading from `center` outwards.
    pub fn want(&mut self, areas: &[Rect], center: IVec2) {
        let mut wanted = Vec::new();
        for key in areas.iter().flat_map(|area| tiles_under(area.intersection(self.bounds()), 0, REGION_CELLS, center))
        {
            if !wanted.contains(&key) {
                wanted.push(key);
            }
        }
        let margin = IVec2::splat(8);
        self.cache.want(wanted, |key| {
            areas.iter().any(|area| area.grown(margin, margin).overlaps(cells_of(key, REGION_CELLS)))
        });
        let bytes = |cells: &Cells| cells.rect().size().element_product() as usize * size_of::<Cell>();
        self.cache.collect(|_, task| Some(loaded(task.take()?, &self.problems, bytes)));
        self.cache
            .start(|key| self.loader.spawn(self.loader.run(CellsJob(self.map.clone(), cells_of(key, REGION_CELLS)))));
    }

    fn region_of(&self, at: IVec2) -> Option<&Cells> {
        let region = at.div_euclid(REGION_CELLS);
        self.cache.get(TileKey::finest(region.x, region.y))
    }

    pub fn cell(&self, at: IVec2) -> Option<&Cell> {
        self.region_of(at)?.get(at)
    }

    pub fn is_walkable(&self, at: IVec2) -> bool {
        self.cell(at).is_some_and(|cell| !cell.blocked)
    }

    pub fn has_all(&self, cells: Rect) -> bool {
        let regions = cells.intersection(self.bounds()).in_units_of(REGION_CELLS);
        regions.points().all(|region| self.region_of(region * REGION_CELLS).is_some())
    }

    /// Those of `cells` that have loaded, in the order of drawing.
    pub fn cells_in(&self, cells: Rect) -> impl Iterator<Item = (IVec2, &Cell)> {
        let (cells, row_of_region) = (cells.intersection(self.bounds()), REGION_CELLS.with_y(1));
        cells.in_units_of(row_of_region).points().flat_map(move |row| {
            let run = Rect::at(row * row_of_region, row_of_region).intersection(cells);
            self.region_of(run.min)
                .into_iter()
                .flat_map(move |region| run.points().filter_map(|at| Some((at, region.get(at)?))))
        })
    }

    pub fn statuses(&self) -> impl Iterator<Item = (Rect, TileStatus)> {
        self.cache.statuses().map(|(key, status)| (cells_of(key, REGION_CELLS).intersection(self.bounds()), status))
    }

    /// Reads the cell by itself if its region is not here.
    pub fn fetch_cell(&self, at: IVec2) -> impl Future<Output = Option<Cell>> + use<> {
        let known = self.cell(at).copied();
        let read = (known.is_none() && self.bounds().contains(at))
            .then(|| self.loader.run(CellsJob(self.map.clone(), Rect::at(at, IVec2::ONE))));
        let problems = self.problems.clone();
        async move {
            match read {
                Some(cells) => problems.ok(cells.await)?.get(at).copied(),
                None => known,
            }
        }
    }
}
