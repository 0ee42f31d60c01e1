use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::join_all;
use glam::IVec2;
use realmview_formats::mir::{Art, CELL_SIZE_PX, Rect};
use realmview_worker::Picture;
use realmview_worker::mir::{CensusJob, Detail, MapFile, OverviewJob, Thumbnails, overview_level};

use super::libraries::by_library;
use super::{Libraries, Once, Source};
use crate::mir::display::{Bitmap, Fill, Quad};

/// What an overview may cost. Each image counts for its share of a request, too.
const BUDGET_BYTES: u32 = 3 << 20;
const BYTES_A_REQUEST: u32 = 2 << 10;
const MOST_IMAGES: usize = 1500;

/// The picture of the whole map. It is made when first asked for, and not before the first screen is whole.
pub struct OverviewPicture {
    go_ahead: Option<oneshot::Sender<()>>,
    quad: Once<Option<Quad>>,
}

impl OverviewPicture {
    pub fn new(map: MapFile, libraries: Rc<Libraries>) -> Self {
        let (go_ahead, allowed) = oneshot::channel();
        let quad = async move {
            allowed.await.ok()?;
            paint(map, libraries).await
        };
        Self { go_ahead: Some(go_ahead), quad: quad.boxed_local().shared() }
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
    let mut commonest =
        if finder.is_schematic { Vec::new() } else { problems.ok(loader.run(CensusJob(map.clone())).await)? };
    commonest.truncate(MOST_IMAGES);
    let (lengths, mut spent) = (libraries.existing_art(&commonest).await, 0);
    commonest.retain(|art| {
        spent += lengths.get(art).map_or(0, |length| length + BYTES_A_REQUEST);
        spent <= BUDGET_BYTES
    });
    let of_library = async |(library, images): (_, Vec<u32>)| {
        let detail = Detail::for_level(overview_level(bounds));
        let sprites = libraries.images(Source::Map(library), images.clone(), detail).await;
        images.into_iter().map(move |image| Art { library, image }).zip(sprites)
    };
    let thumbnails: Thumbnails =
        join_all(by_library(&commonest).into_iter().map(of_library)).await.into_iter().flatten().collect();
    let picture = problems.ok(loader.run(OverviewJob { map, schematic: finder.is_schematic, thumbnails }).await)?;
    let bitmap = Bitmap::new(IVec2::new(picture.width as i32, picture.height as i32), picture.rgba);
    Some(Quad::image(Rect::times(bounds, CELL_SIZE_PX), &bitmap))
}
