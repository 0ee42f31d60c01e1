//! Small files, written byte by byte, and the steps that read a file which is held whole.

pub mod libraries;
pub mod maps;

use realmview_formats::Result;
use realmview_formats::mir::{Cells, Container, FileStart, Image, Library, MapHeader};

fn start(file: &[u8]) -> FileStart<'_> {
    FileStart { bytes: &file[..file.len().min(FileStart::BYTES as usize)], size: file.len() as u64 }
}

pub fn whole_map(file: &[u8]) -> Result<(MapHeader, Cells)> {
    let header = MapHeader::parse(&file[..file.len().min(MapHeader::BYTES as usize)], file.len() as u64)?;
    Ok((header, header.cells_in_file(header.bounds(), file)?))
}

#[derive(Debug, Clone)]
pub struct LibraryFiles {
    pub container: Container,
    pub images: Vec<u8>,
    pub index: Option<Vec<u8>>,
}

impl LibraryFiles {
    pub fn table(&self) -> &[u8] {
        self.index.as_ref().unwrap_or(&self.images)
    }

    pub fn header(&self) -> Result<Library> {
        Library::parse(self.container, start(&self.images), start(self.table()))
    }

    pub fn image(&self, slot: u32) -> Result<Option<Image>> {
        self.decode(slot, Library::image)
    }

    pub fn cut(&self, slots: impl Iterator<Item = u32>) -> Self {
        let stored = |library: &Library, bytes: &[u8]| Ok(library.stored_image(bytes)?.map(<[u8]>::to_vec));
        let kept: Vec<_> = slots.filter_map(|slot| Some((vec![slot], self.decode(slot, stored).unwrap()?))).collect();
        let (images, index) = self.header().unwrap().cut(&self.images, self.table(), &kept).unwrap();
        Self { container: self.container, images, index }
    }

    fn decode<T>(&self, slot: u32, decode: fn(&Library, &[u8]) -> Result<Option<T>>) -> Result<Option<T>> {
        let library = self.header()?;
        let range = library.table_range(slot..slot + 1);
        match library.spans(&self.table()[range.start as usize..range.end as usize]).first() {
            Some(span) if span.length > 0 => decode(&library, self.images.get(span.at as usize..).unwrap_or_default()),
            _ => Ok(None),
        }
    }
}
