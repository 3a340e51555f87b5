//! Groups entries that one key cannot separate.
//!
//! Exact figures tie when they are equal. A measurement is a band, from its best sample to its median,
//! widened. A group whose bands share a point is a tie. Any other group is cut at its widest
//! gap between neighbouring medians, and the parts are looked at again. So the groups are in a true order,
//! and a chain of near neighbours cannot tie the fastest with the slowest.

use super::metric::{Margin, Metric, Reading};
use crate::result::{Figures, Scorecard};
use std::borrow::Borrow;

/// Indices of cards, ascending.
pub type TieGroup = Vec<usize>;

struct Band {
    entry: usize,
    low: u64,
    middle: u64,
    high: u64,
}

fn band(card: &Scorecard, entry: usize, read: fn(&Figures) -> u64, Margin { percent, slack }: Margin) -> Band {
    let middle = read(&card.timing.figures);
    // Noise only makes a figure worse, so the samples beyond the median say more of the machine than of the program.
    let best = card.timing.samples.iter().map(read).min().unwrap_or(middle);
    let low = (best.min(middle) * (100 - percent) / 100).saturating_sub(slack);
    Band { entry, low, middle, high: best.max(middle) * (100 + percent) / 100 + slack }
}

/// Best first. Those whose figure does not count come last, together.
pub fn tie_groups(cards: &[impl Borrow<Scorecard>], group: TieGroup, metric: Metric) -> Vec<TieGroup> {
    let card = |entry: usize| cards[entry].borrow();
    let (group, uncounted): (TieGroup, TieGroup) = group.into_iter().partition(|&entry| metric.counts(card(entry)));
    let mut costs: Vec<(f64, usize)> = group.into_iter().map(|entry| (metric.cost(card(entry)) + 0.0, entry)).collect();
    costs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut found = match metric.reading {
        Reading::Exact(_) => {
            costs.chunk_by(|a, b| a.0 == b.0).map(|tied| tied.iter().map(|&(_, entry)| entry).collect()).collect()
        }
        Reading::Measured(read, margin) => cut_at_gaps(
            &costs.iter().map(|&(_, entry)| band(card(entry), entry, read, margin(card(entry)))).collect::<Vec<_>>(),
        ),
    };
    found.extend((!uncounted.is_empty()).then_some(uncounted));
    found
}

/// `bands` ascend.
fn cut_at_gaps(bands: &[Band]) -> Vec<TieGroup> {
    let mut pending = Vec::from_iter((!bands.is_empty()).then_some(bands));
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
    found
}
