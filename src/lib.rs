//! The viewer. `docs/architecture.md` follows a tile through these modules.

pub mod games;
pub mod gpu;
pub mod mir;
pub mod scene;
pub mod settings;
pub mod stream;
pub mod terrain;
#[cfg(all(target_arch = "wasm32", any(feature = "webgpu", feature = "webgl2")))]
mod web;
