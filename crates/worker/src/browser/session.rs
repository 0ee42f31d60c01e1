use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use super::body::Body;
use super::request::Version;

/// What a worker knows of the files that it reads by ranges, for one opening of a map. Both maps go by URL.
#[derive(Default)]
pub struct Session {
    /// False once the host has shown that its tags change though its files do not.
    trusts_tags: bool,
    /// Files that the host sent whole when asked for a range.
    pub whole_files: RefCell<BTreeMap<String, Rc<Body>>>,
    versions: RefCell<BTreeMap<String, Version>>,
}

impl Session {
    pub fn new(trusts_tags: bool) -> Self {
        Self { trusts_tags, ..Self::default() }
    }

    /// Whether a reply is of the same file as the earlier ones, as far as both tell.
    pub fn admits(&self, url: &str, seen: Version) -> bool {
        fn agree<T: PartialEq>(known: &mut Option<T>, seen: Option<T>) -> bool {
            match known {
                Some(known) => seen.is_none_or(|seen| seen == *known),
                None => std::mem::replace(known, seen).is_none(),
            }
        }
        let mut versions = self.versions.borrow_mut();
        let known = versions.entry(url.to_owned()).or_default();
        let mut tags = known.tags.iter_mut().zip(seen.tags);
        agree(&mut known.size, seen.size) && (!self.trusts_tags || tags.all(|(known, seen)| agree(known, seen)))
    }

    pub fn size(&self, url: &str) -> Option<u64> {
        self.versions.borrow().get(url)?.size
    }
}
