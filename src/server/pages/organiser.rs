//! The organiser's view of the queue, the workers, the challenges and the players.

use super::parts::{self, escaped};
use super::{Follows, frame, messages};
use crate::contest::{CourseSnapshot, Health, Result};
use crate::evaluate::pool::PoolStatus;
use crate::report::html::prose;
use crate::server::request::Request;
use crate::store::{NO_PASSWORD, Search};
use axum::response::Response;
use maud::{Markup, html};

const FAULTS_SHOWN: u32 = 20;

fn heading(is_players: bool) -> Markup {
    html! { div.heading {
        h1 { "Organise" }
        nav.tabs aria-label="Organise" {
            a href="/organiser" aria-current=[(!is_players).then_some("page")] { "Overview" }
            a href="/organiser/players" aria-current=[is_players.then_some("page")] { "Players" }
        }
    } }
}

fn seconds(millis: u128) -> String {
    format!("{:.1} s", millis as f64 / 1e3)
}

pub fn overview(request: &Request) -> Result<Response> {
    let user = request.player()?;
    let snapshot = request.contest.snapshot();
    let health = request.contest.scheduler.health();
    let faults =
        request.contest.views.history(user, Search { only_faults: true, ..Search::default() }, FAULTS_SHOWN)?;
    let users = request.contest.accounts.users()?;
    let players = users.iter().filter(|user| !user.is_organiser && user.disqualified.is_none()).count();
    let is_contest = !snapshot.is_interview();
    let warnings = request.contest.warnings();
    let code =
        snapshot.settings().join_code.as_ref().map(|code| format!("/join?code={}", escaped(code))).unwrap_or_default();
    let body = html! {
        (heading(false))
        div #overview {
            @if is_contest { p { "Players join at " code { (request.site()) (code) } } }
            dl.figures {
                div { dt { "Open questions" } dd { a href=(messages::PATH) { (request.contest.messages.waiting_for(user)?.len()) } } }
                div { dt { "Waiting" } dd { (health.waiting) } }
                div { dt { "Longest wait" } dd { (seconds(health.longest_wait_ms)) } }
                div { dt { "Running" } dd { (health.running) " of " (health.slots) } }
                div { dt { "To confirm or time" } dd { (health.follow_ups) } }
                @if is_contest { div { dt { "Players" } dd { (players) } } }
                div { dt { "Entries" } dd { (request.contest.views.count()?) } }
            }
            p.faint.small { "The counts leave out what is disqualified." }
            h2 { "Queue" }
            (queue(request, &snapshot, &health))
            @if let Some(status) = &health.nats { h2 { "Workers" } (workers(status, health.timing_class.as_deref())) }
            @if !faults.is_empty() {
                h2 { "Not judged" }
                p.faint { "These count against nobody. Each one's page says why it failed, and a rejudge tries it again." }
                (parts::entries(&snapshot, user, &faults, true))
            }
            h2 { "Challenges" }
            div.scroll { table {
                thead { tr { th { "challenge" } th.roomy { "digest" } @if is_contest { th.number { "on the board" } } th {} } }
                tbody { @for version in snapshot.versions_for(Some(user)) { @let id = &version.challenge.id; tr {
                    td.wrap { (parts::challenge_link(&snapshot, request.viewer(), id)) (parts::flags(false, request.contest.boards.has_stale_entries(id), None)) @if is_contest { " " (parts::window(&snapshot, version)) } }
                    td.roomy { code { (version.digest[..12]) } }
                    @if is_contest { td.number { (request.contest.boards.ranking(id, Some(user), (None, None))?.results.iter().filter(|row| row.rank.is_some()).count()) } }
                    td.number { a href={ "/organiser/rejudges/" (escaped(id)) } { "Rejudge" } }
                } } }
            } }
            @if !warnings.is_empty() { div.notice.caution { ul { @for warning in &warnings { li { (prose(warning)) } } } } }
        }
        p.faint { "An edit to a challenge or to underpar.toml takes effect when the course is read again." }
        (parts::read_course_again())
    };
    frame(request, "Organise", Follows::TheClock, body)
}

