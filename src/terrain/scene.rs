//! The terrain as the shell sees it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use glam::{DVec2, Vec2};
use realmview_formats::Problem;
use realmview_formats::index::MapEntry;
use realmview_worker::terrain::tile::PackedTile;
use realmview_worker::{LoadError, Picture};

use super::camera::{Camera, DEFAULT_FOV_DEGREES};
use super::controls::{self, Controls};
use super::geometry::{locate, tile_corner, tile_of};
use super::map::Map;
use super::render::{Animation, Renderer, Shot};
use super::settings::{CameraMode, TerrainSettings};
use super::sight::Sight;
use super::tiles::{self, Tiles};
use super::{framing, probe, visiting};
use crate::gpu::{Frame, Viewport};
use crate::scene::{
    Context, Help, Input, Overview, OverviewCamera, OverviewTile, Place, Scene, Spot, Status, TerrainSpot, Tick, View,
};
use crate::settings::Value;
use crate::stream::{TileCounts, TileKey, TileStatus};

/// After `travel`, the eye is at least this far over the ground.
const ARRIVAL_HEIGHT_YARDS: f64 = 60.0;

type ProbedTile = Option<(TileKey, Rc<PackedTile>)>;

pub struct TerrainScene {
    pub(super) map: Rc<Map>,
    pub(super) settings: Rc<Cell<TerrainSettings>>,
    pub(super) camera: Camera,
    /// The mode that the camera has been readied for.
    camera_mode: CameraMode,
    placing: Placing,
    /// While culling is frozen, the camera that it goes by.
    frozen: Option<Camera>,
    pub(super) tiles: Tiles,
    /// The last tile loaded only to be probed, since probes come in runs.
    probed: Rc<RefCell<ProbedTile>>,
    renderer: Option<Renderer>,
    shown: Option<Shown>,
    /// What moved in the last picture drawn.
    animation: Animation,
}

/// A camera can be waiting for the ground that it is to be placed over.
enum Placing {
    Done,
    /// On the last of these tiles that turns out readable.
    Opening(Vec<TileKey>),
    Arriving,
    Visiting(Place),
}

/// All that a picture depends on, besides the tiles.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    camera: Camera,
    settings: TerrainSettings,
    seconds: f64,
}

impl TerrainScene {
    pub async fn open(
        context: Context,
        entry: &MapEntry,
        settings: Rc<Cell<TerrainSettings>>,
    ) -> Result<Self, LoadError> {
        let map = Map::open(context, entry).await?;
        let start = map.start.and_then(|start| {
            let unusable =
                |cause| Problem::warning("bad-start-view", &map.path, cause, "Correct the map's .start.json file.");
            map.context
                .problems
                .ok(Camera::new(start.eye.into(), start.target.into(), DEFAULT_FOV_DEGREES).map_err(unusable))
        });
        let candidates = framing::candidates(&map);
        let first = candidates.last().copied().or(map.horizon.tiles().first().map(|coarse| tile_of(coarse.tile)));
        Ok(Self {
            camera: start.unwrap_or_else(|| framing::rough_view(&map, first.unwrap_or(TileKey::finest(32, 32)))),
            camera_mode: CameraMode::Fly,
            placing: if start.is_some() { Placing::Done } else { Placing::Opening(candidates) },
            map: Rc::new(map),
            settings,
            frozen: None,
            tiles: Tiles::new(),
            probed: Rc::default(),
            renderer: None,
            shown: None,
            animation: Animation::Still,
        })
    }

