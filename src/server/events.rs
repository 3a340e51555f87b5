//! Server-sent events. They say only what has changed, and the client asks for it as itself.

use super::request::Request;
use crate::contest::{Event, Result, is_organiser};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::json;
use std::convert::Infallible;
use tokio::sync::broadcast::error::RecvError;

pub fn stream(request: &Request) -> Result<Response> {
    let contest = request.contest.clone();
    let user = request.user.clone();
    if contest.snapshot().settings().join_code.is_some() {
        request.player()?;
    }
    let all = stream::unfold(contest.events.subscribe(), |mut events| async move {
        match events.recv().await {
            Ok(event) => Some((event, events)),
            // Whoever has missed some is told to look at everything again.
            Err(RecvError::Lagged(_)) => Some((Event::Contest, events)),
            Err(RecvError::Closed) => None,
        }
    });
    let for_this_viewer = stream::iter([Event::Contest]).chain(all).filter_map(move |event| {
        std::future::ready(match event {
            Event::Contest => Some((
                "contest",
                json!({"phase": contest.phase(), "course": contest.snapshot().stamp_for(user.as_ref())}),
            )),
            Event::Board { challenge, is_public } => {
                let viewer = user.as_ref();
                let is_shown =
                    contest.snapshot_for(viewer).is_ok_and(|course| course.version_for(&challenge, viewer).is_ok());
                let may_know = is_organiser(viewer) || (is_public && is_shown);
                may_know.then(|| ("board", json!({"challenge": challenge})))
            }
            Event::Submission { id, user: owner } => {
                user.as_ref().is_some_and(|user| user.id == owner).then(|| ("submission", json!({"id": id})))
            }
        })
    });
    let framed = for_this_viewer
        .map(|(name, data)| Ok::<_, Infallible>(sse::Event::default().event(name).data(data.to_string())));
    // The header keeps nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(framed).keep_alive(KeepAlive::default())).into_response())
}
