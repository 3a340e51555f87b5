//! A freeze that counts back from the end would lift when the end is put off. So one that has begun is remembered.

use super::seed;
use crate::course::contest::ContestSettings;
use crate::store::{self, Store};
use jiff::Timestamp;

const FREEZE: &str = "freeze and end";

/// Gives `settings` the freeze that is in force, if they would otherwise lift it. Tells whether it did.
pub fn carry_over(store: &Store, settings: &mut ContestSettings) -> store::Result<bool> {
    let stored = store.fact(FREEZE)?.and_then(|text| serde_json::from_str::<[Option<Timestamp>; 2]>(&text).ok());
    let Some([Some(freeze), end]) = stored else { return Ok(false) };
    let now = Timestamp::now();
    // An end that passed while the server was down has shown nothing.
    let has_lifted = end.is_some_and(|end| seed::was_shown_after(store, end));
    let is_kept = settings.is_freeze_relative
        && freeze <= now
        && !has_lifted
        && settings.freeze > Some(freeze)
        && settings.start <= Some(freeze);
    if is_kept {
        settings.freeze = Some(freeze);
    }
    Ok(is_kept)
}

pub fn remember(store: &Store, settings: &ContestSettings) -> store::Result<()> {
    store.set_fact(FREEZE, &serde_json::json!([settings.freeze, settings.end]).to_string())
}
