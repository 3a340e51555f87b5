//! Holds a run against an earlier one.

use crate::author::check::{Problem, ProblemKind};
use crate::rank::RankedEntry;
use crate::result::Scorecard;
use std::collections::BTreeSet;

/// Entries that were accepted then, and are not accepted now, or with `has_ratchet` have grown.
pub fn regressions(challenge: &str, then: &[RankedEntry], now: &[RankedEntry], has_ratchet: bool) -> Vec<Problem> {
    let regression = |RankedEntry { card, .. }: &RankedEntry| {
        let before = &then
            .iter()
            .find(|before| before.card.submission.path == card.submission.path && before.card.is_accepted())?
            .card;
        let message = match card.submission.bytes {
            _ if !card.is_accepted() && card.run.verdict.is_earned() => {
                format!("it was accepted in the baseline, and is now {}", card.run.verdict)
            }
            bytes if has_ratchet && bytes > before.submission.bytes => {
                format!("it got longer: {bytes} bytes, and {} in the baseline", before.submission.bytes)
            }
            _ => return None,
        };
        Some(Problem {
            kind: ProblemKind::Regression,
            challenge: challenge.into(),
            path: card.submission.path.clone(),
            message,
        })
    };
    now.iter().filter_map(regression).collect()
}

/// A sentence for each record in bytes that fell, overall or in a language.
pub fn records(challenge: &str, then: &[RankedEntry], now: &[RankedEntry]) -> Vec<String> {
    let languages: BTreeSet<&str> = now.iter().map(|placing| &*placing.card.submission.language).collect();
    let fallen = |language: Option<&str>| {
        let old = shortest(then, language)?;
        let new = shortest(now, language)?;
        let board = language.map(|language| format!(" in {language}")).unwrap_or_default();
        (new.submission.bytes < old.submission.bytes).then(|| {
            format!(
                "{challenge}{board}: {} takes the record with {} bytes, from {} with {}",
                new.submission.author, new.submission.bytes, old.submission.author, old.submission.bytes
            )
        })
    };
    [None].into_iter().chain(languages.into_iter().map(Some)).filter_map(fallen).collect()
}

fn shortest<'a>(board: &'a [RankedEntry], language: Option<&str>) -> Option<&'a Scorecard> {
    let cards = board.iter().map(|placing| &*placing.card);
    cards
        .filter(|card| {
            card.is_accepted()
                && card.is_ranked()
                && language.is_none_or(|language| language == card.submission.language)
        })
        .min_by_key(|card| card.submission.bytes)
}
