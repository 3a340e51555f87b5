//! The list of challenges, or the wait for it.

use super::parts::{self, escaped};
use super::{Follows, frame};
use crate::contest::{Edition, Line, Programme, Rejection, Result};
use crate::server::visit::Visit;
use crate::verdict::Verdict;
use axum::response::Response;
use maud::{Markup, html};

pub fn page(visit: &Visit) -> Result<Response> {
    let programme = visit.contest.programme();
    let settings = programme.settings();
    let times = html! { @for (name, at) in [("Starts", settings.start), ("Boards freeze", settings.freeze), ("Ends", settings.end)] {
        @if let Some(at) = at { span { (name) " " (parts::moment(at)) } }
    } };
    let body = match visit.contest.programme_for(visit.viewer()) {
        Ok(programme) => html! {
            h1 { (settings.title) }
            p.faint.facts { span { "Solve each challenge in any language. Your best entry counts." } (times) }
            div #challenges .cards data-live { @for edition in programme.editions.values() { (card(visit, &programme, edition)?) } }
        },
        Err(rejection) => html! { div.hero {
            h1 { (settings.title) }
            @match (rejection, settings.start) {
                (Rejection::Forbidden(_), Some(start)) => p.big { "The challenges appear " (parts::countdown(start)) },
                _ => p { "Join with the organiser's code to see the challenges." },
            }
            p.faint.facts { (times) }
            @if visit.user.is_none() { p { a.button.primary href="/join" { "Join the contest" } } }
        } },
    };
    frame(visit, &settings.title, Follows::EveryBoard, body)
}

fn card(visit: &Visit, programme: &Programme, edition: &Edition) -> Result<Markup> {
    let (challenge, board) = (&edition.challenge, programme.board(edition, visit.viewer(), None, None)?);
    let solvers: Vec<&Line> =
        board.results.iter().filter(|line| line.rank.is_some() && line.verdict == Verdict::Accepted).collect();
    let own = solvers.iter().find(|line| visit.viewer().is_some_and(|user| user.handle == line.author));
    let score = |line: &Line| challenge.rank.first().map_or("solved".into(), |key| parts::figure(line, *key, false));
    Ok(html! { article.card {
        h2 { a href={ "/challenges/" (escaped(&challenge.id)) } { (challenge.title) } }
        p.faint { (parts::ranked_by(&challenge.rank)) }
        dl.score {
            div { dt { "Best" } dd { @match solvers.first() {
                Some(best) => { strong { (score(best)) } span.faint { (best.author) } },
                None => span.faint { "nobody yet" },
            } } }
            @if let Some(own) = own { div { dt { "You" } dd { strong { (score(own)) } span.faint { "rank " (own.rank.unwrap_or_default()) } } } }
        }
        p.spread { span.faint { (solvers.len()) " solved" } a href={ "/boards/" (escaped(&challenge.id)) } aria-label={ "Board of " (challenge.title) } { "Board" } }
    } })
}
