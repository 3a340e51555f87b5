//! Groups entries that one key cannot separate.
//!
//! Each entry's figure is a band: exact for a size, and from its best sample to its median, widened,
//! for a measurement. A group whose bands share a point is a tie. Any other group is cut at its widest
//! gap between neighbouring medians, and the parts are looked at again. So the groups are in a true order,
//! and a chain of near neighbours cannot tie the fastest with the slowest.

use super::metric::{Margin, Metric, Reading};
use crate::result::Scorecard;
use std::borrow::Borrow;

/// Indices of cards, ascending.
pub type TieGroup = Vec<usize>;

struct Band {
    entry: usize,
    low: u64,
    middle: u64,
    high: u64,
}

fn band(card: &Scorecard, entry: usize, metric: Metric) -> Band {
    let middle = metric.value(card);
    let Reading::Measured(read, margin) = metric.reading else {
        return Band { entry, low: middle, middle, high: middle };
    };
    let Margin { percent, slack } = margin(card);
    // Noise only makes a figure worse, so the samples beyond the median say more of the machine than of the program.
    let best = card.timing.samples.iter().map(read).min_by_key(|&value| metric.cost(value)).unwrap_or(middle);
    let low = (best.min(middle) * (100 - percent) / 100).saturating_sub(slack);
    Band { entry, low, middle, high: best.max(middle) * (100 + percent) / 100 + slack }
}

/// Best first. Those whose figure does not count come last, together.
pub fn tie_groups(cards: &[impl Borrow<Scorecard>], group: TieGroup, metric: Metric) -> Vec<TieGroup> {
    let (group, untimed): (TieGroup, TieGroup) =
        group.into_iter().partition(|&entry| metric.counts(cards[entry].borrow()));
    let mut bands: Vec<Band> = group.into_iter().map(|entry| band(cards[entry].borrow(), entry, metric)).collect();
    bands.sort_by_key(|band| band.middle);
    // Between exact values there is no gap to look for.
    let is_measured = matches!(metric.reading, Reading::Measured(..));
    let mut pending: Vec<_> = bands.chunk_by(|a, b| is_measured || a.middle == b.middle).rev().collect();
    let mut found = Vec::new();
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
    if metric.is_higher_better {
        found.reverse();
    }
    found.extend((!untimed.is_empty()).then_some(untimed));
    found
}
