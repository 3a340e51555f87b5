//! A rate limit for each key: a burst at once, and then a steady pace.

use crate::sync::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const KEYS_BEFORE_SWEEPING: usize = 4096;

#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub interval: Duration,
}

/// For each key, when its allowance is whole again.
pub struct Limiter<K>(Mutex<HashMap<K, Instant>>);

impl<K> Default for Limiter<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq> Limiter<K> {
    /// The error is how long to wait.
    pub fn take(&self, key: K, rate: Rate) -> Result<(), Duration> {
        let mut all = lock(&self.0);
        let now = Instant::now();
        if all.len() >= KEYS_BEFORE_SWEEPING && all.len() == all.capacity() {
            all.retain(|_, whole_at| *whole_at > now);
        }
        let whole_at = all.entry(key).or_insert(now);
        let debt = whole_at.saturating_duration_since(now) + rate.interval;
        if debt > rate.interval * rate.burst {
            return Err(debt - rate.interval * rate.burst);
        }
        *whole_at = now + debt;
        Ok(())
    }

    pub fn forgive(&self, key: &K) {
        lock(&self.0).remove(key);
    }
}
