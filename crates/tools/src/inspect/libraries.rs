//! A page of a Mir library's images. Only their own bytes are read, and the part of the table that leads to them.

use std::collections::{BTreeMap, btree_map::Entry};

use realmview_formats::mir::{Container, Image, Library, Span};
use realmview_formats::path;
use realmview_worker::mir::{LibraryFiles, LibraryJob, library_in, read_images};
use realmview_worker::{Failure, Job, LoadError, Picture};
use serde::{Deserialize, Serialize};

use crate::{Data, Progress, Tool};

/// Many, since the next image can lie beyond a hundred thousand empty slots.
const SLOTS_A_READ: u32 = 16 << 10;

/// Whether a file of this name holds a library's images.
pub fn is_library(file: &str) -> bool {
    let extension = path::stem_and_extension(file).1;
    Container::ALL.iter().any(|container| container.extensions().0.eq_ignore_ascii_case(extension))
}

#[derive(Serialize, Deserialize)]
pub struct BrowseLibrary {
    pub file: String,
    /// The page starts here or, `backwards`, ends just before.
    pub from: u32,
    pub backwards: bool,
    pub count: u32,
    pub with_empty: bool,
    /// Larger images are shrunk to fit.
    pub side: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LibraryPage {
    slots: u32,
    images: Vec<LibraryImage>,
    has_earlier: bool,
    has_later: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct LibraryImage {
    index: u32,
    size: [u16; 2],
    offset: [i16; 2],
    picture: Option<Picture>,
    error: Option<String>,
}

impl Tool for BrowseLibrary {
    const NAME: &'static str = "browse-library";
    type Output = LibraryPage;

    async fn run(self, data: &dyn Data, _: Progress<'_>) -> Result<LibraryPage, LoadError> {
        let mut reader = Reader::open(data, find(data, &self.file).await?, SLOTS_A_READ).await?;
        let (total, count) = (reader.count(), self.count as usize);
        let from = self.from.min(total);
        let mut slots = if self.backwards {
            reader.scan((0..from).rev(), count, self.with_empty).await?
        } else {
            reader.scan(from..total, count, self.with_empty).await?
        };
        slots.sort_unstable();
        let images = reader.images(&slots, self.side).await?;
        let (first, end) = (slots.first().map_or(from, |it| *it), images.last().map_or(from, |it| it.index + 1));
        Ok(LibraryPage {
            slots: total,
            images,
            has_earlier: !reader.scan((0..first).rev(), 1, self.with_empty).await?.is_empty(),
            has_later: !reader.scan(end..total, 1, self.with_empty).await?.is_empty(),
        })
    }
}

async fn find(data: &dyn Data, file: &str) -> Result<LibraryFiles, LoadError> {
    let missing = |file: String| LoadError { file, failure: Failure::Missing, cause: "is missing".to_owned() };
    let (folder, name) = path::split(file);
    let mut listing = data.list(folder).await?;
    // A library of the same name in another format must not stand in for this one.
    listing.retain(|other, _| *other == name.to_lowercase() || !is_library(other));
    library_in(&listing, path::stem_and_extension(name).0).ok_or_else(|| missing(file.to_owned()))?.map_err(missing)
}

pub struct Reader<'a> {
    data: &'a dyn Data,
    files: LibraryFiles,
    library: Library,
    slots_a_read: u32,
    /// The parts that have been read, by their first slot.
    table: BTreeMap<u32, Vec<Span>>,
    /// By position in the file.
    is_stub: BTreeMap<u32, bool>,
}

impl<'a> Reader<'a> {
    pub async fn open(data: &'a dyn Data, files: LibraryFiles, slots_a_read: u32) -> Result<Self, LoadError> {
        let (library, _) = LibraryJob(files.clone()).run(data).await?;
        Ok(Self { data, files, library, slots_a_read, table: BTreeMap::new(), is_stub: BTreeMap::new() })
    }

    pub fn count(&self) -> u32 {
        self.library.count
    }

    async fn span(&mut self, slot: u32) -> Result<Span, LoadError> {
        let first = slot - slot % self.slots_a_read;
        let spans = match self.table.entry(first) {
            Entry::Occupied(spans) => spans.into_mut(),
            Entry::Vacant(place) => {
                let file = self.files.index.as_ref().unwrap_or(&self.files.images);
                let range = self.library.table_range(first..first + self.slots_a_read);
                place.insert(self.library.spans(&self.data.read(file, Some(range)).await?))
            }
        };
        Ok(spans.get((slot - first) as usize).copied().unwrap_or_default())
    }

    /// A library that was cut down points all its empty slots at one stub, whose length the table cannot show.
    async fn holds_art(&mut self, slot: u32) -> Result<bool, LoadError> {
        let span = self.span(slot).await?;
        if !(span.may_hold_art() && span.is_guess) {
            return Ok(span.may_hold_art());
        }
        if !self.is_stub.contains_key(&span.at) {
            let range = span.at.into()..u64::from(span.at) + u64::from(self.library.shape_bytes());
            let shape = self.library.shape(&self.data.read(&self.files.images, Some(range)).await?);
            self.is_stub.insert(span.at, matches!(shape, Ok(None)));
        }
        Ok(!self.is_stub[&span.at])
    }

    /// The first `count` of `slots` that are worth showing.
    async fn scan(
        &mut self,
        mut slots: impl Iterator<Item = u32>,
        count: usize,
        with_empty: bool,
    ) -> Result<Vec<u32>, LoadError> {
        let mut found = Vec::new();
        while found.len() < count
            && let Some(slot) = slots.next()
        {
            if with_empty || self.holds_art(slot).await? {
                found.push(slot);
            }
        }
        Ok(found)
    }

    /// Huge images end the list early.
    pub async fn images(&mut self, slots: &[u32], side: u32) -> Result<Vec<LibraryImage>, LoadError> {
        let mut spans = Vec::new();
        for &slot in slots {
            spans.push(self.span(slot).await?);
        }
        let stored: Vec<Span> = spans.iter().copied().filter(|span| span.length > 0).collect();
        let decode = |bytes: &[u8]| Ok(self.library.image(bytes)?.map(|it| shrunk(&it, side)).unwrap_or_default());
        let bytes_of = |image: &LibraryImage| image.picture.as_ref().map_or(0, |picture| picture.rgba.len());
        let mut decoded = read_images(self.data, &self.files.images, &stored, decode, bytes_of).await?.into_iter();
        let next = |(&index, span): (&u32, Span)| {
            let image = if span.length > 0 { decoded.next()? } else { Ok(LibraryImage::default()) };
            let image = image.unwrap_or_else(|cause| LibraryImage { error: Some(cause), ..LibraryImage::default() });
            Some(LibraryImage { index, ..image })
        };
        Ok(slots.iter().zip(spans).map_while(next).collect())
    }
}

/// By leaving pixels out, which keeps pixel art crisp.
fn shrunk(Image { shape, rgba }: &Image, side: u32) -> LibraryImage {
    let size = [shape.width, shape.height];
    let step = u32::from(shape.width.max(shape.height)).div_ceil(side.max(1)).max(1);
    let [width, height] = size.map(|pixels| u32::from(pixels).div_ceil(step));
    let rows = rgba.chunks(usize::from(shape.width).max(1)).step_by(step as usize);
    let rgba = rows.flat_map(|row| row.iter().step_by(step as usize)).flatten().copied().collect();
    let picture = (width > 0 && height > 0).then_some(Picture { width, height, rgba });
    LibraryImage { size, offset: [shape.x, shape.y], picture, ..LibraryImage::default() }
}
