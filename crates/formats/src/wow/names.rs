//! Zero-terminated names in a block of them.

use std::borrow::Cow;

use crate::limits::MAX_NAME_BYTES;
use crate::path;

/// `None` for a name that is empty, overlong or outside the block.
pub fn text_at(block: &[u8], at: u32) -> Option<Cow<'_, str>> {
    let rest = block.get(at as usize..)?;
    let len = rest.iter().take(MAX_NAME_BYTES + 1).take_while(|&&byte| byte != 0).count();
    (1..=MAX_NAME_BYTES).contains(&len).then(|| String::from_utf8_lossy(&rest[..len]))
}

pub fn path_at(block: &[u8], at: u32) -> Option<String> {
    text_at(block, at).map(|text| path::normalize(&text))
}

/// Stands in for the path of a file that clients from 8.1 on know only by number.
pub fn numbered(file_id: u32) -> String {
    format!("#{file_id}")
}
