//! Running a tool in the tools worker, and answering what a running job asks.

use std::rc::{Rc, Weak};

use js_sys::{Function, Uint8Array};
use realmview_tools::Tool;
use realmview_worker::retry::Trouble;
use realmview_worker::{LoadError, Question};
use serde::Serialize;
use wasm_bindgen::JsValue;

use super::local::LocalFiles;
use super::session::Session;
use super::shell::Shell;
use super::slot::Answerer;
use super::workers::Place;
use crate::stream::{Catalog, Host, decode_reply};

impl Shell {
    /// Starts `tool` at once, on the sources that are open now. Dropping the future aborts it.
    /// `hear` gets what the tool tells of its work.
    pub fn run_tool<T: Tool, H: Fn(Question) + 'static>(
        self: &Rc<Self>,
        tool: T,
        hear: H,
    ) -> impl Future<Output = Result<T::Output, LoadError>> + use<T, H> {
        let catalog = self.source.borrow().catalog.clone();
        let maps = catalog.as_ref().map(Catalog::maps).unwrap_or_default();
        let request = postcard::to_allocvec(&(maps, tool)).unwrap_or_default();
        let session = self.shown.borrow().as_ref().map(|shown| Rc::clone(&shown.session));
        let session = session.unwrap_or_else(|| Session::new(self, 0));
        let key = session.key;
        let hear = Rc::new(move |news| match news {
            Question::Trouble(Trouble::Replaced) => {
                session.troubles.note(Trouble::Replaced);
                session.wake();
            }
            news => hear(news),
        });
        let answerer = answerer(Rc::downgrade(&self.local), catalog, hear);
        let reply = self.workers.run(T::NAME, &request, Place::Tools, key, answerer);
        async move { decode_reply(T::NAME.to_owned(), reply.await) }
    }
}

/// Passes progress on to the caller's function, if there is one.
pub fn tell_progress(on_progress: Option<&Function>, news: &Question) {
    if let (Some(tell), Question::Progress { done, total }) = (on_progress, news) {
        let _ = tell.call2(&JsValue::NULL, &(*done).into(), &(*total).into());
    }
}

/// `hear` gets what needs no answer.
pub fn answerer(local: Weak<LocalFiles>, catalog: Option<Catalog>, hear: Rc<dyn Fn(Question)>) -> Answerer {
    Rc::new(move |question| {
        let (local, catalog, hear) = (local.upgrade(), catalog.clone(), Rc::clone(&hear));
        Box::pin(async move {
            match (question, catalog) {
                (Question::List(folder), Some(catalog)) => encode(&catalog.list(&folder).await),
                (Question::Find(file), Some(catalog)) => encode(&catalog.find(&file).await),
                (Question::Local { url, range }, _) => match local {
                    Some(local) => local.read(url, range).await,
                    None => JsValue::NULL,
                },
                (news, _) => {
                    hear(news);
                    JsValue::NULL
                }
            }
        })
    })
}

fn encode(answer: &impl Serialize) -> JsValue {
    Uint8Array::from(postcard::to_allocvec(answer).unwrap_or_default().as_slice()).into()
}
