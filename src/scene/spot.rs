//! The answers of `probe` and `pick`.

use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Spot {
    Terrain(TerrainSpot),
    Mir(MirSpot),
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct MirSpot {
    pub back: Option<SpotImage>,
    pub middle: Option<SpotImage>,
    pub front: Option<SpotImage>,
    pub blocked: bool,
    pub door: u8,
    pub light: u8,
    /// The cell. From `pick` only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[i32; 2]>,
}

/// By Crystal's number for the library, and the zero-based index.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SpotImage {
    pub library: u16,
    pub image: u32,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TerrainSpot {
    pub height: f32,
    pub hole: bool,
    pub area: u32,
    pub layers: Vec<SpotLayer>,
    pub shadow: bool,
    pub liquid: Option<SpotLiquid>,
    /// From `pick` only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[f64; 3]>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SpotLayer {
    pub texture: String,
    pub weight: f32,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SpotLiquid {
    pub height: f32,
    #[serde(rename = "type")]
    pub type_id: u16,
}
