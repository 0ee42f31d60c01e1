use std::ops::Range;
use std::sync::Arc;

/// Reads a file of the built site.
pub type Site<'a> = &'a dyn Fn(&str) -> Vec<u8>;

pub struct Target {
    pub name: &'static str,
    /// Fewer where an input takes longer.
    pub inputs_a_round: u64,
    /// The memory that a read may take however small its input is: that of a whole tile, say.
    pub allowed_mib: u64,
    pub seeds: Vec<Seed>,
}

/// A sound file, what is known of its structure, and what to do with a damaged copy.
pub struct Seed {
    pub name: Arc<str>,
    pub bytes: Vec<u8>,
    /// Its headers, tables and entries. Damage goes mostly near their starts, since most other bytes steer nothing.
    /// Text has none.
    pub records: Vec<Range<usize>>,
    /// Applies checksums or encryption after the damage, which would otherwise get no further than those.
    pub seal: fn(&mut [u8]),
    pub read: Reader,
}

/// Tells whether the file was accepted, and panics if what was made of it is unsound.
type Reader = Box<dyn Fn(&[u8]) -> bool>;

impl Seed {
    pub fn text(name: &str, text: impl Into<Vec<u8>>, read: impl Fn(&[u8]) -> bool + 'static) -> Self {
        Self { name: name.into(), bytes: text.into(), records: Vec::new(), seal: |_| (), read: Box::new(read) }
    }

    /// Each record ends where the next one starts, and the first is at 0.
    pub fn binary(name: &str, bytes: Vec<u8>, starts: &[usize], read: impl Fn(&[u8]) -> bool + 'static) -> Self {
        let mut bounds = [&[0, bytes.len()], starts].concat();
        bounds.retain(|at| *at <= bytes.len());
        bounds.sort_unstable();
        bounds.dedup();
        Self { records: bounds.windows(2).map(|ends| ends[0]..ends[1]).collect(), ..Self::text(name, bytes, read) }
    }

    pub fn sealed(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        (self.seal)(&mut bytes);
        bytes
    }
}

/// Where the bytes start with what `is_mark` looks for.
pub fn places(bytes: &[u8], is_mark: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    (0..bytes.len()).filter(|at| is_mark(&bytes[*at..])).collect()
}

pub fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}
