//! A challenge's page: its statement, the editor, and what became of the player's entries.

use super::parts::{self, escaped};
use super::{Follows, board, frame, submission};
use crate::challenge::Challenge;
use crate::contest::{ChallengeVersion, CourseSnapshot, Result};
use crate::course::contest::Phase;
use crate::report::{browse, cases, html::statement};
use crate::server::{api::play, request::Request};
use crate::store::{Search, User};
use crate::style::Style;
use axum::response::{Html, IntoResponse, Response};
use futures_util::future::BoxFuture;
use maud::{Markup, html};
use std::sync::Arc;

const ENTRIES_SHOWN: u32 = 5;
const LEADERS_SHOWN: usize = 10;

pub fn page(request: &Request) -> Result<Response> {
    let snapshot = request.contest.snapshot_for(request.viewer())?;
    let version = snapshot.version_for(&request.id, request.viewer())?;
    let challenge = &version.challenge;
    let ranking = request.contest.boards.ranking(&version.challenge.id, request.viewer(), (None, None))?;
    let is_refresh = request.parts.headers.contains_key("x-live");
    let body = html! {
        (parts::heading(version, false))
        div.columns {
            section aria-label="Statement" { @if !is_refresh { (terms(challenge)) } }
            section aria-label="Your solution" {
                @match request.viewer() {
                    Some(user) => { (editor(request, &snapshot, version, user)) (own_entries(request, &snapshot, user)?) },
                    None => div.card.hero {
                        p { "Join to write, try and submit a solution." }
                        @let next = escaped(request.parts.uri.path());
                        p { a.button.primary href={ "/join?next=" (next) } { "Join" } " " a.button href={ "/sign-in?next=" (next) } { "Sign in" } }
                    },
                }
                h2.spread { "Leaders" a href={ "/boards/" (escaped(&challenge.id)) } { "Whole board" } }
                div #leaders data-live {
                    (parts::frozen_notice(&snapshot, request.viewer()))
                    (board::table(request, &snapshot, &ranking, Some(LEADERS_SHOWN)))
                }
            }
        }
    };
    frame(request, &challenge.title, Follows::Board(&challenge.id), body)
}

fn terms(challenge: &Challenge) -> Markup {
    let (examples, more) = browse::examples(challenge);
    // The heading has the keys and par, and a contest gives no points for groups.
    let terms = browse::terms(challenge).into_iter().filter(|(name, _)| !["rank", "par", "group"].contains(name));
    html! {
        (statement::render(&challenge.statement, &challenge.figures))
        @if !examples.is_empty() {
            h2 { "Examples" }
            table.examples {
                @if examples.iter().any(|example| example.interaction.is_none()) {
                    thead { tr { th { "input" } @if !challenge.is_output_only { th { @if challenge.checker.is_some() { "one right output" } @else { "output" } } } } }
                }
                tbody { @for example in &examples { tr title=(example.name) { @match &example.interaction {
                    Some(lines) => td colspan="2" { pre { span.faint { (cases::TRANSCRIPT_KEY) } "\n" (lines) } },
                    None => { td { pre { (example.input) } } @if !challenge.is_output_only { td { pre { (example.output) } } } },
                } } } }
            }
            @if challenge.is_output_only { p { a href={ "/api/v1/challenges/" (escaped(&challenge.id)) "/inputs" } { "Download the inputs" } } }
            @if more > 0 { p.faint { "And " (more) " more, which Try runs too." } }
        }
        h2 { "Terms" }
        dl.data { @for (name, text) in terms { dt { (name) } dd { (text) } } }
    }
}

fn editor(request: &Request, snapshot: &CourseSnapshot, version: &ChallengeVersion, user: &User) -> Markup {
    let challenge = &*version.challenge;
    let has_signature = challenge.signature.is_some();
    let is_closed = snapshot.closure(version, jiff::Timestamp::now()).is_some() && !user.is_organiser;
    let ended =
        if request.contest.phase() == Phase::Ended { "The contest has ended" } else { "This challenge has ended" };
    let mut languages: Vec<_> = snapshot.languages(challenge).collect();
    languages.sort_by_key(|language| (language.extensions.is_empty(), language.name.to_lowercase()));
    let describe = |style| match style {
        Style::Stdin => "Reads stdin",
        Style::Args => "Takes arguments",
        Style::Fn if has_signature => "Function",
        Style::Fn => "Function of the fields",
        Style::Fnstr => "Function of one string",
    };
    html! {
        form #editor .card method="post" data-challenge=(challenge.id) data-handle=(user.handle) data-most=(snapshot.settings().max_source) {
            div.toolbar {
                select name="language" aria-label="Language" { @for language in languages {
                    option value=(language.id) selected[language.id == "python"] data-extensions=(language.extensions.join(" "))
                        data-recognise=[language.recognise.map(|_| if language.is_binary() { "executable" } else { "shebang" })]
                        data-functions[language.wrapper(Style::Fn, has_signature).is_some()] data-starter=[version.starters.get(&language.id)]
                        data-code-page=[language.code_page.as_ref()] { (language.name) }
                } }
                select name="style" aria-label="Style" { @for &style in &challenge.rules.styles { option value=(style) { (describe(style)) } } }
                button #choose type="button" { "Upload…" }
                input name="file" type="file" hidden;
            }
            textarea name="source" rows="11" aria-label="Source" aria-describedby="keys" spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off" {}
            p #upload .spread hidden { span {} button type="button" { "Remove" } }
            p.spread.small { strong #count {} span #keys .faint.roomy { "Ctrl-Enter submits · Esc, then Tab, leaves" } }
            details {
                summary { "An input of your own" }
                textarea name="input" rows="2" aria-label="Your input" spellcheck="false" autocapitalize="off" {}
                button #run type="button" { "Run on this input" }
            }
            div.toolbar {
                button #try type="button" { "Try the examples" }
                button #submit .primary disabled[is_closed] { @if is_closed { (ended) } @else { "Submit" } }
            }
            output role="alert" {}
        }
        div #trial aria-live="polite" {}
    }
}

fn own_entries(request: &Request, snapshot: &CourseSnapshot, user: &User) -> Result<Markup> {
    let search = Search { challenge: Some(&request.id), user: Some(user.id), ..Search::default() };
    let entries = request.contest.views.history(user, search, ENTRIES_SHOWN)?;
    let latest = entries.first().map(|latest| request.contest.views.entry(user, latest.id)).transpose()?;
    Ok(html! {
        div #latest data-live aria-live="polite" { @if let Some(latest) = &latest { (submission::outcome(latest, Some(submission::BRIEF))) } }
        div #own data-live { @if entries.len() > 1 {
            h2.spread { "Your entries" a href={ "/submissions?challenge=" (escaped(&request.id)) } { "All" } }
            (parts::entries(snapshot, user, &entries, false))
        } }
    })
}

/// A piece of a page, for the editor to show.
pub fn trial(request: Arc<Request>) -> BoxFuture<'static, Result<Response>> {
    Box::pin(async move { Ok(Html(submission::trial(&play::try_out(&request).await?).into_string()).into_response()) })
}
