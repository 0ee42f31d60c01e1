//! The work that the page hands to its workers: fetch a file, decode it, and shape it for the GPU.
//!
//! The page names a [`Job`] and reads its output, but never calls [`Job::run`], so it links no parser.

#[cfg(target_arch = "wasm32")]
pub mod browser;
mod files;
pub mod index;
mod job;
pub mod mir;
pub mod order;
mod question;
pub mod ranges;
pub mod retry;
pub mod terrain;

pub use files::{FETCH_FAILED, Failure, FileRef, Files, LoadError};
pub use job::{Job, Picture};
pub use question::{LOCAL_SCHEME, Question};

/// Runs the job called `name` on its encoded request, and encodes the result. `None` if the request is not of this build.
pub async fn run(name: &str, request: &[u8], files: &dyn Files) -> Option<Vec<u8>> {
    macro_rules! jobs {
        ($($job:ty,)*) => {
            $(if name == <$job>::NAME {
                return job::run_encoded::<$job>(request, files).await;
            })*
        };
    }
    jobs! {
        index::HeadJob,
        index::ShardJob,
        index::ProbeJob,
        mir::CellsJob,
        mir::CensusJob,
        mir::ImagesJob,
        mir::LibraryJob,
        mir::MapJob,
        mir::OverviewJob,
        mir::PageJob,
        mir::PlanJob,
        mir::ServerJob,
        mir::SurveyJob,
        mir::TableJob,
        terrain::horizon::HorizonJob,
        terrain::map::MapJob,
        terrain::tile::TileJob,
        terrain::image::ImageJob,
        terrain::overview::OverviewJob,
    }
    None
}
