//! What an entry on a board still owes: further passes, and samples of its time. Pure.

use crate::challenge::RankKey;
use crate::course::Settings;
use crate::evaluate::{confirm, timing};
use crate::judge::Scorecard;
use crate::rank::{self, Lead};

/// What an entry must reach.
#[derive(Clone, Copy)]
pub enum Chore {
    Confirm { passes: usize, is_leader: bool },
    Time { samples: usize },
}

impl Chore {
    pub fn timing(card: &Scorecard, has_close_rival: bool, settings: &Settings) -> Self {
        let rounds = if has_close_rival { timing::MAX_ROUNDS } else { timing::ROUNDS_WHEN_CLEAR };
        Self::Time { samples: rounds.min(confirm::passes_within(card, settings.timing_budget())) }
    }

    pub fn is_due(self, card: &Scorecard) -> bool {
        card.is_accepted()
            && card.is_ranked()
            && match self {
                Self::Confirm { passes, .. } => card.confirmed < passes,
                Self::Time { samples } => card.samples.len() < samples || card.untimed,
            }
    }

    /// Lower goes first. Timing the one with the fewest samples makes rivals take turns.
    pub fn urgency(self, card: &Scorecard) -> (u8, usize) {
        match self {
            Self::Confirm { is_leader, .. } => (if is_leader { 0 } else { 2 }, 0),
            Self::Time { .. } => (1, card.samples.len()),
        }
    }
}

/// For each card, its next chore.
pub fn due(cards: &[&Scorecard], keys: &[RankKey], settings: &Settings) -> Vec<Option<Chore>> {
    let leaders = rank::leaders(cards, keys, true);
    let rivals: std::collections::HashMap<usize, bool> =
        rank::decided_by_measurement(cards, keys).into_iter().collect();
    let next = |(at, card): (usize, &&Scorecard)| {
        let lead = leaders.get(&at).copied();
        // Not only leaders: a player can send a guess again and again, and any accepted entry scores.
        let passes = confirm::pass_count(card, lead.unwrap_or(Lead::Minor), None, Some(settings.confirm_budget()));
        let timing =
            rivals.get(&at).copied().or(lead.map(|_| false)).map(|is_close| Chore::timing(card, is_close, settings));
        [Chore::Confirm { passes, is_leader: lead.is_some() }]
            .into_iter()
            .chain(timing)
            .find(|chore| chore.is_due(card))
    };
    cards.iter().enumerate().map(next).collect()
}

/// Of the close rivals among `others`, the nearest that is better and the nearest that is not.
pub fn neighbours<'a>(
    own: &Scorecard,
    others: impl Iterator<Item = (i64, &'a Scorecard)>,
    keys: &[RankKey],
) -> Vec<i64> {
    let Some(&key) = keys.iter().find(|key| key.is_measured()) else { return Vec::new() };
    let is_close = |other: &Scorecard| {
        rank::decided_by_measurement(&[own, other], keys).first().is_some_and(|(_, is_close)| *is_close)
    };
    let rivals = others.filter(|(_, other)| is_close(other)).map(|(id, other)| (other.figures().get(key), id));
    let (better, worse): (Vec<_>, Vec<_>) = rivals.partition(|(figure, _)| *figure < own.figures().get(key));
    better.into_iter().max().into_iter().chain(worse.into_iter().min()).map(|(_, id)| id).collect()
}
