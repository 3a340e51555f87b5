//! The site's styles, scripts and icon, which are inside the binary.

use super::request::Request;
use crate::contest::{Rejection, Result};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 7] = [
    ("page.css", "text/css; charset=utf-8", crate::report::html::STYLE),
    ("site.css", "text/css; charset=utf-8", include_str!("assets/site.css")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
    ("site.js", SCRIPT, include_str!("assets/site.js")),
    ("api.js", SCRIPT, include_str!("assets/api.js")),
    ("live.js", SCRIPT, include_str!("assets/live.js")),
    ("editor.js", SCRIPT, include_str!("assets/editor.js")),
];

pub fn file(request: &Request) -> Result<Response> {
    let (_, kind, content) =
        FILES.into_iter().find(|(name, ..)| *name == request.id).ok_or(Rejection::NotFound("file"))?;
    let tag = format!("\"{}\"", &blake3::hash(content.as_bytes()).to_hex()[..16]);
    let is_known = super::guard::text(&request.parts.headers, "if-none-match") == Some(&tag);
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    Ok(if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, content).into_response() })
}
