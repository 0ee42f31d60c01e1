//! The drawing tools: small 3D models, the rasteriser that turns them into sprites, and painted light.

pub mod chance;
pub mod grid;
pub mod model;
pub mod paint;
pub mod picture;
pub mod radiance;
pub mod render;
