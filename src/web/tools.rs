//! Running a tool in the tools worker, and answering what a running job asks.

use std::rc::{Rc, Weak};

use js_sys::Uint8Array;
use realmview_tools::Tool;
use realmview_worker::{LoadError, Question};
use serde::Serialize;
use wasm_bindgen::JsValue;

use super::local::LocalFiles;
use super::shell::Shell;
use super::workers::{Answerer, Place};
use crate::stream::{Catalog, decode_reply};

impl Shell {
    /// Starts `tool` at once, on the sources that are open now. Dropping the future aborts it.
    pub fn run_tool<T: Tool, P: Fn(u32, u32) + 'static>(
        &self,
        tool: T,
        progress: P,
    ) -> impl Future<Output = Result<T::Output, LoadError>> + use<T, P> {
        let catalog = self.source.borrow().catalog.clone();
        let maps = catalog.as_ref().map(Catalog::maps).unwrap_or_default();
        let request = postcard::to_allocvec(&(maps, tool)).unwrap_or_default();
        let reply = self.workers.run(
            T::NAME,
            &request,
            Place::Tools,
            answerer(Rc::downgrade(&self.local), catalog, Rc::new(progress)),
        );
        async move { decode_reply(T::NAME.to_owned(), reply.await) }
    }
}

pub fn answerer(local: Weak<LocalFiles>, catalog: Option<Catalog>, progress: Rc<dyn Fn(u32, u32)>) -> Answerer {
    Rc::new(move |question| {
        let (local, catalog, progress) = (local.upgrade(), catalog.clone(), Rc::clone(&progress));
        Box::pin(async move {
            match (question, catalog) {
                (Question::List(folder), Some(catalog)) => encode(&catalog.list(&folder).await),
                (Question::Find(file), Some(catalog)) => encode(&catalog.find(&file).await),
                (Question::Local { url, range }, _) => match local {
                    Some(local) => local.read(url, range).await,
                    None => JsValue::NULL,
                },
                (Question::Progress { done, total }, _) => {
                    progress(done, total);
                    JsValue::NULL
                }
                _ => JsValue::NULL,
            }
        })
    })
}

fn encode(answer: &impl Serialize) -> JsValue {
    Uint8Array::from(postcard::to_allocvec(answer).unwrap_or_default().as_slice()).into()
}
