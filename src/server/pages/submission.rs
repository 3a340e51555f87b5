//! One submission's page, a list of them, and a result wherever it is shown.

use super::parts::{self, escaped};
use super::{Follows, frame};
use crate::contest::{EntryView, Result, is_organiser};
use crate::grade::Listing;
use crate::report::columns;
use crate::report::html::{badge, candidate::failure, listing};
use crate::result::{CaseResult, Redacted};
use crate::server::api::play::{self, HistoryQuery, PAGE_OF_HISTORY};
use crate::server::request::Request;
use crate::text::{excerpt, visible_lines};
use crate::units::{count, show_size};
use crate::verdict::Verdict;
use axum::response::Response;
use maud::{Markup, html};

/// How many failing cases are shown beside the editor, and on a page of their own.
pub const BRIEF: usize = 2;
const MOST_FAILURES: usize = 50;
const MOST_SOURCE: usize = 64 << 10;

pub fn history(request: &Request) -> Result<Response> {
    let user = request.player()?;
    let entries = play::search(request)?;
    let snapshot = request.contest.snapshot();
    let HistoryQuery { challenge, author, .. } = request.query()?;
    let title = if user.is_organiser { "Submissions" } else { "Your submissions" };
    let kept = [("challenge", &challenge), ("author", &author)]
        .map(|(name, value)| value.as_ref().map(|value| format!("&{name}={}", escaped(value))));
    let body = html! {
        h1 { (title) }
        @if challenge.is_some() || author.is_some() { p.faint.facts {
            @if let Some(id) = &challenge { span { "To " (parts::challenge_link(&snapshot, request.viewer(), id)) } }
            @if let Some(author) = author.as_ref().filter(|_| user.is_organiser) { span { "By " (author) } }
            a href="/submissions" { "Show all" }
        } }
        div #entries data-live {
            @if entries.is_empty() { p.empty { "Nothing here yet." } } @else { (parts::entries(&snapshot, user, &entries, true)) }
            @if let Some(last) = entries.get(PAGE_OF_HISTORY as usize - 1) {
                p { a.button href={ "/submissions?before=" (last.id) @for part in kept.iter().flatten() { (part) } } { "Older" } }
            }
        }
    };
    frame(request, title, if user.is_organiser { Follows::TheClock } else { Follows::Nothing }, body)
}

/// Once solutions are revealed, others get the source, and nothing of the result.
pub fn page(request: &Request) -> Result<Response> {
    let snapshot = request.contest.snapshot();
    // A stranger who may not read it is asked to sign in, since it may be their own.
    let found = request.submission_id().and_then(|id| request.contest.views.source(request.viewer(), id));
    let (entry, source) = found.or_else(|rejection| request.player().and(Err(rejection)))?;
    let view = request
        .viewer()
        .filter(|user| user.is_organiser || user.id == entry.user)
        .map(|user| request.contest.views.entry(user, entry.id))
        .transpose()?;
    let language = snapshot.course.languages.get(&entry.language);
    let code = language.filter(|language| !language.is_binary()).map(|language| Listing {
        name: count(entry.bytes as usize, "byte"),
        text: excerpt(&source, MOST_SOURCE),
        comments: language.comments.clone(),
    });
    let title = format!("Submission #{}", entry.id);
    let body = html! {
        h1 { (title) }
        p.faint.facts {
            span { (parts::challenge_link(&snapshot, request.viewer(), &entry.challenge)) } span { (entry.handle) }
            span { (parts::language(&snapshot, &entry.language, entry.style)) } span { (parts::moment(entry.submitted_at)) }
        }
        @if let Some(view) = &view { div #outcome data-live aria-live="polite" {
            (outcome(view, None))
            @if let Some(card) = &view.result { p.faint.facts.small {
                @if let Some(toolchain) = &card.run.machine.toolchain { span { (toolchain) } }
                span { "isolation " (card.run.machine.isolation) }
                @if let Some(worker) = &card.run.machine.worker { span { "worker " (worker) } }
                @if let Some(digest) = &view.digest { span { "challenge " (digest.get(..12).unwrap_or(digest)) } }
            } }
        } }
        h2.spread { "Source" a href={ "/api/v1/submissions/" (entry.id) "/source" } { "Download" } }
        @if let Some(code) = &code { (listing(code)) }
        @if is_organiser(request.viewer()) {
            h2 { "Ruling" }
            div #ruling data-live { (parts::ruling(&format!("/api/v1/organiser/submissions/{}", entry.id), entry.disqualified.is_some())) }
        }
    };
    frame(request, &title, if is_organiser(request.viewer()) { Follows::TheClock } else { Follows::Nothing }, body)
}

