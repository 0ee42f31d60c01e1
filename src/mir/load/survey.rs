use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::Rect;
use realmview_worker::mir::{MapFile, Plan, PlanJob, SurveyJob};

use super::Libraries;

/// The cell to open a map on: its middle if that makes a good picture, or else the best place around.
pub async fn first_view(map: MapFile, libraries: Rc<Libraries>) -> Option<IVec2> {
    let Libraries { loader, problems, finder, .. } = &*libraries;
    let middle = map.header.bounds().center();
    let survey = async |reach: IVec2| {
        let area = Rect::at(middle - reach, 2 * reach);
        let Plan { cells, art } = problems.ok(loader.run(PlanJob(map.clone(), area)).await)?;
        let existing = libraries.existing_art(&art).await.into_iter().map(|(art, _)| art).collect();
        problems.ok(loader.run(SurveyJob { cells, existing: (!finder.is_schematic).then_some(existing) }).await)
    };
    if survey(IVec2::new(12, 10)).await?.is_middle_good {
        return Some(middle);
    }
    Some(survey(IVec2::splat(256)).await?.best_cell.into())
}
