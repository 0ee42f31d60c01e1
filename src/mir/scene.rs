use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, join};
use glam::{DVec2, IVec2, Vec2};
use realmview_formats::index::{MapEntry, MapKind};
use realmview_formats::mir::draw;
use realmview_formats::mir::{Art, CELL_SIZE_PX, Rect};
use realmview_formats::path;
use realmview_worker::mir::MapJob;
use realmview_worker::{Failure, LoadError, Picture};

use super::camera::{Camera, cell_at, middle_of};
use super::compose::Target;
use super::controls::HELP;
use super::display::DisplayList;
use super::load::{Finder, Libraries, OverviewPicture, Pages, Regions, ServerFiles, Sprites, folders_around};
use super::passes::StandIns;
use super::render::Renderer;
use super::settings::MirSettings;
use super::visit::Visit;
use crate::gpu::{Frame, Viewport};
use crate::scene::{
    Context, Destination, Help, Input, Keys, MirSpot, Overview, OverviewCamera, OverviewTile, Place, Scene, Spot,
    SpotImage, Status, Tick, View,
};
use crate::settings::Value;
use crate::stream::{Task, TileCounts};

/// How the camera gets its first place.
pub(super) enum Opening {
    /// Unless `look` comes first, the first tick starts a survey.
    Undecided,
    Surveying(Task<Option<IVec2>>),
    Decided,
    /// The player has been put there, too.
    Over,
}

pub struct MirScene {
    pub(super) context: Context,
    pub(super) settings: Rc<Cell<MirSettings>>,
    /// The image of `Data/Background` behind this map.
    pub(super) background: Option<u32>,
    pub(super) libraries: Rc<Libraries>,
    pub(super) regions: Regions,
    pub(super) pages: Pages,
    pub(super) sprites: Sprites,
    pub(super) server: ServerFiles,
    pub(super) overview: OverviewPicture,

    pub(super) camera: Camera,
    pub(super) opening: Opening,
    /// `look` or `travel` has moved the camera since the last tick.
    pub(super) has_jumped: bool,
    /// The visitor has moved the camera by hand, and is likely to go on.
    pub(super) is_scrolled: bool,
    pub(super) wants_follow: bool,
    /// While the camera follows the player: how far off it still is.
    pub(super) follow: Option<DVec2>,
    pub(super) pointer: Option<Vec2>,
    /// The keys that went down since the last tick.
    pub(super) pressed: Keys,
    pub(super) visit: Visit,
    pub(super) leave_for: Option<Destination>,

    pub(super) list: DisplayList,
    pub(super) targets: Vec<Target>,
    pub(super) stand_ins: StandIns,
    renderer: Option<Renderer>,
}

impl MirScene {
    pub async fn open(context: Context, map: &MapEntry, settings: Rc<Cell<MirSettings>>) -> Result<Self, LoadError> {
        let Context { loader, catalog, problems, .. } = &context;
        let absent =
            || LoadError { file: map.path.clone(), failure: Failure::Missing, cause: "is not in the index".to_owned() };
        let file = catalog.find(&map.path).await?.ok_or_else(absent)?;
        let folders = folders_around(&map.path, catalog.clone(), problems.clone());
        let server = ServerFiles::open(&folders, &map.path, settings.get().encoding, loader.clone(), problems.clone());
        let (file, server) = join(loader.run(MapJob(file)), server).await;
        let file = file?;
        let finder = Finder::new(&context, folders, &map.path, file.header.map_type).await;
        let libraries = Libraries::new(loader.clone(), problems.clone(), finder);
        Ok(Self {
            background: draw::background(path::stem_and_extension(&map.path).0),
            camera: Camera { center_px: middle_of(file.header.bounds().center()), zoom: 1.0 },
            pages: Pages::new(file.clone(), Rc::clone(&libraries)),
            overview: OverviewPicture::new(file.clone(), Rc::clone(&libraries)),
            regions: Regions::new(file, loader.clone(), problems.clone()),
            sprites: Sprites::new(Rc::clone(&libraries)),
            libraries,
            server,
            settings,
            context,
            opening: Opening::Undecided,
            has_jumped: false,
            is_scrolled: false,
            wants_follow: false,
            follow: None,
            pointer: None,
            pressed: Keys::default(),
            visit: Visit::default(),
            leave_for: None,
            list: DisplayList::default(),
            targets: Vec::new(),
            stand_ins: StandIns::default(),
            renderer: None,
        })
    }

    /// The visitor has chosen a view, so no survey may move it.
    pub(super) fn keep_view(&mut self) {
        self.is_scrolled = true;
        if !matches!(self.opening, Opening::Over) {
            self.opening = Opening::Decided;
        }
    }

    fn jump_to(&mut self, center_px: DVec2) {
        (self.camera.center_px, self.has_jumped, self.follow, self.wants_follow) = (center_px, true, None, false);
        self.keep_view();
        self.is_scrolled = false;
    }