/// With `brief`, it links to its page, and shows only so many failures.
pub fn outcome(entry: &EntryView, brief: Option<usize>) -> Markup {
    html! { div.card.outcome data-id=(entry.id) {
        p.spread { span.verdict { (parts::status(entry)) } @if brief.is_some() { a href={ "/submissions/" (entry.id) } { "#" (entry.id) } } }
        @if let Some(wanted) = &entry.waits_for { p { "It waits for " (wanted) "." } }
        @if let Some(card) = &entry.result {
            (figures(card))
            @if entry.flaky { p { "It passed every case once, and then failed a further pass, on new random cases or by chance." } }
            (explanation(card, brief.unwrap_or(MOST_FAILURES)))
        }
    } }
}

pub fn trial(card: &Redacted) -> Markup {
    let own = card.run.cases.iter().find(|case| case.name == crate::contest::OWN_INPUT).filter(|_| card.run.total == 1);
    html! { div.card.outcome {
        p.spread {
            span.verdict { @if own.is_some() && card.is_accepted() { span.badge.neutral { "ran" } } @else { (badge(card.run.verdict)) } }
            span.faint { "a trial; nothing was entered" }
        }
        @match own.and_then(|case| Some((case, case.evidence.as_ref()?))) {
            Some((case, evidence)) => {
                @if let Some(message) = &case.message { p { @if case.verdict == Verdict::WrongAnswer { (message) } @else { "It " (message) "." } } }
                dl.data {
                    @if evidence.transcript.is_empty() { dt { "stdout" } dd { pre { (evidence.stdout) } } } @else { dt { "transcript" } dd { pre { (evidence.transcript) } } }
                    @if !evidence.stderr.is_empty() { dt { "stderr" } dd { pre { (evidence.stderr) } } }
                    dt { "used" } dd { (case.figures.cpu) ", " (show_size(case.figures.memory_kib * 1024)) }
                }
            },
            None => { (figures(card)) (explanation(card, BRIEF)) },
        }
    } }
}

fn figures(card: &Redacted) -> Markup {
    html! { p.facts {
        span { strong { (card.run.passed) "/" (card.run.total) } " cases" }
        @for (name, figure) in columns::achievements(card) { span { (name) " " strong { (figure) } } }
        span { strong { (card.submission.bytes) } " bytes" }
        @if card.submission.chars != card.submission.bytes { span { strong { (card.submission.chars) } " chars" } }
        @if card.timing.figures.memory_kib > 0 { span { strong { (card.timing.figures.cpu) } " CPU" } span { strong { (show_size(card.timing.figures.memory_kib * 1024)) } } }
        @if card.is_accepted() && card.confirmed > 0 { span { "confirmed " (card.confirmed) "×" } }
    } }
}

fn explanation(card: &Redacted, most: usize) -> Markup {
    let is_failure = |case: &&CaseResult| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped);
    let failing: Vec<&CaseResult> = card.run.cases.iter().filter(is_failure).collect();
    let unpassed = card.run.cases.iter().filter(|case| case.verdict != Verdict::Accepted).count();
    let hidden = (card.run.total - card.run.passed).saturating_sub(unpassed);
    html! {
        @for note in card.diagnosis.iter().map(|diagnosis| &diagnosis.hint).chain(&card.submission.bytes_note).chain(&card.submission.suspicion) { p.notice { (note) } }
        @if let Some(message) = &card.run.message { pre.panel { (visible_lines(message)) } }
        @else if hidden > 0 { p { "It did not pass " (count(hidden, "hidden case")) "." } }
        @for case in failing.iter().take(most) { (failure(case)) }
        @if failing.len() > most { p.faint { "And " (count(failing.len() - most, "more failing case")) "." } }
    }
}
