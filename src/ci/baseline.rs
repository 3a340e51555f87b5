//! Holds a run against an earlier one.

use crate::author::check::{Problem, ProblemKind};
use crate::judge::Scorecard;
use crate::rank::RankedEntry;
use std::collections::BTreeSet;

/// Entries that were accepted then, and have grown or are not accepted now.
pub fn regressions(challenge: &str, then: &[RankedEntry], now: &[RankedEntry]) -> Vec<Problem> {
    let regression = |RankedEntry { card, .. }: &RankedEntry| {
        let before = &then.iter().find(|before| before.card.path == card.path && before.card.is_accepted())?.card;
        let message = match card.bytes {
            _ if !card.is_accepted() && card.verdict.is_earned() => {
                format!("it was accepted in the baseline, and is now {}", card.verdict)
            }
            bytes if bytes > before.bytes => {
                format!("it got longer: {bytes} bytes, and {} in the baseline", before.bytes)
            }
            _ => return None,
        };
        Some(Problem { kind: ProblemKind::Regression, challenge: challenge.into(), path: card.path.clone(), message })
    };
    now.iter().filter_map(regression).collect()
}

/// A sentence for each record in bytes that fell, overall or in a language.
pub fn records(challenge: &str, then: &[RankedEntry], now: &[RankedEntry]) -> Vec<String> {
    let languages: BTreeSet<&str> = now.iter().map(|placing| &*placing.card.language).collect();
    let fallen = |language: Option<&str>| {
        let (old, new) = (shortest(then, language)?, shortest(now, language)?);
        let board = language.map(|language| format!(" in {language}")).unwrap_or_default();
        (new.bytes < old.bytes).then(|| {
            format!(
                "{challenge}{board}: {} takes the record with {} bytes, from {} with {}",
                new.author, new.bytes, old.author, old.bytes
            )
        })
    };
    [None].into_iter().chain(languages.into_iter().map(Some)).filter_map(fallen).collect()
}

fn shortest<'a>(board: &'a [RankedEntry], language: Option<&str>) -> Option<&'a Scorecard> {
    let cards = board.iter().map(|placing| &placing.card);
    cards
        .filter(|card| {
            card.is_accepted() && card.is_ranked() && language.is_none_or(|language| language == card.language)
        })
        .min_by_key(|card| card.bytes)
}