fn queue(request: &Request, snapshot: &CourseSnapshot, health: &Health) -> Markup {
    html! { @if health.tasks.is_empty() { p.empty { "Nothing waits." } } @else { div.scroll { table {
        thead { tr { th { "task" } th { "player" } th.roomy { "challenge" } th.roomy { "language" } th { "state" } th.number { "age" } } }
        tbody { @for task in &health.tasks { tr {
            td { (format!("{:?}", task.kind).to_lowercase()) @if let Some(id) = task.submission { " " a href={ "/submissions/" (id) } { "#" (id) } } }
            td.wrap { span.name { (task.author) } }
            td.roomy { (parts::challenge_link(snapshot, request.viewer(), &task.challenge)) }
            td.roomy { (snapshot.language_name(&task.language)) }
            td.wrap { @match &task.waits_for {
                Some(wanted) => span.tag.caution { "waits for " (wanted) },
                None => @if task.running { span.badge.good { "running" } } @else { span.badge.neutral { "waiting" } },
            } @if let Some(fault) = &task.fault { " " span.tag.bad { "to be tried again: " (fault) } } }
            td.number { (seconds(task.age_ms)) }
        } } }
    } } } }
}

fn workers(status: &PoolStatus, timing_class: Option<&str>) -> Markup {
    html! {
        @if !status.is_connected { p.notice.bad { "NATS cannot be reached. Submissions are kept, and go out when it is back." } }
        @else if status.workers.is_empty() { p.empty { "No worker has answered. Start one with " code { "underpar worker --nats URL" } } }
        @else { div.scroll { table {
            thead { tr { th { "worker" } th { "class" } th.number { "busy" } th { "languages" } } }
            tbody { @for worker in &status.workers { tr {
                td { (worker.name) }
                td.wrap { (worker.class) @if timing_class == Some(&worker.class) { " " span.tag { "times entries" } } }
                td.number { @if worker.slots == 0 { "takes none" } @else { (worker.busy) " of " (worker.slots) } }
                td.words { @match &worker.refused { Some(reason) => span.tag.bad { "refused: " (reason) }, None => (worker.languages.join(", ")) } }
            } } }
        } } }
    }
}

pub fn players(request: &Request) -> Result<Response> {
    let users = request.contest.accounts.users()?;
    let body = html! {
        (heading(true))
        p.faint { (crate::units::count(users.iter().filter(|user| !user.is_organiser).count(), "player")) }
        ul #players .rows { @for user in &users {
            @let subject = format!("/api/v1/organiser/players/{}", escaped(&user.handle));
            li id={ "player-" (user.id) } {
                span {
                    a.name href={ "/submissions?author=" (escaped(&user.handle)) } { (user.handle) }
                    @if let Some(address) = user.identity.as_ref().and_then(|own| own.address.as_ref()) { " " span.faint { (crate::text::visible(address)) } }
                    @if user.is_organiser { " " span.tag { "organiser" } }
                    (parts::flags(false, false, user.disqualified.as_deref()))
                }
                @if !user.is_organiser { (parts::ruling(&subject, user.disqualified.is_some())) }
                @if user.id != request.player()?.id && user.password_hash != NO_PASSWORD { form.inline method="post" data-api={ "POST " (subject) "/password" } data-show="password" data-replaces="password" data-done={ "The new password of " (user.handle) ":" }
                    data-ask={ "Give " (user.handle) " a new password, and sign them out everywhere?" } { button { "Reset password" } output role="alert" {} } }
                @if user.id != request.player()?.id && user.identity.is_some() { form.inline method="post" data-api={ "DELETE " (subject) "/sessions" } data-done={ (user.handle) " is signed out everywhere." }
                    data-ask={ "End all of " (user.handle) "'s sessions and tokens?" } { button { "Sign out everywhere" } output role="alert" {} } }
            }
        } }
    };
    frame(request, "Players", Follows::Nothing, body)
}
