//! Opening a map. The one on show stays until the next is ready to take its place.

use std::rc::Rc;

use futures_util::future::{AbortHandle, abortable};
use realmview_formats::index::MapEntry;
use realmview_formats::path;
use realmview_worker::LoadError;
use serde::Serialize;
use wasm_bindgen::JsValue;
use web_sys::Url;

use super::js::{self, from_js, to_js};
use super::local::name_of;
use super::session::Session;
use super::shell::{Shell, Shown};
use super::text;
use crate::scene::{Context, Destination, View};
use crate::settings::{Settings, Value};
use crate::stream::{Catalog, Problems};

const DEFAULT_ROOT: &str = "data/";

#[derive(Default)]
pub struct Source {
    /// Empty until a call names some.
    root_urls: Vec<String>,
    /// Those of the map on show, to go back to if an opening fails.
    shown_root_urls: Vec<String>,
    /// That of the map on show or, with none, the last one read.
    pub catalog: Option<Catalog>,
    opening: Option<Opening>,
}

impl Source {
    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }
}

/// A map that is ready to be shown.
pub struct Loaded {
    pub shown: Shown,
    problems: Problems,
    catalog: Catalog,
    /// The last that it was given while it loaded out of sight.
    pub last_view: Option<View>,
}

/// Why a map did not open.
pub enum Refusal {
    File(LoadError),
    Request(JsValue),
}

impl From<LoadError> for Refusal {
    fn from(error: LoadError) -> Self {
        Self::File(error)
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Request(js::error(message))
    }
}

/// Takes back the settings of an opening that fails or is overtaken.
struct UndoSettings<'a>(&'a dyn Settings, Option<Value>);

impl Drop for UndoSettings<'_> {
    fn drop(&mut self) {
        self.1.take().map(|earlier| self.0.apply(&earlier));
    }
}

struct Opening(AbortHandle);

impl Drop for Opening {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Clone, Default)]
pub struct Request {
    data: Option<JsValue>,
    is_reload: bool,
    map: Option<String>,
    view: Option<Value>,
    settings: Option<Value>,
}

impl Request {
    pub fn reload() -> Self {
        Self { is_reload: true, ..Self::default() }
    }

    pub fn of_map(map: Option<String>) -> Self {
        Self { map, ..Self::default() }
    }

    pub fn parse(js_options: &JsValue) -> Result<Self, String> {
        let options = from_js(js_options);
        if options == Value::Null {
            return Ok(Self::default());
        }
        let fields = options.fields("open", ["data", "map", "view", "settings"])?;
        let [data, map, view, settings] = fields.map(|field| field.filter(|value| **value != Value::Null));
        Ok(Self {
            data: data.and_then(|_| js_sys::Reflect::get(js_options, &"data".into()).ok()),
            is_reload: false,
            map: map.map(|map| map.text("map")).transpose()?.map(str::to_owned),
            view: view.cloned(),
            settings: settings.cloned(),
        })
    }
}

/// Absolute, and ending in a slash.
pub fn root_url(address: &str) -> Result<String, String> {
    let page = js::window().document().and_then(|document| document.base_uri().ok().flatten()).unwrap_or_default();
    let url = Url::new_with_base(address, &page).ok().filter(|url| matches!(&*url.protocol(), "http:" | "https:"));
    let url = url.ok_or_else(|| format!("data must be an http or https address, not \"{address}\""))?;
    let folder = url.pathname();
    let folder = folder.strip_suffix(realmview_formats::index::FILE_NAME).unwrap_or(&folder).trim_end_matches('/');
    Ok(format!("{}{folder}/", url.origin()))
}

#[derive(Serialize, tsify::Tsify)]
pub struct MapInfo {
    name: String,
    #[tsify(type = "\"terrain\" | \"mir\"")]
    kind: realmview_formats::index::MapKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl MapInfo {
    pub fn new(map: &MapEntry, title: Option<String>) -> Self {
        Self { name: map.name.clone(), kind: map.kind, title }
    }
}

impl Shell {
    /// Supersedes any opening under way at once, not when the future is first polled.
    pub fn open(self: &Rc<Self>, request: Request) -> impl Future<Output = Result<(), JsValue>> + use<> {
        let shell = Rc::clone(self);
        let (work, abort) = abortable(Rc::clone(self).load(request));
        self.source.borrow_mut().opening = Some(Opening(abort));
        self.mending.take();
        self.wake();
        async move {
            let loaded = work.await.map_err(|_| js::abort_error("another map was opened instead"))?;
            shell.source.borrow_mut().opening = None;
            shell.wake_to_load();
            if loaded.is_err() && shell.shown.borrow().is_some() {
                let source = &mut *shell.source.borrow_mut();
                source.root_urls.clone_from(&source.shown_root_urls);
            }
            let loaded = loaded?;
            // It was the last map that did not fit.
            shell.recovery.halvings.take();
            shell.show(loaded);
            Ok(())
        }
    }

