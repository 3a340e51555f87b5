//! Counts fixed polyominoes without building them, by Jensen's transfer-matrix method.
//!
//! Every shape spans a strip of some width, and by symmetry only shapes at least as tall as they are wide need
//! counting. The strip is decided one cell at a time. Half-built shapes with the same [`frontier`] can be
//! completed in the same ways, so only their number is kept, and [`pruning`] drops the frontiers that cannot be
//! completed with the cells that are left.
//!
//! A frontier records its shapes' size as their *excess*: the cells beyond the first of each row. That makes the
//! moves of a [`strip`] the same in every row. So each [`group`] of frontiers finds its moves once, which is the
//! costly part, and the [`sweep`] down the rows only adds up counts along them.

mod frontier;
mod group;
mod numbering;
mod pruning;
mod strip;
mod sweep;

use super::super::effort::Cost;
use strip::Strip;

/// A shape of n cells has a side of at most (n + 1) / 2. The counts stay far within 128 bits.
pub const MAX_CELLS: usize = 2 * frontier::MAX_WIDTH as usize;

pub fn count(cells: usize, progress: &(dyn Fn(f64) + Sync)) -> u128 {
    assert!(cells <= MAX_CELLS, "a frontier would not fit its key");
    let cells = cells as u32;
    let strips = (1..=cells.div_ceil(2)).map(|width| Strip { width, cells });
    let work: f64 = strips.clone().map(weight).sum();
    let (mut total, mut done) = (0, 0.0);
    // One strip at a time, to save memory.
    for strip in strips {
        total += sweep::count(strip, &|fraction| progress((done + fraction * weight(strip)) / work));
        done += weight(strip);
    }
    total
}

/// A strip's rough share of the work. Narrow ones have few frontiers, and in wide ones few escape pruning.
fn weight(strip: Strip) -> f64 {
    (-(f64::from(strip.width) - 0.44 * f64::from(strip.cells)).powi(2) / 5.0).exp()
}

/// Fitted to n = 28 to 36.
pub fn cost(cells: usize) -> Cost {
    let beyond = cells as f64 - 30.0;
    Cost { seconds: 1.2 * 1.56f64.powf(beyond), bytes: 1e8 * 1.48f64.powf(beyond) }
}
