//! The buffer that a result crosses to the page in. The page sends large ones back, since the first write to fresh
//! memory costs a third of what decoding a tile does.

use std::cell::Cell;
use std::ops::Range;

use js_sys::{ArrayBuffer, Uint8Array};

/// The sizes of result that are worth it, and not too large to keep.
pub const REUSED_BYTES: Range<u32> = 1 << 20..8 << 20;

#[derive(Default)]
pub struct Envelopes {
    pub spare: Cell<Option<ArrayBuffer>>,
}

impl Envelopes {
    pub fn pack(&self, result: &[u8]) -> Uint8Array {
        let length = result.len() as u32;
        if !REUSED_BYTES.contains(&length) {
            return result.into();
        }
        let spare = self.spare.take().filter(|spare| spare.byte_length() >= length);
        let buffer = spare.unwrap_or_else(|| ArrayBuffer::new(length.next_multiple_of(REUSED_BYTES.start)));
        let view = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length);
        view.copy_from(result);
        view
    }
}
