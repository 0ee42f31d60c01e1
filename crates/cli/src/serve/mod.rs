//! `realmview serve`: the page at `/` and the user's game files under `/data/`, for this computer only.

mod changes;
mod data;
mod page;
mod reply;

use std::io::ErrorKind;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Router, routing::get};
use headers::{HeaderMapExt, Host};
use tokio::net::TcpListener;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;

pub use self::page::Page;
use crate::roots::Roots;

const USUAL_PORT: u16 = 8080;

pub fn run(roots: Roots, port: Option<u16>) -> Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = listen(port).await?;
        let (roots, changes) = (Arc::new(roots), changes::Changes::default());
        let _watcher = changes::watch(Arc::clone(&roots), changes.clone());
        let data = Arc::new(data::Data::new(roots)?);
        println!("Serving {} at http://{}/", data.summary(), listener.local_addr()?);

        let app = Router::new()
            .route("/", get(page::index))
            .route("/{*name}", get(page::file))
            .route("/data/{*name}", get(data::file))
            .with_state(data)
            .route("/changes", get(changes::socket).with_state(changes))
            .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
            .layer(from_fn(keep_local));
        // Without it a small reply waits some 40 ms for the acknowledgement of its headers.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        Ok(axum::serve(listener, app).await?)
    })
}

async fn listen(port: Option<u16>) -> Result<TcpListener> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).await {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot find a free port")
        }
        bound => bound.with_context(|| format!("cannot listen on port {wanted} (choose another with --port)")),
    }
}

/// Keeps other web sites from reading the user's files through the user's browser. A site can point its own name
/// at 127.0.0.1, but the request then carries that name.
async fn keep_local(request: Request, next: Next) -> Response {
    let is_local = request.headers().typed_get::<Host>().is_some_and(|host| {
        ["localhost", "127.0.0.1", "[::1]"].iter().any(|local| host.hostname().eq_ignore_ascii_case(local))
    });
    if !is_local {
        return (StatusCode::FORBIDDEN, "realmview answers only at localhost and 127.0.0.1\n").into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    headers.insert("x-content-type-options", HeaderValue::from_static("nosniff"));
    response
}
