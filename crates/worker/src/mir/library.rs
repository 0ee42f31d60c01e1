use futures_util::future::{OptionFuture, join};
use realmview_formats::Error;
use realmview_formats::mir::{Container, FileStart, FrameSet, Library, Span};
use serde::{Deserialize, Serialize};

use super::map::ranged_job;
use super::ranges::read_merged;
use super::{Detail, Sprite};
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
        let start = FileStart { bytes: &start, size: images.size };
        let table =
            index.as_ref().zip(index_start.as_deref()).map(|(file, bytes)| FileStart { bytes, size: file.size });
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
        let range = |span: &Span| {
            let length = if self.detail == Detail::Shape { self.library.shape_bytes() } else { span.length };
            u64::from(span.at)..u64::from(span.at) + u64::from(length)
        };
        let stored =
            read_merged(files, &self.file, &self.spans.iter().map(range).collect::<Vec<_>>(), IMAGE_GAP).await?;
        let (mut sprites, mut reply_bytes) = (Vec::new(), 0);
        for (span, bytes) in self.spans.iter().zip(stored) {
            let sprite = self.finish(files, span.at.into(), bytes).await?;
            reply_bytes += sprite.iter().flatten().map(|sprite| sprite.rgba.len()).sum::<usize>();
            sprites.push(sprite);
            if reply_bytes > MOST_BYTES_A_REPLY {
                break;
            }
        }
        Ok(sprites)
    }
}

impl ImagesJob {
    /// Decodes the image that starts at `start`, reading on where `bytes` prove too few.
    async fn finish(
        &self,
        files: &dyn Files,
        start: u64,
        mut bytes: Vec<u8>,
    ) -> Result<Result<Option<Sprite>, String>, LoadError> {
        loop {
            let decoded = match self.detail {
                Detail::Shape => {
                    self.library.shape(&bytes).map(|shape| shape.map(|shape| Sprite { shape, rgba: Vec::new() }))
                }
                Detail::Level(level) => {
                    self.library.image(&bytes).map(|image| image.map(|image| Sprite::new(image, level)))
                }
            };
            let Err(Error::Truncated { at, needed, .. }) = decoded else {
                return Ok(decoded.map_err(|error| error.to_string()));
            };
            let rest = start + bytes.len() as u64..start + at + needed;
            let more = if rest.end <= self.file.size { files.read(&self.file, Some(rest)).await? } else { Vec::new() };
            if more.is_empty() {
                return Ok(Err("it runs past the end of the file".to_owned()));
            }
            bytes.extend(more);
        }
    }
}
