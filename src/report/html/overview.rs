//! The reviewer's first page: every candidate, and the answers that look alike.

use super::{badge, listing, meter, page, prose};
use crate::grade::similarity::Pair;
use crate::grade::{Grade, Grades};
use crate::report::{columns, growth};
use crate::text::visible;
use maud::{Markup, html};

const PAIRS_SHOWN: usize = 40;

/// `pages` are the candidates' file names, in their order.
pub fn render(grades: &Grades, pages: &[String]) -> String {
    let all = &grades.candidates;
    let scores: Vec<f64> = all.iter().filter_map(|grade| Some(grade.score()?.0)).collect();
    let accepted = all
        .iter()
        .filter(|grade| grade.work.as_ref().is_ok_and(|work| work.card.is_accepted() && work.card.is_ranked()))
        .count();
    let has_tests = all.iter().any(|grade| grade.work.as_ref().is_ok_and(|work| work.own_tests.is_some()));
    page(
        &grades.challenge.title,
        html! {
            h1 { (visible(&grades.challenge.title)) }
            p.faint { "Grades, for the reviewer" }
            dl.figures {
                div { dt { "Candidates" } dd { (all.len()) } }
                div { dt { "Accepted" } dd { (accepted) } }
                @if !scores.is_empty() { div { dt { "Median score" } dd { (scores[scores.len() / 2].midpoint(scores[(scores.len() - 1) / 2])) } } }
                div { dt { "Not graded" } dd { (all.len() - scores.len()) } }
                div { dt { "Pairs to look at" } dd { @if grades.pairs.is_empty() { "0" } @else { a href="#alike" { (grades.pairs.len()) } } } }
            }
            div.scroll { table {
                thead { tr { th { "candidate" } th.number { "score" } th {} th { "verdict" } @if has_tests { th { "own tests" } } th { "language" } th.wide { "what went wrong" } th { "growth" } th {} } }
                tbody { @for (grade, file) in all.iter().zip(pages) { (row(grade, file, has_tests)) } }
            } }
            @if !grades.pairs.is_empty() {
                h2 #alike { "Answers that look alike" }
                p { "These match once names, comments and layout are ignored. That is a reason to look, not a finding: people who learned from the same book write alike." }
                @for pair in grades.pairs.iter().take(PAIRS_SHOWN) { (side_by_side(grades, pair)) }
                @if grades.pairs.len() > PAIRS_SHOWN { p.faint { "The other pairs are named on the candidates' pages and in grades.csv." } }
            }
            footer { "Judged by underpar, with seed " (grades.seed) "." }
        },
    )
}

fn row(grade: &Grade, file: &str, has_tests: bool) -> Markup {
    html! { tr {
        td.words { a href={ "candidates/" (file) } { (visible(&grade.name)) } }
        @match grade.score() {
            Some((earned, possible)) => { td.number { (earned) } td { (meter(earned, possible)) } }
            None => { td.number { "-" } td {} }
        }
        @match &grade.work {
            Err(reason) => { td { span.badge.neutral { "not graded" } } @if has_tests { td {} } td {} td.words { (prose(&visible(reason.lines().next().unwrap_or_default()))) } td {} }
            Ok(work) => {
                td { (badge(work.card.run.verdict)) }
                @if has_tests { td { @if let Some(tests) = &work.own_tests { (super::candidate::tests_badge(tests)) } } }
                td { (visible(&work.card.submission.language)) }
                td.words { (prose(&visible(columns::remarks(&work.card)))) }
                td.words { @if let Some(climb) = &work.growth {
                    @if let Some((size, _)) = climb.solved.last() { "to n = " (size) }
                    @if climb.fit.is_some() { "; " (growth::shape(climb)) }
                } }
            }
        }
        td { a href={ "send/" (file) } { "copy to send" } }
    } }
}

fn side_by_side(grades: &Grades, pair: &Pair) -> Markup {
    let both = [pair.first, pair.second].map(|at| &grades.candidates[at]);
    html! { details {
        summary { (visible(&both[0].name)) " and " (visible(&both[1].name)) span.faint { (format!(", {:.0}% alike", pair.share * 100.0)) } }
        div.pair { @for grade in both { div { h3 { (visible(&grade.name)) } @for file in grade.work.iter().flat_map(|work| &work.listings) { (listing(file)) } } } }
    } }
}
