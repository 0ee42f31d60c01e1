//! The ring cache, driven as a scene drives it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use realmview::stream::{Limits, Loaded, RingCache, TileCounts, TileKey};

type UnderWay = Rc<RefCell<BTreeSet<TileKey>>>;

/// Leaves the set when it is dropped, as a request is aborted.
struct Request(TileKey, UnderWay);

impl Drop for Request {
    fn drop(&mut self) {
        self.1.borrow_mut().remove(&self.0);
    }
}

struct World {
    cache: RingCache<TileKey, Request>,
    under_way: UnderWay,
    started: Vec<TileKey>,
}

const TILE_BYTES: usize = 10;
const LIMITS: Limits = Limits { spare_tiles: 16, spare_bytes: usize::MAX, parallel_loads: 3 };

fn ring(x: i32, y: i32) -> Vec<TileKey> {
    let mut ring: Vec<_> = (0..9).map(|at| TileKey::finest(x + at % 3 - 1, y + at / 3 - 1)).collect();
    ring.sort_by_key(|key| (key.x - x).abs() + (key.y - y).abs());
    ring
}

impl World {
    fn new(limits: Limits) -> Self {
        Self { cache: RingCache::new(limits), under_way: UnderWay::default(), started: Vec::new() }
    }

    fn step(&mut self, outcome: impl Fn(TileKey) -> Option<bool>) {
        let poll = |key, _: &mut Request| {
            outcome(key).map(|ok| if ok { Loaded::Ready { tile: key, bytes: TILE_BYTES } } else { Loaded::Failed })
        };
        self.cache.collect(poll);
        self.cache.start(|key| {
            assert!(self.under_way.borrow_mut().insert(key), "{key:?} is being loaded twice");
            self.started.push(key);
            Request(key, Rc::clone(&self.under_way))
        });
    }

    fn settle_at(&mut self, x: i32, y: i32) {
        self.cache.want(ring(x, y), |_| false);
        while self.cache.pending() > 0 {
            self.step(|_| Some(true));
        }
    }
}

#[test]
fn tiles_load_in_the_order_wanted_and_a_few_at_a_time() {
    let mut world = World::new(LIMITS);
    world.cache.want(ring(0, 0), |_| false);
    world.step(|_| None);
    world.step(|_| None);
    assert_eq!(world.started, ring(0, 0)[..3]);
    world.settle_at(0, 0);
    assert_eq!(world.started, ring(0, 0));
}

#[test]
fn coming_back_loads_nothing_until_the_oldest_have_left() {
    let mut world = World::new(LIMITS);
    (0..=5).chain((0..5).rev()).for_each(|x| world.settle_at(x, 0));
    assert_eq!((world.started.len(), world.cache.hits()), (24, 15));

    world.settle_at(0, 1);
    assert_eq!(world.cache.counts(), TileCounts { active: 9, cached: 16, loading: 0, failed: 0 });
    let left_of_column = |x| (-1..=1).filter(|&y| world.cache.get(TileKey::finest(x, y)).is_some()).count();
    assert_eq!([5, 6].map(left_of_column), [3, 1]);
}

#[test]
fn loads_left_behind_are_aborted_unless_they_are_close() {
    let mut world = World::new(LIMITS);
    world.cache.want(ring(0, 0), |_| false);
    world.step(|_| None);
    world.cache.want(ring(9, 9), |key| key == TileKey::finest(0, 0));
    assert_eq!(*world.under_way.borrow(), BTreeSet::from([TileKey::finest(0, 0)]));
    world.step(|_| None);
    assert_eq!(world.under_way.borrow().len(), 4, "a lingering load takes no wanted tile's turn");
}

#[test]
fn a_failed_tile_is_tried_again_only_after_the_camera_has_left() {
    let (mut world, broken) = (World::new(LIMITS), TileKey::finest(0, 0));
    let tries = |world: &World| world.started.iter().filter(|&&key| key == broken).count();
    world.cache.want(ring(0, 0), |_| false);
    (0..9).for_each(|_| world.step(|key| Some(key != broken)));
    world.settle_at(0, 0);
    assert_eq!((tries(&world), world.cache.counts().failed), (1, 1));
    world.settle_at(5, 0);
    world.settle_at(0, 0);
    assert_eq!((tries(&world), world.cache.counts().failed), (2, 0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_walk_stays_bounded_and_keeps_what_is_active(
        walk in prop::collection::vec((-1..=1, -1..=1, any::<u8>()), 1..120),
        spare_bytes in 0..300_usize,
    ) {
        let mut world = World::new(Limits { spare_bytes, ..LIMITS });
        let (mut x, mut y) = (0, 0);
        for (east, south, luck) in walk {
            (x, y) = (x + east, y + south);
            let held: Vec<_> = ring(x, y).into_iter().filter(|&key| world.cache.get(key).is_some()).collect();
            world.started.clear();
            world.cache.want(ring(x, y), |key| (key.x - x).abs().max((key.y - y).abs()) <= 2);
            world.step(|key| (luck >> ((key.x + key.y) & 3) & 1 == 1).then_some(luck < 230));

            prop_assert!(held.iter().all(|key| world.cache.get(*key) == Some(key) && !world.started.contains(key)));
            let counts = world.cache.counts();
            prop_assert!(counts.cached as usize <= 16.min(spare_bytes / TILE_BYTES));
            prop_assert!(counts.active + counts.loading + counts.failed <= 25);
        }
    }
}
