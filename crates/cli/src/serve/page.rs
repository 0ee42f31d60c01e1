//! The built page, with the built-in actor libraries.

use std::io::Cursor;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use super::reply::{Content, etag};

#[derive(Embed)]
#[folder = "$REALMVIEW_PAGE"]
#[exclude = "data/*"]
#[exclude = "*.d.ts"]
#[allow_missing = true]
pub struct Page;

pub async fn index(request: HeaderMap) -> Response {
    // Only a dev build can lack the page: a release build does not compile without one.
    let unbuilt = (StatusCode::SERVICE_UNAVAILABLE, "The page is not built yet: run `cargo xtask site`.\n");
    file(Path("index.html".to_owned()), request).await.unwrap_or_else(|_| unbuilt.into_response())
}

pub async fn file(Path(name): Path<String>, request: HeaderMap) -> Result<Response, StatusCode> {
    let file = Page::get(&name).ok_or(StatusCode::NOT_FOUND)?;
    let content = Content {
        mime: mime_guess::from_path(&name).first_or_octet_stream(),
        etag: etag(file.metadata.sha256_hash()),
        size: file.data.len() as u64,
        body: Cursor::new(file.data),
    };
    content.reply_to(&request).await
}
