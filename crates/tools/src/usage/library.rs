use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::try_join_all;
use realmview_formats::mir::{Library, Span};
use realmview_worker::mir::{LibraryFiles, LibraryJob, SLOTS_PER_TABLE_PAGE, TableJob, read_images};
use realmview_worker::{Job, LoadError};

use super::mir::MirUse;
use crate::Data;

const IMAGES_A_READ: usize = 256;

/// A library, with the images that any of the maps use.
pub struct LibraryUse {
    pub files: LibraryFiles,
    images: BTreeSet<u32>,
}

/// An image as it is stored, `None` for an empty slot, or why it is unreadable.
pub type Stored = Result<Option<Vec<u8>>, String>;

impl LibraryUse {
    pub fn of_all(maps: &[MirUse]) -> Vec<Self> {
        let mut libraries = BTreeMap::new();
        for (files, images) in maps.iter().flat_map(|map| &map.libraries) {
            let unused = || Self { files: files.clone(), images: BTreeSet::new() };
            libraries.entry(&files.images.path).or_insert_with(unused).images.extend(images.keys());
        }
        libraries.into_values().collect()
    }

    /// Gives `take` each image in use for which the library has a slot. One that several slots share comes once.
    pub async fn read(&self, data: &dyn Data, mut take: impl FnMut(&[u32], Stored)) -> Result<Library, LoadError> {
        let (library, _) = LibraryJob(self.files.clone()).run(data).await?;
        let images = || self.images.range(..library.count).copied();
        let pages: BTreeSet<u32> = images().map(|image| image / SLOTS_PER_TABLE_PAGE).collect();
        let table = |&page| TableJob { files: self.files.clone(), library: library.clone(), page }.run(data);
        let tables: BTreeMap<_, _> = pages.iter().zip(try_join_all(pages.iter().map(table)).await?).collect();
        let span = |image: u32| tables[&(image / SLOTS_PER_TABLE_PAGE)][(image % SLOTS_PER_TABLE_PAGE) as usize];

        let (mut filled, empty): (Vec<u32>, Vec<u32>) = images().partition(|image| span(*image).length > 0);
        take(&empty, Ok(None));
        filled.sort_by_key(|image| span(*image).at);
        let sharing: Vec<&[u32]> = filled.chunk_by(|a, b| span(*a).at == span(*b).at).collect();
        let (file, mut unread, mut stored_bytes) = (&self.files.images, sharing.as_slice(), 0);
        while !unread.is_empty() {
            let spans: Vec<Span> = unread.iter().take(IMAGES_A_READ).map(|slots| span(slots[0])).collect();
            let decode = |bytes: &[u8]| Ok(library.stored_image(bytes)?.map(<[u8]>::to_vec));
            let bytes_of = |image: &Option<Vec<u8>>| image.as_ref().map_or(0, Vec::len);
            let read = read_images(data, file, &spans, decode, bytes_of).await?;
            stored_bytes += read.iter().flatten().map(bytes_of).sum::<usize>() as u64;
            // A small file could otherwise hold terabytes.
            if stored_bytes / 2 > file.size {
                return Err(file.unreadable("has images whose stored lengths overlap"));
            }
            let (slots, rest) = unread.split_at(read.len());
            slots.iter().zip(read).for_each(|(slots, stored)| take(slots, stored));
            unread = rest;
        }
        Ok(library)
    }
}
