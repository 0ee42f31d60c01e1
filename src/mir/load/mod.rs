//! From the data roots to cells, sprites and coarse pages in memory.

mod finder;
mod folders;
mod libraries;
mod overview;
mod pages;
mod regions;
mod server;
mod sprites;
mod survey;

pub use finder::{Finder, Kit, Source};
pub use folders::folders_around;
pub use libraries::Libraries;
pub use overview::OverviewPicture;
pub use pages::Pages;
pub use regions::Regions;
pub use server::ServerFiles;
pub use sprites::{Lookup, Sprite, Sprites, Urgency};
pub use survey::first_view;

use futures_util::future::{LocalBoxFuture, Shared};
use glam::IVec2;
use realmview_formats::mir::Rect;
use realmview_worker::LoadError;
use realmview_worker::order::sort_by_key;

use crate::stream::{Loaded, Problems, TileKey};

/// A load that all who need it share.
type Once<T> = Shared<LocalBoxFuture<'static, T>>;

/// The tiles of `tile_cells` each that `cells` touches, the nearest to `center` first.
fn tiles_under(cells: Rect, level: u8, tile_cells: IVec2, center: IVec2) -> Vec<TileKey> {
    let mut tiles: Vec<IVec2> = cells.in_units_of(tile_cells).points().filter(|_| !cells.is_empty()).collect();
    sort_by_key(&mut tiles, |tile| {
        (center.clamp(tile * tile_cells, (tile + 1) * tile_cells) - center).abs().element_sum() as u64
    });
    tiles.into_iter().map(|tile| TileKey { level, x: tile.x, y: tile.y }).collect()
}

fn cells_of(key: TileKey, tile_cells: IVec2) -> Rect {
    Rect::at(IVec2::new(key.x, key.y) * tile_cells, tile_cells)
}

fn loaded<T>(result: Result<T, LoadError>, problems: &Problems, bytes: impl FnOnce(&T) -> usize) -> Loaded<T> {
    problems.ok(result).map_or(Loaded::Failed, |tile| Loaded::Ready { bytes: bytes(&tile), tile })
}
