//! Draws the markers and the inspected spot over either game's picture, in one draw.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use realmview_tools::inspect::Marker;
use realmview_worker::Picture;

use super::{Place, Scene, Sighting};
use crate::gpu::{Frame, Label, Labels, RasterizeText, Viewport};

const MARKER: [u8; 4] = [255, 105, 200, 255];
const HIDDEN_MARKER: [u8; 4] = [255, 105, 200, 130];
const NAME: [u8; 4] = [255, 225, 245, 255];
const SHADE: [u8; 4] = [0, 0, 0, 110];
const SPOT: [u8; 4] = [255, 215, 110, 255];
/// Of the markers within one such square only the nearest is drawn, so the picture's size bounds the work.
const THINNING_CSS_PX: f32 = 8.0;
/// Further ones are drawn as if hidden.
const MOST_TESTED_FOR_COVER: usize = 1000;
const MOST_NAMES: usize = 40;
const DOTS_A_SIDE: u32 = 24;

/// Shapes share the atlas with the text, under names that no label can have.
struct Shape {
    name: &'static str,
    radius_css_px: f32,
    stroke_css_px: f32,
    dark_edge_css_px: f32,
}

const PIN: Shape = Shape { name: "\0pin", radius_css_px: 0.0, stroke_css_px: 8.0, dark_edge_css_px: 1.25 };
const DOT: Shape = Shape { name: "\0dot", radius_css_px: 0.0, stroke_css_px: 3.0, dark_edge_css_px: 0.0 };
const BLOT: Shape = Shape { name: "\0blot", radius_css_px: 0.0, stroke_css_px: 4.5, dark_edge_css_px: 0.0 };
const RING: Shape = Shape { name: "\0ring", radius_css_px: 8.0, stroke_css_px: 2.5, dark_edge_css_px: 1.0 };

#[derive(Default)]
pub struct Marks {
    /// With the name of its map.
    pub spot: Option<(String, Place)>,
    markers: BTreeMap<String, (Vec<Marker>, Vec<Place>)>,
    labels: Option<Labels>,
}

impl Marks {
    pub fn set_markers(&mut self, by_map: Vec<(String, Vec<Marker>)>) {
        self.markers.clear();
        for (map, markers) in by_map {
            let places = markers.iter().map(|it| Place { point: DVec2::new(it.x, it.y), height: it.z }).collect();
            self.markers.insert(map, (markers, places));
        }
    }

    pub fn markers_of(&self, map: &str) -> &[Marker] {
        self.markers.get(map).map_or(&[], |(markers, _)| markers)
    }

    pub fn forget_gpu(&mut self) {
        self.labels = None;
    }

    pub fn draw(&mut self, frame: &mut Frame, map: &str, scene: &dyn Scene, rasterize_text: &'static RasterizeText) {
        let markers = self.markers.get(map).map(|(markers, places)| pins(markers, places, scene, frame.viewport));
        let mut labels = markers.unwrap_or_default();
        if let Some((_, spot)) = self.spot.as_ref().filter(|(on_map, _)| on_map == map) {
            let border = scene.sightings(&border(scene.square_around(spot.point)), frame.viewport);
            labels.extend(border.iter().map(|dot| BLOT.at(*dot, SHADE)));
            labels.extend(border.into_iter().map(|dot| DOT.at(dot, SPOT)));
            labels.extend(scene.sightings(&[*spot], frame.viewport).into_iter().map(|ring| RING.at(ring, SPOT)));
        }
        let rasterize = move |text: &str, density: f32| match [PIN, DOT, BLOT, RING].iter().find(|it| it.name == text) {
            Some(shape) => Some(shape.picture(density)),
            None => rasterize_text(text, density),
        };
        if !labels.is_empty() {
            self.labels.get_or_insert_with(|| Labels::new(frame.gpu)).draw(frame, &labels, &rasterize);
        }
    }
}

fn pins<'a>(markers: &'a [Marker], places: &[Place], scene: &dyn Scene, viewport: Viewport) -> Vec<Label<'a>> {
    let (mut pins, mut names) = (Vec::new(), Vec::new());
    for (nth, seen) in thinned(scene.sightings(places, viewport), viewport).into_iter().enumerate() {
        let is_hidden = seen.distance > 0.0 && (nth >= MOST_TESTED_FOR_COVER || scene.is_hidden(places[seen.index]));
        pins.push(if is_hidden { DOT.at(seen, HIDDEN_MARKER) } else { PIN.at(seen, MARKER) });
        let text = markers[seen.index].label.as_str();
        let name = Label { text, center_px: seen.at_px - Vec2::Y * 14.0 * viewport.density, color: NAME };
        let has_room = names.len() < MOST_NAMES && !names.iter().any(|other| name.overlaps(other, viewport.density));
        if has_room && !is_hidden && !text.is_empty() {
            names.push(name);
        }
    }
    pins.into_iter().rev().chain(names).collect()
}

/// The nearest first.
fn thinned(sightings: Vec<Sighting>, viewport: Viewport) -> Vec<Sighting> {
    let square_of = |px: Vec2| (px / (THINNING_CSS_PX * viewport.density)).as_uvec2();
    let squares = square_of(viewport.size_px.as_vec2()) + 1;
    let mut nearest: Vec<Option<Sighting>> = vec![None; squares.element_product() as usize];
    for seen in sightings {
        let square = square_of(seen.at_px).min(squares - 1);
        let kept = nearest[(square.y * squares.x + square.x) as usize].get_or_insert(seen);
        if seen.distance < kept.distance {
            *kept = seen;
        }
    }
    let mut kept: Vec<Sighting> = nearest.into_iter().flatten().collect();
    realmview_worker::order::sort_by_key(&mut kept, |seen| {
        u64::from(seen.distance.to_bits()) << 32 | seen.index as u64
    });
    kept
}

fn border([min, max]: [DVec2; 2]) -> Vec<Place> {
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
    let dots = (0..DOTS_A_SIDE).map(|dot| f64::from(dot) / f64::from(DOTS_A_SIDE));
    let points = corners.windows(2).flat_map(|side| dots.clone().map(|share| side[0].lerp(side[1], share)));
    points.map(|point| Place { point, height: None }).collect()
}

impl Shape {
    fn at(&self, seen: Sighting, color: [u8; 4]) -> Label<'static> {
        Label { text: self.name, center_px: seen.at_px, color }
    }

    /// White with a dark edge, as text is.
    fn picture(&self, density: f32) -> Picture {
        let (radius, half_stroke) = (self.radius_css_px * density, self.stroke_css_px / 2.0 * density);
        let edge = self.dark_edge_css_px * density;
        let side = 2 * (radius + half_stroke + edge + 1.0) as u32;
        let texel = |index: u32| {
            let from_middle = Vec2::new((index % side) as f32, (index / side) as f32) + 0.5 - side as f32 / 2.0;
            let inside = half_stroke + 0.5 - (from_middle.length() - radius).abs();
            let [white, alpha] = [inside, inside + edge].map(|cover| (cover * 255.0) as u8);
            let white = if edge > 0.0 { white } else { 255 };
            [white, white, white, alpha]
        };
        Picture { width: side, height: side, rgba: (0..side * side).flat_map(texel).collect() }
    }
}
