//! World of Warcraft terrain. `docs/terrain.md` explains how it is drawn.

mod settings;

pub use settings::TerrainSettings;
