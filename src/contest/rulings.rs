//! An organiser's word on an entry or a player. With no reason, it is taken back.

use super::{Contest, Event, Rejection, Result};

const REASON_CHARS: usize = 200;

impl Contest {
    pub fn disqualify_entry(&self, id: i64, reason: Option<&str>) -> Result<()> {
        let entry = self.store.entry(id)?.ok_or(Rejection::NotFound("submission"))?;
        self.store.disqualify_entry(id, reason.map(checked).transpose()?)?;
        self.refresh_board(&entry.challenge, entry.user)?;
        self.announce(Event::Submission { id, user: entry.user });
        Ok(())
    }

    pub fn disqualify_player(&self, handle: &str, reason: Option<&str>) -> Result<()> {
        let user = self.user_named(handle)?;
        self.store.disqualify_user(user.id, reason.map(checked).transpose()?)?;
        Ok(self.snapshot().versions.keys().try_for_each(|challenge| self.refresh_board(challenge, user.id))?)
    }
}

fn checked(reason: &str) -> Result<&str> {
    if (1..=REASON_CHARS).contains(&reason.trim().chars().count()) {
        return Ok(reason.trim());
    }
    Err(Rejection::Invalid(format!("the board shows the reason, so it needs one of 1 to {REASON_CHARS} characters")))
}
