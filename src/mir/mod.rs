//! Legend of Mir maps. `docs/mir.md` explains how they are drawn.
//!
//! Each tick, `compose` turns what `load` has brought and where `actors` stand into a display list. If that differs
//! from the last one, `render` draws it.

mod actors;
mod camera;
mod compose;
mod controls;
mod display;
mod inspect;
mod load;
mod passes;
mod render;
mod scene;
mod settings;
mod tick;
mod visit;

pub use render::SHADER;
pub use scene::MirScene;
pub use settings::MirSettings;
