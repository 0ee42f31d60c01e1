//! One reading of the sources: its jobs see one version of each file, and what goes wrong for them is noted here.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures_util::future::LocalBoxFuture;
use realmview_worker::Question;
use realmview_worker::retry::{Recheck, Trouble};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::local::LocalFiles;
use super::shell::Shell;
use super::tools::answerer;
use super::workers::{Place, SessionKey, Workers};
use crate::stream::{Host, Loader, NoReply};

/// Of a map whose files are replaced while it loads. The last goes by their sizes alone, since the machines of one host
/// can each have their own tag for a file.
const MOST_RESTARTS: u32 = 2;
const MOST_RECHECKS: usize = 256;

#[derive(Default)]
pub struct Troubles {
    /// One for each file, the longest untried first.
    pub unfetched: RefCell<Vec<Recheck>>,
    pub has_replaced_file: Cell<bool>,
}

impl Troubles {
    pub fn note(&self, trouble: Trouble) {
        let Trouble::Unfetched(recheck) = trouble else { return self.has_replaced_file.set(true) };
        let mut unfetched = self.unfetched.borrow_mut();
        if unfetched.len() < MOST_RECHECKS && unfetched.iter().all(|known| known.url() != recheck.url()) {
            unfetched.push(recheck);
        }
    }

    pub fn lacks_files(&self) -> bool {
        !self.unfetched.borrow().is_empty()
    }
}

pub struct Session {
    pub key: SessionKey,
    /// How many sessions in a row were given up for this one, each over a replaced file.
    restarts: u32,
    pub troubles: Rc<Troubles>,
    shell: Weak<Shell>,
    workers: Rc<Workers>,
    local: Rc<LocalFiles>,
}

impl Session {
    pub fn new(shell: &Rc<Shell>, restarts: u32) -> Rc<Self> {
        Rc::new(Self {
            key: SessionKey { number: shell.workers.new_id(), trusts_tags: restarts < MOST_RESTARTS },
            restarts,
            troubles: Rc::default(),
            shell: Rc::downgrade(shell),
            workers: Rc::clone(&shell.workers),
            local: Rc::clone(&shell.local),
        })
    }

    pub fn loader(self: &Rc<Self>) -> Loader {
        Loader::new(Rc::clone(self) as _)
    }

    /// For a map that is still loading: the session to start again with, if a file was replaced under this one.
    /// After too many, it is left for a later time.
    pub fn restart(&self) -> Option<Rc<Self>> {
        if !self.troubles.has_replaced_file.take() {
            return None;
        }
        self.troubles.note(Trouble::for_later());
        self.shell.upgrade().filter(|_| self.restarts < MOST_RESTARTS).map(|shell| Self::new(&shell, self.restarts + 1))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.workers.end_session(self.key);
    }
}

impl Host for Session {
    fn spawn(&self, future: LocalBoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(future);
    }

    fn wake(&self) {
        self.shell.upgrade().inspect(|shell| shell.wake_to_load());
    }

    fn run(
        &self,
        name: &'static str,
        request: &[u8],
        affinity: Option<&str>,
    ) -> LocalBoxFuture<'static, Result<Vec<u8>, NoReply>> {
        let (troubles, shell) = (Rc::clone(&self.troubles), self.shell.clone());
        let hear = Rc::new(move |news| {
            if let Question::Trouble(trouble) = news {
                troubles.note(trouble);
                shell.upgrade().inspect(|shell| shell.wake());
            }
        });
        let answerer = answerer(Rc::downgrade(&self.local), None, Rc::clone(&hear) as _);
        let reply = self.workers.run(name, request, Place::Decoder { affinity }, self.key, answerer);
        Box::pin(async move {
            let reply = reply.await;
            if let Err(NoReply::NoWorker) = reply {
                hear(Question::Trouble(Trouble::for_later()));
            }
            reply
        })
    }

    fn local_size(&self, url: &str) -> LocalBoxFuture<'static, u64> {
        let file = Rc::clone(&self.local).read(url.to_owned(), None);
        Box::pin(async { file.await.dyn_into::<Blob>().map_or(0, |file| file.size() as u64) })
    }
}
