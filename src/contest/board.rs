//! Keeps each challenge's live and frozen table current, and gives each viewer the one that they may see.

use super::shortlist::{BoardEntry, shortlist};
use super::snapshot::{ChallengeVersion, CourseSnapshot};
use super::table::{Ranking, Table};
use super::{Contest, Rejection, Result, Viewer, is_organiser};
use crate::challenge::RankKey;
use crate::course::contest::Phase;
use crate::rank::standings::{Standing, standings};
use crate::store::{self, Entry};
use crate::sync::lock;
use jiff::Timestamp;
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Default)]
pub struct Tables {
    pub live: Arc<Table>,
    /// Of what was submitted before the freeze.
    frozen: Arc<Table>,
}

impl CourseSnapshot {
    /// During the freeze, only an organiser gets the live one.
    pub(super) fn table(&self, version: &ChallengeVersion, viewer: Viewer) -> Arc<Table> {
        let tables = lock(&version.tables).clone();
        if self.is_frozen_for(viewer) { tables.frozen } else { tables.live }
    }

    pub fn is_frozen_for(&self, viewer: Viewer) -> bool {
        self.settings().phase_at(Timestamp::now()) == Phase::Frozen && !is_organiser(viewer)
    }

    pub fn board(
        &self,
        version: &ChallengeVersion,
        viewer: Viewer,
        language: Option<&str>,
        by: Option<RankKey>,
    ) -> Result<Arc<Ranking>> {
        let table = self.table(version, viewer);
        if language.is_some_and(|id| self.course.languages.get(id).is_none()) {
            return Err(Rejection::NotFound("language"));
        }
        Ok(table.ranking(self, version, (language.map(Into::into), by)))
    }

    pub fn standings(&self, viewer: Viewer) -> Vec<Standing> {
        let ranking =
            |version: &Arc<ChallengeVersion>| self.table(version, viewer).ranking(self, version, (None, None));
        let boards: Vec<_> = self.versions.iter().map(|(id, version)| (id, ranking(version))).collect();
        standings(boards.iter().map(|(id, board)| (id.as_str(), &*board.ranked_by, &*board.placings)))
    }

    /// One player's: the live one, and the frozen one.
    pub(super) fn shortlists(&self, version: &ChallengeVersion, entries: Vec<Entry>) -> [Vec<Arc<BoardEntry>>; 2] {
        let all: Vec<_> = entries.into_iter().filter_map(|entry| BoardEntry::of(entry, self, version)).collect();
        let frozen =
            all.iter().filter(|entry| self.settings().freeze.is_some_and(|freeze| entry.submitted_at < freeze));
        let (keys, settings) = (&version.challenge.rank, &self.course.settings);
        [shortlist(all.iter(), keys, settings), shortlist(frozen, keys, settings)]
    }
}

impl Contest {
    /// The caller holds `bookkeeping`.
    pub(super) fn fill_boards(&self, snapshot: &CourseSnapshot, version: &ChallengeVersion) -> store::Result<()> {
        let (id, mut live, mut frozen) = (&version.challenge.id, BTreeMap::new(), BTreeMap::new());
        for user in self.store.entrants(id)? {
            let [now, then] = snapshot.shortlists(version, self.store.entries(id, user, false)?);
            live.insert(user, now);
            frozen.insert(user, then);
        }
        *lock(&version.tables) = Tables { live: Table::of(live).into(), frozen: Table::of(frozen).into() };
        Ok(())
    }

    /// After anything has changed about one player's entries.
    pub(super) fn refresh_board(&self, challenge: &str, user: i64) -> store::Result<()> {
        let _books = lock(&self.bookkeeping);
        let snapshot = self.snapshot();
        let Some(version) = snapshot.versions.get(challenge) else { return Ok(()) };
        let [now, then] = snapshot.shortlists(version, self.store.entries(challenge, user, false)?);
        let old = lock(&version.tables).clone();
        let (live, frozen) =
            (old.live.with(user, now, &snapshot, version), old.frozen.with(user, then, &snapshot, version));
        // Even a bare notice would tell of a result from after the freeze.
        let is_public = if snapshot.is_frozen_for(None) { frozen.is_some() } else { live.is_some() };
        let is_news = is_public || live.is_some();
        *lock(&version.tables) = Tables { live: live.unwrap_or(old.live), frozen: frozen.unwrap_or(old.frozen) };
        if is_news {
            self.outdate_chores();
            *lock(&self.changed_boards).entry(challenge.into()).or_default() |= is_public;
        }
        Ok(())
    }
}
