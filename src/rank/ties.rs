//! Groups entries that one key cannot separate.
//!
//! Each entry's figure is a band: exact for a size, and from its best sample to its median, widened,
//! for a measurement. A group whose bands share a point is a tied. Any other group is cut at its widest
//! gap between neighbouring medians, and the parts are looked at again. So tie_groups are in a true order,
//! and a chain of near neighbours cannot tie the fastest with the slowest.

use crate::challenge::RankKey;
use crate::judge::{Figures, Scorecard};
use std::borrow::Borrow;

/// Indices of cards, ascending.
pub type TieGroup = Vec<usize>;

const ENOUGH_SAMPLES: usize = 5;
/// How far a band is widened at each end, in percent.
const TIME_MARGIN: u64 = 4;
const TIME_MARGIN_WITH_FEW_SAMPLES: u64 = 8;
const MEMORY_MARGIN: u64 = 2;
/// And by this much more: the jitter of starting a process, and of the kernel's page counts.
const MICROS_PER_CASE: u64 = 150;
const MEMORY_KIB: u64 = 128;

pub fn value(card: &Scorecard, key: RankKey) -> u64 {
    match key {
        RankKey::Bytes => card.bytes,
        RankKey::Chars => card.chars,
        _ => card.figures().get(key),
    }
}

/// A figure from another class of machine is never held against the board's.
pub fn counts(card: &Scorecard, key: RankKey) -> bool {
    !(card.untimed && key.is_measured())
}

struct Band {
    entry: usize,
    low: u64,
    middle: u64,
    high: u64,
}

fn band(cards: &[impl Borrow<Scorecard>], entry: usize, key: RankKey) -> Band {
    let card = cards[entry].borrow();
    let middle = value(card, key);
    let (percent, slack) = match key {
        RankKey::Bytes | RankKey::Chars => return Band { entry, low: middle, middle, high: middle },
        RankKey::Memory => (MEMORY_MARGIN, MEMORY_KIB),
        _ if card.samples.len() < ENOUGH_SAMPLES => (TIME_MARGIN_WITH_FEW_SAMPLES, MICROS_PER_CASE * card.total as u64),
        _ => (TIME_MARGIN, MICROS_PER_CASE * card.total as u64),
    };
    // Noise only adds, so the samples above the median say more of the machine than of the program.
    let best = card.samples.iter().map(|sample: &Figures| sample.get(key)).min().unwrap_or(middle);
    Band {
        entry,
        low: (best * (100 - percent) / 100).saturating_sub(slack),
        middle,
        high: middle * (100 + percent) / 100 + slack,
    }
}

/// Best first. Those whose figure does not count come last, together.
pub fn tie_groups(cards: &[impl Borrow<Scorecard>], group: TieGroup, key: RankKey) -> Vec<TieGroup> {
    let (group, untimed): (TieGroup, TieGroup) =
        group.into_iter().partition(|&entry| counts(cards[entry].borrow(), key));
    let mut bands: Vec<Band> = group.into_iter().map(|entry| band(cards, entry, key)).collect();
    bands.sort_by_key(|band| band.middle);
    // A size is exact, so there is no gap to look for.
    let parts = bands.chunk_by(|a, b| key.is_measured() || a.middle == b.middle);
    let (mut found, mut pending) = (Vec::new(), parts.rev().collect::<Vec<_>>());
    while let Some(part) = pending.pop() {
        let share_a_point = part.iter().map(|band| band.low).max() <= part.iter().map(|band| band.high).min();
        let gap = |at: usize| (part[at].middle + 1) as f64 / (part[at - 1].middle + 1) as f64;
        match (1..part.len()).filter(|_| !share_a_point).map(|at| (gap(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, widest)) => pending.extend([&part[widest..], &part[..widest]]),
            None => {
                let mut tied: TieGroup = part.iter().map(|band| band.entry).collect();
                tied.sort_unstable();
                found.push(tied);
            }
        }
    }
    found.extend((!untimed.is_empty()).then_some(untimed));
    found
}
