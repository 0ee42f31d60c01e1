//! World of Warcraft terrain. `docs/terrain.md` explains how it is drawn.

mod camera;
mod controls;
mod framing;
mod geometry;
mod guides;
mod horizon;
mod inspect;
mod map;
mod materials;
mod probe;
pub mod render;
mod scene;
mod selection;
mod settings;
mod sight;
mod skyline;
mod tiles;
mod visiting;

use realmview_worker::terrain::{daylight, stand_in, water_colors};
pub use scene::TerrainScene;
pub use settings::TerrainSettings;
