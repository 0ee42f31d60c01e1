//! Which passes make up the picture, at level 0 and at the coarse levels.

use glam::IVec2;
use realmview_formats::mir::Rect;

use super::MirScene;
use super::compose::Composer;
use super::display::{DisplayList, Part, Quad};
use super::load::{Kit, Libraries, Pages, Source};
use super::settings::MirSettings;
use super::visit::Visit;
use crate::gpu::Viewport;

/// Beyond this level, actors other than the player are specks, and their cells are not loaded.
pub const COARSEST_LEVEL_WITH_ACTORS: u8 = 1;
/// More than this change most of the picture at every step, so that caching them would only redraw the floor too.
const MOST_CACHED_ACTORS: usize = 200;

/// What bridges a change of level, so that zooming shows no hole.
#[derive(Default)]
pub struct StandIns {
    /// Since the level changed, not all of the new one has come.
    are_needed: bool,
    /// The last picture of level 0, which the picture cache still holds, and its area.
    sprites: Vec<Quad>,
    sprites_px: Rect,
}

impl StandIns {
    fn at_level_0(&mut self, is_whole: bool) {
        self.are_needed &= !is_whole;
        self.sprites.clear();
    }

    fn at_coarse_level(&mut self, is_whole: bool, last: &DisplayList) {
        self.are_needed = true;
        if is_whole {
            self.sprites.clear();
        } else if !last.cached.is_empty() && self.sprites.is_empty() {
            let is_map = |quad: &&Quad| !matches!(quad.part, Part::Actor | Part::Effect);
            self.sprites = last.cached.iter().chain(&last.objects).filter(is_map).cloned().collect();
            self.sprites_px = last.cached_px;
        }
    }
}

impl MirScene {
    /// Also tells whether anything in the list is animated.
    pub(super) fn compose(&mut self, viewport: Viewport, settings: MirSettings, clock_ms: u32) -> (DisplayList, bool) {
        let projection = self.camera.projection(viewport);
        let level = projection.level(settings.lod);
        let is_schematic = self.libraries.finder.is_schematic;
        let (style, ambient) =
            (settings.style(is_schematic), settings.ambient(self.server.data.daylight, is_schematic));
        let margin = if ambient.is_some() { Composer::LIGHT_REACH_CELLS } else { IVec2::ZERO };
        self.pages.want(level, projection.view_cells().grown(margin, margin), style, &mut self.sprites);
        let hovered_exit = self.pointer.and_then(|point| self.exit_under(point, viewport));

        let list =
            DisplayList { projection, is_smooth: level > 0 || projection.scale < 1.0, ambient, ..Default::default() };
        let mut composer =
            Composer::new(list, self.camera.zoom, settings, style, clock_ms, &self.regions, &mut self.sprites);
        let ghost = actors(&mut composer, &self.visit, &self.libraries, level);
        let is_whole = if level == 0 {
            let is_whole = sprites(&mut composer, &self.visit, self.is_scrolled) && self.regions.cache.pending() == 0;
            self.stand_ins.at_level_0(is_whole);
            is_whole
        } else {
            let is_whole = pages(&mut composer, &self.pages);
            self.stand_ins.at_coarse_level(is_whole, &self.list);
            is_whole
        };
        if !is_whole && self.stand_ins.are_needed {
            let pages = self.overview.if_made().into_iter().chain(self.pages.stand_ins(level).map(|page| &page.quad));
            let gaps = if level == 0 { vec![projection.view_px()] } else { self.pages.gaps_px().collect() };
            let fills_gap = |quad: &&Quad| gaps.iter().any(|gap| quad.rect.overlaps(*gap));
            composer.list.backdrop.extend(pages.filter(fills_gap).cloned());
        }
        if let Some(image) = self.background.filter(|_| settings.layers.background) {
            composer.background(Source::User(Kit::Named("Background"), 0), image);
        }
        composer.list.objects.extend(ghost);
        composer.effects(&mut self.visit.effects);

        if settings.wireframe {
            composer.wireframe();
        }
        if settings.overlays.grid {
            composer.grid();
        }
        if let Some(goal) = self.visit.player.as_ref().and_then(|player| player.goal()) {
            composer.goal(goal);
        }
        composer.server_overlays(&self.server.data, hovered_exit);
        if let Some(point) = self.pointer.filter(|_| settings.layers.names) {
            composer.hovered_name(self.camera.map_px_from_css(point, viewport).floor().as_ivec2());
        }
        let Composer { mut list, targets, is_animated, .. } = composer;
        if level == 0 && targets.len() <= MOST_CACHED_ACTORS {
            list.cached.append(&mut list.objects);
        } else if !self.stand_ins.sprites.is_empty() {
            (list.cached, list.cached_px) = (self.stand_ins.sprites.clone(), self.stand_ins.sprites_px);
        }
        self.targets = targets;
        (list, is_animated)
    }
}

/// Gives the player's ghost.
fn actors(composer: &mut Composer, visit: &Visit, libraries: &Libraries, level: u8) -> Vec<Quad> {
    let Some(wardrobe) = visit.wardrobe.as_ref().filter(|_| composer.settings.layers.actors) else { return Vec::new() };
    let crowd = visit.actors.as_deref().filter(|_| level <= COARSEST_LEVEL_WITH_ACTORS);
    composer.crowd(crowd.unwrap_or_default(), libraries);
    visit.player.as_ref().map(|player| composer.player(player.pose, wardrobe, visit.has_moved)).unwrap_or_default()
}

/// Tells whether all of the floor's images have come.
fn sprites(composer: &mut Composer, visit: &Visit, reads_ahead: bool) -> bool {
    let is_whole = composer.floor(&visit.doors, reads_ahead);
    composer.objects(&visit.doors);
    composer.cell_overlays();
    if composer.list.ambient.is_some() {
        composer.cell_lights();
    }
    is_whole
}

/// Tells whether all have come.
fn pages(composer: &mut Composer, pages: &Pages) -> bool {
    for (_, page) in pages.cache.active() {
        composer.list.objects.push(page.quad.clone());
        page.lights.iter().for_each(|ellipse| composer.light(*ellipse, [255; 3]));
    }
    composer.figures_on_top();
    pages.cache.pending() == 0
}
