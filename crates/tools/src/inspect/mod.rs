//! What the inspector asks: all about a spot, the place that a line or a table names, and a library's images.

mod cell;
mod coordinates;
mod ground;
mod libraries;
mod map_names;
mod markers;
mod number;

pub use cell::{CellReport, InspectCell};
pub use coordinates::{Locate, Location};
pub use ground::{GroundReport, InspectGround};
pub use libraries::{BrowseLibrary, LibraryPage, is_library};
pub use markers::{MAX_CSV_BYTES, Marker, MarkerReport, MarkerTable, ReadMarkers};
use realmview_worker::LoadError;

use crate::Data;

/// What `parse` makes of a file; `None` if the data lacks it.
async fn parse_file<T>(
    data: &dyn Data,
    path: &str,
    parse: impl FnOnce(&[u8]) -> realmview_formats::Result<T>,
) -> Result<Option<T>, LoadError> {
    let Some(file) = data.find(path).await? else { return Ok(None) };
    parse(&data.read(&file, None).await?).map(Some).map_err(|cause| file.unreadable(cause))
}

/// A user's text, fit for one line of a message or a label.
fn one_line(text: &str, most_characters: usize) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    let mut line = words.join(" ");
    if let Some((end, _)) = line.char_indices().nth(most_characters) {
        line.replace_range(end.., "…");
    }
    line
}

fn quoted(text: &str) -> String {
    format!("“{}”", one_line(text, 40))
}
