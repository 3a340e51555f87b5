//! Joining, sessions, tokens and passwords.

use super::answer;
use crate::contest::Result;
use crate::server::visit::Visit;
use axum::http::{StatusCode, header::SET_COOKIE};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

pub fn join(visit: &Visit) -> Result<Response> {
    session(visit, StatusCode::CREATED, &visit.contest.join(&visit.json()?)?)
}

pub fn sign_in(visit: &Visit) -> Result<Response> {
    #[derive(Deserialize)]
    struct Credentials {
        handle: String,
        password: String,
    }
    let Credentials { handle, password } = visit.json()?;
    session(visit, StatusCode::CREATED, &visit.contest.sign_in(&handle, &password, visit.address())?)
}

pub fn change_password(visit: &Visit) -> Result<Response> {
    #[derive(Deserialize)]
    struct Change {
        password: String,
        new_password: String,
    }
    let Change { password, new_password } = visit.json()?;
    session(
        visit,
        StatusCode::OK,
        &visit.contest.change_password(visit.player()?, &password, &new_password, visit.address())?,
    )
}

fn session(visit: &Visit, status: StatusCode, token: &str) -> Result<Response> {
    Ok((status, [(SET_COOKIE, visit.session_cookie(Some(token)))], answer(json!({"token": token}))?).into_response())
}

pub fn sign_out(visit: &Visit) -> Result<Response> {
    visit.contest.sign_out(visit.token().unwrap_or_default())?;
    Ok(([(SET_COOKIE, visit.session_cookie(None))], super::done()?).into_response())
}

pub fn me(visit: &Visit) -> Result<Response> {
    answer(visit.player()?)
}

pub fn new_token(visit: &Visit) -> Result<Response> {
    let token = visit.contest.extra_token(visit.player()?)?;
    Ok((StatusCode::CREATED, answer(json!({"token": token}))?).into_response())
}
