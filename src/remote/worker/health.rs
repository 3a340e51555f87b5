//! Keeps a broken worker from the queue. Its jobs fail at once, so it would otherwise take nearly all of them.

use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// One failure may be the sender's, such as an object that NATS has lost.
const FAILURES_BEFORE_RESTING: u32 = 2;
const REST: Duration = Duration::from_secs(30);
const LANGUAGE_REST: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct WorkerHealth {
    /// How many jobs in a row, and when the last one did.
    failures: Mutex<Option<(u32, Instant)>>,
    broken_languages: Mutex<HashMap<String, Instant>>,
}

impl WorkerHealth {
    /// Gives whether it now rests.
    pub fn note_job(&self, has_failed: bool) -> bool {
        let mut failures = lock(&self.failures);
        *failures = has_failed.then(|| (failures.map_or(1, |(count, _)| count + 1), Instant::now()));
        failures.is_some_and(|(count, _)| count >= FAILURES_BEFORE_RESTING)
    }

    pub fn note_broken(&self, language: &str) {
        lock(&self.broken_languages).insert(language.into(), Instant::now());
    }

    pub fn is_resting(&self) -> bool {
        lock(&self.failures).is_some_and(|(count, last)| count >= FAILURES_BEFORE_RESTING && last.elapsed() < REST)
    }

    pub fn can_run(&self, language: &str) -> bool {
        lock(&self.broken_languages).get(language).is_none_or(|since| since.elapsed() > LANGUAGE_REST)
    }
}
