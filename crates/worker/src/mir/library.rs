use futures_util::future::{OptionFuture, join};
use realmview_formats::Error;
use realmview_formats::mir::{Container, FileStart, FrameSet, Library, Span};
use serde::{Deserialize, Serialize};

use super::map::ranged_job;
use super::{Detail, Sprite};
use crate::ranges::read_merged;
use crate::{FileRef, Files, Job, LoadError};

pub const SLOTS_PER_TABLE_PAGE: u32 = 1024;
/// Reading this much between two images costs less than another request.
const IMAGE_GAP: u64 = 8 << 10;
const MOST_BYTES_A_REPLY: usize = 32 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LibraryFiles {
    pub container: Container,
    pub images: FileRef,
    /// The file with the positions, where that is another.
    pub index: Option<FileRef>,
}

#[derive(Serialize, Deserialize)]
pub struct LibraryJob(pub LibraryFiles);

impl Job for LibraryJob {
    ranged_job!("mir-library", self => self.0.images);
    type Output = (Library, FrameSet);

    async fn run(self, files: &dyn Files) -> Result<Self::Output, LoadError> {
        let LibraryFiles { container, images, index } = &self.0;
        let read_start = |file| files.read(file, Some(0..FileStart::BYTES));
        let (start, index_start) = join(read_start(images), OptionFuture::from(index.as_ref().map(read_start))).await;
        let (start, index_start) = (start?, index_start.transpose()?);
        let start = FileStart { bytes: &start, size: files.size(images) };
        let table =
            index.as_ref().zip(index_start.as_deref()).map(|(file, bytes)| FileStart { bytes, size: files.size(file) });
        let library = Library::parse(*container, start, table.unwrap_or(start)).map_err(|error| match index {
            Some(index) => images.unreadable(format!("with {}: {error}", index.path)),
            None => images.unreadable(error),
        })?;
        // Most libraries end in a frame set of no actions, which is not worth a request.
        let frame_set = match library.frame_set_range().filter(|range| range.end - range.start > 4) {
            Some(range) => {
                FrameSet::parse(&files.read(images, Some(range)).await?).map_err(|error| images.unreadable(error))?
            }
            None => FrameSet::default(),
        };
        Ok((library, frame_set))
    }
}

/// Reads one page of a library's table of positions.
#[derive(Serialize, Deserialize)]
pub struct TableJob {
    pub files: LibraryFiles,
    pub library: Library,
    pub page: u32,
}

impl Job for TableJob {
    ranged_job!("mir-table", self => self.files.images);
    type Output = Vec<Span>;

    async fn run(self, files: &dyn Files) -> Result<Vec<Span>, LoadError> {
        let file = self.files.index.as_ref().unwrap_or(&self.files.images);
        let first = self.page * SLOTS_PER_TABLE_PAGE;
        let range = self.library.table_range(first..first + SLOTS_PER_TABLE_PAGE);
        let table = files.read(file, Some(range.clone())).await?;
        if (table.len() as u64) < range.end - range.start {
            return Err(file.unreadable("ends within its table of positions"));
        }
        Ok(self.library.spans(&table))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ImagesJob {
    pub file: FileRef,
    pub library: Library,
    pub spans: Vec<Span>,
    pub detail: Detail,
}

impl Job for ImagesJob {
    ranged_job!("mir-images", self => self.file);
    /// For each span its image, `None` for an empty slot, or why it is unreadable. Huge images end the list early.
    type Output = Vec<Result<Option<Sprite>, String>>;

    async fn run(self, files: &dyn Files) -> Result<Self::Output, LoadError> {
        let library = &self.library;
        let is_shape = self.detail == Detail::Shape;
        let wanted = |&span| if is_shape { Span { length: library.shape_bytes(), ..span } } else { span };
        let decode = |bytes: &[u8]| match self.detail {
            Detail::Shape => Ok(library.shape(bytes)?.map(|shape| Sprite { shape, rgba: Vec::new() })),
            Detail::Level(level) => Ok(library.image(bytes)?.map(|image| Sprite::new(image, level))),
        };
        let spans: Vec<Span> = self.spans.iter().map(wanted).collect();
        read_images(files, &self.file, &spans, decode, |sprite| sprite.as_ref().map_or(0, |it| it.rgba.len())).await
    }
}

/// What `decode` makes of each image, or why it is unreadable. The list ends early once it is huge by `bytes_of`.
pub async fn read_images<T>(
    files: &dyn Files,
    file: &FileRef,
    spans: &[Span],
    decode: impl Fn(&[u8]) -> Result<T, Error>,
    bytes_of: impl Fn(&T) -> usize,
) -> Result<Vec<Result<T, String>>, LoadError> {
    let ranges: Vec<_> = spans.iter().map(|span| span.at.into()..u64::from(span.at) + u64::from(span.length)).collect();
    let (mut images, mut reply_bytes) = (Vec::new(), 0);
    for (range, bytes) in ranges.iter().zip(read_merged(files, file, &ranges, IMAGE_GAP).await?) {
        let image = finish(files, file, range.start, bytes, &decode).await?;
        reply_bytes += image.as_ref().map_or(0, &bytes_of);
        images.push(image);
        if reply_bytes > MOST_BYTES_A_REPLY {
            break;
        }
    }
    Ok(images)
}

/// Decodes the image that starts at `start`, reading on where `bytes` prove too few.
async fn finish<T>(
    files: &dyn Files,
    file: &FileRef,
    start: u64,
    mut bytes: Vec<u8>,
    decode: impl Fn(&[u8]) -> Result<T, Error>,
) -> Result<Result<T, String>, LoadError> {
    loop {
        let decoded = decode(&bytes);
        let Err(Error::Truncated { at, needed, .. }) = decoded else {
            return Ok(decoded.map_err(|error| error.to_string()));
        };
        let rest = start + bytes.len() as u64..start + at + needed;
        let more = if rest.end <= files.size(file) { files.read(file, Some(rest)).await? } else { Vec::new() };
        if more.is_empty() {
            return Ok(Err("it runs past the end of the file".to_owned()));
        }
        bytes.extend(more);
    }
}
