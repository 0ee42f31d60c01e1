//! A Mir map's answers to the inspector. A place with whole x and y is the middle of that cell.

use futures_util::future::{LocalBoxFuture, join};
use glam::{DVec2, IVec2, Vec2};
use realmview_formats::index::MapEntry;
use realmview_formats::mir::CELL_SIZE_PX;
use realmview_tools::inspect::InspectCell;

use super::MirScene;
use crate::gpu::Viewport;
use crate::scene::{Inspect, Place, Sighting, Subject};

impl Inspect for MirScene {
    fn subject(&self, map: MapEntry, point: DVec2) -> LocalBoxFuture<'static, Option<Subject>> {
        let at = point.floor().as_ivec2();
        let ground_at = at & IVec2::splat(!1);
        let cells = join(self.regions.fetch_cell(at), self.regions.fetch_cell(ground_at));
        Box::pin(async move {
            let (cell, ground) = cells.await;
            let (position, ground) = (at.into(), (ground_at.into(), ground?));
            Some(Subject::Cell(Box::new(InspectCell { map_path: map.path, position, cell: cell?, ground })))
        })
    }

    fn sightings(&self, places: &[Place], viewport: Viewport) -> Vec<Sighting> {
        let projection = self.camera.projection(viewport);
        let (corner_px, size) = (projection.map_from_canvas(IVec2::ZERO), projection.size.as_vec2());
        let sighting = |(index, place): (usize, &Place)| {
            let at_px = (((place.point + 0.5) * CELL_SIZE_PX.as_dvec2() - corner_px) * projection.scale).as_vec2();
            (at_px.cmpge(Vec2::ZERO) & at_px.cmple(size)).all().then_some(Sighting { index, at_px, distance: 0.0 })
        };
        places.iter().enumerate().filter_map(sighting).collect()
    }

    fn is_hidden(&self, _: Place) -> bool {
        false
    }

    fn square_around(&self, point: DVec2) -> [DVec2; 2] {
        [point.round() - 0.5, point.round() + 0.5]
    }
}
