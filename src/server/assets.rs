//! The site's styles, scripts and icon, which are inside the binary.

use super::request::Request;
use crate::contest::{Rejection, Result};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/server/assets");

pub fn file(request: &Request) -> Result<Response> {
    let own = FILES.get_file(&request.id).and_then(|file| file.contents_utf8());
    let content =
        own.or((request.id == "page.css").then_some(crate::report::html::STYLE)).ok_or(Rejection::NotFound("file"))?;
    let kind = match request.id.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let tag = format!("\"{}\"", &blake3::hash(content.as_bytes()).to_hex()[..16]);
    let is_known = super::guard::text(&request.parts.headers, "if-none-match") == Some(&tag);
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    Ok(if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, content).into_response() })
}
