//! Work on many submissions at once.

mod contest;
mod schedule;

pub use contest::{Heat, Plan, run};

/// Told how much work there is and how much is done, in cases.
pub trait Progress: Sync {
    fn begin(&self, stage: &str, steps: usize);
    fn step(&self);
}
