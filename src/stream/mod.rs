//! From a path in a data root to a decoded tile in the cache. Nothing here knows a GPU or either game.

mod catalog;
mod loader;
mod problems;
mod ring_cache;

pub use catalog::Catalog;
pub use loader::{Host, Loader, NoReply, Task, decode_reply};
pub use problems::Problems;
pub use ring_cache::{Limits, Loaded, RingCache, TileCounts, TileKey, TileStatus};
