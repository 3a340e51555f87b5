//! One candidate's page: the reviewer's, and the copy to send.

use super::plot::{Dot, Plot, Scale};
use super::{badge, listing, meter, page, prose, statement};
use crate::challenge::Challenge;
use crate::grade::fit::Shape;
use crate::grade::growth::Growth;
use crate::grade::own_tests::{Outcome, OwnTests};
use crate::grade::{Grade, Listing};
use crate::report::{cases, growth};
use crate::result::{CaseResult, Redacted};
use crate::text::{visible, visible_lines};
use crate::units::{count, show_size};
use crate::verdict::Verdict;
use maud::{Markup, html};

/// `alike` holds the names and pages of those whose answers look like this one.
pub fn for_reviewer(challenge: &Challenge, grade: &Grade, alike: &[(&str, &str, f64)]) -> String {
    page(
        &grade.name,
        html! {
            nav { a href="../index.html" { "← All candidates" } }
            (body(challenge, grade, Redacted::revealed))
            @if !alike.is_empty() {
                h2 { "Looks like" }
                ul { @for (name, file, share) in alike { li { a href=(file) { (visible(name)) } (format!(", {:.0}% alike", share * 100.0)) } } }
            }
            footer { "For the reviewer: this page shows hidden cases. The copy to send is in the folder send." }
        },
    )
}

/// It is given one grade, so it cannot tell of another, and sees the scorecard only redacted.
pub fn to_send(challenge: &Challenge, grade: &Grade) -> String {
    page(
        &challenge.title,
        html! { (body(challenge, grade, Redacted::without_hidden_cases)) footer { "Judged by underpar." } },
    )
}

fn body(challenge: &Challenge, grade: &Grade, redact: fn(&crate::result::Scorecard) -> Redacted) -> Markup {
    html! {
        h1 { (visible(&grade.name)) }
        p.faint { (visible(&challenge.title)) }
        @match &grade.work {
            Err(reason) => div.panel.callout { h3 { "Not graded" } @let (first, rest) = reason.split_once('\n').unwrap_or((reason, "")); p { (prose(&visible(first))) } @if !rest.is_empty() { pre { (visible_lines(rest)) } } },
            Ok(work) => (result(&redact(&work.card), work.growth.as_ref(), work.own_tests.as_ref(), &work.listings)),
        }
        @if !challenge.statement.trim().is_empty() { h2 { "The problem" } (statement::render(&challenge.statement, &challenge.figures)) }
    }
}

fn result(card: &Redacted, climb: Option<&Growth>, own_tests: Option<&OwnTests>, listings: &[Listing]) -> Markup {
    let failing: Vec<&CaseResult> =
        card.run.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped)).collect();
    let unshown = card.run.total - card.run.passed - failing.len();
    html! {
        dl.figures {
            div { dt { "Verdict" } dd { (badge(card.run.verdict)) } }
            @if card.is_ranked() { div { dt { "Score" } dd { (card.score.earned) " / " (card.score.possible) } } }
            @if let Some(value) = card.score.value { div { dt { "Value" } dd { (value) } } }
            div { dt { "Cases passed" } dd { (card.run.passed) " / " (card.run.total) } }
            @if let Some(tests) = own_tests { div { dt { "Own tests" } dd { (tests_badge(tests)) } } }
            div { dt { "Language" } dd { (visible(&card.submission.language)) } }
            @if card.timing.figures.memory_kib > 0 {
                div { dt { "CPU time, in all" } dd { (card.timing.figures.cpu) } }
                div { dt { "Peak memory" } dd { (show_size(card.timing.figures.memory_kib * 1024)) } }
            }
        }
        @if let Some(reason) = &card.disqualified { div.panel.callout { h3 { "Disqualified" } p { (visible(reason)) } } }
        @if let Some(suspicion) = &card.submission.suspicion { div.panel.callout { h3 { "Read the source" } p { "It " (visible(suspicion)) "." } } }
        @if let Some(diagnosis) = &card.diagnosis { div.panel.callout { h3 { "What went wrong" } p { (prose(&visible(&diagnosis.hint))) } } }
        @if let Some(message) = &card.run.message { div.panel.callout { h3 { "It could not be run" } pre { (visible_lines(message)) } } }
        @else {
            h2 { "Score by group" }
            div.scroll { table.narrow {
                thead { tr { th { "group" } th.number { "cases passed" } th.number { "points" } th {} } }
                tbody { @for group in &card.score.groups { tr {
                    td { (visible(&group.name)) }
                    td.number { (group.passed) " / " (group.total) }
                    td.number { (group.earned) " / " (group.points) }
                    td { (meter(group.earned, group.points)) }
                } } }
            } }
            @if card.run.passed < card.run.total { h2 { "Failing cases" } }
            @for case in &failing { (failure(case)) }
            @if unshown > 0 { p.faint { (count(unshown, "hidden or skipped case")) " did not pass, and " (if unshown == 1 { "is" } else { "are" }) " not shown." } }
        }
        @if let Some(climb) = climb { h2 { "How it scales" } p { (growth::sentences(climb)) } (growth_plot(climb)) }
        @if let Some(tests) = own_tests { h2 { "Own tests" } div.panel { h3 { (tests_badge(tests)) } pre { (visible_lines(tests.said.trim())) } } }
        @if !listings.is_empty() { h2 { "Source" } @for file in listings { (listing(file)) } }
    }
}

