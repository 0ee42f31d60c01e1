//! All about a cell of a Mir map.

use futures_util::future::join_all;
use realmview_formats::mir::draw::{self, Piece};
use realmview_formats::mir::{Art, Cell, Layer};
use realmview_worker::LoadError;
use realmview_worker::mir::Folders;
use serde::{Deserialize, Serialize};

use super::libraries::{LibraryImage, Reader};
use crate::{Data, Progress, Tool};

const THUMBNAIL_SIDE: u32 = 256;

#[derive(Serialize, Deserialize)]
pub struct InspectCell {
    pub map_path: String,
    pub position: [i32; 2],
    pub cell: Cell,
    /// A ground tile covers four cells, and belongs to the one whose x and y are even. This is that cell.
    pub ground: ([i32; 2], Cell),
}

#[derive(Serialize, Deserialize)]
pub struct CellReport {
    position: [i32; 2],
    command: String,
    blocked: bool,
    door: u8,
    light: u8,
    layers: Vec<ArtReport>,
}

#[derive(Serialize, Deserialize)]
struct ArtReport {
    layer: String,
    library: u16,
    image: u32,
    /// The file that was found.
    file: Option<String>,
    flags: Vec<String>,
    found: Option<LibraryImage>,
    note: Option<String>,
}

impl Tool for InspectCell {
    const NAME: &'static str = "inspect-cell";
    type Output = CellReport;

    async fn run(self, data: &dyn Data, _: Progress<'_>) -> Result<CellReport, LoadError> {
        let Self { position: position @ [x, y], cell, .. } = self;
        let folders = Folders::around(&self.map_path, |folder| {
            Box::pin(async move { data.list(&folder).await.unwrap_or_default() })
        });
        let layers = self.layers().into_iter().map(|(name, art, flags)| report(data, &folders, name, art, flags));
        let layers = join_all(layers).await;
        let Cell { blocked, door, light, .. } = cell;
        Ok(CellReport { position, command: format!("@move {x} {y}"), blocked, door, light, layers })
    }
}

impl InspectCell {
    /// From the bottom up, each with its name and flags.
    fn layers(&self) -> Vec<(&'static str, Art, Vec<String>)> {
        let (cell, ([ground_x, ground_y], ground)) = (&self.cell, self.ground);
        let pieces: Vec<Piece> = draw::pieces(cell, self.position.into()).collect();
        let flags = |art: Art| {
            let mut drawn = pieces.iter().filter(|piece| piece.art(0) == art);
            let Some(frames) = drawn.clone().map(|piece| piece.all_frames().count()).max() else {
                return vec!["not drawn".to_owned()];
            };
            let additive = drawn.any(|piece| piece.additive).then(|| "additive".to_owned());
            (frames > 1).then(|| format!("{frames} frames")).into_iter().chain(additive).collect()
        };
        let borrowed = ground.back.filter(|_| [ground_x, ground_y] != self.position);
        let stored = [cell.back, cell.middle, cell.front];
        let mut extras = pieces.iter().filter(|piece| piece.layer != Layer::Back).map(|piece| piece.art(0));
        let animation = extras.find(|art| !stored.contains(&Some(*art)));
        let own = [("back", cell.back), ("middle", cell.middle), ("front", cell.front), ("tile animation", animation)];
        let own = own.into_iter().filter_map(|(name, art)| Some((name, art?, flags(art?))));
        let borrowed = borrowed.map(|art| ("ground", art, vec![format!("the back of cell {ground_x}, {ground_y}")]));
        borrowed.into_iter().chain(own).collect()
    }
}

async fn report(data: &dyn Data, folders: &Folders<'_>, layer: &str, art: Art, flags: Vec<String>) -> ArtReport {
    let mut file = None;
    let look_up = async {
        let paths = art.library.paths().ok_or("this library number stands for no file")?;
        let files = folders.library(&paths).await.ok_or_else(|| format!("Data/{}.Lib is missing", paths[0]))?;
        let files = files.map_err(|problem| format!("{} {}", problem.file, problem.message))?;
        file = Some(files.images.path.clone());
        let read = async {
            let mut reader = Reader::open(data, files, 1).await?;
            let slots = Vec::from_iter((art.image < reader.count()).then_some(art.image));
            Ok::<_, LoadError>((reader.images(&slots, THUMBNAIL_SIDE).await?.pop(), reader.count()))
        };
        let (image, count) = read.await.map_err(|error| error.cause)?;
        image.ok_or_else(|| format!("the library has only {count} images"))
    };
    let found: Result<LibraryImage, String> = look_up.await;
    let note = found.as_ref().err().cloned();
    let (library, image) = (art.library.number(), art.image);
    ArtReport { layer: layer.to_owned(), library, image, file, flags, found: found.ok(), note }
}
