//! The JSON API. docs/api.md describes it.

pub mod accounts;
pub mod interviews;
pub mod messages;
pub mod organise;
pub mod play;
pub mod watch;

use crate::contest::Result;
use axum::response::{IntoResponse, Response};

fn answer(value: impl serde::Serialize) -> Result<Response> {
    Ok(axum::Json(value).into_response())
}

fn done() -> Result<Response> {
    answer(serde_json::json!({}))
}
