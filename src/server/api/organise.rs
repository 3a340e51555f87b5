//! What only an organiser may do.

use super::{answer, done};
use crate::contest::Result;
use crate::server::request::Request;
use axum::http::Method;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

pub fn queue(request: &Request) -> Result<Response> {
    answer(request.contest.scheduler.health())
}

pub fn reload(request: &Request) -> Result<Response> {
    request.contest.reload()?;
    answer(json!({"warnings": request.contest.warnings()}))
}

pub fn players(request: &Request) -> Result<Response> {
    answer(json!({"players": request.contest.accounts.users()?}))
}

pub fn reset_password(request: &Request) -> Result<Response> {
    answer(json!({"password": request.contest.accounts.reset_password(&request.id)?}))
}

pub fn sign_out_player(request: &Request) -> Result<Response> {
    request.contest.accounts.sign_out_everywhere(&request.id).and_then(|()| done())
}

/// `None` takes a ruling back.
fn reason(request: &Request) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Ruling {
        reason: String,
    }
    (request.parts.method != Method::DELETE).then(|| Ok(request.json::<Ruling>()?.reason)).transpose()
}

pub fn rule_on_player(request: &Request) -> Result<Response> {
    let player = request.contest.accounts.user_named(&request.id)?;
    request.contest.rulings.on_player(player.id, reason(request)?.as_deref()).and_then(|()| done())
}

pub fn rule_on_entry(request: &Request) -> Result<Response> {
    request.contest.rulings.on_program(request.submission_id()?, reason(request)?.as_deref()).and_then(|()| done())
}

pub fn start_rejudge(request: &Request) -> Result<Response> {
    #[derive(Deserialize)]
    struct Scope {
        #[serde(default)]
        everything: bool,
    }
    request.contest.rejudges.start(&request.id, request.json::<Scope>()?.everything)?;
    answer(json!({"warnings": Vec::from_iter(request.contest.rejudge_warning(&request.id)?)}))
}

pub fn preview_rejudge(request: &Request) -> Result<Response> {
    answer(request.contest.rejudges.preview(&request.id)?)
}

pub fn apply_rejudge(request: &Request) -> Result<Response> {
    #[derive(Deserialize)]
    struct Seen {
        stamp: Option<String>,
    }
    request.contest.rejudges.apply(&request.id, request.json::<Seen>()?.stamp.as_deref()).and_then(|()| done())
}

pub fn discard_rejudge(request: &Request) -> Result<Response> {
    request.contest.rejudges.discard(&request.id).and_then(|()| done())
}
