//! What a picture of a map shows, and the colours of the schematic and the overlays.

use glam::IVec2;
use realmview_formats::mir::{Cell, Layer, draw};
use serde::{Deserialize, Serialize};

/// RGBA with straight alpha.
pub type Color = [u8; 4];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Blend {
    Normal,
    Additive,
    /// The client's: this share, of 255, of every pixel that is not wholly transparent.
    Opacity(u8),
    /// This share of each pixel's own alpha, for art with soft edges.
    Faded(u8),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style {
    /// For all but the floor, in place of each sprite's own.
    pub forced_blend: Option<Blend>,
    /// By `Layer`.
    pub layers: [bool; 3],
    /// There is no art, so walls, doors and lights are shown as plain colours.
    pub schematic: bool,
    pub blocked: bool,
    pub doors: bool,
    pub lights: bool,
    pub missing: bool,
}

impl Style {
    pub fn shows(&self, layer: Layer) -> bool {
        self.layers[layer as usize]
    }

    pub fn blend(&self, is_additive: bool) -> Blend {
        self.forced_blend.unwrap_or(if is_additive { Blend::Additive } else { Blend::Normal })
    }

    pub fn has_overlays(&self) -> bool {
        self.blocked || self.doors || self.lights || self.missing
    }

    /// What covers the cell under all art.
    pub fn ground(&self, cell: &Cell, at: IVec2) -> Option<Color> {
        let is_odd = (at.x ^ at.y) & 1 == 1;
        self.schematic.then(|| match () {
            () if cell.door > 0 => [226, 106, 44, 255],
            () if draw::has_light(cell) => [255, 214, 64, 255],
            () if cell.blocked => [43, 50, 66, 255],
            () if is_odd => [196, 200, 190, 255],
            () => [204, 208, 198, 255],
        })
    }

    /// What is laid over the cell, in order.
    pub fn overlays(&self, cell: &Cell, lacks_art: impl FnOnce() -> bool) -> impl Iterator<Item = Color> {
        [
            (self.blocked && cell.blocked, [235, 40, 40, 100]),
            (self.doors && cell.door > 0, [40, 230, 90, 150]),
            (self.lights && draw::has_light(cell), [255, 230, 40, 170]),
            (self.missing && lacks_art(), [255, 0, 255, 130]),
        ]
        .into_iter()
        .filter_map(|(is_shown, color)| is_shown.then_some(color))
    }
}

pub fn premultiplied([red, green, blue, alpha]: Color) -> [u8; 4] {
    [times(red, alpha), times(green, alpha), times(blue, alpha), alpha]
}

pub(super) fn times(value: u8, share: u8) -> u8 {
    ((u32::from(value) * u32::from(share) + 127) / 255) as u8
}
