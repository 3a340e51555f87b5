//! The seed of a contest's random cases, which is drawn once and kept secret until the end.

use crate::diagnostic::Diagnostic;
use crate::store::{Store, unusable};
use jiff::Timestamp;

const SEED: &str = "seed";
const SHOWN: &str = "seed shown";

pub fn stored(store: &Store) -> Result<Option<u64>, Diagnostic> {
    let text = store.fact(SEED).map_err(unusable)?;
    text.map(|text| text.parse().map_err(|_| Diagnostic::new("the contest's seed is damaged"))).transpose()
}

pub fn stored_or_new(store: &Store) -> Result<u64, Diagnostic> {
    // 53 bits are exact in every JSON reader.
    let seed = stored(store)?.unwrap_or_else(|| getrandom::u64().expect("the system has randomness") >> 11);
    store.set_fact(SEED, &seed.to_string()).map(|()| seed).map_err(unusable)
}

pub fn was_shown(store: &Store) -> bool {
    store.fact(SHOWN).is_ok_and(|fact| fact.is_some())
}

/// Whether anybody has seen the contest as it was after this end.
pub fn was_shown_after(store: &Store, end: Timestamp) -> bool {
    store.fact(SHOWN).is_ok_and(|fact| fact == Some(end.to_string()))
}

/// Tells whether that is on record.
pub fn mark_shown(store: &Store, end: Timestamp) -> bool {
    was_shown_after(store, end) || store.set_fact(SHOWN, &end.to_string()).is_ok()
}
