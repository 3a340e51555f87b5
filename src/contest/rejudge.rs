//! Judges a challenge's entries again on the side, shows what that would change, and applies it when told to.

use super::snapshot::{ChallengeVersion, CourseSnapshot};
use super::table::Table;
use super::{Contest, Event, Line, Rejection, Result};
use crate::store::{self, Entry};
use crate::sync::lock;
use crate::verdict::Verdict;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Serialize)]
pub struct Preview {
    pub entries: usize,
    /// Stale, or never judged because of a fault.
    pub due: usize,
    pub pending: u32,
    pub ready: u32,
    pub verdicts: Vec<VerdictChange>,
    pub places: Vec<PlaceChange>,
}

#[derive(Serialize)]
pub struct VerdictChange {
    pub id: i64,
    pub author: String,
    pub before: Verdict,
    pub after: Verdict,
}

/// A player's place among those with an accepted entry.
#[derive(Serialize)]
pub struct PlaceChange {
    pub author: String,
    pub before: Option<usize>,
    pub after: Option<usize>,
}

fn is_due(entry: &Entry, snapshot: &CourseSnapshot, version: &ChallengeVersion) -> bool {
    entry.result.as_ref().is_some_and(|judged| snapshot.is_stale(version, judged) || !judged.card.verdict.is_earned())
}

impl Contest {
    /// Replaces any earlier rejudge that was not applied.
    pub fn start_rejudge(&self, challenge: &str, everything: bool) -> Result<()> {
        self.discard_rejudge(challenge)?;
        let (snapshot, mut ids) = (self.snapshot(), Vec::new());
        let version = snapshot.version(challenge)?;
        for user in self.store.entrants(challenge)? {
            let entries =
                self.store.entries(challenge, user, false)?.into_iter().filter(|entry| entry.result.is_some());
            ids.extend(entries.filter(|entry| everything || is_due(entry, &snapshot, version)).map(|entry| entry.id));
        }
        self.store.set_fact(&fact_name(version), &version.digest)?;
        self.store.queue_proposals(&ids)?;
        Ok(self.restock()?)
    }

    pub fn discard_rejudge(&self, challenge: &str) -> Result<()> {
        Ok(self.drop_proposals(self.snapshot().version(challenge)?)?)
    }

    fn drop_proposals(&self, version: &ChallengeVersion) -> store::Result<()> {
        self.store.discard_proposals(&version.challenge.id)?;
        lock(&self.queue).drop_rejudge(&version.challenge.id);
        Ok(())
    }

    /// A rejudge against a challenge that has changed again is worth nothing.
    pub(super) fn drop_outdated_proposals(&self, version: &ChallengeVersion) -> store::Result<()> {
        match self.store.fact(&fact_name(version))? {
            Some(digest) if digest != version.digest => self.drop_proposals(version),
            _ => Ok(()),
        }
    }

    pub fn preview_rejudge(&self, challenge: &str) -> Result<Preview> {
        let snapshot = self.snapshot();
        let (version, (pending, ready)) = (snapshot.version(challenge)?, self.store.count_proposals(challenge)?);
        let (mut preview, mut lists) = (Preview { pending, ready, ..Preview::default() }, BTreeMap::new());
        let is_complete = pending == 0 && ready > 0;
        for user in self.store.entrants(challenge)? {
            let now = self.store.entries(challenge, user, false)?;
            preview.entries += now.len();
            preview.due += now.iter().filter(|entry| is_due(entry, &snapshot, version)).count();
            if is_complete {
                let then = self.store.entries(challenge, user, true)?;
                preview.verdicts.extend(now.iter().zip(&then).filter_map(|(old, new)| {
                    let (before, after) = (old.result.as_ref()?.card.verdict, new.result.as_ref()?.card.verdict);
                    (before != after).then(|| VerdictChange { id: old.id, author: old.handle.clone(), before, after })
                }));
                let [list, _] = snapshot.shortlists(version, then);
                lists.insert(user, list);
            }
        }
        if is_complete {
            let live = lock(&version.tables).live.clone();
            let [before, after] = [&*live, &Table::of(lists)]
                .map(|table| places(&table.ranking(&snapshot, version, (None, None)).results));
            let authors: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
            let change = |author: &String| PlaceChange {
                author: author.clone(),
                before: before.get(author).copied(),
                after: after.get(author).copied(),
            };
            preview.places = authors.into_iter().map(change).filter(|change| change.before != change.after).collect();
            preview.places.sort_by_key(|change| (change.after.is_none(), change.after, change.before));
        }
        Ok(preview)
    }

    pub fn apply_rejudge(&self, challenge: &str) -> Result<()> {
        let books = lock(&self.bookkeeping);
        let snapshot = self.snapshot();
        let version = snapshot.version(challenge)?;
        match self.store.count_proposals(challenge)? {
            (0, 0) => return Err(Rejection::Conflict("there is no rejudge to apply".into())),
            (0, _) => self.store.apply_proposals(challenge)?,
            (pending, _) => return Err(Rejection::Conflict(format!("the rejudge has {pending} still to judge"))),
        }
        self.fill_boards(&snapshot, version)?;
        drop(books);
        self.outdate_chores();
        self.announce(Event::Contest);
        Ok(())
    }
}

fn fact_name(version: &ChallengeVersion) -> String {
    format!("rejudge of {}", version.challenge.id)
}

fn places(lines: &[Line]) -> BTreeMap<String, usize> {
    let accepted = lines.iter().filter(|line| line.verdict == Verdict::Accepted);
    accepted.filter_map(|line| Some((line.author.clone(), line.rank?))).collect()
}