    fn controls(&mut self) -> Controls<'_> {
        Controls { camera: &mut self.camera, mode: self.settings.get().camera, tiles: &self.tiles }
    }

    fn place_camera(&mut self) {
        let eye = self.camera.eye;
        match &mut self.placing {
            Placing::Opening(candidates) => {
                let has_failed = |key| self.tiles.cache.statuses().any(|status| status == (key, TileStatus::Failed));
                while candidates.pop_if(|key| has_failed(*key)).is_some() {
                    self.camera = candidates.last().map_or(self.camera, |&next| framing::rough_view(&self.map, next));
                }
                match candidates.last().map(|&key| (key, self.tiles.get(key))) {
                    Some((_, None)) => return,
                    Some((key, Some(data))) => self.camera = framing::view_of_tile(key, data),
                    None => {}
                }
            }
            Placing::Arriving => {
                let Some(surface) = self.tiles.surface_height(eye.truncate()) else { return };
                self.camera.shift(glam::DVec3::Z * (surface + ARRIVAL_HEIGHT_YARDS - eye.z).max(0.0));
                self.camera_mode = CameraMode::Fly;
            }
            Placing::Visiting(place) => {
                self.camera = visiting::view_of(*place, &self.map, &self.tiles, self.settings.get().camera);
                if self.tiles.cache.pending() > 0 {
                    return;
                }
                self.camera_mode = CameraMode::Fly;
            }
            Placing::Done => {}
        }
        self.placing = Placing::Done;
        let mode = self.settings.get().camera;
        if mode != self.camera_mode && self.controls().enter_mode() {
            self.camera_mode = mode;
        }
    }

    /// From the cache, or else loaded for the asking.
    pub(super) fn tile(&self, key: TileKey) -> impl Future<Output = Option<Rc<PackedTile>>> + use<> {
        let (cached, map, probed) = (self.tiles.get(key).cloned(), Rc::clone(&self.map), Rc::clone(&self.probed));
        async move {
            let last = probed.borrow().clone().filter(|(last, _)| *last == key).map(|(_, data)| data);
            if let Some(data) = cached.or(last) {
                return Some(data);
            }
            let data = Rc::new(map.load_tile(key).await?);
            probed.replace(Some((key, Rc::clone(&data))));
            Some(data)
        }
    }
}

impl Scene for TerrainScene {
    fn input(&mut self, input: Input, viewport: Viewport) {
        let before = self.camera;
        self.controls().input(&input, viewport);
        if self.camera != before {
            self.placing = Placing::Done;
        }
    }

    fn update(&mut self, tick: &Tick) -> Status {
        let settings = self.settings.get();
        let is_moving = self.controls().hold(tick.keys, tick.elapsed);
        if is_moving {
            self.placing = Placing::Done;
        }
        self.frozen = settings.freeze_culling.then(|| self.frozen.unwrap_or(self.camera));
        let mut tiles_changed = false;
        // Placing the camera can take it to other tiles.
        loop {
            let sight = Sight::new(self.frozen.unwrap_or(self.camera), tick.viewport);
            tiles_changed |= self.tiles.update(&self.map, &sight, settings.view_distance, tick.clock);
            tiles_changed |= self.map.horizon.update(&self.map.context, sight.eye, settings.view_distance);
            self.place_camera();
            if self.frozen.unwrap_or(self.camera).eye == sight.eye {
                break;
            }
        }

        let seconds = settings.time.unwrap_or(tick.clock);
        let is_stale = |last: Shown| {
            last.camera != self.camera || last.settings != settings || self.animation.differs(last.seconds, seconds)
        };
        let changed = tiles_changed || self.shown.is_none_or(is_stale);
        if changed {
            self.shown = Some(Shown { camera: self.camera, settings, seconds });
        }
        // Only drawing finds out what moves in a new picture, so a change is followed by one more tick.
        let animating = if changed { Some(0.0) } else { self.animation.next_change_in(seconds) };
        let tick_again_in = if is_moving { Some(0.0) } else { animating.filter(|_| settings.time.is_none()) };
        let tick_again_in = tick_again_in.or(self.tiles.head_start_left(tick.clock));
        Status {
            changed,
            pending: self.tiles.pending() + u32::from(self.map.horizon.is_loading()),
            tick_again_in,
            leave_for: None,
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let Some(Shown { camera, settings, seconds }) = self.shown else { return };
        let shot = Shot {
            map: &self.map,
            tiles: &self.tiles,
            settings: &settings,
            sight: Sight::new(camera, frame.viewport),
            culling: Sight::new(self.frozen.unwrap_or(camera), frame.viewport),
            seconds,
        };
        self.animation = self.renderer.get_or_insert_with(|| Renderer::new(frame.gpu, &self.map)).draw(frame, &shot);
    }

    fn forget_gpu(&mut self) {
        self.renderer = None;
    }

    fn look(&mut self, view: &Value) -> Result<(), String> {
        self.camera = self.camera.with(view)?;
        self.placing = Placing::Done;
        self.camera_mode = self.settings.get().camera;
        Ok(())
    }

    fn view(&self) -> View {
        self.camera.view()
    }

    fn probe(&self, x: f64, y: f64) -> LocalBoxFuture<'static, Option<Spot>> {
        let (key, within) = locate(DVec2::new(x, y));
        let tile = self.tile(key);
        Box::pin(async move { Some(Spot::Terrain(probe::spot(&tile.await?.tile, within))) })
    }