    pub(super) fn take_exit(&mut self, nth: usize) {
        let exit = &self.server.data.exits[nth];
        let (cell, here) = (IVec2::from(exit.to_cell.map(i32::from)), &self.regions.map.file.path);
        let is_called = |path: &str| path::stem_and_extension(path).0.to_lowercase() == exit.to_map;
        if is_called(here) {
            self.visit.land_at(cell, self.regions.bounds());
            return self.jump_to(middle_of(cell));
        }
        let maps =
            self.context.catalog.maps().into_iter().filter(|map| map.kind == MapKind::Mir && is_called(&map.path));
        // Where several files have that name, the one beside this map is meant.
        let Some(map) = maps.min_by_key(|map| path::split(&map.path).0 != path::split(here).0) else {
            let problem = self.server.portal_to_missing_map(&exit.to_map);
            return self.context.problems.report(problem.at(exit.cell.map(f64::from)));
        };
        let center = Value::List(middle_of(cell).to_array().map(Value::Number).into());
        let view =
            Value::Object(vec![("center".to_owned(), center), ("zoom".to_owned(), Value::Number(self.camera.zoom))]);
        self.leave_for = Some(Destination { map: map.name, view });
    }

    fn spot(&self, at: IVec2, position: Option<[i32; 2]>) -> LocalBoxFuture<'static, Option<Spot>> {
        let image = |art: Option<Art>| art.map(|art| SpotImage { library: art.library.number(), image: art.image });
        let spot = move |cell: realmview_formats::mir::Cell| {
            let [back, middle, front] = [cell.back, cell.middle, cell.front].map(image);
            Spot::Mir(MirSpot {
                back,
                middle,
                front,
                blocked: cell.blocked,
                door: cell.door,
                light: cell.light,
                position,
            })
        };
        self.regions.fetch_cell(at).map(move |cell| cell.map(spot)).boxed_local()
    }

    fn map_size_px(&self) -> DVec2 {
        (self.regions.bounds().size() * CELL_SIZE_PX).as_dvec2()
    }
}

impl Scene for MirScene {
    fn input(&mut self, input: Input, viewport: Viewport) {
        self.handle(input, viewport);
    }

    fn update(&mut self, tick: &Tick) -> Status {
        self.tick(tick)
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.renderer.get_or_insert_with(|| Renderer::new(frame.gpu)).draw(
            frame,
            &self.list,
            &*self.context.rasterize_text,
        );
    }

    fn forget_gpu(&mut self) {
        self.renderer = None;
    }

    fn take_over(&mut self, earlier: Box<dyn Any>) {
        let Ok(earlier) = earlier.downcast::<Self>() else { return };
        (self.follow, self.pointer, self.is_scrolled) = (earlier.follow, earlier.pointer, earlier.is_scrolled);
        self.visit.take_over(earlier.visit, &earlier.regions);
    }

    fn look(&mut self, view: &Value) -> Result<(), String> {
        if self.camera.look(view)? {
            self.jump_to(self.camera.center_px);
        }
        Ok(())
    }

    fn view(&self) -> View {
        View::Mir { center: self.camera.center_px.into(), zoom: self.camera.zoom }
    }

    fn probe(&self, x: f64, y: f64) -> LocalBoxFuture<'static, Option<Spot>> {
        self.spot(DVec2::new(x, y).floor().as_ivec2(), None)
    }

    fn pick(&self, point: Vec2, viewport: Viewport) -> LocalBoxFuture<'static, Option<Spot>> {
        let at = cell_at(self.camera.map_px_from_css(point, viewport));
        self.spot(at, Some(at.into()))
    }

    fn title(&self) -> Option<String> {
        self.server.data.title.clone()
    }

    fn help(&self) -> &'static [Help] {
        HELP
    }

    fn cache_stats(&self) -> (TileCounts, u32) {
        let (regions, pages) = (self.regions.cache.counts(), self.pages.cache.counts());
        let counts = TileCounts {
            active: regions.active + pages.active,
            cached: regions.cached + pages.cached,
            loading: regions.loading + pages.loading,
            failed: regions.failed + pages.failed,
        };
        (counts, self.regions.cache.hits() + self.pages.cache.hits())
    }

    fn overview(&self, viewport: Viewport) -> Overview {
        let Vec2 { x, y } = (self.camera.center_px / self.map_size_px()).as_vec2();
        let size = (viewport.size_css().as_dvec2() / self.camera.zoom / self.map_size_px()).as_vec2();
        let tile = |(cells, state): (Rect, _)| {
            let [min, size] =
                [cells.min, cells.size()].map(|cells| cells.as_vec2() / self.regions.bounds().size().as_vec2());
            OverviewTile { x: min.x, y: min.y, width: size.x, height: size.y, state }
        };
        Overview {
            revision: 1,
            camera: OverviewCamera { x, y, heading: None, width: Some(size.x), height: Some(size.y) },
            tiles: self.regions.statuses().chain(self.pages.statuses()).map(tile).collect(),
        }
    }

    fn overview_image(&self) -> LocalBoxFuture<'static, Option<Picture>> {
        self.overview.picture().boxed_local()
    }

    fn travel(&mut self, point: Vec2) {
        self.jump_to((point.as_dvec2() * self.map_size_px()).round());
    }

    fn go_to(&mut self, place: Place) {
        let map = self.regions.bounds();
        self.camera.zoom = self.camera.zoom.clamp(1.0, 2.0);
        self.jump_to(middle_of(place.point.floor().as_ivec2().min(map.max - 1).max(map.min)));
    }
}
