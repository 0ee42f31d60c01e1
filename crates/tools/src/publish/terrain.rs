use std::collections::BTreeSet;

use realmview_formats::index::MapEntry;
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::dbc::{self, AREA_TABLE, LIQUID_TABLE, MAP_TABLE};
use realmview_formats::wow::minimap;
use realmview_formats::{Problem, Result, path};
use realmview_worker::LoadError;

use super::{Put, copy};
use crate::usage::terrain::TerrainUse;
use crate::{Crew, Data};

pub async fn write(crew: &impl Crew, maps: &[MapEntry], put: Put<'_>) -> Result<Vec<Problem>, LoadError> {
    let (mut files, mut problems, mut minimap_lines, mut minimap_list) = (Vec::new(), Vec::new(), String::new(), None);
    let (mut stems, mut areas, mut liquids) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let areas_of = |tile: &Tile| tile.chunks.iter().map(|chunk| chunk.area).collect::<BTreeSet<_>>();
    for map in maps {
        let used = TerrainUse::of(crew, map, areas_of).await?;
        files.extend(["wdt", "wdl", "start.json"].into_iter().filter_map(|extension| used.folder.sibling(extension)));
        for (job, tile_areas) in used.tiles.into_values() {
            files.extend([Some(job.root), job.tex, job.obj].into_iter().flatten());
            areas.extend(tile_areas.unwrap_or_default());
        }
        files.extend(used.textures.into_iter().map(|(file, _)| file));
        let names = used.minimaps.iter().map(|(tile, file)| (*tile, path::split(&file.path).1));
        minimap_lines += &minimap::section(&used.folder.stem, names);
        minimap_list = used.minimap_list.filter(|_| !used.minimaps.is_empty()).or(minimap_list);
        files.extend(used.minimaps.into_values());
        liquids.extend(used.liquid_ids);
        stems.insert(used.folder.stem);
        problems.extend(used.findings.list);
    }
    copy(crew, files, put).await?;
    minimap_list.map(|list| put(&list, minimap_lines.as_bytes())).transpose()?;
    if !maps.is_empty() {
        table(crew.data(), MAP_TABLE, |file| dbc::cut_maps(file, &stems), put).await?;
        table(crew.data(), AREA_TABLE, |file| dbc::cut_areas(file, &areas), put).await?;
        table(crew.data(), LIQUID_TABLE, |file| dbc::cut_liquid_types(file, &liquids), put).await?;
    }
    Ok(problems)
}

/// A table that cannot be cut down is one that the viewer cannot read, so it stays out.
async fn table(
    data: &dyn Data,
    name: &str,
    cut: impl Fn(&[u8]) -> Result<Option<Vec<u8>>>,
    put: Put<'_>,
) -> Result<(), LoadError> {
    let Some(file) = data.find(name).await? else { return Ok(()) };
    cut(&data.read(&file, None).await?).ok().flatten().map_or(Ok(()), |bytes| put(&file, &bytes))
}