    /// A map that cannot be opened is among the problems.
    pub fn open_unasked(self: &Rc<Self>, request: Request) {
        let opened = self.open(request);
        wasm_bindgen_futures::spawn_local(async { opened.await.unwrap_or_default() });
    }

    pub fn leave_for(self: &Rc<Self>, Destination { map, view }: Destination) {
        self.open_unasked(Request { map: Some(map), view: Some(view), ..Request::default() });
    }

    pub fn show(&self, Loaded { shown, problems, catalog, .. }: Loaded) {
        let root_urls = self.source.borrow().root_urls.clone();
        self.local.keep_only(root_urls.clone());
        self.source.borrow_mut().shown_root_urls = root_urls;
        self.source.borrow_mut().catalog = Some(catalog);
        self.shown.replace(Some(shown));
        self.problems.replace(problems);
        self.frames.start_over();
        self.emit("map", &to_js(&self.map_info()));
        self.emit("settings", &to_js(&self.settings().values()));
    }

    pub fn map_info(&self) -> Option<MapInfo> {
        self.shown.borrow().as_ref().map(|shown| MapInfo::new(&shown.map, shown.scene.title()))
    }

    async fn load(self: Rc<Self>, mut request: Request) -> Result<Loaded, JsValue> {
        if let Some(data) = request.data.take() {
            let root_urls = self.root_urls(&data).await?;
            self.source.borrow_mut().root_urls = root_urls;
        }
        if request.is_reload {
            let root_urls = self.source.borrow().root_urls.clone();
            self.local.refresh(root_urls).await?;
            request.map = self.shown.borrow().as_ref().map(|shown| shown.map.name.clone());
        }
        self.load_map(&request, Session::new(&self, 0)).await.map_err(|(refusal, session)| match refusal {
            Refusal::Request(error) => error,
            Refusal::File(error) => {
                self.problems.borrow().report(error.clone());
                if self.shown.borrow().is_none() {
                    self.mending.borrow_mut().after_failed_open(request, session);
                }
                js::load_error(&error)
            }
        })
    }

    /// An error comes with the session that met it.
    pub async fn load_map(
        &self,
        request: &Request,
        mut session: Rc<Session>,
    ) -> Result<Loaded, (Refusal, Rc<Session>)> {
        loop {
            let refusal = match self.load_in(&session, request).await {
                Ok(loaded) => return Ok(loaded),
                Err(refusal) => refusal,
            };
            session = session.restart().ok_or((refusal, session))?;
        }
    }

    async fn load_in(&self, session: &Rc<Session>, request: &Request) -> Result<Loaded, Refusal> {
        let mut root_urls = self.source.borrow().root_urls.clone();
        if root_urls.is_empty() {
            root_urls.push(root_url(DEFAULT_ROOT)?);
        }
        let catalog = Catalog::open(&session.loader(), &root_urls).await?;
        if self.shown.borrow().is_none() {
            self.source.borrow_mut().catalog = Some(catalog.clone());
        }

        let faults: Vec<_> = catalog.heads().flat_map(|(_, head)| head.faults.clone()).collect();
        let wanted = request.map.as_deref().map(path::normalize);
        let is_wanted = |map: &MapEntry| wanted.as_ref().is_none_or(|wanted| path::normalize(&map.name) == *wanted);
        let map = catalog.maps().into_iter().find(is_wanted).ok_or_else(|| {
            let which = request
                .map
                .as_ref()
                .map_or("(.wdt, .adt or .map file)".to_owned(), |name| format!("called \"{name}\""));
            let names: Vec<_> = root_urls.iter().map(|url| name_of(url)).collect();
            let causes: String = faults.iter().map(|fault| format!("; {fault}")).collect();
            format!("there is no map {which} in {}{causes}", names.join(", "))
        })?;
        let settings = self.games.settings(map.kind);
        let mut undo = UndoSettings(settings, request.settings.as_ref().map(|_| settings.values()));
        if let Some(patch) = &request.settings {
            settings.apply(patch)?;
        }
        let problems = Problems::of_map(&map.name);
        faults.into_iter().for_each(|fault| problems.report(fault));
        let needs_bc = self.recovery.has_bc.get();
        let context = Context {
            loader: session.loader(),
            catalog: catalog.clone(),
            builtin_root: self.builtin_root.clone(),
            problems: problems.clone(),
            rasterize_text: Rc::new(text::rasterize),
            has_bc: needs_bc,
        };
        let mut scene = self.games.open(context, &map).await?;
        // As it is by now, since the old picture could be steered all the while.
        let kept_view = self.view().filter(|_| request.is_reload);
        let view = kept_view.map(|view| from_js(&to_js(&view))).or_else(|| request.view.clone());
        if let Some(view) = &view {
            scene.look(view)?;
        }
        undo.1 = None;
        let shown = Shown { map, scene, session: Rc::clone(session), needs_bc, is_steered: view.is_some() };
        Ok(Loaded { shown, problems, catalog, last_view: None })
    }
}