pub fn tests_badge(tests: &OwnTests) -> Markup {
    html! { span.badge.good[tests.outcome == Outcome::Passed].bad[tests.outcome == Outcome::Failed].neutral[tests.outcome == Outcome::NotRun] { (tests.outcome.word()) } }
}

pub fn failure(case: &CaseResult) -> Markup {
    let mood = |line: &str| {
        if line.starts_with('-') {
            "good"
        } else if line.starts_with('+') {
            "bad"
        } else {
            "faint"
        }
    };
    html! {
        div.panel {
            h3 { (badge(case.verdict)) " " (visible(&case.name)) @if case.hidden { span.faint { " (hidden)" } } }
            @if let Some(message) = &case.message { p { (prose(&visible(message))) } }
            @if let Some(evidence) = &case.evidence { dl.data {
                @if evidence.transcript.is_empty() || !evidence.input.is_empty() { dt { "input" } dd { pre { (cases::first_lines(&evidence.input, usize::MAX)) } } }
                @if !evidence.transcript.is_empty() { dt { "transcript" } dd { pre { span.faint { (cases::TRANSCRIPT_KEY) } "\n" (visible_lines(&evidence.transcript)) } } }
                @if !evidence.judge_message.is_empty() { dt { "checker" } dd { (visible(&evidence.judge_message)) } }
                @if !evidence.diff.is_empty() {
                    dt { "diff" } dd { pre { span.faint { "(- expected, + printed)" } @for line in &evidence.diff { span class=(mood(line)) { (line) } } } }
                }
                @if evidence.diff.is_empty() && evidence.transcript.is_empty() {
                    dt { "printed" } dd { @if evidence.stdout.is_empty() { span.faint { "nothing" } } @else { pre { (evidence.stdout) } } }
                }
                @if !evidence.stderr.is_empty() { dt { "stderr" } dd { pre { (evidence.stderr.trim_end()) } } }
            } }
        }
    }
}

fn growth_plot(climb: &Growth) -> Markup {
    let dot = |&(size, time): &(u64, crate::units::Time)| Dot {
        x: size as f64,
        y: time.0 as f64 / 1e6,
        title: format!("n = {size}: {time}"),
        label: None,
        is_lead: Some((size, time)) != climb.beyond,
    };
    let dots: Vec<Dot> = climb.points().map(dot).collect();
    let line = climb
        .fit
        .iter()
        .flat_map(|fit| {
            dots.iter().map(|dot| (dot.x, climb.startup.0 as f64 / 1e6 + 10f64.powf(fit.log_seconds(dot.x))))
        })
        .collect();
    let is_exponential = matches!(climb.fit.map(|fit| fit.shape), Some(Shape::Exponential { .. }));
    let x = ("size n", if is_exponential { Scale::Whole } else { Scale::Logarithmic });
    let description = if climb.fit.is_some() {
        "CPU time against size. The dashed line is the fit."
    } else {
        "CPU time against size."
    };
    html! { @if dots.len() > 1 { (Plot { description, x, y: ("CPU time", Scale::Seconds), dots, line }.render()) } }
}
