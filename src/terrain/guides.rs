//! Lines and names over the ground: the markers of placements, and the frozen frustum with its quadtree.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};
use realmview_formats::path;
use realmview_formats::wow::adt::Placement;
use realmview_worker::order;

use super::geometry::Bounds;
use super::sight::Sight;
use super::tiles::{LoadedTile, Tiles};
use crate::gpu::Label;

const BUILDING: [u8; 4] = [255, 200, 60, 255];
const MODEL: [u8; 4] = [120, 235, 255, 255];
const FRUSTUM: [u8; 4] = [255, 255, 255, 255];
/// By the node's level, from one chunk up to a whole tile.
const NODES: [[u8; 4]; 5] =
    [[90, 255, 120, 255], [255, 240, 80, 255], [255, 150, 40, 255], [255, 70, 70, 255], [255, 80, 255, 255]];
/// A tile holds thousands of models, and further off they would only be a haze of pins.
const MODEL_REACH_YARDS: f32 = 400.0;
const MAX_LABELS: usize = 40;
const PIN_CSS_PX: f32 = 14.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LinePoint {
    from_eye: Vec3,
    color: [u8; 4],
}

pub struct Guides<'a> {
    sight: &'a Sight,
    /// In pairs.
    pub points: Vec<LinePoint>,
    pub labels: Vec<Label<'a>>,
}

impl<'a> Guides<'a> {
    pub fn new(sight: &'a Sight) -> Self {
        Self { sight, points: Vec::new(), labels: Vec::new() }
    }

    pub fn add_culling(&mut self, frozen: &Sight, reach_yards: f32, nodes: &[(Bounds, usize)]) {
        let corner = |index: usize| {
            let clip = Vec2::new((index & 1) as f32, (index >> 1 & 1) as f32) * 2.0 - 1.0;
            frozen.eye.as_vec3() + frozen.ray(clip) * if index < 4 { 1.0 } else { reach_yards }
        };
        self.add_box(std::array::from_fn(corner), FRUSTUM);
        for &(bounds, level) in nodes {
            self.add_box(bounds.corners(), NODES[level]);
        }
    }

    pub fn add_markers(&mut self, active: &[&'a LoadedTile], tiles: &Tiles, view_distance: f32, density: f32) {
        let from_eye = |placement: &Placement| self.sight.eye_from_world(placement.position.into());
        let is_near = |placement: &&Placement| {
            from_eye(placement).truncate().length()
                < if placement.building { view_distance } else { view_distance.min(MODEL_REACH_YARDS) }
        };
        let placements = active.iter().flat_map(|tile| &tile.data.tile.placements).filter(is_near);
        let mut near: Vec<(f32, &Placement)> =
            placements.map(|placement| (from_eye(placement).length(), placement)).collect();
        order::sort_by_key(&mut near, |(distance, placement)| {
            u64::from(!placement.building) << 63 | u64::from(distance.to_bits()) << 32 | u64::from(placement.id)
        });
        // What spans tiles is listed in each.
        near.dedup_by(|(_, a), (_, b)| a.id == b.id && a.position == b.position);

        for (distance, placement) in near {
            let color = if placement.building { BUILDING } else { MODEL };
            if let Some([min, max]) = placement.bounds {
                self.add_box(Bounds { min: min.into(), max: max.into() }.corners(), color);
            }
            let foot = Vec3::from(placement.position);
            let pin_yards = PIN_CSS_PX * density / self.sight.px_a_yard(distance);
            let head = foot + Vec3::Z * pin_yards;
            let Some(head_px) = self.sight.px_from_world(head) else { continue };
            let [right, up] = [self.sight.right, self.sight.up].map(|axis| axis.normalize() * pin_yards / 4.0);
            self.add_line(foot, head, color);
            for (from, to) in [(right, up), (up, -right), (-right, -up), (-up, right)] {
                self.add_line(head + from, head + to, color);
            }
            let label =
                Label { text: path::split(&placement.path).1, center_px: head_px - Vec2::Y * 12.0 * density, color };
            if self.has_room_for(&label, density) && !is_hidden(self.sight.eye, head.as_dvec3(), tiles) {
                self.labels.push(label);
            }
        }
    }

    fn has_room_for(&self, label: &Label, density: f32) -> bool {
        self.labels.len() < MAX_LABELS && !self.labels.iter().any(|other| label.overlaps(other, density))
    }

    fn add_box(&mut self, corners: [Vec3; 8], color: [u8; 4]) {
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                self.add_line(corners[corner], corners[corner | axis], color);
            }
        }
    }

    fn add_line(&mut self, from: Vec3, to: Vec3, color: [u8; 4]) {
        self.points.extend([from, to].map(|point| LinePoint { from_eye: self.sight.eye_from_world(point), color }));
    }
}

/// Whether the ground stands between `eye` and `point`.
pub fn is_hidden(eye: DVec3, point: DVec3, tiles: &Tiles) -> bool {
    let mut between = (1..24).map(|step| eye.lerp(point, f64::from(step) / 24.0));
    between.any(|point| tiles.ground_height(point.truncate()).is_some_and(|ground| ground > point.z))
}
