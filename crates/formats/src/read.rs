//! Checked access to a file's bytes. Offsets are `u64`, since sums of 32-bit fields overflow wasm's `usize`.

use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::{Error, Result};

/// A type that can be borrowed straight from a file, such as a struct of `zerocopy::little_endian` numbers.
pub trait Record: FromBytes + KnownLayout + Immutable + Unaligned {}
impl<T: FromBytes + KnownLayout + Immutable + Unaligned> Record for T {}

pub fn bytes<'a>(file: &'a [u8], field: &'static str, at: u64, needed: u64) -> Result<&'a [u8]> {
    let left = (file.len() as u64).saturating_sub(at);
    if needed > left || at > file.len() as u64 {
        return Err(Error::Truncated { field, at, needed, left });
    }
    Ok(&file[at as usize..(at + needed) as usize])
}

pub fn records<'a, T: Record>(file: &'a [u8], field: &'static str, at: u64, count: u64) -> Result<&'a [T]> {
    let bytes = bytes(file, field, at, count.saturating_mul(size_of::<T>() as u64))?;
    <[T]>::ref_from_bytes(bytes).map_err(|_| Error::invalid(field, "is not a whole number of records"))
}

pub fn record<'a, T: Record>(file: &'a [u8], field: &'static str, at: u64) -> Result<&'a T> {
    Ok(&records(file, field, at, 1)?[0])
}

/// Refuses an offset or a size that reaches beyond the `length` bytes that it is about.
pub fn within(field: &'static str, value: u64, length: u64) -> Result<()> {
    if value > length { Err(Error::broken(field, format!("is {value}, past the end at {length}"))) } else { Ok(()) }
}

/// Refuses a size before anything is allocated for it.
pub fn at_most(field: &'static str, value: u64, limit: u64) -> Result<()> {
    if value > limit { Err(Error::TooLarge { field, value, limit }) } else { Ok(()) }
}
