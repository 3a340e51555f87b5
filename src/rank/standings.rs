//! Authors across a whole course: points on each challenge's first key, and medals.

use super::ties::tie_groups;
use super::{RankedEntry, contenders};
use crate::challenge::RankKey;
use crate::result::Scorecard;
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::BTreeMap};

const FULL_POINTS: u64 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Standing {
    pub rank: usize,
    pub author: String,
    pub points: u64,
    pub gold: usize,
    pub silver: usize,
    pub bronze: usize,
    /// Points by challenge, for those solved.
    pub challenges: BTreeMap<String, u64>,
}

/// Each board comes as its challenge's id, its keys and its placings.
pub fn standings<'a>(boards: impl IntoIterator<Item = (&'a str, &'a [RankKey], &'a [RankedEntry])>) -> Vec<Standing> {
    let mut authors: BTreeMap<&str, Standing> = BTreeMap::new();
    for (id, keys, placings) in boards {
        let counted = || placings.iter().filter(|placing| placing.counts);
        let points = points(placings, keys.first().copied());
        for (placing, points) in placings.iter().zip(points).filter(|(placing, _)| placing.counts) {
            let author = &placing.card.submission.author;
            let standing =
                authors.entry(author).or_insert_with(|| Standing { author: author.clone(), ..Standing::default() });
            let Some(points) = points else { continue };
            standing.points += points;
            standing.challenges.insert(id.into(), points);
            let authors_ahead = counted().take(3).filter(|other| other.rank < placing.rank).count();
            [&mut standing.gold, &mut standing.silver, &mut standing.bronze]
                .into_iter()
                .skip(authors_ahead)
                .take(1)
                .for_each(|medals| *medals += 1);
        }
    }
    let mut standings: Vec<Standing> = authors.into_values().collect();
    standings.sort_by_key(|standing| Reverse(standing.points));
    for at in 0..standings.len() {
        standings[at].rank = standings.partition_point(|other| other.points > standings[at].points) + 1;
    }
    standings
}

/// For each accepted placing. Those that the key cannot separate all score as the best of them.
fn points(placings: &[RankedEntry], key: Option<RankKey>) -> Vec<Option<u64>> {
    let cards: Vec<&Scorecard> = placings.iter().map(|placing| &placing.card).collect();
    let mut points = vec![None; cards.len()];
    let Some(metric) = key.map(RankKey::metric) else {
        contenders(&cards).into_iter().for_each(|entry| points[entry] = Some(FULL_POINTS));
        return points;
    };
    let mut best = None;
    for tied in tie_groups(&cards, contenders(&cards), metric) {
        let own =
            tied.iter().map(|&entry| metric.value(cards[entry])).min_by_key(|&value| metric.cost(value)).unwrap_or(1);
        let best = *best.get_or_insert(own);
        let score = if metric.counts(cards[tied[0]]) { share(best.min(own), best.max(own)) } else { 0 };
        tied.into_iter().for_each(|entry| points[entry] = Some(score));
    }
    points
}

/// round(1000 · smaller / larger). A best of zero would leave everyone else nothing, so then both get one more.
fn share(smaller: u64, larger: u64) -> u64 {
    let offset = u64::from(smaller == 0);
    (2 * FULL_POINTS * (smaller + offset) + larger + offset) / (2 * (larger + offset))
}
