//! What a scene tells the page about itself.

use serde::Serialize;

use crate::stream::TileStatus;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum View {
    Terrain { eye: [f64; 3], target: [f64; 3], fov: f64 },
    Mir { center: [f64; 2], zoom: f64 },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Help {
    pub keys: &'static str,
    pub action: &'static str,
}

/// What to draw over the overview image. Lengths are in 0..1 of that image.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Overview {
    /// Changes when the image does.
    pub revision: u32,
    pub camera: OverviewCamera,
    pub tiles: Vec<OverviewTile>,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OverviewCamera {
    pub x: f32,
    pub y: f32,
    /// Radians clockwise from up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<f32>,
    /// Of the rectangle in view, centred on `x` and `y`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OverviewTile {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub state: TileStatus,
}
