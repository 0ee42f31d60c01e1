//! Draws a display list, in at most eight draws: stale blocks, light map, backdrop, cached picture, objects, darkness,
//! marks and names. Only a frame that overflows the atlas takes more.

mod atlas;
mod batch;
mod materials;
mod picture_cache;

use std::rc::Rc;

use glam::{DVec2, IVec2, Vec2};
use realmview_formats::mir::Rect;
use realmview_worker::mir::{Blend, premultiplied};
use wgpu::{AddressMode, Color, LoadOp};

use self::atlas::Atlas;
use self::batch::{Batch, Tint, Vertex};
pub use self::materials::SHADER;
use self::materials::{Material, Materials, Sheet};
pub use self::picture_cache::PictureCache;
use self::picture_cache::{Patch, Repairs};
use super::camera::Projection;
use super::display::{Bitmap, DisplayList, Fill, Name, Quad};
use crate::gpu::{Frame, Gpu, Label, Labels, RasterizeText};

/// Light varies so slowly that its map can have half the canvas's resolution.
const PIXELS_A_LIGHT_TEXEL: i32 = 2;

pub struct Renderer {
    materials: Materials,
    batch: Batch,
    atlas: Atlas,
    atlas_sheet: Sheet,
    white: Rc<Bitmap>,
    cache: Option<(PictureCache, Sheet)>,
    light_map: Option<Sheet>,
    labels: Option<Labels>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let (materials, atlas) = (Materials::new(gpu), Atlas::new(gpu.limits.max_texture_dimension_2d));
        Self {
            atlas_sheet: materials.atlas(gpu, atlas.size()),
            batch: Batch::new(gpu),
            white: Bitmap::new(IVec2::ONE, vec![255; 4]),
            materials,
            atlas,
            cache: None,
            light_map: None,
            labels: None,
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, list: &DisplayList, rasterize: &RasterizeText) {
        let (gpu, projection) = (frame.gpu, list.projection);
        let is_opaque = list.backdrop.is_empty();
        let repairs = self.update_cache(gpu, list, is_opaque);
        let uncached = if self.cache.is_some() { &[][..] } else { &list.cached };
        self.admit(gpu, &[&list.backdrop, uncached, &list.objects], &repairs.patches);
        self.repair_cache(frame, &repairs, is_opaque);
        self.draw_light_map(gpu, list);

        self.batch.begin_pass(None, projection.size, LoadOp::Clear(Color::BLACK));
        self.draw_quads(frame, list, &list.backdrop);
        if let Some((_, sheet)) = &self.cache {
            let material = if is_opaque { Material::Opaque } else { Material::Sprite };
            self.batch.begin_draw(self.materials.pipeline(gpu, material), sheet.bindings(projection.scale < 1.0));
            let pixels = projection.on_canvas(list.cached_px).intersection(Rect::at(IVec2::ZERO, projection.size));
            if !pixels.is_empty() {
                self.batch.quad(pixels, wrapped_uv(projection, pixels, sheet.size()), Tint::NONE);
            }
        }
        self.draw_quads(frame, list, uncached);
        self.draw_quads(frame, list, &list.objects);
        if let Some(sheet) = &self.light_map {
            self.batch.begin_draw(self.materials.pipeline(gpu, Material::Multiply), sheet.bindings(true));
            self.batch.quad(
                Rect::at(IVec2::ZERO, sheet.size() * PIXELS_A_LIGHT_TEXEL),
                [Vec2::ZERO, Vec2::ONE],
                Tint::NONE,
            );
        }
        self.draw_quads(frame, list, &list.marks);
        self.batch.record(frame);
        self.draw_names(frame, list, rasterize);
    }

