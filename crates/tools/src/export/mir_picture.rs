//! A whole Mir map by day, without actors. It is painted as the viewer's coarse levels are, in upright strips,
//! since a map is stored column by column.

use std::collections::BTreeMap;
use std::io::Write;
use std::pin::pin;

use futures_util::{FutureExt, StreamExt, stream};
use glam::IVec2;
use png::ColorType;
use realmview_formats::Problem;
use realmview_formats::mir::{
    Art, CELL_SIZE_PX, Library, LibraryId, MAX_IMAGE_SIDE, MAX_MAP_SIDE, Rect, Span, problems,
};
use realmview_worker::mir::{
    Detail, Folders, ImagesJob, LibraryFiles, LibraryJob, MapJob, PageJob, Plan, PlanJob, SLOTS_PER_TABLE_PAGE, Sprite,
    Style, TableJob,
};
use realmview_worker::{Job, LoadError};

use super::{Made, Work, image};
use crate::{Crew, Data};

/// At this level the widest strip is three columns of pixels, and the largest map fits the smallest picture.
const COARSEST_LEVEL: u8 = 12;
/// Two strips of the tallest map, which bounds memory on any number of cores.
const CELLS_AT_ONCE: i32 = 2 * 256 * MAX_MAP_SIDE as i32;

/// How far beside a strip an image can stand and still reach into it.
const REACH_CELLS: IVec2 = IVec2::new(MAX_IMAGE_SIDE / CELL_SIZE_PX.x + 1, 0);

pub async fn export(work: &Work<'_>, crew: &impl Crew) -> Made<Vec<u8>> {
    let (data, path) = (work.data, &work.request.map.path);
    let map = MapJob(data.find(path).await?.ok_or("its file is gone")?).run(data).await?;
    let folders = Folders::around(path, move |folder| {
        async move { work.tolerate(data.list(&folder).await).unwrap_or_default() }.boxed_local()
    });
    let schematic = !folders.has_art(map.header.map_type).await.0;
    if schematic {
        work.warn("there is no art for this map, so the picture is a schematic");
    }

    let bounds = map.header.bounds();
    let size_at = |level| Detail::Level(level).texels(bounds.size() * CELL_SIZE_PX).as_uvec2();
    let level = (0..COARSEST_LEVEL).find(|level| size_at(*level).max_element() <= work.size_px());
    let level = level.unwrap_or(COARSEST_LEVEL);
    let strip_columns = 16 << level.min(4);
    let style = Style { layers: [true; 3], schematic, ..Style::default() };
    let images = Images { work, folders, detail: Detail::for_level(level), libraries: BTreeMap::new() };

    let lefts = (0..bounds.size().x).step_by(strip_columns as usize);
    let strips_at_once = (CELLS_AT_ONCE / (strip_columns * bounds.size().y).max(1)) as usize;
    let plan = async |data: &dyn Data, left| {
        let area = Rect::at(IVec2::new(left, 0), IVec2::new(strip_columns, bounds.size().y)).intersection(bounds);
        PlanJob(map.clone(), area.grown(REACH_CELLS, REACH_CELLS)).run(data).await.map(|plan| (area, plan))
    };
    let start = (Box::pin(crew.flow(stream::iter(lefts.clone()), strips_at_once, &plan)), images, Thumbnails::new());
    let jobs = stream::unfold(start, |(mut plans, mut images, mut thumbnails)| async move {
        let planned = plans.next().await?;
        if let (Ok((_, Plan { art, .. })), false) = (&planned, schematic) {
            images.bring(art, &mut thumbnails).await;
        }
        let job = |(area, Plan { cells, .. })| PageJob {
            area,
            level,
            style,
            cells,
            thumbnails: Vec::from_iter(thumbnails.clone()),
        };
        Some((planned.map(job), (plans, images, thumbnails)))
    });
    let paint = async |data: &dyn Data, job: Result<PageJob, LoadError>| job?.run(data).await;
    let mut pages = pin!(crew.flow(jobs, strips_at_once, &paint).enumerate());

    let [width, height] = size_at(level).to_array().map(|side| side as usize);
    let (mut picture, mut left) = (vec![[0; 3]; width * height], 0);
    while let Some((done, page)) = pages.next().await {
        (work.progress)(done as u32, lefts.len() as u32);
        // Premultiplied colours are those over black, which is what the game has behind a map.
        let rgb: Vec<_> = page?.rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let strip_width = rgb.len() / height;
        image::paste(&mut picture, width, left, &rgb, strip_width);
        left += strip_width;
    }
    let mut png = Vec::new();
    let encoder = image::encoder(&mut png, size_at(level).into(), ColorType::Rgb);
    image::in_bands(encoder, async |rows| Ok(rows.write_all(picture.as_flattened())?)).await?;
    Ok(png)
}

