//! Reads images from libraries. Each header and each page of positions is read once.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::join_all;
use realmview_formats::mir::{Art, FrameSet, Library, LibraryId, Span, problems};
use realmview_worker::mir::{Detail, ImagesJob, LibraryFiles, LibraryJob, SLOTS_PER_TABLE_PAGE, Sprite, TableJob};
use realmview_worker::order::sort_by_key;
use rustc_hash::FxHashMap;

use super::{Finder, Once, Source};
use crate::stream::{Loader, Problems};

pub struct Opened {
    pub files: LibraryFiles,
    pub library: Library,
    frame_set: FrameSet,
    table: RefCell<FxHashMap<u32, Once<Rc<[Span]>>>>,
    broken_images: Cell<u32>,
}

pub struct Libraries {
    pub loader: Loader,
    pub problems: Problems,
    pub finder: Rc<Finder>,
    opened: RefCell<FxHashMap<Source, Once<Option<Rc<Opened>>>>>,
}

impl Libraries {
    pub fn new(loader: Loader, problems: Problems, finder: Rc<Finder>) -> Rc<Self> {
        Rc::new(Self { loader, problems, finder, opened: RefCell::default() })
    }

    /// `None`, with the problem reported, if it is missing or broken.
    pub fn open(&self, source: Source) -> Once<Option<Rc<Opened>>> {
        let (finder, loader, problems) = (Rc::clone(&self.finder), self.loader.clone(), self.problems.clone());
        let open = async move {
            let files = finder.find(source).await?;
            let (library, frame_set) = problems.ok(loader.run(LibraryJob(files.clone())).await)?;
            Some(Rc::new(Opened { files, library, frame_set, table: RefCell::default(), broken_images: Cell::new(0) }))
        };
        self.opened.borrow_mut().entry(source).or_insert_with(|| open.boxed_local().shared()).clone()
    }

    /// If the library has been opened.
    pub fn frame_set(&self, source: Source) -> Option<FrameSet> {
        Some(self.opened.borrow().get(&source)?.peek()?.as_ref()?.frame_set)
    }

    /// Where each image is stored; empty spans for those that are not there.
    pub async fn spans(&self, source: Source, images: &[u32]) -> Vec<Span> {
        let Some(opened) = self.open(source).await else { return vec![Span::default(); images.len()] };
        let count = opened.library.count;
        if matches!(source, Source::Map(_)) && images.iter().any(|image| *image >= count) {
            self.problems.report(problems::image_out_of_range(&opened.files.images.path, count));
        }
        let mut pages = Vec::new();
        for page in images.iter().filter(|image| **image < count).map(|image| image / SLOTS_PER_TABLE_PAGE) {
            if !pages.contains(&page) {
                pages.push(page);
            }
        }
        let tables = join_all(pages.iter().map(|page| self.table_page(&opened, *page))).await;
        let span = |image: &u32| {
            let nth = pages.iter().position(|page| *page == image / SLOTS_PER_TABLE_PAGE)?;
            tables[nth].get((image % SLOTS_PER_TABLE_PAGE) as usize).copied()
        };
        images.iter().map(|image| span(image).unwrap_or_default()).collect()
    }

    fn table_page(&self, opened: &Opened, page: u32) -> Once<Rc<[Span]>> {
        let read = || {
            let spans =
                self.loader.run(TableJob { files: opened.files.clone(), library: opened.library.clone(), page });
            let problems = self.problems.clone();
            async move { problems.ok(spans.await).unwrap_or_default().into() }.boxed_local().shared()
        };
        opened.table.borrow_mut().entry(page).or_insert_with(read).clone()
    }

    /// Those of `images` that are more than placeholders, each with its stored length.
    pub async fn existing(&self, source: Source, images: Vec<u32>) -> Vec<(u32, u32)> {
        let spans = self.spans(source, &images).await;
        let long = images.into_iter().zip(spans).filter(|(_, span)| span.may_hold_art());
        let (doubtful, mut real): (Vec<_>, Vec<_>) = long.partition(|(_, span)| span.is_guess);
        let shapes = self.images(source, doubtful.iter().map(|(image, _)| *image).collect(), Detail::Shape).await;
        real.extend(doubtful.into_iter().zip(shapes).filter_map(|(image, shape)| shape.and(Some(image))));
        sort_by_key(&mut real, |(image, _)| (*image).into());
        real.into_iter().map(|(image, span)| (image, span.length)).collect()
    }

    /// In order.
    pub async fn existing_art(&self, art: &[Art]) -> Vec<(Art, u32)> {
        let of_library = async |(library, images)| {
            let existing = self.existing(Source::Map(library), images).await;
            existing.into_iter().map(move |(image, length)| (Art { library, image }, length))
        };
        join_all(by_library(art).into_iter().map(of_library)).await.into_iter().flatten().collect()
    }

    /// The images in order, `None` for those that are missing or broken. Huge images end the list early.
    pub async fn images(&self, source: Source, images: Vec<u32>, detail: Detail) -> Vec<Option<Sprite>> {
        let spans = self.spans(source, &images).await;
        let stored: Vec<Span> = spans.iter().copied().filter(|span| span.length > 0).collect();
        let none = || vec![None; images.len()];
        let Some(opened) = self.open(source).await.filter(|_| !stored.is_empty()) else { return none() };
        let file = &opened.files.images;
        let job = ImagesJob { file: file.clone(), library: opened.library.clone(), spans: stored, detail };
        let Some(mut decoded) = self.problems.ok(self.loader.run(job).await).map(Vec::into_iter) else { return none() };
        let broken = |image: u32, cause: String| {
            let earlier = opened.broken_images.replace(opened.broken_images.get().saturating_add(1));
            file.unreadable(problems::broken_image(image, &cause, earlier))
        };
        let next = |(image, span): (&u32, Span)| match span.length {
            0 => Some(None),
            _ => Some(self.problems.ok(decoded.next()?.map_err(|cause| broken(*image, cause))).flatten()),
        };
        images.iter().zip(spans).map_while(next).collect()
    }
}

/// In order.
pub fn by_library(art: &[Art]) -> Vec<(LibraryId, Vec<u32>)> {
    let mut art = art.to_vec();
    sort_by_key(&mut art, |art| art.rank());
    let images = |art: &[Art]| (art[0].library, art.iter().map(|art| art.image).collect());
    art.chunk_by(|a, b| a.library == b.library).map(images).collect()
}
