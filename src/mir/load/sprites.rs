//! The decoded images in memory. Asking for one is what loads it, and what keeps it.

use std::rc::Rc;

use realmview_formats::Problem;
use realmview_formats::mir::{Art, Shape};
use realmview_worker::mir::{self as jobs, Detail};
use realmview_worker::order::sort_by_key;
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

/// Which images load first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Now,
    Soon,
    /// Only while nothing else is loading.
    Last,
}

/// Images that can share a batch.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    urgency: Urgency,
    detail: Detail,
    source: Source,
}

impl Kind {
    /// The ground's libraries have the lowest numbers, and the map comes before its actors.
    fn rank(self) -> u64 {
        let number = if let Source::Map(library) = self.source { library.number() } else { u16::MAX };
        (self.urgency as u64) << 16 | u64::from(number)
    }
}

type Key = (Detail, Source, u32);

struct Entry {
    state: Lookup,
    last_asked: u32,
}

struct Batch {
    urgency: Urgency,
    keys: Vec<Key>,
    task: Task<Vec<Option<jobs::Sprite>>>,
}

pub struct Sprites {
    libraries: Rc<Libraries>,
    entries: FxHashMap<Key, Entry>,
    bytes: usize,
    /// Counts ticks.
    now: u32,
    unknown: Vec<(Kind, Vec<u32>)>,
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
        self.ask(Kind { urgency: Urgency::Now, detail, source }, image)
    }

    /// Reads no more than the image's header.
    pub fn shape(&mut self, art: Art, urgency: Urgency) -> Option<Shape> {
        let source = Source::Map(art.library);
        match self.entries.get(&(Detail::FULL, source, art.image)).map(|entry| &entry.state) {
            Some(Lookup::Ready(sprite)) => Some(sprite.shape),
            Some(Lookup::Absent) => None,
            _ => self.ask(Kind { urgency, detail: Detail::Shape, source }, art.image).ready().map(|it| it.shape),
        }
    }

    fn ask(&mut self, kind @ Kind { detail, source, .. }: Kind, image: u32) -> Lookup {
        let state = match self.entries.get_mut(&(detail, source, image)) {
            Some(entry) => {
                entry.last_asked = self.now;
                entry.state.clone()
            }
            None if self.bytes > MOST_BYTES => Lookup::Absent,
            None => {
                match self.unknown.iter_mut().find(|(other, _)| *other == kind) {
                    Some((_, images)) => images.push(image),
                    None => self.unknown.push((kind, vec![image])),
                }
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

        let (mut queued, mut unknown) = (0, std::mem::take(&mut self.unknown));
        sort_by_key(&mut unknown, |(kind, _)| kind.rank());
        for (kind, mut images) in unknown {
            // The same image can have been asked for with another urgency.
            images.retain(|image| !self.entries.contains_key(&(kind.detail, kind.source, *image)));
            sort_by_key(&mut images, |image| (*image).into());
            images.dedup();
            for images in images.chunks(IMAGES_A_BATCH) {
                let is_due = kind.urgency != Urgency::Last || self.batches.iter().all(|it| it.urgency == Urgency::Last);
                if is_due && self.batches.len() < PARALLEL_BATCHES {
                    self.start(kind, images);
                } else {
                    queued += 1;
                }
            }
        }
        self.evict();
        self.batches.len() as u32 + queued
    }

    fn start(&mut self, Kind { urgency, detail, source }: Kind, images: &[u32]) {
        let keys: Vec<Key> = images.iter().map(|image| (detail, source, *image)).collect();
        keys.iter().for_each(|key| self.insert(*key, Lookup::Loading));
        let (libraries, images) = (Rc::clone(&self.libraries), images.to_vec());
        let task = self.libraries.loader.spawn(async move { libraries.images(source, images, detail).await });
        self.batches.push(Batch { urgency, keys, task });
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
        sort_by_key(&mut spares, |(last_asked, _)| (*last_asked).into());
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
