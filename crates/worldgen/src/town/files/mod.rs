//! Writers for Crystal's file formats and the server's text files.

pub mod envir;
pub mod library;
pub mod map;
