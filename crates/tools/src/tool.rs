use realmview_worker::LoadError;
use serde::{Serialize, de::DeserializeOwned};

use crate::Data;

/// Told the steps done, and how many there are in all.
pub type Progress<'a> = &'a dyn Fn(u32, u32);

/// A request to the tools worker. A new one also needs a line in [`crate::run`].
pub trait Tool: Serialize + DeserializeOwned + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned;

    fn run(self, data: &dyn Data, progress: Progress<'_>) -> impl Future<Output = Result<Self::Output, LoadError>>;

    /// Takes out bytes too many to copy in one piece. The page gets them as [`realmview_worker::Question::Part`]s.
    fn take_file(_output: &mut Self::Output) -> Vec<u8> {
        Vec::new()
    }
}
