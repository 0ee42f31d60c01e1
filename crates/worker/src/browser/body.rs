use std::ops::Range;

use js_sys::Uint8Array;

/// The bytes of a reply, in the pieces that they came in. They stay outside wasm memory, which never shrinks.
#[derive(Default)]
pub struct Body {
    /// Each with its start.
    pieces: Vec<(u64, Uint8Array)>,
    pub length: u64,
}

impl Body {
    pub fn push(&mut self, piece: Uint8Array) {
        let start = self.length;
        self.length += u64::from(piece.length());
        self.pieces.push((start, piece));
    }

    /// As much of `range` as there is.
    pub fn slice(&self, range: Range<u64>) -> Vec<u8> {
        let end = range.end.min(self.length);
        let mut bytes = vec![0; end.saturating_sub(range.start) as usize];
        let first = self.pieces.partition_point(|(start, _)| *start <= range.start).saturating_sub(1);
        let mut filled = 0;
        for (start, piece) in self.pieces[first..].iter().take_while(|(start, _)| *start < end) {
            let within = |at: u64| at.saturating_sub(*start).min(piece.length().into()) as u32;
            let part = piece.subarray(within(range.start), within(end));
            let length = part.length() as usize;
            part.copy_to(&mut bytes[filled..filled + length]);
            filled += length;
        }
        bytes
    }
}
