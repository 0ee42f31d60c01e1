//! The built page, with the built-in actor libraries.

use std::io::Cursor;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use super::reply::{Content, etag};

/// Only a page that has it listens for changes, so a static site makes no such request.
const CHANGES_TAG: &str = r#"<meta name="realmview-changes" content="changes">"#;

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
    let etag = etag(file.metadata.sha256_hash());
    let mut bytes = file.data;
    if name == "index.html" {
        bytes = String::from_utf8_lossy(&bytes)
            .replacen("</head>", &format!("{CHANGES_TAG}</head>"), 1)
            .into_bytes()
            .into();
    }
    let content =
        Content { mime: mime_guess::from_path(&name).first_or_octet_stream(), etag, size: bytes.len() as u64 };
    content.stream(&request, Cursor::new(bytes)).await
}
