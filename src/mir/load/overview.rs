use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::{AbortHandle, abortable, join_all};
use glam::IVec2;
use realmview_formats::mir::{Art, CELL_SIZE_PX, Rect};
use realmview_worker::Picture;
use realmview_worker::mir::{CensusJob, Detail, MapFile, OverviewJob, Thumbnails, overview_level};

use super::libraries::by_library;
use super::{Libraries, Once, Source};
use crate::mir::display::{Bitmap, Fill, Quad};

/// Libraries no larger than this together are simply read, as far as the map uses them.
const SMALL_LIBRARIES_BYTES: u64 = 24 << 20;
/// What an overview may cost of larger ones. Each image counts for its share of a request, too.
const BUDGET_BYTES: u32 = 3 << 20;
const BYTES_A_REQUEST: u32 = 2 << 10;
const MOST_IMAGES: usize = 1500;
/// One such job at a time leaves room for what the view needs.
const IMAGES_A_JOB: usize = 256;

/// The picture of the whole map. It is made when first asked for, and not before the first screen is whole.
pub struct OverviewPicture {
    go_ahead: Option<oneshot::Sender<()>>,
    quad: Once<Option<Quad>>,
    abort: AbortHandle,
}

/// The page may still be waiting for the picture of a map that has been closed.
impl Drop for OverviewPicture {
    fn drop(&mut self) {
        self.abort.abort();
    }
}

impl OverviewPicture {
    pub fn new(map: MapFile, libraries: Rc<Libraries>) -> Self {
        let (go_ahead, allowed) = oneshot::channel();
        let (quad, abort) = abortable(async move {
            allowed.await.ok()?;
            paint(map, libraries).await
        });
        Self { go_ahead: Some(go_ahead), quad: quad.map(Result::unwrap_or_default).boxed_local().shared(), abort }
    }

    pub fn allow(&mut self) {
        self.go_ahead.take().map(|go_ahead| go_ahead.send(()));
    }

    pub fn picture(&self) -> impl Future<Output = Option<Picture>> + use<> {
        self.quad.clone().map(|quad| {
            let Fill::Image(bitmap, _) = quad?.fill else { return None };
            Some(Picture { width: bitmap.size.x as u32, height: bitmap.size.y as u32, rgba: bitmap.rgba.clone() })
        })
    }

    pub fn if_made(&self) -> Option<&Quad> {
        self.quad.peek()?.as_ref()
    }
}

async fn paint(map: MapFile, libraries: Rc<Libraries>) -> Option<Quad> {
    let Libraries { loader, problems, finder, .. } = &*libraries;
    let bounds = map.header.bounds();
    let census =
        if finder.is_schematic { Vec::new() } else { problems.ok(loader.run(CensusJob(map.clone())).await)? };
    let mut thumbnails = Thumbnails::new();
    for (library, images) in by_library(&affordable(census, &libraries).await) {
        for images in images.chunks(IMAGES_A_JOB) {
            let sprites = libraries
                .images(Source::Map(library), images.to_vec(), Detail::for_level(overview_level(bounds)))
                .await;
            thumbnails.extend(images.iter().map(|&image| Art { library, image }).zip(sprites));
        }
    }
    let picture = problems.ok(loader.run(OverviewJob { map, schematic: finder.is_schematic, thumbnails }).await)?;
    let bitmap = Bitmap::new(IVec2::new(picture.width as i32, picture.height as i32), picture.rgba);
    Some(Quad::image(Rect::times(bounds, CELL_SIZE_PX), &bitmap))
}

async fn affordable(mut census: Vec<Art>, libraries: &Libraries) -> Vec<Art> {
    let opened = join_all(by_library(&census).into_iter().map(|(id, _)| libraries.open(Source::Map(id)))).await;
    if opened.iter().flatten().map(|opened| opened.files.images.size).sum::<u64>() > SMALL_LIBRARIES_BYTES {
        census.truncate(MOST_IMAGES);
        let (lengths, mut spent) = (libraries.existing_art(&census).await, 0);
        census.retain(|art| {
            let found = lengths.binary_search_by_key(art, |(art, _)| *art);
            spent += found.map_or(0, |nth| lengths[nth].1 + BYTES_A_REQUEST);
            spent <= BUDGET_BYTES
        });
    }
    census
}