    fn update_cache<'a>(&mut self, gpu: &Gpu, list: &'a DisplayList, is_opaque: bool) -> Repairs<'a> {
        self.cache.take_if(|(cache, _)| !cache.suits(list.cached_px));
        if self.cache.is_none() {
            self.cache = PictureCache::for_area(list.cached_px, gpu.limits.max_texture_dimension_2d).map(|cache| {
                let sheet = self.materials.target(gpu, cache.size(), AddressMode::Repeat);
                (cache, sheet)
            });
        }
        self.cache.as_mut().map(|(cache, _)| cache.update(list.cached_px, is_opaque, &list.cached)).unwrap_or_default()
    }

    fn admit(&mut self, gpu: &Gpu, on_canvas: &[&[Quad]], patches: &[Patch]) {
        let on_canvas = on_canvas.iter().copied().flatten().filter_map(Quad::bitmap);
        let in_cache = patches.iter().filter_map(|patch| patch.quad.bitmap());
        self.atlas.admit(&on_canvas.chain([&*self.white]).collect::<Vec<_>>(), &in_cache.collect::<Vec<_>>());
        if self.atlas.size() != self.atlas_sheet.size() {
            // The old one goes first, so that the two are never held together.
            self.atlas_sheet = self.materials.atlas(gpu, IVec2::ONE);
            self.atlas_sheet = self.materials.atlas(gpu, self.atlas.size());
        }
    }

    fn repair_cache(&mut self, frame: &mut Frame, Repairs { to_erase, patches }: &Repairs, is_opaque: bool) {
        let Some((_, sheet)) = self.cache.as_ref().filter(|_| to_erase.len() + patches.len() > 0) else { return };
        self.batch.begin_pass(Some(&sheet.texture.view), sheet.size(), LoadOp::Load);
        self.batch.begin_draw(self.materials.pipeline(frame.gpu, Material::Sprite), self.atlas_sheet.bindings(false));
        for texels in to_erase {
            if is_opaque {
                self.fill(frame, &Fill::Solid([0, 0, 0, 255]), *texels, |size| [Vec2::ZERO, size]);
            } else if let Some((_, sheet)) = &self.cache {
                // A pass can clear only a whole texture, and blending cannot make a texel transparent again.
                let blank = vec![0; 4 * texels.size().element_product() as usize];
                sheet.texture.write(frame.gpu, 0, texels.min.as_uvec2().extend(0), texels.size().as_uvec2(), &blank);
            }
        }
        for Patch { quad, whole, part } in patches {
            self.fill(frame, &quad.fill, *part, |_| [part.min, part.max].map(|corner| (corner - whole.min).as_vec2()));
        }
    }

    fn draw_quads(&mut self, frame: &mut Frame, list: &DisplayList, quads: &[Quad]) {
        if quads.is_empty() {
            return;
        }
        self.batch.begin_draw(
            self.materials.pipeline(frame.gpu, Material::Sprite),
            self.atlas_sheet.bindings(list.is_smooth),
        );
        for quad in quads {
            let Rect { min, max } = list.projection.on_canvas(quad.rect);
            let pixels = Rect { min, max: max.max(min + 1) };
            self.fill(frame, &quad.fill, pixels, |size| {
                // Filtering a magnified image would reach into its neighbours in the atlas.
                let inset = if list.is_smooth {
                    (0.5 - 0.5 * size / pixels.size().as_vec2()).max(Vec2::ZERO)
                } else {
                    Vec2::ZERO
                };
                [inset, size - inset]
            });
        }
    }

    /// `texels` gives the corners of the part to show, for an image of a given size.
    fn fill(&mut self, frame: &mut Frame, fill: &Fill, pixels: Rect, texels: impl FnOnce(Vec2) -> [Vec2; 2]) {
        let (bitmap, corners, tint) = match fill {
            Fill::Solid(color) => (&self.white, [Vec2::splat(0.5); 2], Tint::of(premultiplied(*color))),
            Fill::Image(bitmap, blend) => (bitmap, texels(bitmap.size.as_vec2()), tint(*blend)),
        };
        let placed = self.atlas.place(bitmap).or_else(|| {
            self.batch.submit(frame);
            self.atlas.clear();
            self.atlas.place(bitmap)
        });
        let Some((origin, is_new)) = placed else { return };
        if is_new {
            self.atlas_sheet.texture.write(
                frame.gpu,
                0,
                origin.as_uvec2().extend(0),
                bitmap.size.as_uvec2(),
                &bitmap.rgba,
            );
        }
        self.batch.quad(pixels, corners.map(|corner| (origin.as_vec2() + corner) / self.atlas.size().as_vec2()), tint);
    }

    fn draw_light_map(&mut self, gpu: &Gpu, list: &DisplayList) {
        let size = (list.projection.size + PIXELS_A_LIGHT_TEXEL - 1) / PIXELS_A_LIGHT_TEXEL;
        self.light_map.take_if(|sheet| list.ambient.is_none() || sheet.size() != size);
        let Some(grey) = list.ambient.map(|grey| f64::from(grey) / 255.0) else { return };
        let sheet = self.light_map.get_or_insert_with(|| self.materials.target(gpu, size, AddressMode::ClampToEdge));
        // Corners are given in the canvas's pixels, which the texture covers at its lower resolution.
        let darkness = Color { r: grey, g: grey, b: grey, a: 1.0 };
        self.batch.begin_pass(Some(&sheet.texture.view), size * PIXELS_A_LIGHT_TEXEL, LoadOp::Clear(darkness));
        self.batch.begin_draw(self.materials.pipeline(gpu, Material::Light), self.atlas_sheet.bindings(false));
        for light in &list.lights {
            let [red, green, blue] = light.color;
            self.batch.quad(
                list.projection.on_canvas(light.ellipse),
                [Vec2::NEG_ONE, Vec2::ONE],
                Tint::of([red, green, blue, 0]),
            );
        }
    }

    fn draw_names(&mut self, frame: &mut Frame, list: &DisplayList, rasterize: &RasterizeText) {
        let line_px = Vec2::new(0.0, Name::LINE_CSS_PX * frame.viewport.density);
        let labels = list.names.iter().map(|name| {
            let center_px = list.projection.canvas_from_map(name.center_px).as_vec2() + name.line * line_px;
            Label { text: &name.text, center_px, color: name.color }
        });
        if !list.names.is_empty() {
            self.labels.get_or_insert_with(|| Labels::new(frame.gpu)).draw(
                frame,
                &labels.collect::<Vec<_>>(),
                rasterize,
            );
        }
    }
}

fn tint(blend: Blend) -> Tint {
    match blend {
        Blend::Normal => Tint::NONE,
        Blend::Additive => Tint::of([255, 255, 255, 0]),
        Blend::Opacity(share) => Tint { color: [share; 4], ignores_alpha: true },
        Blend::Faded(share) => Tint::of([share; 4]),
    }
}

/// Where the corners of the canvas's `pixels` lie in a texture that repeats across the map.
fn wrapped_uv(projection: Projection, pixels: Rect, size: IVec2) -> [Vec2; 2] {
    // At some zooms a pixel's centre lies right between two texels, and rounding must not pick at random.
    let nudge = DVec2::splat(if projection.scale > 1.0 { 0.004 } else { 0.0 });
    let [min, max] =
        [pixels.min, pixels.max].map(|corner| (projection.map_from_canvas(corner) + nudge) / size.as_dvec2());
    [min, max].map(|uv| (uv - min.floor()).as_vec2())
}
