//! Bytes in, checked values or a named error out. Nothing here touches a GPU, a browser or a file system.

mod error;
pub mod index;
pub mod kinds;
pub mod limits;
pub mod mir;
pub mod path;
mod problem;
pub mod read;
pub mod wow;

pub use error::{Error, Result};
pub use problem::{Problem, Severity};