    fn pick(&self, point: Vec2, viewport: Viewport) -> LocalBoxFuture<'static, Option<Spot>> {
        let (settings, eye) = (self.settings.get(), self.camera.eye);
        let clip = (point / viewport.size_css() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let direction = Sight::new(self.camera, viewport).ray(clip).as_dvec3().normalize_or(-glam::DVec3::Z);
        let ring = tiles::ring(self.frozen.unwrap_or(self.camera).eye, settings.view_distance);
        let mut crossed: Vec<TileKey> =
            probe::ray_points(eye, direction).map(|point| locate(point.truncate()).0).collect();
        crossed.dedup();
        let loads: Vec<_> =
            crossed.into_iter().filter(|key| ring.contains(key)).map(|key| (key, self.tile(key))).collect();
        Box::pin(async move {
            let mut tiles = Vec::new();
            for (key, load) in loads {
                tiles.extend(load.await.map(|tile| (key, tile)));
            }
            let tile = |key| tiles.iter().find(|(loaded, _)| *loaded == key).map(|(_, tile)| tile);
            let hit = probe::cast_ray(tile, eye, direction, settings.layers.holes)?;
            let (key, within) = locate(hit.truncate());
            Some(Spot::Terrain(TerrainSpot { position: Some(hit.into()), ..probe::spot(&tile(key)?.tile, within) }))
        })
    }

    fn title(&self) -> Option<String> {
        self.map.title.clone()
    }

    fn help(&self) -> &'static [Help] {
        controls::HELP
    }

    fn cache_stats(&self) -> (TileCounts, u32) {
        (self.tiles.cache.counts(), self.tiles.cache.hits())
    }

    fn overview(&self, _: Viewport) -> Overview {
        let [first, count] = self.map.extent;
        let size = count.as_vec2().recip();
        let tile = |(key, state)| {
            let corner = (tile_corner(key) - first).as_vec2() * size;
            OverviewTile { x: corner.x, y: corner.y, width: size.x, height: size.y, state }
        };
        let eye = self.map.overview_from_world(self.camera.eye.truncate()).as_vec2();
        let camera =
            OverviewCamera { x: eye.x, y: eye.y, heading: Some(self.camera.heading() as f32), ..Default::default() };
        Overview { revision: 0, camera, tiles: self.tiles.cache.statuses().map(tile).collect() }
    }

    fn overview_image(&self) -> LocalBoxFuture<'static, Option<Picture>> {
        let map = Rc::clone(&self.map);
        Box::pin(async move { map.overview_image().await })
    }

    fn travel(&mut self, point: Vec2) {
        self.camera.shift((self.map.world_from_overview(point.as_dvec2()) - self.camera.eye.truncate()).extend(0.0));
        self.placing = Placing::Arriving;
    }

    fn go_to(&mut self, place: Place) {
        self.camera = visiting::view_of(place, &self.map, &self.tiles, self.settings.get().camera);
        self.placing = Placing::Visiting(place);
    }
}
