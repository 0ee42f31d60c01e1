use glam::{DVec2, IVec2, Vec2};
use realmview_formats::mir::{CELL_SIZE_PX, Rect};

use crate::gpu::Viewport;
use crate::settings::{Lod, Value};

const MIN_ZOOM: f64 = 0.001;
const MAX_ZOOM: f64 = 64.0;
const MAX_ZOOM_BY_HAND: f64 = 8.0;
const FARTHEST_PX: f64 = 1e6;
const COARSEST_LEVEL: u8 = 6;
/// Zoomed out, a level whose view has more texels than this gives way to the next, which bounds memory.
const MOST_TEXELS_IN_VIEW: f64 = 9e6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub center_px: DVec2,
    /// CSS pixels to a map pixel.
    pub zoom: f64,
}

impl Camera {
    /// Tells whether `view` named a centre.
    pub fn look(&mut self, view: &Value) -> Result<bool, String> {
        let [center, zoom] = view.fields("the view of a Mir map", ["center", "zoom"])?;
        let center = center.map(|center| center.point("center", FARTHEST_PX)).transpose()?;
        self.zoom = zoom.map_or(Ok(self.zoom), |zoom| zoom.number_in("zoom", MIN_ZOOM..=MAX_ZOOM))?;
        self.center_px = center.map_or(self.center_px, DVec2::from);
        Ok(center.is_some())
    }

    pub fn map_px_from_css(self, point: Vec2, viewport: Viewport) -> DVec2 {
        self.center_px + (point - viewport.size_css() / 2.0).as_dvec2() / self.zoom
    }

    /// Zooms by `factor`, and brings what was under `from` to `to`. The map stays in sight.
    pub fn pull(&mut self, from: Vec2, to: Vec2, factor: f64, viewport: Viewport, map_px: Rect) {
        let held = self.map_px_from_css(from, viewport);
        let whole_map = (viewport.size_css().as_dvec2() / map_px.size().as_dvec2()).min_element();
        let least = (0.8 * whole_map).clamp(MIN_ZOOM, 0.5).min(self.zoom);
        let zoom = (self.zoom * factor).clamp(least, MAX_ZOOM_BY_HAND.max(self.zoom));
        // Pixel art is best at 1:1, so zooming pauses there.
        self.zoom = if (zoom - 1.0) * (self.zoom - 1.0) < 0.0 || (zoom - 1.0).abs() < 1e-6 { 1.0 } else { zoom };
        let center = self.center_px + held - self.map_px_from_css(to, viewport);
        let slack = viewport.size_css().as_dvec2() / self.zoom * 0.4;
        let (min, max) = (map_px.min.as_dvec2() - slack, map_px.max.as_dvec2() + slack);
        self.center_px = center.clamp(min.min(self.center_px), max.max(self.center_px));
    }

    pub fn projection(self, viewport: Viewport) -> Projection {
        let scale = self.zoom * f64::from(viewport.density);
        let size = viewport.size_px.as_ivec2();
        Projection { scale, origin: (self.center_px * scale - size.as_dvec2() / 2.0 + 0.5).floor(), size }
    }
}

pub fn cell_at(map_px: DVec2) -> IVec2 {
    (map_px / CELL_SIZE_PX.as_dvec2()).floor().as_ivec2()
}

pub fn middle_of(cell: IVec2) -> DVec2 {
    (cell * CELL_SIZE_PX + CELL_SIZE_PX / 2).as_dvec2()
}

/// From map pixels to the canvas's device pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Projection {
    pub scale: f64,
    /// A whole number, so that panning moves the picture without resampling it.
    origin: DVec2,
    pub size: IVec2,
}

impl Projection {
    /// Snapped to whole pixels. Neighbours then share their edges, and no pixel's centre falls outside its image.
    pub fn canvas_from_map(self, map_px: IVec2) -> IVec2 {
        ((map_px.as_dvec2() * self.scale + 0.5).floor() - self.origin).as_ivec2()
    }

    pub fn on_canvas(self, map_px: Rect) -> Rect {
        Rect { min: self.canvas_from_map(map_px.min), max: self.canvas_from_map(map_px.max) }
    }

    pub fn map_from_canvas(self, canvas_px: IVec2) -> DVec2 {
        (canvas_px.as_dvec2() + self.origin) / self.scale
    }

    pub fn view_px(self) -> Rect {
        let (min, max) = (self.map_from_canvas(IVec2::ZERO), self.map_from_canvas(self.size));
        Rect { min: min.floor().as_ivec2(), max: max.ceil().as_ivec2() }
    }

    pub fn view_cells(self) -> Rect {
        self.view_px().in_units_of(CELL_SIZE_PX)
    }

    /// Level 0 is drawn from sprites, and level n from pages with a texel for 2^n map pixels.
    pub fn level(self, lod: Lod) -> u8 {
        let texels = |level: u8| self.view_px().size().as_dvec2().element_product() / f64::from(1 << (2 * level));
        let is_coarse_enough = |level: &u8| {
            let pixels_a_texel = self.scale * f64::from(1 << level);
            let least = if *level == 0 || lod == Lod::High { 0.5 } else { 0.7 };
            self.scale >= 1.0 || (pixels_a_texel >= least && texels(*level) <= MOST_TEXELS_IN_VIEW)
        };
        let level = (0..COARSEST_LEVEL).find(is_coarse_enough).unwrap_or(COARSEST_LEVEL);
        (level + u8::from(lod == Lod::Low)).min(COARSEST_LEVEL)
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    const VIEWPORT: Viewport = Viewport { size_px: UVec2::new(1280, 720), density: 1.0 };
    const CAMERA: Camera = Camera { center_px: DVec2::new(2000.0, 1000.0), zoom: 1.0 };

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let (mut camera, at) = (CAMERA, Vec2::new(100.0, 600.0));
        camera.pull(at, at, 2.0, VIEWPORT, Rect::from([0, 0, 4800, 3200]));
        assert_eq!((camera.zoom, camera.map_px_from_css(at, VIEWPORT)), (2.0, CAMERA.map_px_from_css(at, VIEWPORT)));
    }

    #[test]
    fn levels_follow_the_zoom_and_the_setting() {
        let levels = |zoom, viewport| {
            [Lod::High, Lod::Auto, Lod::Low].map(|lod| Camera { zoom, ..CAMERA }.projection(viewport).level(lod))
        };
        assert_eq!(
            [1.0, 0.5, 0.25, 0.02].map(|zoom| levels(zoom, VIEWPORT)),
            [[0, 0, 1], [0, 0, 1], [1, 2, 3], [5, 6, 6]]
        );
        assert_eq!(levels(0.5, Viewport { size_px: UVec2::new(3840, 2160), density: 1.0 }), [1, 1, 2]);
    }
}
