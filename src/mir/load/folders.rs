use realmview_worker::mir::Folders;

use crate::stream::{Catalog, Problems};

pub fn folders_around(map_path: &str, catalog: Catalog, problems: Problems) -> Folders<'static> {
    Folders::around(map_path, move |folder| {
        let (catalog, problems) = (catalog.clone(), problems.clone());
        Box::pin(async move { problems.ok(catalog.list(&folder).await).unwrap_or_default() })
    })
}
