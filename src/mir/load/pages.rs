//! The coarse levels: pictures of parts of the map, which workers paint from shrunk images.

use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::{CELL_SIZE_PX, Rect};
use realmview_worker::LoadError;
use realmview_worker::mir::{self as jobs, Detail, MapFile, PageJob, Plan, PlanJob, Style, Thumbnails};

use super::{Libraries, Lookup, Sprites, cells_of, loaded, tiles_under};
use crate::mir::display::{Bitmap, Quad};
use crate::stream::{Limits, Loaded, RingCache, Task, TileKey, TileStatus};

const LIMITS: Limits = Limits { spare_tiles: 96, spare_bytes: 48 << 20, parallel_loads: 4 };

/// The coarser the taller, so that a page is few and long reads of a map that is stored column by column.
fn page_cells(level: u8) -> IVec2 {
    const BY_LEVEL: [[i32; 2]; 6] = [[16, 32], [32, 64], [32, 256], [32, 512], [64, 1024], [128, 2048]];
    BY_LEVEL[usize::from(level) - 1].into()
}

pub struct Page {
    pub quad: Quad,
    pub lights: Vec<Rect>,
}

pub enum Load {
    Planning(Task<Result<Plan, LoadError>>),
    /// The plan's images move to the thumbnails as they arrive.
    Gathering(Plan, Thumbnails),
    Painting(Task<Result<jobs::Page, LoadError>>),
    Between,
}

pub struct Pages {
    pub cache: RingCache<Page, Load>,
    painter: Painter,
}

struct Painter {
    map: MapFile,
    libraries: Rc<Libraries>,
    style: Style,
}

impl Pages {
    pub fn new(map: MapFile, libraries: Rc<Libraries>) -> Self {
        Self { cache: RingCache::new(LIMITS), painter: Painter { map, libraries, style: Style::default() } }
    }

    /// Makes the pages under `cells` the active ones. Level 0 has none.
    pub fn want(&mut self, level: u8, cells: Rect, style: Style, sprites: &mut Sprites) {
        if std::mem::replace(&mut self.painter.style, style) != style {
            self.cache = RingCache::new(LIMITS);
        }
        let painter = &self.painter;
        let on_map = cells.intersection(painter.map.header.bounds());
        let wanted =
            if level == 0 { Vec::new() } else { tiles_under(on_map, level, page_cells(level), cells.center()) };
        self.cache.want(wanted, |_| false);
        self.cache.collect(|key, load| painter.poll(key, load, sprites));
        self.cache.start(|key| painter.plan(key));
    }

    /// The pages of other levels than `level` that happen to be here, the coarsest first. Much finer ones would fill
    /// the atlas and cover next to nothing.
    pub fn stand_ins(&self, level: u8) -> impl Iterator<Item = &Page> {
        let is_fit = |key: &TileKey| key.level != level && key.level + 2 >= level;
        let keys: Vec<TileKey> = self.cache.statuses().map(|(key, _)| key).filter(is_fit).collect();
        keys.into_iter().rev().filter_map(|key| self.cache.get(key))
    }

    /// The map pixels of the pages that are still loading.
    pub fn gaps_px(&self) -> impl Iterator<Item = Rect> {
        self.statuses().filter(|(_, status)| *status == TileStatus::Loading).map(|(cells, _)| cells.times(CELL_SIZE_PX))
    }

    pub fn statuses(&self) -> impl Iterator<Item = (Rect, TileStatus)> {
        let statuses = self.cache.statuses().filter(|(_, status)| *status != TileStatus::Cached);
        statuses.map(|(key, status)| (self.painter.area(key), status))
    }
}

impl Painter {
    fn area(&self, key: TileKey) -> Rect {
        cells_of(key, page_cells(key.level)).intersection(self.map.header.bounds())
    }

    fn plan(&self, key: TileKey) -> Load {
        let loader = &self.libraries.loader;
        Load::Planning(loader.spawn(loader.run(PlanJob(self.map.clone(), jobs::cells_drawing_into(self.area(key))))))
    }

    fn poll(&self, key: TileKey, load: &mut Load, sprites: &mut Sprites) -> Option<Loaded<Page>> {
        let Libraries { loader, problems, .. } = &*self.libraries;
        if let Load::Planning(task) = load {
            let Some(plan) = problems.ok(task.take()?) else { return Some(Loaded::Failed) };
            *load = Load::Gathering(plan, Thumbnails::new());
        }
        if let Load::Gathering(plan, thumbnails) = load {
            plan.art.retain(|art| match sprites.art(*art, Detail::for_level(key.level)) {
                Lookup::Loading => true,
                found => {
                    let thumbnail =
                        found.ready().map(|it| jobs::Sprite { shape: it.shape, rgba: it.bitmap.rgba.clone() });
                    thumbnails.push((*art, thumbnail));
                    false
                }
            });
            if plan.art.is_empty()
                && let Load::Gathering(Plan { cells, .. }, thumbnails) = std::mem::replace(load, Load::Between)
            {
                let job = PageJob { area: self.area(key), level: key.level, style: self.style, cells, thumbnails };
                *load = Load::Painting(loader.spawn(loader.run(job)));
            }
        }
        let Load::Painting(task) = load else { return None };
        let area_px = self.area(key).times(CELL_SIZE_PX);
        let size = Detail::Level(key.level).texels(area_px.size());
        let page = task.take()?.map(|jobs::Page { rgba, lights }| Page {
            quad: Quad::image(Rect::at(area_px.min, size << key.level), &Bitmap::new(size, rgba)),
            lights,
        });
        Some(loaded(page, problems, |_| 4 * size.element_product() as usize))
    }
}
