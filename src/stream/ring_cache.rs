//! Which tiles are kept, which load next and which are given up. A pure state machine.
//!
//! The scene says which tiles it wants. Those are active and never leave. Of the others, the most recently wanted
//! stay, within a count and a byte budget.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey {
    /// 0 is the finest.
    pub level: u8,
    pub x: i32,
    pub y: i32,
}

impl TileKey {
    pub const fn finest(x: i32, y: i32) -> Self {
        Self { level: 0, x, y }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub spare_tiles: usize,
    pub spare_bytes: usize,
    /// Few enough that the nearest tiles get the bandwidth.
    pub parallel_loads: usize,
}

/// How a load ended.
pub enum Loaded<T> {
    Ready { tile: T, bytes: usize },
    Failed,
}

enum State<T, L> {
    Queued,
    /// Dropping `L` is what aborts the request.
    Loading(L),
    Done(Loaded<T>),
}

struct Entry<T, L> {
    state: State<T, L>,
    last_wanted: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TileStatus {
    Active,
    Cached,
    Loading,
    Failed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TileCounts {
    pub active: u32,
    pub cached: u32,
    pub loading: u32,
    pub failed: u32,
}

/// Holds tiles `T`, and a handle `L` for each load under way.
pub struct RingCache<T, L> {
    pub limits: Limits,
    entries: BTreeMap<TileKey, Entry<T, L>>,
    wanted: Vec<TileKey>,
    /// Counts calls of `want`.
    now: u64,
    hits: u32,
}

impl<T, L> RingCache<T, L> {
    pub fn new(limits: Limits) -> Self {
        Self { limits, entries: BTreeMap::new(), wanted: Vec::new(), now: 0, hits: 0 }
    }

    /// Makes `wanted` the active tiles, to be loaded in that order.
    ///
    /// Other loads are aborted, and other failures forgotten, unless `is_close` says that the tile may be wanted again
    /// in a moment: a camera that wavers on a border must not start the same request over and over.
    pub fn want(&mut self, wanted: Vec<TileKey>, is_close: impl Fn(TileKey) -> bool) {
        self.now += 1;
        let now = self.now;
        for &key in &wanted {
            let entry = self.entries.entry(key).or_insert(Entry { state: State::Queued, last_wanted: now });
            if entry.last_wanted + 1 < now && matches!(entry.state, State::Done(Loaded::Ready { .. })) {
                self.hits += 1;
            }
            entry.last_wanted = now;
        }
        self.wanted = wanted;
        self.entries.retain(|&key, entry| match entry.state {
            _ if entry.last_wanted == now => true,
            State::Queued => false,
            State::Loading(_) | State::Done(Loaded::Failed) => is_close(key),
            State::Done(Loaded::Ready { .. }) => true,
        });
        self.evict();
    }

    /// Takes in the loads that `poll` finds ended, and tells whether any did.
    pub fn collect(&mut self, mut poll: impl FnMut(TileKey, &mut L) -> Option<Loaded<T>>) -> bool {
        let mut ended = false;
        for (&key, entry) in &mut self.entries {
            if let State::Loading(load) = &mut entry.state
                && let Some(loaded) = poll(key, load)
            {
                (entry.state, ended) = (State::Done(loaded), true);
            }
        }
        self.evict();
        ended
    }

    /// Has `load` begin as many of the wanted tiles as there is room for.
    pub fn start(&mut self, mut load: impl FnMut(TileKey) -> L) {
        let is_under_way =
            |entry: &&Entry<T, L>| entry.last_wanted == self.now && matches!(entry.state, State::Loading(_));
        let mut under_way = self.entries.values().filter(is_under_way).count();
        for key in &self.wanted {
            let Some(entry) = self.entries.get_mut(key) else { continue };
            if under_way < self.limits.parallel_loads && matches!(entry.state, State::Queued) {
                entry.state = State::Loading(load(*key));
                under_way += 1;
            }
        }
    }

    fn evict(&mut self) {
        loop {
            let spares = self.entries.iter().filter_map(|(&key, entry)| match entry.state {
                State::Done(Loaded::Ready { bytes, .. }) if entry.last_wanted != self.now => {
                    Some((entry.last_wanted, key, bytes))
                }
                _ => None,
            });
            let bytes: u64 = spares.clone().map(|(.., bytes)| bytes as u64).sum();
            let fits = spares.clone().count() <= self.limits.spare_tiles && bytes <= self.limits.spare_bytes as u64;
            match spares.min() {
                Some((_, oldest, _)) if !fits => self.entries.remove(&oldest),
                _ => return,
            };
        }
    }

    /// An active or cached tile.
    pub fn get(&self, key: TileKey) -> Option<&T> {
        match &self.entries.get(&key)?.state {
            State::Done(Loaded::Ready { tile, .. }) => Some(tile),
            _ => None,
        }
    }

    /// The wanted tiles that have loaded, in the order in which they were wanted.
    pub fn active(&self) -> impl Iterator<Item = (TileKey, &T)> {
        self.wanted.iter().filter_map(|&key| Some((key, self.get(key)?)))
    }

    pub fn statuses(&self) -> impl Iterator<Item = (TileKey, TileStatus)> {
        self.entries.iter().map(|(&key, entry)| {
            let status = match entry.state {
                State::Queued | State::Loading(_) => TileStatus::Loading,
                State::Done(Loaded::Failed) => TileStatus::Failed,
                State::Done(_) if entry.last_wanted == self.now => TileStatus::Active,
                State::Done(_) => TileStatus::Cached,
            };
            (key, status)
        })
    }

    pub fn counts(&self) -> TileCounts {
        let mut counts = TileCounts::default();
        for (_, status) in self.statuses() {
            *match status {
                TileStatus::Active => &mut counts.active,
                TileStatus::Cached => &mut counts.cached,
                TileStatus::Loading => &mut counts.loading,
                TileStatus::Failed => &mut counts.failed,
            } += 1;
        }
        counts
    }

    /// How many wanted tiles have neither loaded nor failed.
    pub fn pending(&self) -> u32 {
        let is_pending = |entry: &&Entry<T, L>| entry.last_wanted == self.now && !matches!(entry.state, State::Done(_));
        self.entries.values().filter(is_pending).count() as u32
    }

    /// How often a tile was wanted again while it was still cached.
    pub fn hits(&self) -> u32 {
        self.hits
    }
}
