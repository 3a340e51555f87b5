//! What anyone who may see the contest can read.

use super::answer;
use crate::challenge::RankKey;
use crate::contest::{Edition, Programme, Ranking, Result};
use crate::report::browse;
use crate::server::visit::Visit;
use axum::response::Response;
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Clone, serde::Deserialize)]
pub struct BoardQuery {
    pub language: Option<String>,
    pub by: Option<RankKey>,
}

pub fn contest(visit: &Visit) -> Result<Response> {
    let programme = visit.contest.programme();
    let settings = programme.settings();
    answer(json!({
        "title": settings.title, "phase": visit.contest.phase(), "now": jiff::Timestamp::now(),
        "start": settings.start, "freeze": settings.freeze, "end": settings.end,
        "needs_join_code": settings.join_code.is_some(), "reveal_solutions": settings.reveal_solutions,
        "max_source": settings.max_source, "seed": visit.contest.revealed_seed(visit.viewer()),
    }))
}

fn summary(edition: &Arc<Edition>) -> Value {
    json!({"id": edition.challenge.id, "title": edition.challenge.title, "ranked_by": edition.challenge.rank})
}

pub fn challenges(visit: &Visit) -> Result<Response> {
    let programme = visit.contest.programme_for(visit.viewer())?;
    answer(json!({"challenges": programme.editions.values().map(summary).collect::<Vec<_>>()}))
}

pub fn challenge(visit: &Visit) -> Result<Response> {
    let programme = visit.contest.programme_for(visit.viewer())?;
    let edition = programme.edition(&visit.id)?;
    let (challenge, mut whole) = (&edition.challenge, summary(edition));
    let term = |(name, text)| json!({"name": name, "text": text});
    whole["statement"] = json!(challenge.statement);
    whole["figures"] = json!(challenge.figures);
    whole["terms"] = browse::terms(challenge).into_iter().map(term).collect();
    whole["examples"] = json!(browse::examples(challenge).0);
    whole["styles"] = json!(challenge.rules.styles);
    whole["languages"] =
        programme.languages(challenge).map(|language| json!({"id": language.id, "name": language.name})).collect();
    answer(whole)
}

/// The board that the route and the query name.
pub fn ranking(visit: &Visit, programme: &Programme) -> Result<Arc<Ranking>> {
    let BoardQuery { language, by } = visit.query()?;
    programme.board(programme.edition(&visit.id)?, visit.viewer(), language.as_deref().filter(|id| !id.is_empty()), by)
}

pub fn board(visit: &Visit) -> Result<Response> {
    #[derive(serde::Serialize)]
    struct Board<'a> {
        challenge: &'a str,
        frozen: bool,
        #[serde(flatten)]
        ranking: &'a Ranking,
    }
    let programme = visit.contest.programme_for(visit.viewer())?;
    answer(Board {
        challenge: &visit.id,
        frozen: programme.is_frozen_for(visit.viewer()),
        ranking: &*ranking(visit, &programme)?,
    })
}

pub fn standings(visit: &Visit) -> Result<Response> {
    let programme = visit.contest.programme_for(visit.viewer())?;
    answer(json!({"frozen": programme.is_frozen_for(visit.viewer()), "standings": programme.standings(visit.viewer())}))
}
