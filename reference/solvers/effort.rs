//! How much work a solver may do, and how it tells of its progress.

use super::Refusal;

/// Seconds, as [`Cost`] counts them.
pub const DEFAULT_BUDGET: f64 = 90.0;
/// The memory that goes with the default budget. A larger budget gets as much more.
const DEFAULT_MEMORY: f64 = 4.0 * GIB;
const GIB: f64 = (1u64 << 30) as f64;

/// An estimate from a formula, never from a clock, so that what is refused does not depend on the machine.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// On the two cores that docs/performance.md describes.
    pub seconds: f64,
    pub bytes: f64,
}

#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub budget: f64,
    /// Called now and then, from any thread, with the fraction that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Default for Effort<'_> {
    fn default() -> Self {
        Self { budget: DEFAULT_BUDGET, progress: &|_| {} }
    }
}

impl Effort<'_> {
    pub fn affords(&self, cost: Cost) -> bool {
        cost.seconds <= self.budget && cost.bytes <= self.memory()
    }

    fn memory(&self) -> f64 {
        DEFAULT_MEMORY * (self.budget / DEFAULT_BUDGET).max(1.0)
    }

    /// `largest` is the largest input of this kind that the budget affords.
    pub fn refuse(&self, input: &str, cost: Cost, largest: Option<String>) -> Refusal {
        let figure = |value: f64| {
            if value < 1e6 {
                format!("{value:.*}", usize::from(value < 10.0))
            } else {
                format!("{:.1e}", value.min(f64::MAX))
            }
        };
        let memory =
            if cost.bytes > self.memory() { format!(" and {} GiB", figure(cost.bytes / GIB)) } else { String::new() };
        let largest = largest
            .map_or("nothing of this kind fits it".into(), |largest| format!("the largest that fits is {largest}"));
        Refusal(format!(
            "{input} is out of reach: it would take an estimated {} s{memory}, and the budget is {} s and {} GiB; {largest} (`solve --budget` raises it)",
            figure(cost.seconds),
            self.budget,
            figure(self.memory() / GIB),
        ))
    }
}
