//! Little-endian output, and the tagged blocks that WDT, ADT and WDL files are made of.

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// The start of a WDT, ADT or WDL file.
    pub fn versioned() -> Self {
        let mut out = Self::default();
        out.block(b"MVER", |out| out.u32s([18]));
        out
    }

    pub fn position(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn u8s(&mut self, values: impl IntoIterator<Item = u8>) {
        self.0.extend(values);
    }

    pub fn u16s(&mut self, values: impl IntoIterator<Item = u16>) {
        self.u8s(values.into_iter().flat_map(u16::to_le_bytes));
    }

    pub fn u32s(&mut self, values: impl IntoIterator<Item = u32>) {
        self.u8s(values.into_iter().flat_map(u32::to_le_bytes));
    }

    pub fn f32s(&mut self, values: impl IntoIterator<Item = f32>) {
        self.u32s(values.into_iter().map(f32::to_bits));
    }

    /// Writes zero-terminated text and returns where it starts.
    pub fn text(&mut self, text: &str) -> u32 {
        let start = self.position();
        self.u8s(text.bytes().chain([0]));
        start
    }

    /// Leaves zeros for [`Self::patch`] to fill, and returns where they start.
    pub fn reserve(&mut self, bytes: usize) -> u32 {
        let start = self.position();
        self.0.resize(self.0.len() + bytes, 0);
        start
    }

    pub fn patch(&mut self, at: u32, values: &[u32]) {
        for (slot, value) in self.0[at as usize..].chunks_exact_mut(4).zip(values) {
            slot.copy_from_slice(&value.to_le_bytes());
        }
    }

    /// Writes a tag, a size and what `payload` writes. Returns where the tag starts.
    pub fn block(&mut self, tag: &[u8; 4], payload: impl FnOnce(&mut Self)) -> u32 {
        let start = self.position();
        self.u8s(tag.iter().rev().copied());
        let size_at = self.reserve(4);
        payload(self);
        self.patch(size_at, &[self.position() - start - BLOCK_HEADER]);
        start
    }
}

pub const BLOCK_HEADER: u32 = 8;

/// The distinct paths that a file refers to by number, in order of first use.
pub struct PathList<'a>(Vec<&'a str>);

impl<'a> PathList<'a> {
    pub fn new(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = std::collections::HashSet::new();
        Self(paths.filter(|path| seen.insert(*path)).collect())
    }

    pub fn number(&self, path: &str) -> u32 {
        self.0.iter().take_while(|listed| **listed != path).count() as u32
    }

    /// Writes the paths with the game's backslashes, and returns each one's offset from the first.
    pub fn write(&self, out: &mut Bytes) -> Vec<u32> {
        let start = out.position();
        self.0.iter().map(|path| out.text(&path.replace('/', "\\")) - start).collect()
    }
}
