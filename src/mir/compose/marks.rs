//! What is drawn over the picture, and is not dimmed by night: overlays, server data and the wireframe.

use glam::IVec2;
use realmview_formats::mir::{CELL_SIZE_PX, Layer, Rect, draw};
use realmview_worker::mir::{Color, Detail, MapServerData};

use super::Composer;
use crate::mir::actors::Role;
use crate::mir::display::{Name, Part, Quad};
use crate::mir::load::Lookup;

const GRID: Color = [255, 255, 255, 70];
const PORTAL: Color = [70, 220, 255, 255];
const SPAWN: Color = [255, 150, 60, 255];
const NPC: Color = [90, 255, 90, 255];
const GOAL: Color = [255, 255, 255, 150];
/// On the canvas. A finer grid would hide the map.
const SMALLEST_GRID_CELL_PX: f64 = 5.0;
/// On the canvas, so that a single cell can be found when zoomed out.
const SMALLEST_MARK_PX: f64 = 5.0;
const USUAL_NAME_CSS_PX: f32 = 90.0;
/// More could not be read anyway.
const MOST_NAMES: usize = 200;

fn cell_px(cell: [u16; 2]) -> Rect {
    Rect::at(IVec2::from(cell.map(i32::from)) * CELL_SIZE_PX, CELL_SIZE_PX)
}

fn outline(rect: Rect, color: Color) -> [Quad; 4] {
    let Rect { min, max } = rect;
    [
        [min.x, min.y, max.x, min.y],
        [min.x, max.y, max.x, max.y],
        [min.x, min.y, min.x, max.y],
        [max.x, min.y, max.x, max.y],
    ]
    .map(|side| Quad::solid(side.into(), color))
}

impl Composer<'_> {
    /// Coarse pages have these painted in.
    pub fn cell_overlays(&mut self) {
        for (at, cell) in self.regions.cells_in(self.view_cells).filter(|_| self.style.has_overlays()) {
            let lacks_art = || {
                draw::pieces(cell, at)
                    .any(|piece| matches!(self.sprites.art(piece.art(0), Detail::FULL), Lookup::Absent))
            };
            let rect = Rect::at(at * CELL_SIZE_PX, CELL_SIZE_PX);
            self.list.marks.extend(self.style.overlays(cell, lacks_art).map(|color| Quad::solid(rect, color)));
        }
    }

    pub fn grid(&mut self) {
        let cells = self.view_cells.intersection(self.regions.bounds());
        if cells.is_empty() {
            return;
        }
        let cell_on_canvas = self.list.projection.scale * f64::from(CELL_SIZE_PX.y);
        let every = [1, 10, 100]
            .into_iter()
            .find(|every| f64::from(*every) * cell_on_canvas >= SMALLEST_GRID_CELL_PX)
            .unwrap_or(1000);
        let Rect { min, max } = cells;
        let columns = (min.x..=max.x).filter(|x| x % every == 0).map(|x| [x, min.y, x, max.y]);
        let rows = (min.y..=max.y).filter(|y| y % every == 0).map(|y| [min.x, y, max.x, y]);
        self.list.marks.extend(columns.chain(rows).map(|line| Quad::solid(Rect::from(line).times(CELL_SIZE_PX), GRID)));
    }

    /// Tells whether it is in view.
    fn mark(&mut self, rect: Rect, color: Color, fill_alpha: u8) -> bool {
        let least = (SMALLEST_MARK_PX / self.list.projection.scale) as i32;
        let growth = ((least - rect.size()) / 2).max(IVec2::ZERO);
        let rect = rect.grown(growth, growth);
        let is_in_view = rect.overlaps(self.view_px);
        if is_in_view {
            let [red, green, blue, _] = color;
            self.list.marks.extend(
                (fill_alpha > 0).then(|| Quad::solid(rect.intersection(self.view_px), [red, green, blue, fill_alpha])),
            );
            self.list.marks.extend(outline(rect.intersection(self.view_px.grown(CELL_SIZE_PX, CELL_SIZE_PX)), color));
        }
        is_in_view
    }

    fn has_room_for_names(&self) -> bool {
        self.settings.layers.names && self.list.names.len() < MOST_NAMES
    }

    fn caption(&mut self, text: String, center_px: IVec2, line: f32, color: Color) {
        if self.has_room_for_names() && self.view_px.contains(center_px) {
            self.list.names.push(Name { text, center_px, line, color });
        }
    }

    pub fn goal(&mut self, cell: IVec2) {
        self.mark(Rect::at(cell * CELL_SIZE_PX, CELL_SIZE_PX), GOAL, 0);
    }

    pub fn server_overlays(&mut self, server: &MapServerData, hovered_exit: Option<usize>) {
        let overlays = self.settings.overlays;
        for (nth, exit) in server.exits.iter().enumerate().filter(|_| overlays.portals) {
            let is_hovered = hovered_exit == Some(nth);
            if self.mark(cell_px(exit.cell), PORTAL, if is_hovered { 130 } else { 60 }) && is_hovered {
                self.caption(format!("→ {}", exit.to_title), cell_px(exit.cell).center(), -1.5, PORTAL);
            }
        }
        for merchant in server.merchants.iter().filter(|_| overlays.npcs) {
            let cell = cell_px(merchant.place.cell);
            if self.mark(cell, NPC, 60) && self.has_room_for_names() {
                self.name(Role::Npc, &merchant.name, cell.min);
            }
        }
        let map_px = self.regions.bounds().times(CELL_SIZE_PX);
        for spawn in server.spawns.iter().filter(|_| overlays.spawns) {
            let (middle, reach) = (cell_px(spawn.place.cell), CELL_SIZE_PX * i32::from(spawn.range));
            self.mark(middle.grown(reach, reach).intersection(map_px), SPAWN, 0);
            // Several kinds of monster often share an area.
            if let Some(line) = self.free_line(middle.center()) {
                self.caption(format!("{} ×{}", spawn.name, spawn.count), middle.center(), line, SPAWN);
            }
        }
    }

    /// The first of a few lines below a point that no other name runs into.
    fn free_line(&self, center_px: IVec2) -> Option<f32> {
        let is_free = |line: &f32| {
            self.list.names.iter().all(|name| {
                let apart = (name.center_px - center_px).as_vec2() * self.zoom as f32;
                apart.x.abs() > USUAL_NAME_CSS_PX || (apart.y / Name::LINE_CSS_PX + name.line - line).abs() >= 1.0
            })
        };
        [0.0, 1.0, 2.0, 3.0, 4.0].into_iter().find(is_free)
    }

    pub fn wireframe(&mut self) {
        let quads = self.list.cached.iter().chain(&self.list.objects).filter(|quad| quad.rect.overlaps(self.view_px));
        self.list.marks.extend(quads.flat_map(|quad| {
            let color = match quad.part {
                Part::Map(Layer::Back) => [70, 130, 255, 255],
                Part::Map(Layer::Middle) => [60, 220, 90, 255],
                Part::Map(Layer::Front) => [255, 150, 40, 255],
                Part::Actor => [255, 80, 220, 255],
                Part::Effect => [255, 255, 80, 255],
                Part::Other => [255; 4],
            };
            outline(quad.rect, color)
        }));
    }
}
