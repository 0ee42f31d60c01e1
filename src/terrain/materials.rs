//! The textures of ground and liquids. Tiles share them, and one lives as long as a cached tile uses it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use futures_util::future::join_all;
use realmview_formats::wow::adt::TileTexture;
use realmview_formats::wow::dbc::{self, LiquidKind};
use realmview_formats::wow::problems::missing_texture;
use realmview_worker::FileRef;
use realmview_worker::terrain::image::{Image, ImageJob};
use rustc_hash::FxHashMap;

use super::map::Map;
use super::stand_in;
use crate::scene::Context;
use crate::stream::Task;

const WHILE_LOADING: [u8; 3] = [105, 110, 85];

pub struct Material {
    pub id: u32,
    /// Shown where there are no frames.
    pub color: Cell<[u8; 3]>,
    look: OnceCell<Look>,
    loading: RefCell<Option<Task<Look>>>,
}

#[derive(Default)]
struct Look {
    /// One for ground, up to 30 for a liquid, and none where the files are missing.
    frames: Vec<Image>,
    has_mask: bool,
}

impl Material {
    pub fn frames(&self) -> &[Image] {
        self.look.get().map_or(&[], |look| &look.frames)
    }

    pub fn has_mask(&self) -> bool {
        self.look.get().is_some_and(|look| look.has_mask)
    }

    pub fn is_loading(&self) -> bool {
        self.look.get().is_none()
    }
}

#[derive(Default)]
pub struct Materials {
    by_path: FxHashMap<String, Weak<Material>>,
    stand_ins: Vec<(String, [u8; 3])>,
    next_id: u32,
}

impl Materials {
    /// `tile` is the first tile seen to use the texture, and `position` a point where it does.
    pub fn ground(&mut self, map: &Map, texture: &TileTexture, tile: &str, position: [f64; 2]) -> Rc<Material> {
        let context = &map.context;
        self.share(&texture.path, || {
            context.loader.spawn(load_ground(context.clone(), texture.clone(), tile.to_owned(), position))
        })
    }

    pub fn liquid(&mut self, map: &Map, type_id: u16) -> (LiquidKind, Rc<Material>) {
        let (kind, pattern) = dbc::liquid_surface(&map.liquid_types, type_id);
        let context = &map.context;
        (kind, self.share(pattern, || context.loader.spawn(load_frames(context.clone(), pattern.to_owned()))))
    }

    fn share(&mut self, path: &str, load: impl FnOnce() -> Task<Look>) -> Rc<Material> {
        self.by_path.get(path).and_then(Weak::upgrade).unwrap_or_else(|| {
            self.next_id += 1;
            let (color, loading) = (Cell::new(WHILE_LOADING), RefCell::new(Some(load())));
            let material = Rc::new(Material { id: self.next_id, color, look: OnceCell::new(), loading });
            self.by_path.insert(path.to_owned(), Rc::downgrade(&material));
            material
        })
    }

    /// Collects finished loads, and tells whether there were any.
    pub fn advance(&mut self) -> bool {
        let mut any = false;
        self.by_path.retain(|path, material| {
            let Some(material) = material.upgrade() else { return false };
            if let Some(look) = Task::take_from(&mut material.loading.borrow_mut()) {
                if look.frames.is_empty() && !path.contains("%d") {
                    material.color.set(stand_in_for(&mut self.stand_ins, path));
                }
                any |= material.look.set(look).is_ok();
            }
            true
        });
        any
    }
}

/// The same colour as before, or else one unlike those given out so far.
fn stand_in_for(given: &mut Vec<(String, [u8; 3])>, path: &str) -> [u8; 3] {
    if let Some((_, color)) = given.iter().find(|(known, _)| known == path) {
        return *color;
    }
    let color = stand_in::color(path, &given.iter().map(|(_, color)| *color).collect::<Vec<_>>());
    given.push((path.to_owned(), color));
    color
}

async fn decode(context: &Context, file: FileRef, keep_alpha: bool) -> Option<Image> {
    context.problems.ok(context.loader.run(ImageJob { file, keep_alpha, gpu_has_bc: context.has_bc }).await)
}

async fn load_ground(context: Context, texture: TileTexture, tile: String, position: [f64; 2]) -> Look {
    let (with_mask, path) = (texture.masked_path(), texture.path);
    let mut is_missing = !path.starts_with('#');
    for (candidate, has_mask) in with_mask.iter().map(|path| (path, true)).chain([(&path, false)]) {
        let found = context.problems.ok(context.catalog.find(candidate).await);
        is_missing &= found == Some(None);
        if let Some(file) = found.flatten()
            && let Some(image) = decode(&context, file, has_mask).await
        {
            return Look { frames: vec![image], has_mask };
        }
    }
    if is_missing {
        context.problems.report(missing_texture(&path, &tile).at(position));
    }
    Look::default()
}

/// Custom maps seldom ship liquid frames, so their absence is no problem: the built-in ones serve.
async fn load_frames(context: Context, pattern: String) -> Look {
    let frame = async |path: String| {
        let file = context.problems.ok(context.catalog.find(&path).await)??;
        decode(&context, file, true).await
    };
    Look {
        frames: join_all(dbc::liquid_frames(&pattern).map(frame)).await.into_iter().flatten().collect(),
        has_mask: true,
    }
}
