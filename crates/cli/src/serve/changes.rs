//! Tells open pages that a game file has changed.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use futures_util::future::{Either, select};
use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::roots::{Roots, is_wanted};
use crate::terminal;

/// An editor writes a map as many files, each in many steps. A page hears of it once they have stopped.
const QUIET: Duration = Duration::from_millis(250);

pub type Changes = watch::Sender<()>;

/// Watches until the watcher is dropped. Where it cannot, it warns: the page's Reload still works.
pub fn watch(roots: Arc<Roots>, changes: Changes) -> Option<RecommendedWatcher> {
    let warn = |error: notify::Error| terminal::warn(format!("saved files will show only on Reload: {error}"));
    let paths = roots.paths().to_vec();
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| matters(&roots, &event)) {
            changes.send_replace(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).map_err(warn).ok()?;
    // Saving often replaces a file, which would end a watch on the file itself. Single files go first, so that a
    // folder that is also a source ends up watched in depth.
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
    let around = files.iter().filter_map(|file| file.parent()).map(|folder| (folder, RecursiveMode::NonRecursive));
    for (folder, mode) in around.chain(folders.iter().map(|folder| (folder.as_path(), RecursiveMode::Recursive))) {
        watcher.watch(folder, mode).unwrap_or_else(warn);
    }
    Some(watcher)
}

fn matters(roots: &Roots, event: &Event) -> bool {
    let is_about = |is_it: &dyn Fn(&str) -> bool| {
        event.paths.iter().flat_map(|path| roots.names_of(path)).any(|name| is_it(&name))
    };
    match event.kind {
        EventKind::Access(_) => false,
        // A folder that comes or goes takes its files with it. One that has gone can be told only by its name.
        EventKind::Create(CreateKind::Folder)
        | EventKind::Remove(RemoveKind::Folder)
        | EventKind::Modify(ModifyKind::Name(_))
            if is_about(&|name| !name.contains('.')) =>
        {
            true
        }
        _ => event.need_rescan() || is_about(&is_wanted),
    }
}

/// Any site may open a WebSocket to any host, so this one answers only the page that it served.
pub async fn socket(
    State(changes): State<Changes>,
    request: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, StatusCode> {
    let text = |name| request.get(name).and_then(|value| value.to_str().ok());
    let origin = text(header::ORIGIN).and_then(|origin| origin.split_once("://"));
    if origin.is_none_or(|(_, host)| Some(host) != text(header::HOST)) {
        return Err(StatusCode::FORBIDDEN);
    }
    let changes = changes.subscribe();
    Ok(upgrade.max_message_size(1024).on_upgrade(|socket| tell(socket, changes)))
}

async fn tell(mut socket: WebSocket, mut changes: watch::Receiver<()>) {
    // The page says nothing, so anything from it is its goodbye.
    while matches!(select(Box::pin(changes.changed()), Box::pin(socket.recv())).await, Either::Left((Ok(()), _))) {
        while let Ok(Ok(())) = timeout(QUIET, changes.changed()).await {}
        if socket.send(Message::text("changed")).await.is_err() {
            return;
        }
    }
}
