//! The overview map: which source each tile is drawn from, which way up, and at what cost.
#![cfg(test)]

#[path = "../../formats/tests/wow/build.rs"]
#[expect(dead_code, reason = "the parsers' tests use the rest")]
mod build;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use realmview_worker::terrain::overview::OverviewJob;
use realmview_worker::{Failure, FileRef, Files, Job, LoadError, Picture};

#[derive(Default)]
struct Host {
    files: BTreeMap<String, Vec<u8>>,
    asked_for: RefCell<Vec<String>>,
}

impl Host {
    fn add(&mut self, path: &str, bytes: Vec<u8>) -> FileRef {
        let file = listed(path, bytes.len() as u64);
        self.files.insert(path.into(), bytes);
        file
    }

    fn draw(&self, job: OverviewJob) -> Picture {
        job.run(self).now_or_never().unwrap().unwrap()
    }
}

impl Files for Host {
    fn read<'a>(&'a self, file: &'a FileRef, _: Option<Range<u64>>) -> LocalBoxFuture<'a, Result<Vec<u8>, LoadError>> {
        self.asked_for.borrow_mut().push(file.path.clone());
        async { self.files.get(&file.path).cloned().ok_or_else(|| file.failed(Failure::Missing, "404")) }.boxed_local()
    }

    fn decode_text(&self, _: &[u8], _: &str) -> Option<String> {
        None
    }
}

fn listed(path: &str, size: u64) -> FileRef {
    FileRef { path: path.into(), url: path.into(), size }
}

fn job(first_tile: [u8; 2], tile_count: [u8; 2], tiles: Vec<([u8; 2], FileRef)>) -> OverviewJob {
    OverviewJob {
        map_name: "Vale".into(),
        first_tile,
        tile_count,
        tiles,
        wdl: None,
        translation: None,
        minimaps: vec![],
    }
}

fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.rgba.as_chunks().0[(y * picture.width + x) as usize]
}

#[test]
fn each_tile_comes_from_its_best_source() {
    let mut host = Host::default();
    let pond = build::ChunkSpec { flags: 0x8, liquid: build::mclq(30.0), ..Default::default() };
    let tiles = [2, 3, 4].map(|x| ([x, 2], host.add(&format!("{x}.adt"), build::TileSpec::of(pond.clone()).whole())));
    let mixed = OverviewJob {
        wdl: Some(host.add("vale.wdl", build::wdl())),
        translation: Some(host.add("list", b"vale\\map2_2.blp\ta.blp\nvale\\map3_2.blp\tbroken.blp".into())),
        minimaps: vec![
            host.add("Textures/Minimap/A.BLP", build::blp([1, 0, 0], [2, 2], &[vec![10, 20, 30, 40]])),
            host.add("Textures/Minimap/broken.blp", vec![1, 2, 3]),
        ],
        ..job([2, 2], [4, 1], tiles.into())
    };
    let picture = host.draw(mixed);
    assert_eq!((picture.width, picture.height), (512, 128));
    assert_eq!(host.asked_for.borrow().iter().filter(|path| path.ends_with(".adt")).collect::<Vec<_>>(), ["4.adt"]);

    assert_eq!([[0, 0], [127, 0], [0, 127]].map(|[x, y]| pixel(&picture, x, y)[0]), [10, 20, 30], "north is up");
    let (low, high) = (pixel(&picture, 192, 8), pixel(&picture, 192, 120));
    assert!(low[1] > low[0] + 20 && high[0] > low[0] + 60, "the WDL rises from green {low:?} to pale {high:?}");
    let (water, land) = (pixel(&picture, 256 + 17, 8), pixel(&picture, 256 + 64, 64));
    assert!(water[2] > water[1] && land[1] > land[2], "the tile has a pond {water:?} in its grass {land:?}");
    assert_eq!(pixel(&picture, 450, 64), [0; 4]);
}

#[test]
fn a_whole_world_is_not_downloaded() {
    let mut host = Host::default();
    let all = || (0..64).flat_map(|y| (0..64).map(move |x| [x, y]));
    let list: String = all().map(|[x, y]| format!("vale\\map{x}_{y}.blp\t{x}_{y}.blp\n")).collect();
    let world = OverviewJob {
        translation: Some(host.add("list", list.into())),
        minimaps: all().map(|[x, y]| listed(&format!("{x}_{y}.blp"), 34_000)).collect(),
        ..job([0, 0], [64, 64], all().map(|[x, y]| ([x, y], listed(&format!("{x}_{y}.adt"), 8 << 20))).collect())
    };
    let picture = host.draw(world);
    assert_eq!(host.asked_for.take(), ["list", "31_31.adt", "31_32.adt", "32_31.adt", "32_32.adt"]);
    assert_eq!((picture.width, picture.height), (512, 512));
    assert!(picture.rgba.chunks(4).all(|pixel| pixel[3] == 255), "every tile shows that it exists");
}

#[test]
fn tiles_outside_the_rectangle_are_left_out() {
    let host = Host::default();
    for tile_count in [[0, 0], [1, 1]] {
        let picture =
            host.draw(job([5, 5], tile_count, [[4, 5], [5, 6]].map(|tile| (tile, listed("a.adt", 9))).into()));
        assert!(picture.rgba.iter().all(|&byte| byte == 0) && host.asked_for.borrow().is_empty());
    }
}
