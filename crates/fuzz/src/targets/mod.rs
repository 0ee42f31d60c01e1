//! What is fuzzed. Seeds are cut from the demo worlds; the parsers' tests lend those of the forms that the demo lacks.

mod archives;
#[path = "../../../formats/tests/wow/build.rs"]
#[expect(dead_code, reason = "the parsers' tests use the rest")]
mod build;
#[path = "../../../formats/tests/wow/drawable.rs"]
mod drawable;
mod heightmaps;
mod mir;
#[path = "../../../formats/tests/mir/build/mod.rs"]
mod mir_build;
mod terrain;
mod text;
mod worlds;

use crate::seed::{Site, Target};

pub fn all(site: Site) -> Vec<Target> {
    let groups: [fn(Site) -> Vec<Target>; _] =
        [terrain::targets, mir::targets, text::targets, archives::targets, heightmaps::targets, worlds::targets];
    groups.into_iter().flat_map(|targets| targets(site)).collect()
}
