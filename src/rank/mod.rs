//! Orders scorecards: by correctness, then by a challenge's keys. Pure.

use crate::challenge::RankKey;
use crate::judge::Scorecard;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A line of a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placing {
    /// Equal entries share a rank, and use up the next ones. `None` for what is never ranked.
    pub rank: Option<usize>,
    #[serde(flatten)]
    pub card: Scorecard,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Shortest,
    Fastest,
    Leanest,
}

pub fn rank(cards: Vec<Scorecard>, keys: &[RankKey]) -> Vec<Placing> {
    let speed = keys.iter().copied().find(|key| matches!(key, RankKey::Time | RankKey::Wall)).unwrap_or(RankKey::Time);
    let prizes = [(Mark::Shortest, RankKey::Bytes), (Mark::Fastest, speed), (Mark::Leanest, RankKey::Memory)];
    let best = prizes.map(|(_, key)| cards.iter().filter(|card| card.is_accepted()).map(|card| value(card, key)).min());
    let standing = |card: &Scorecard| {
        (
            !card.verdict.is_earned(),
            !card.is_accepted(),
            Reverse(card.passed),
            keys.iter().map(|&key| value(card, key)).collect::<Vec<_>>(),
        )
    };
    let mut cards: Vec<_> = cards.into_iter().map(|card| (standing(&card), card)).collect();
    cards.sort_by(|(a, first), (b, second)| (a, &first.path).cmp(&(b, &second.path)));
    let ranks: Vec<usize> = cards.iter().map(|(own, _)| cards.partition_point(|(other, _)| other < own) + 1).collect();
    let place = |((_, card), rank): ((_, Scorecard), usize)| {
        let won =
            prizes.iter().zip(best).filter(|((_, key), best)| card.is_accepted() && Some(value(&card, *key)) == *best);
        Placing {
            rank: card.verdict.is_earned().then_some(rank),
            marks: won.map(|((mark, _), _)| *mark).collect(),
            card,
        }
    };
    cards.into_iter().zip(ranks).map(place).collect()
}

fn value(card: &Scorecard, key: RankKey) -> u64 {
    match key {
        RankKey::Bytes => card.bytes,
        RankKey::Chars => card.chars,
        RankKey::Time => card.cpu.0,
        RankKey::Wall => card.wall.0,
        RankKey::Memory => card.memory_kib,
    }
}
