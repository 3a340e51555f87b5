//! What each rank key means. A new key needs an arm in [`RankKey::metric`], and nothing else.

use crate::challenge::RankKey;
use crate::result::{Figures, Scorecard};
use crate::units::{KIB, Time, count, show_size};

const ENOUGH_SAMPLES: usize = 5;

#[derive(Clone, Copy)]
pub struct Metric {
    pub name: &'static str,
    pub unit: Unit,
    pub reading: Reading,
    pub is_higher_better: bool,
}

#[derive(Clone, Copy)]
pub enum Unit {
    /// Of things with this name.
    Count(&'static str),
    Micros,
    Kib,
}

#[derive(Clone, Copy)]
pub enum Reading {
    Exact(fn(&Scorecard) -> u64),
    /// It varies from run to run, so entries within each other's margins tie.
    Measured(fn(&Figures) -> u64, fn(&Scorecard) -> Margin),
}

pub struct Margin {
    pub percent: u64,
    /// And this much more: the jitter of starting a process, or of the kernel's page counts.
    pub slack: u64,
}

impl RankKey {
    pub fn metric(self) -> Metric {
        use Reading::{Exact, Measured};
        let lower = |name, unit, reading| Metric { name, unit, reading, is_higher_better: false };
        let of_time = |card: &Scorecard| Margin {
            percent: if card.timing.samples.len() < ENOUGH_SAMPLES { 8 } else { 4 },
            slack: 150 * card.run.total as u64,
        };
        let of_memory = |_: &Scorecard| Margin { percent: 2, slack: 128 };
        match self {
            Self::Bytes => lower("bytes", Unit::Count("byte"), Exact(|card| card.submission.bytes)),
            Self::Chars => lower("chars", Unit::Count("char"), Exact(|card| card.submission.chars)),
            Self::Time => lower("CPU time", Unit::Micros, Measured(|figures| figures.cpu.0, of_time)),
            Self::Wall => lower("wall time", Unit::Micros, Measured(|figures| figures.wall.0, of_time)),
            Self::Memory => lower("memory", Unit::Kib, Measured(|figures| figures.memory_kib, of_memory)),
        }
    }

    pub fn is_measured(self) -> bool {
        matches!(self.metric().reading, Reading::Measured(..))
    }
}

impl Metric {
    pub fn value(self, card: &Scorecard) -> u64 {
        match self.reading {
            Reading::Exact(read) => read(card),
            Reading::Measured(read, _) => read(&card.timing.figures),
        }
    }

    /// Orders values from the best to the worst.
    pub fn cost(self, value: u64) -> i128 {
        if self.is_higher_better { -i128::from(value) } else { value.into() }
    }

    /// A figure from another class of machine is never held against the board's.
    pub fn counts(self, card: &Scorecard) -> bool {
        matches!(self.reading, Reading::Exact(_)) || !card.timing.untimed
    }

    /// Ascending. An exact value has none.
    pub fn samples(self, card: &Scorecard) -> Vec<u64> {
        if let Reading::Measured(read, _) = self.reading { card.timing.sorted_samples(read) } else { Vec::new() }
    }

    pub fn show(self, value: u64) -> String {
        match self.unit {
            Unit::Count(noun) => count(value as usize, noun),
            Unit::Micros => Time(value).to_string(),
            Unit::Kib => show_size(value * KIB),
        }
    }
}
