//! Finds the data root: where the game would keep each file of a folder that starts too high or too low.

use std::collections::{BTreeMap, BTreeSet};

use realmview_formats::{kinds, path};

/// Folders that only ever lie at a root.
const SURE_SIGNS: [&str; 2] = ["/world/maps/", "/dbfilesclient/"];
/// Folders that usually do.
const LIKELY_SIGNS: [&str; 3] = ["/tileset/", "/xtextures/", "/textures/minimap/"];

/// The game's path for each of `files`, which are paths inside the folder called `top`. Only folders change, never
/// file names. A file whose place is taken by one that lies higher keeps its path.
pub fn place(top: &str, files: &[&str]) -> Vec<String> {
    let whole: Vec<String> = files.iter().map(|file| format!("/{top}/{file}")).collect();
    // ASCII case only, so that a position in one is a position in the other.
    let lower: Vec<String> = whole.iter().map(|file| file.to_ascii_lowercase()).collect();
    let inside = top.len() + 1;
    let roots_by = |sign: fn(&str) -> Option<usize>| -> BTreeSet<&str> {
        lower.iter().filter_map(|file| Some(&file[..sign(file)?])).collect()
    };
    let (sure_roots, likely_roots) = (roots_by(sure_root), roots_by(likely_root));
    // Mir finds its art from where the map is, so several clients side by side are best left apart.
    let mir_roots = roots_by(|file| file.ends_with(".map").then(|| mir_root(file))?);

    let wanted = |at: usize| {
        let (file, spelled) = (&lower[at], &whole[at]);
        let deepest = |roots: &BTreeSet<&str>| {
            let ends = file.rmatch_indices('/').map(|(end, _)| end);
            ends.take_while(|&end| end >= inside).find(|&end| roots.contains(&file[..end]))
        };
        if let Some(map) = terrain_map_of(spelled).filter(|_| !file.contains(SURE_SIGNS[0])) {
            return format!("World/Maps/{map}/{}", path::split(spelled).1);
        }
        let root = match path::stem_and_extension(file).1 {
            "blp" | "trs" | "dbc" | "wdt" | "wdl" | "adt" | "json" => sure_root(file)
                .or_else(|| deepest(&sure_roots))
                .or_else(|| likely_root(file))
                .or_else(|| deepest(&likely_roots)),
            _ => mir_root(file).or_else(|| deepest(&mir_roots)).filter(|_| mir_roots.len() <= 1),
        };
        spelled[root.unwrap_or(inside) + 1..].to_owned()
    };
    settle(files, (0..files.len()).map(wanted).collect())
}

/// Moves the files that can go where they are `wanted`. A terrain map moves whole or not at all, so that two copies
/// of it never mix.
fn settle(files: &[&str], mut wanted: Vec<String>) -> Vec<String> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_cached_key(|&at| {
        let is_loose_map = terrain_map_of(files[at]).is_some() && !files[at].ends_with(&wanted[at]);
        (files[at] != wanted[at], is_loose_map, files[at].matches('/').count(), std::cmp::Reverse(files[at]))
    });
    let mut owners = BTreeMap::new();
    for at in order {
        let claim = if terrain_map_of(files[at]).is_some() { path::split(&wanted[at]).0 } else { &wanted[at] };
        let folder = path::normalize(path::split(files[at]).0);
        if *owners.entry(path::normalize(claim)).or_insert_with(|| folder.clone()) != folder {
            wanted[at] = files[at].to_owned();
        }
    }
    wanted
}

// Each of these gives the length of the root in a lower-case path that starts with a slash.

fn sure_root(file: &str) -> Option<usize> {
    SURE_SIGNS.iter().find_map(|sign| file.rfind(sign))
}

fn likely_root(file: &str) -> Option<usize> {
    LIKELY_SIGNS.iter().find_map(|sign| file.find(sign))
}

fn mir_root(file: &str) -> Option<usize> {
    file.rfind(match path::stem_and_extension(file).1 {
        "map" => "/map/",
        "txt" => "/envir/",
        _ => "/data/",
    })
}

/// The name of the terrain map that a file belongs to.
pub fn terrain_map_of(file: &str) -> Option<&str> {
    let (stem, extension) = path::stem_and_extension(file);
    match extension.to_ascii_lowercase().as_str() {
        "wdt" | "wdl" => Some(stem),
        "json" => Some(path::stem_and_extension(stem).0),
        // Later clients split a tile into files that end in `_tex0` and the like.
        "adt" => Some(kinds::tile_of_stem(stem).or_else(|| kinds::tile_of_stem(stem.rsplit_once('_')?.0))?.0),
        _ => None,
    }
    .filter(|name| !name.is_empty())
}
