//! What the shell asks of a game. The shell knows no file format, and a scene knows no browser.

mod input;
mod inspect;
mod marks;
mod report;
mod spot;

use std::{any::Any, rc::Rc};

use futures_util::future::LocalBoxFuture;
use glam::{DVec2, Vec2};
pub use input::{Button, Input, Keys};
pub use inspect::{Inspect, Sighting, Subject};
pub use marks::Marks;
use realmview_worker::Picture;
pub use report::*;
pub use spot::*;

use crate::gpu::{Frame, RasterizeText, Viewport};
use crate::settings::Value;
use crate::stream::{Catalog, Loader, Problems, TileCounts};

/// What a scene is opened with.
#[derive(Clone)]
pub struct Context {
    pub loader: Loader,
    pub catalog: Catalog,
    /// The URL of the data root with our own actors, for [`Catalog::open`].
    pub builtin_root: String,
    pub problems: Problems,
    pub rasterize_text: Rc<RasterizeText>,
    /// Whether the GPU takes DXT blocks as they are.
    pub has_bc: bool,
}

/// One step of the frame loop.
pub struct Tick<'a> {
    pub viewport: Viewport,
    /// Seconds since the viewer started. The `time` setting, where set, stands in for it.
    pub clock: f64,
    /// Seconds since the last tick; short after a pause, so that nothing jumps.
    pub elapsed: f64,
    pub keys: &'a Keys,
}

#[derive(Debug, Default)]
pub struct Status {
    /// The picture is no longer the one last drawn.
    pub changed: bool,
    /// How many loads this view still waits for.
    pub pending: u32,
    /// Seconds until the scene needs a tick though nothing happens: 0 while something moves.
    pub tick_again_in: Option<f64>,
    /// The visitor has left for another map.
    pub leave_for: Option<Destination>,
}

#[derive(Debug)]
pub struct Destination {
    pub map: String,
    /// For [`Scene::look`].
    pub view: Value,
}

/// A world point, or a cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub point: DVec2,
    /// Without it, on the ground. A Mir map has none.
    pub height: Option<f64>,
}

pub trait Scene: Inspect + Any {
    fn input(&mut self, input: Input, viewport: Viewport);

    /// Moves things, starts loads and collects the finished ones. It is called after any input, API call, resize or
    /// finished task, and always before [`Scene::draw`].
    fn update(&mut self, tick: &Tick) -> Status;

    /// Draws the whole picture, making GPU resources as it needs them. Called after a change, and after a resize.
    fn draw(&mut self, frame: &mut Frame);

    /// The device is lost: drop all that was made on it.
    fn forget_gpu(&mut self);

    /// Carries on from a scene of the same map, whose view it has been given already.
    fn take_over(&mut self, _earlier: Box<dyn Any>) {}

    /// Goes exactly there or, on an error, nowhere.
    fn look(&mut self, view: &Value) -> Result<(), String>;

    fn view(&self) -> View;

    /// What lies at a world point or a cell.
    fn probe(&self, x: f64, y: f64) -> LocalBoxFuture<'static, Option<Spot>>;

    /// What lies under a canvas point, in CSS pixels.
    fn pick(&self, point: Vec2, viewport: Viewport) -> LocalBoxFuture<'static, Option<Spot>>;

    fn title(&self) -> Option<String>;

    fn help(&self) -> &'static [Help];

    /// The cache's tiles, and its hits.
    fn cache_stats(&self) -> (TileCounts, u32);

    fn overview(&self, viewport: Viewport) -> Overview;

    fn overview_image(&self) -> LocalBoxFuture<'static, Option<Picture>>;

    /// Moves the camera to a point of the overview image, in 0..1.
    fn travel(&mut self, point: Vec2);

    /// Moves the camera to a good view of a place, whatever has loaded there.
    fn go_to(&mut self, place: Place);
}
