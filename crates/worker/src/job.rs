use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{FileRef, Files, LoadError};

/// A request to a worker. A new one also needs a line in [`crate::run`].
pub trait Job: Serialize + DeserializeOwned + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned;

    /// The file that the job is about, which takes the blame if the worker dies.
    fn file(&self) -> Option<&FileRef>;

    /// Whether the job reads [`Job::file`] by ranges. All such jobs for one file go to one worker, which keeps the
    /// whole file if the host ignores Range.
    fn reads_ranges(&self) -> bool {
        false
    }

    fn run(self, files: &dyn Files) -> impl Future<Output = Result<Self::Output, LoadError>>;
}

pub(crate) async fn run_encoded<J: Job>(request: &[u8], files: &dyn Files) -> Option<Vec<u8>> {
    let job: J = postcard::from_bytes(request).ok()?;
    postcard::to_allocvec(&job.run(files).await).ok()
}

/// RGBA8 with straight alpha, top row first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}
