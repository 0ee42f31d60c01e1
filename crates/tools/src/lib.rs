//! Work that a visitor may never ask for. The page runs it in a worker of its own, which it loads on first use; the
//! program calls it directly.
//!
//! The page names a [`Tool`] and reads its output, but never calls [`Tool::run`], so it links none of this.

pub mod check;
mod crew;
mod data;
pub mod export;
pub mod inspect;
pub mod publish;
pub mod source;
mod tool;
mod usage;

pub use crew::{Crew, OneThread};
pub use data::Data;
pub use tool::{Progress, Tool};

/// Runs the tool called `name` on its encoded request, and gives its encoded result and [its file](Tool::take_file).
/// `None` if the request is not of this build.
pub async fn run(name: &str, request: &[u8], data: &dyn Data, progress: Progress<'_>) -> Option<(Vec<u8>, Vec<u8>)> {
    macro_rules! tools {
        ($($tool:ty,)*) => {
            $(if name == <$tool>::NAME {
                let tool: $tool = postcard::from_bytes(request).ok()?;
                let mut output = tool.run(data, progress).await;
                let file = output.as_mut().map(<$tool>::take_file).unwrap_or_default();
                return Some((postcard::to_allocvec(&output).ok()?, file));
            })*
        };
    }
    tools! {
        check::Check,
        export::Export,
        inspect::BrowseLibrary,
        inspect::InspectCell,
        inspect::InspectGround,
        inspect::Locate,
        inspect::ReadMarkers,
    }
    None
}
