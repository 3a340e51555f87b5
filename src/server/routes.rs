//! Every route, who may use it, and the one way that a request takes to its handler.

use super::request::Request;
use super::{App, api, assets, events, guard, metrics, pages};
use crate::contest::{Rejection, Result, is_organiser};
use crate::units::KIB;
use Access::{Anyone, Organiser, Player};
use Handler::{Blocking, Hashing, Waiting};
use axum::body::Body;
use axum::extract::{RawPathParams, rejection::RawPathParamsRejection};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, routing};
use futures_util::future::BoxFuture;
use std::{sync::Arc, time::Duration};

/// For what holds no program.
const SMALL_BODY: u64 = 32 * KIB;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Anyone,
    Player,
    Organiser,
}

#[derive(Clone, Copy)]
enum Handler {
    Blocking(fn(&Request) -> Result<Response>),
    /// It hashes a password.
    Hashing(fn(&Request) -> Result<Response>),
    Waiting(fn(Arc<Request>) -> BoxFuture<'static, Result<Response>>),
}

const ROUTES: &[(&str, Access, Handler)] = &[
    ("POST /api/v1/users", Anyone, Hashing(api::accounts::join)),
    ("POST /api/v1/sessions", Anyone, Hashing(api::accounts::sign_in)),
    ("DELETE /api/v1/sessions", Player, Blocking(api::accounts::sign_out)),
    ("GET /api/v1/me", Player, Blocking(api::accounts::me)),
    ("POST /api/v1/me/tokens", Player, Blocking(api::accounts::new_token)),
    ("PUT /api/v1/me/password", Player, Hashing(api::accounts::change_password)),
    ("POST /api/v1/me/identity", Player, Blocking(pages::provider::link)),
    ("GET /api/v1/news", Anyone, Blocking(api::watch::news)),
    ("GET /api/v1/contest", Anyone, Blocking(api::watch::contest)),
    ("GET /api/v1/challenges", Anyone, Blocking(api::watch::challenges)),
    ("GET /api/v1/challenges/{id}", Anyone, Blocking(api::watch::challenge)),
    ("GET /api/v1/challenges/{id}/inputs", Anyone, Blocking(api::watch::inputs)),
    ("GET /api/v1/challenges/{id}/gallery", Anyone, Blocking(api::watch::gallery)),
    ("GET /api/v1/boards/{id}", Anyone, Blocking(api::watch::board)),
    ("GET /api/v1/standings", Anyone, Blocking(api::watch::standings)),
    ("GET /api/v1/players/{id}/records", Anyone, Blocking(api::watch::records)),
    ("GET /api/v1/events", Anyone, Blocking(events::stream)),
    ("POST /api/v1/submissions", Player, Blocking(api::play::submit)),
    ("GET /api/v1/submissions", Player, Blocking(api::play::history)),
    ("GET /api/v1/submissions/{id}", Player, Blocking(api::play::submission)),
    ("GET /api/v1/submissions/{id}/source", Anyone, Blocking(api::play::source)),
    ("POST /api/v1/trials", Player, Waiting(api::play::trial)),
    ("GET /api/v1/messages", Anyone, Blocking(api::messages::list)),
    ("PUT /api/v1/me/read", Player, Blocking(api::messages::mark_read)),
    ("POST /api/v1/questions", Player, Blocking(api::messages::ask)),
    ("POST /api/v1/organiser/announcements", Organiser, Blocking(api::messages::announce)),
    ("PUT /api/v1/organiser/questions/{id}/answer", Organiser, Blocking(api::messages::reply)),
    ("DELETE /api/v1/organiser/messages/{id}", Organiser, Blocking(api::messages::remove)),
    ("GET /api/v1/organiser/queue", Organiser, Blocking(api::organise::queue)),
    ("POST /api/v1/organiser/reload", Organiser, Blocking(api::organise::reload)),
    ("GET /api/v1/organiser/players", Organiser, Blocking(api::organise::players)),
    ("POST /api/v1/organiser/players/{id}/password", Organiser, Hashing(api::organise::reset_password)),
    ("DELETE /api/v1/organiser/players/{id}/sessions", Organiser, Blocking(api::organise::sign_out_player)),
    ("PUT /api/v1/organiser/players/{id}/disqualification", Organiser, Blocking(api::organise::rule_on_player)),
    ("DELETE /api/v1/organiser/players/{id}/disqualification", Organiser, Blocking(api::organise::rule_on_player)),
    ("PUT /api/v1/organiser/submissions/{id}/disqualification", Organiser, Blocking(api::organise::rule_on_entry)),
    ("DELETE /api/v1/organiser/submissions/{id}/disqualification", Organiser, Blocking(api::organise::rule_on_entry)),
    ("POST /api/v1/organiser/rejudges/{id}", Organiser, Blocking(api::organise::start_rejudge)),
    ("GET /api/v1/organiser/rejudges/{id}", Organiser, Blocking(api::organise::preview_rejudge)),
    ("POST /api/v1/organiser/rejudges/{id}/apply", Organiser, Blocking(api::organise::apply_rejudge)),
    ("DELETE /api/v1/organiser/rejudges/{id}", Organiser, Blocking(api::organise::discard_rejudge)),
    ("POST /api/v1/invitations/{id}/start", Anyone, Blocking(api::interviews::start)),
    ("PUT /api/v1/me/draft", Player, Blocking(api::interviews::save_draft)),
    ("GET /api/v1/me/drafts/{id}", Player, Blocking(api::interviews::drafts)),
    ("POST /api/v1/me/finish", Player, Blocking(api::interviews::finish)),
    ("POST /api/v1/organiser/invitations", Organiser, Blocking(api::interviews::invite)),
    ("GET /api/v1/organiser/invitations", Organiser, Blocking(api::interviews::list)),
    ("POST /api/v1/organiser/invitations/{id}/extension", Organiser, Blocking(api::interviews::extend)),
    ("PUT /api/v1/organiser/invitations/{id}/expiry", Organiser, Blocking(api::interviews::set_expiry)),
    ("PUT /api/v1/organiser/invitations/{id}/revocation", Organiser, Blocking(api::interviews::revoke)),
    ("POST /api/v1/organiser/invitations/{id}/link", Organiser, Blocking(api::interviews::new_link)),
    ("PUT /api/v1/organiser/invitations/{id}/decision", Organiser, Blocking(api::interviews::decide)),
    ("PUT /api/v1/organiser/invitations/{id}/notes", Organiser, Blocking(api::interviews::write_notes)),
    ("DELETE /api/v1/organiser/invitations/{id}", Organiser, Blocking(api::interviews::delete)),
    ("GET /", Anyone, Blocking(pages::home::page)),
    ("GET /join", Anyone, Blocking(pages::account::join)),
    ("GET /sign-in", Anyone, Blocking(pages::account::sign_in)),
    ("GET /sign-in/provider", Anyone, Blocking(pages::provider::begin)),
    ("GET /sign-in/callback", Anyone, Blocking(pages::provider::finish)),
    ("GET /news.atom", Anyone, Blocking(pages::news::feed)),
    ("GET /account", Player, Blocking(pages::account::page)),
    ("GET /challenges/{id}", Anyone, Blocking(pages::challenge::page)),
    ("POST /trials", Player, Waiting(pages::challenge::trial)),
    ("GET /boards/{id}", Anyone, Blocking(pages::board::page)),
    ("GET /gallery/{id}", Anyone, Blocking(pages::gallery::page)),
    ("GET /messages", Anyone, Blocking(pages::messages::page)),
    ("GET /standings", Anyone, Blocking(pages::standings::page)),
    ("GET /players/{id}", Anyone, Blocking(pages::standings::player)),
    ("GET /submissions", Player, Blocking(pages::submission::history)),
    ("GET /submissions/{id}", Anyone, Blocking(pages::submission::page)),
    ("GET /organiser", Organiser, Blocking(pages::organiser::overview)),
    ("GET /organiser/players", Organiser, Blocking(pages::organiser::players)),
    ("GET /organiser/rejudges/{id}", Organiser, Blocking(pages::rejudge::page)),
    ("GET /invitations/{id}", Anyone, Blocking(pages::interview::invitation)),
    ("POST /invitations/{id}/trials", Anyone, Waiting(pages::interview::trial)),
    ("GET /organiser/candidates", Organiser, Blocking(pages::candidates::list)),
    ("GET /organiser/candidates/{id}", Organiser, Blocking(pages::candidates::page)),
    ("GET /organiser/grades/{id}", Organiser, Blocking(pages::candidates::grades)),
    ("GET /organiser/grades/candidates/{id}", Organiser, Blocking(pages::candidates::grades)),
    ("GET /organiser/grades/send/{id}", Organiser, Blocking(pages::candidates::grades)),
    ("GET /assets/{id}", Anyone, Blocking(assets::file)),
    ("GET /healthz", Anyone, Blocking(metrics::health)),
    ("GET /metrics", Anyone, Blocking(metrics::metrics)),
];

pub fn router(app: Arc<App>) -> Router {
    let handle = |access, handler| {
        let app = app.clone();
        move |params: std::result::Result<RawPathParams, RawPathParamsRejection>, request: axum::extract::Request| {
            let id = params.iter().flatten().map(|(_, value)| value.to_owned()).next().unwrap_or_default();
            serve(app.clone(), access, handler, id, request)
        }
    };
    let routed = ROUTES.iter().fold(Router::new(), |router, &(route, access, handler)| {
        let (method, path) = route.split_once(' ').expect("a route has a method and a path");
        let method =
            method.parse::<Method>().ok().and_then(|method| method.try_into().ok()).expect("a route's method is known");
        router.route(path, routing::on(method, handle(access, handler)))
    });
    routed
        .fallback(handle(Anyone, Blocking(|_| Err(Rejection::NotFound("page")))))
        .layer(axum::middleware::map_response(guard::harden))
}

async fn serve(
    app: Arc<App>,
    access: Access,
    handler: Handler,
    id: String,
    request: axum::extract::Request,
) -> Response {
    let (parts, body) = request.into_parts();
    let mut request = Request { contest: app.contest.clone(), parts, id, body: Vec::new(), user: None };
    let mut body = Some(body);
    let admitted = admit(&app, &mut request, access, handler, &mut body).await;
    body.into_iter().for_each(guard::discard);
    let request = Arc::new(request);
    let answer = match (admitted, handler, request.clone()) {
        (Err(rejection), ..) => Err(rejection),
        (Ok(()), Blocking(handler), request) => blocking(move || handler(&request)).await,
        (Ok(()), Waiting(handler), request) => handler(request).await,
        (Ok(()), Hashing(handler), request) => {
            let (reply, answer) = tokio::sync::oneshot::channel();
            app.hashing.spawn_fifo(move || {
                if !reply.is_closed() {
                    let _ = reply.send(handler(&request));
                }
            });
            answer.await.unwrap_or_else(|_| Err(failed()))
        }
    };
    answer.unwrap_or_else(|rejection| refuse(&request, &rejection))
}

/// Nothing large is read before its sender is known.
async fn admit(
    app: &App,
    request: &mut Request,
    access: Access,
    handler: Handler,
    body: &mut Option<Body>,
) -> Result<()> {
    // One indexed read, which waits for no writer.
    request.identify()?;
    match access {
        Anyone => {}
        Player => request.player().map(|_| ())?,
        Organiser if request.player()?.is_organiser => {}
        Organiser => return Err(Rejection::Forbidden("this is for the organiser".into())),
    }
    if request.parts.method.is_safe() {
        return Ok(());
    }
    request.refuse_forgery(access != Anyone)?;
    let mut limit = SMALL_BODY;
    match handler {
        Hashing(_) if !is_organiser(request.viewer()) => request.contest.accounts.admit_address(request.address())?,
        // JSON spends up to six bytes on one.
        _ if access == Player => limit += 6 * request.contest.snapshot().settings().max_source + 128 * KIB,
        _ if access == Organiser => limit += 128 * KIB,
        _ => {}
    }
    let is_large = limit > SMALL_BODY && guard::length(&request.parts.headers).is_none_or(|length| length > SMALL_BODY);
    let permit = request.viewer().filter(|_| is_large).map(|user| app.uploads.take(user.id));
    let _permit = permit
        .map(|permit| permit.ok_or(Rejection::TooFast("too many of your uploads are under way", Duration::ZERO)))
        .transpose()?;
    request.body = guard::read_body(body, &request.parts.headers, limit).await?;
    Ok(())
}

async fn blocking(work: impl FnOnce() -> Result<Response> + Send + 'static) -> Result<Response> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(failed()))
}

fn failed() -> Rejection {
    Rejection::Unavailable("the server failed on this request".into())
}

fn refuse(request: &Request, rejection: &Rejection) -> Response {
    let status = match rejection {
        Rejection::Invalid(_) => StatusCode::BAD_REQUEST,
        Rejection::SignIn(_) => StatusCode::UNAUTHORIZED,
        Rejection::Forbidden(_) => StatusCode::FORBIDDEN,
        Rejection::NotFound(_) => StatusCode::NOT_FOUND,
        Rejection::Conflict(_) => StatusCode::CONFLICT,
        Rejection::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
        Rejection::TooFast(..) => StatusCode::TOO_MANY_REQUESTS,
        Rejection::Unavailable(_) | Rejection::Storage(_) => StatusCode::SERVICE_UNAVAILABLE,
    };
    if status.is_server_error() {
        tracing::error!("{rejection}");
    }
    let is_page =
        request.parts.method.is_safe() && !request.parts.uri.path().starts_with("/api/") && !request.is_for_feed();
    let scheme =
        if request.is_for_feed() { r#"Basic realm="any name, and a token as the password""# } else { "Bearer" };
    let mut response = if is_page {
        pages::refusal(request, status, rejection)
    } else {
        (status, Json(serde_json::json!({"error": rejection.to_string()}))).into_response()
    };
    response.headers_mut().extend(match rejection {
        Rejection::TooFast(_, wait) => Some((header::RETRY_AFTER, (wait.as_secs() + 1).into())),
        Rejection::SignIn(_) => Some((header::WWW_AUTHENTICATE, header::HeaderValue::from_static(scheme))),
        _ => None,
    });
    response
}
