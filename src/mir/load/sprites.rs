//! The decoded images in memory. Asking for one is what loads it, and what keeps it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use realmview_formats::Problem;
use realmview_formats::mir::{Art, Shape};
use realmview_worker::mir::{self as jobs, Detail};
use rustc_hash::FxHashMap;

use super::{Libraries, Source};
use crate::mir::display::Bitmap;
use crate::stream::Task;

/// Images that no view has asked for lately leave when all together pass this.
const BUDGET_BYTES: usize = 96 << 20;
/// A view that needs more than this gets no more.
const MOST_BYTES: usize = 512 << 20;
const BYTES_AN_ENTRY: usize = 128;
const PARALLEL_BATCHES: usize = 8;
/// Few enough that the picture fills in as they arrive.
const IMAGES_A_BATCH: usize = 96;

#[derive(Debug, Clone)]
pub struct Sprite {
    pub shape: Shape,
    pub bitmap: Rc<Bitmap>,
}

#[derive(Debug, Clone)]
pub enum Lookup {
    Loading,
    /// Missing, empty or broken.
    Absent,
    Ready(Sprite),
}

impl Lookup {
    pub fn ready(self) -> Option<Sprite> {
        if let Self::Ready(sprite) = self { Some(sprite) } else { None }
    }

    fn bytes(&self) -> usize {
        BYTES_AN_ENTRY + if let Self::Ready(sprite) = self { sprite.bitmap.rgba.len() } else { 0 }
    }
}

type Key = (Detail, Source, u32);

struct Entry {
    state: Lookup,
    last_asked: u32,
}

struct Batch {
    keys: Vec<Key>,
    task: Task<Vec<Option<jobs::Sprite>>>,
}

pub struct Sprites {
    libraries: Rc<Libraries>,
    entries: FxHashMap<Key, Entry>,
    bytes: usize,
    /// Counts ticks.
    now: u32,
    unknown: BTreeMap<(Detail, Source), BTreeSet<u32>>,
    batches: Vec<Batch>,
    waits: u32,
}

impl Sprites {
    pub fn new(libraries: Rc<Libraries>) -> Self {
        let (entries, unknown, batches) = Default::default();
        Self { libraries, entries, bytes: 0, now: 0, unknown, batches, waits: 0 }
    }

    /// Starts a tick, and takes in what has arrived.
    pub fn begin(&mut self) {
        (self.now, self.waits) = (self.now + 1, 0);
        for mut batch in std::mem::take(&mut self.batches) {
            let Some(sprites) = batch.task.take() else {
                self.batches.push(batch);
                continue;
            };
            self.forget(&batch.keys);
            for (key, sprite) in batch.keys.into_iter().zip(sprites) {
                self.accept(key, sprite);
            }
        }
    }

    fn accept(&mut self, key @ (detail, source, image): Key, sprite: Option<jobs::Sprite>) {
        let Some(sprite) = sprite else { return self.insert(key, Lookup::Absent) };
        let shape = sprite.shape;
        for (detail, rgba) in sprite.into_details(detail) {
            if !self.entries.contains_key(&(detail, source, image)) {
                let bitmap = Bitmap::new(detail.texels(shape.size()), rgba);
                self.insert((detail, source, image), Lookup::Ready(Sprite { shape, bitmap }));
            }
        }
    }

    pub fn get(&mut self, source: Source, image: u32, detail: Detail) -> Lookup {
        let state = match self.entries.get_mut(&(detail, source, image)) {
            Some(entry) => {
                entry.last_asked = self.now;
                entry.state.clone()
            }
            None if self.bytes > MOST_BYTES => Lookup::Absent,
            None => {
                self.unknown.entry((detail, source)).or_default().insert(image);
                Lookup::Loading
            }
        };
        self.waits += u32::from(matches!(state, Lookup::Loading));
        state
    }

    pub fn art(&mut self, art: Art, detail: Detail) -> Lookup {
        self.get(Source::Map(art.library), art.image, detail)
    }

    /// A full image if it happens to be here.
    pub fn peek(&self, source: Source, image: u32) -> Option<Sprite> {
        self.entries.get(&(Detail::FULL, source, image))?.state.clone().ready()
    }

    /// How many times this tick has been told that an image is loading.
    pub fn waits(&self) -> u32 {
        self.waits
    }

    /// Ends a tick: gives up the loads that it did not ask for, and starts the next. Tells how many are under way.
    pub fn finish(&mut self) -> u32 {
        let is_wanted = |batch: &Batch| batch.keys.iter().any(|key| self.entries[key].last_asked == self.now);
        let (wanted, given_up): (Vec<_>, Vec<_>) = std::mem::take(&mut self.batches).into_iter().partition(is_wanted);
        self.batches = wanted;
        given_up.iter().for_each(|batch| self.forget(&batch.keys));

        let mut queued = 0;
        for ((detail, source), images) in std::mem::take(&mut self.unknown) {
            for images in Vec::from_iter(images).chunks(IMAGES_A_BATCH) {
                // Mere shapes are of images out of sight, and wait until the picture is whole.
                let is_urgent = detail != Detail::Shape || self.batches.iter().all(|batch| batch.keys[0].0 == detail);
                if is_urgent && self.batches.len() < PARALLEL_BATCHES {
                    self.start(detail, source, images);
                } else {
                    queued += 1;
                }
            }
        }
        self.evict();
        self.batches.len() as u32 + queued
    }

    fn start(&mut self, detail: Detail, source: Source, images: &[u32]) {
        let keys: Vec<Key> = images.iter().map(|image| (detail, source, *image)).collect();
        keys.iter().for_each(|key| self.insert(*key, Lookup::Loading));
        let (libraries, images) = (Rc::clone(&self.libraries), images.to_vec());
        let task = self.libraries.loader.spawn(async move { libraries.images(source, images, detail).await });
        self.batches.push(Batch { keys, task });
    }

    fn insert(&mut self, key: Key, state: Lookup) {
        self.bytes += state.bytes();
        self.entries.insert(key, Entry { state, last_asked: self.now });
    }

    fn forget(&mut self, keys: &[Key]) {
        for entry in keys.iter().filter_map(|key| self.entries.remove(key)) {
            self.bytes -= entry.state.bytes();
        }
    }

    fn evict(&mut self) {
        if self.bytes <= BUDGET_BYTES {
            return;
        }
        let is_spare = |entry: &Entry| entry.last_asked != self.now && !matches!(entry.state, Lookup::Loading);
        let mut spares: Vec<_> = self
            .entries
            .iter()
            .filter(|(_, entry)| is_spare(entry))
            .map(|(key, entry)| (entry.last_asked, *key))
            .collect();
        spares.sort_unstable_by_key(|(last_asked, _)| *last_asked);
        // Well under the budget, so that this does not run on every tick.
        for (_, key) in spares {
            if self.bytes > BUDGET_BYTES / 4 * 3 {
                self.forget(&[key]);
            }
        }
        if self.bytes > MOST_BYTES {
            let message = "needs over 512 MB of images for one view, so some are left out";
            let fix = "Zoom in, or check that the libraries belong to this map.";
            self.libraries.problems.report(Problem::error("over-limit", &self.libraries.finder.map_path, message, fix));
        }
    }
}
