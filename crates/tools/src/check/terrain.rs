use realmview_formats::Problem;
use realmview_formats::index::MapEntry;
use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::blp::Blp;
use realmview_worker::{FileRef, LoadError};

use super::heights::{self, Heights};
use crate::usage::terrain::{TerrainUse, tile_center};
use crate::{Crew, Data};

struct Measured {
    heights: Heights,
    big_alpha: bool,
}

pub async fn check(crew: &impl Crew, map: &MapEntry) -> Result<Vec<Problem>, LoadError> {
    let measure = |tile: &Tile| Measured { heights: Heights::of(tile), big_alpha: tile.big_alpha };
    let used = TerrainUse::of(crew, map, measure).await?;
    let mut problems = against_wdt(&used, map);

    let readable = used.tiles.iter().filter_map(|(at, (job, tile))| Some((*at, (&job.root, &tile.as_ref()?.heights))));
    let tiles = readable.collect();
    problems.extend(heights::seams(&tiles));
    if let Some((file, wdl)) = used.folder.sibling("wdl").zip(used.wdl.as_ref()) {
        problems.extend(heights::against_wdl(&tiles, &file, wdl));
    }

    let minimaps = used.minimaps.iter().map(|(tile, file)| (file.clone(), tile_center(*tile)));
    let textures: Vec<_> = used.textures.iter().cloned().chain(minimaps).collect();
    let look = async |data: &dyn Data, (file, point): &(FileRef, [f64; 2])| {
        check_texture(data, file).await.map_err(|problem| problem.at(*point)).err()
    };
    problems.extend(crew.each(&format!("Textures of {}", map.name), &textures, look).await.into_iter().flatten());

    let mut findings = used.findings;
    problems.into_iter().for_each(|problem| findings.report(problem));
    Ok(findings.list)
}

fn against_wdt(used: &TerrainUse<Measured>, map: &MapEntry) -> Vec<Problem> {
    let mut problems = Vec::new();
    if used.folder.sibling("wdt").is_none() {
        let fix = "Add the WDT, or have an editor write one. The viewer does without it, but the game cannot.";
        problems.push(Problem::warning("missing-wdt", &map.path, "is missing, so nothing lists the map's tiles", fix));
    }
    let Some(wdt) = &used.wdt else { return problems };
    for (at, (job, tile)) in &used.tiles {
        let mut warn = |code, message: &str, fix| {
            problems.push(Problem::warning(code, &job.root.path, message, fix).at(tile_center(*at)));
        };
        if !wdt.tiles.contains(at) {
            let fix = "List the tile in the WDT, or remove its file.";
            warn("unlisted-tile", "is not listed by the WDT, so the game does not load it", fix);
        }
        if tile.as_ref().is_some_and(|tile| tile.big_alpha != wdt.big_alpha) {
            let message = match wdt.big_alpha {
                true => "has 4-bit blend maps, but the WDT's big alpha flag says 8-bit",
                false => "has 8-bit blend maps, but the WDT lacks the big alpha flag",
            };
            let fix = "Convert the tile's blend maps or, if all tiles are like it, change flag 0x4 of the WDT's MPHD.";
            warn("blend-mismatch", message, fix);
        }
    }
    problems
}

async fn check_texture(data: &dyn Data, file: &FileRef) -> Result<(), Problem> {
    let bytes = data.read(file, None).await?;
    let Blp { width, height, .. } = Blp::parse(&bytes).map_err(|cause| file.unreadable(cause))?;
    if width.is_power_of_two() && height.is_power_of_two() {
        return Ok(());
    }
    let message = format!("is {width}×{height} texels, and the game takes only powers of two");
    Err(Problem::warning("texture-size", &file.path, message, "Scale it to 256, 512 or 1024 texels a side."))
}
