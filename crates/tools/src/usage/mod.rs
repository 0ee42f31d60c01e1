//! Which files, images and lines a map uses. The check looks into them, and a published site holds them.

pub mod library;
pub mod mir;
pub mod server;
pub mod terrain;

use realmview_formats::Problem;

/// The problems of one map.
pub struct Findings {
    map: String,
    pub list: Vec<Problem>,
}

impl Findings {
    pub fn of_map(name: &str) -> Self {
        Self { map: name.to_owned(), list: Vec::new() }
    }

    pub fn report(&mut self, problem: impl Into<Problem>) {
        self.list.push(Problem { map: Some(self.map.clone()), ..problem.into() });
    }

    /// The value, or `None` with the error reported.
    pub fn ok<T>(&mut self, result: Result<T, impl Into<Problem>>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }
}
