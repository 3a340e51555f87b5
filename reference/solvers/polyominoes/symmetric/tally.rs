//! Progress, measured as the shapes found so far against an estimate of how many there are.

use std::sync::atomic::{AtomicU64, Ordering};

pub struct Tally<'a> {
    found: AtomicU64,
    expected: f64,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Tally<'a> {
    pub fn new(expected: f64, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { found: AtomicU64::new(0), expected, progress }
    }

    /// Reports at most once in each thousandth of the way, and hands `shapes` back.
    pub fn add(&self, shapes: u64) -> u64 {
        let thousandths = |found: u64| (1000.0 * found as f64 / self.expected).min(999.0).floor();
        let before = self.found.fetch_add(shapes, Ordering::Relaxed);
        if thousandths(before + shapes) > thousandths(before) {
            (self.progress)(thousandths(before + shapes) / 1000.0);
        }
        shapes
    }
}
