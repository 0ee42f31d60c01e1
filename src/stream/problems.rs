use std::{cell::RefCell, rc::Rc};

use realmview_formats::Problem;
use realmview_worker::FETCH_FAILED;

/// Enough for every tile of a map, and few enough that junk cannot fill the memory.
const MAX_PROBLEMS: usize = 5000;

/// What loading one map has met so far. Clones share the list.
#[derive(Clone, Default)]
pub struct Problems {
    map: Option<String>,
    list: Rc<RefCell<Vec<Problem>>>,
}

impl Problems {
    pub fn of_map(name: &str) -> Self {
        Self { map: Some(name.to_owned()), ..Self::default() }
    }

    /// Adds a problem, unless the same was said of that file before.
    pub fn report(&self, problem: impl Into<Problem>) {
        let problem = Problem { map: self.map.clone(), ..problem.into() };
        let mut list = self.list.borrow_mut();
        // A host can fail in another way each time.
        let are_fetches = |known: &Problem| known.code == FETCH_FAILED && problem.code == FETCH_FAILED;
        let same =
            |known: &Problem| known.file == problem.file && (known.message == problem.message || are_fetches(known));
        if list.len() < MAX_PROBLEMS && !list.iter().any(same) {
            list.push(problem);
        }
    }

    /// Takes back those of a kind that no longer holds.
    pub fn withdraw(&self, code: &str) {
        self.list.borrow_mut().retain(|problem| problem.code != code);
    }

    /// The value, or `None` with the error reported.
    pub fn ok<T>(&self, result: Result<T, impl Into<Problem>>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.list.borrow().len()
    }

    pub fn list(&self) -> Vec<Problem> {
        self.list.borrow().clone()
    }
}
