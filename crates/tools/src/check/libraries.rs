//! Whether the images that Mir maps draw are there, and decode. A library that many maps share is read once.

use std::collections::BTreeMap;

use realmview_formats::Problem;
use realmview_formats::mir::problems;
use realmview_worker::{FileRef, LoadError};

use crate::usage::Findings;
use crate::usage::library::{LibraryUse, Stored};
use crate::usage::mir::{Images, MirUse, at_cell};
use crate::{Crew, Data};

struct Flaws {
    count: u32,
    /// Why an image is broken; `None` for an empty slot.
    images: BTreeMap<u32, Option<String>>,
}

pub async fn check(crew: &impl Crew, maps: &[MirUse]) -> Vec<Problem> {
    let libraries = LibraryUse::of_all(maps);
    let flaws =
        crew.each("Libraries", &libraries, async |data: &dyn Data, it: &LibraryUse| flaws(data, it).await).await;
    let flaws: BTreeMap<_, _> = libraries.iter().map(|library| &library.files.images.path).zip(flaws).collect();
    let of_map = |map: &MirUse| {
        let mut findings = Findings::of_map(&map.map.name);
        for (files, images) in &map.libraries {
            match &flaws[&files.images.path] {
                Ok(flaws) => flaws.tell(&files.images, images, &mut findings),
                Err(error) => findings.report(at_cell(error.clone().into(), images.values().copied().flatten().next())),
            }
        }
        findings.list
    };
    maps.iter().flat_map(of_map).collect()
}

async fn flaws(data: &dyn Data, library: &LibraryUse) -> Result<Flaws, LoadError> {
    let mut images = BTreeMap::new();
    let note = |slots: &[u32], stored: Stored| match stored {
        Ok(Some(_)) => {}
        flawed => images.extend(slots.iter().map(|slot| (*slot, flawed.clone().err()))),
    };
    let count = library.read(data, note).await?.count;
    Ok(Flaws { count, images })
}

impl Flaws {
    fn tell(&self, file: &FileRef, used: &Images, findings: &mut Findings) {
        if let Some((_, cell)) = used.range(self.count..).next() {
            findings.report(at_cell(problems::image_out_of_range(&file.path, self.count), *cell));
        }
        let flawed = || used.iter().filter_map(|(image, cell)| Some((*image, *cell, self.images.get(image)?.as_ref())));
        let broken = flawed().filter_map(|(image, cell, cause)| Some((image, cell, cause?)));
        for ((image, cell, cause), earlier) in broken.zip(0..) {
            findings.report(at_cell(file.unreadable(problems::broken_image(image, cause, earlier)).into(), cell));
        }
        let mut empty = flawed().filter(|(.., cause)| cause.is_none());
        if let Some((image, cell, _)) = empty.next() {
            let message = match empty.count() {
                0 => format!("has nothing in slot {image}, which the map draws"),
                more => format!("has nothing in slot {image} and {more} more that the map draws"),
            };
            let fix = "If art is lacking there, use a fuller library. The missing-images overlay shows the cells.";
            findings.report(at_cell(Problem::warning("empty-image", &file.path, message, fix), cell));
        }
    }
}
