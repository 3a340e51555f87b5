//! What only an organiser may do.

use super::{answer, done};
use crate::contest::Result;
use crate::server::visit::Visit;
use axum::http::Method;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

pub fn queue(visit: &Visit) -> Result<Response> {
    answer(visit.contest.health())
}

pub fn reload(visit: &Visit) -> Result<Response> {
    visit.contest.reload()?;
    answer(json!({"warnings": visit.contest.warnings()}))
}

pub fn players(visit: &Visit) -> Result<Response> {
    answer(json!({"players": visit.contest.users()?}))
}

pub fn reset_password(visit: &Visit) -> Result<Response> {
    answer(json!({"password": visit.contest.reset_password(&visit.id)?}))
}

/// `None` takes a ruling back.
fn reason(visit: &Visit) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Ruling {
        reason: String,
    }
    (visit.parts.method != Method::DELETE).then(|| Ok(visit.json::<Ruling>()?.reason)).transpose()
}

pub fn rule_on_player(visit: &Visit) -> Result<Response> {
    visit.contest.disqualify_player(&visit.id, reason(visit)?.as_deref()).and_then(|()| done())
}

pub fn rule_on_entry(visit: &Visit) -> Result<Response> {
    visit.contest.disqualify_entry(visit.submission_id()?, reason(visit)?.as_deref()).and_then(|()| done())
}

pub fn start_rejudge(visit: &Visit) -> Result<Response> {
    #[derive(Deserialize)]
    struct Scope {
        #[serde(default)]
        everything: bool,
    }
    visit.contest.start_rejudge(&visit.id, visit.json::<Scope>()?.everything).and_then(|()| done())
}

pub fn preview_rejudge(visit: &Visit) -> Result<Response> {
    answer(visit.contest.preview_rejudge(&visit.id)?)
}

pub fn apply_rejudge(visit: &Visit) -> Result<Response> {
    visit.contest.apply_rejudge(&visit.id).and_then(|()| done())
}

pub fn discard_rejudge(visit: &Visit) -> Result<Response> {
    visit.contest.discard_rejudge(&visit.id).and_then(|()| done())
}
