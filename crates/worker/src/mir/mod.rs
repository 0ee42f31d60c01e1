//! The Mir jobs: cells of maps, images of libraries, coarse pictures painted from both, and server files.

mod folders;
mod library;
mod map;
mod overview;
mod paint;
mod server;
mod sprite;
mod style;
mod survey;

pub use folders::{Folders, Listing, library_in};
pub use library::{ImagesJob, LibraryFiles, LibraryJob, SLOTS_PER_TABLE_PAGE, TableJob, read_images};
pub use map::{CellsJob, MapFile, MapJob, Plan, PlanJob, RawCells};
pub use overview::{CensusJob, OverviewJob, overview_level};
pub use paint::{Page, PageJob, Thumbnails, cells_drawing_into};
pub use server::{Exit, MapServerData, ServerJob, ServerText};
pub use sprite::{Detail, Sprite};
pub use style::{Blend, Color, Style, premultiplied};
pub use survey::{Survey, SurveyJob};