type Thumbnails = BTreeMap<Art, Option<Sprite>>;

struct Images<'a> {
    work: &'a Work<'a>,
    folders: Folders<'a>,
    detail: Detail,
    /// `None` for one that is missing or broken.
    libraries: BTreeMap<LibraryId, Option<Opened>>,
}

struct Opened {
    files: LibraryFiles,
    library: Library,
    table_pages: BTreeMap<u32, Vec<Span>>,
}

impl Images<'_> {
    /// Makes `thumbnails` hold `art`, which is sorted, and no more.
    async fn bring(&mut self, art: &[Art], thumbnails: &mut Thumbnails) {
        thumbnails.retain(|held, _| art.binary_search(held).is_ok());
        let lacking: Vec<Art> = art.iter().copied().filter(|art| !thumbnails.contains_key(art)).collect();
        for art in lacking.chunk_by(|a, b| a.library == b.library) {
            let id = art[0].library;
            if !self.libraries.contains_key(&id) {
                self.libraries.insert(id, self.open(id).await);
            }
            if let Some(Some(opened)) = self.libraries.get_mut(&id) {
                opened.read(self.work, art, self.detail, thumbnails).await;
            }
        }
    }

    async fn open(&self, id: LibraryId) -> Option<Opened> {
        let found = self.folders.library(&id.paths().map(Vec::from).unwrap_or_default()).await;
        if found.is_none() {
            warn_of(self.work, problems::missing_library(id, &self.work.request.map.path, false));
        }
        let files = found?.map_err(|problem| warn_of(self.work, problem)).ok()?;
        let (library, _) = self.work.tolerate(LibraryJob(files.clone()).run(self.work.data).await)?;
        Some(Opened { files, library, table_pages: BTreeMap::new() })
    }
}

impl Opened {
    async fn span(&mut self, work: &Work<'_>, image: u32) -> Option<Span> {
        if image >= self.library.count {
            warn_of(work, problems::image_out_of_range(&self.files.images.path, self.library.count));
            return None;
        }
        let page = image / SLOTS_PER_TABLE_PAGE;
        if !self.table_pages.contains_key(&page) {
            let job = TableJob { files: self.files.clone(), library: self.library.clone(), page };
            self.table_pages.insert(page, work.tolerate(job.run(work.data).await).unwrap_or_default());
        }
        self.table_pages[&page].get((image % SLOTS_PER_TABLE_PAGE) as usize).copied().filter(|span| span.length > 0)
    }

    async fn read(&mut self, work: &Work<'_>, art: &[Art], detail: Detail, thumbnails: &mut Thumbnails) -> Option<()> {
        const IMAGES_A_READ: usize = 512;
        let mut stored = Vec::new();
        for art in art {
            stored.extend(self.span(work, art.image).await.map(|span| (*art, span)));
        }
        let (file, mut rest) = (&self.files.images, stored.as_slice());
        while !rest.is_empty() {
            let spans = rest.iter().take(IMAGES_A_READ).map(|(_, span)| *span).collect();
            let job = ImagesJob { file: file.clone(), library: self.library.clone(), spans, detail };
            for sprite in work.tolerate(job.run(work.data).await)? {
                let (art, _) = rest.split_off_first()?;
                let broken = |cause| file.unreadable(format!("image {}: {cause}", art.image));
                thumbnails.insert(*art, work.tolerate(sprite.map_err(broken)).flatten());
            }
        }
        Some(())
    }
}

fn warn_of(work: &Work<'_>, problem: Problem) {
    work.warn(format!("{}: {}", problem.file, problem.message));
}
