//! Keeps each challenge's live and frozen table current, and gives each viewer the one that they may see.

use super::programme::{Edition, Programme};
use super::shortlist::{Contender, shortlist};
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

impl Programme {
    /// During the freeze, only an organiser gets the live one.
    pub(super) fn table(&self, edition: &Edition, viewer: Viewer) -> Arc<Table> {
        let tables = lock(&edition.tables).clone();
        if self.is_frozen_for(viewer) { tables.frozen } else { tables.live }
    }

    pub fn is_frozen_for(&self, viewer: Viewer) -> bool {
        self.settings().phase_at(Timestamp::now()) == Phase::Frozen && !is_organiser(viewer)
    }

    pub fn board(
        &self,
        edition: &Edition,
        viewer: Viewer,
        language: Option<&str>,
        by: Option<RankKey>,
    ) -> Result<Arc<Ranking>> {
        let table = self.table(edition, viewer);
        if language.is_some_and(|id| self.course.languages.get(id).is_none()) {
            return Err(Rejection::NotFound("language"));
        }
        Ok(table.ranking(self, edition, (language.map(Into::into), by)))
    }

    pub fn standings(&self, viewer: Viewer) -> Vec<Standing> {
        let ranking = |edition: &Arc<Edition>| self.table(edition, viewer).ranking(self, edition, (None, None));
        let boards: Vec<_> = self.editions.iter().map(|(id, edition)| (id, ranking(edition))).collect();
        standings(boards.iter().map(|(id, board)| (id.as_str(), &*board.ranked_by, &*board.placings)))
    }

    /// One player's: the live one, and the frozen one.
    pub(super) fn shortlists(&self, edition: &Edition, entries: Vec<Entry>) -> [Vec<Arc<Contender>>; 2] {
        let all: Vec<_> = entries.into_iter().filter_map(|entry| Contender::of(entry, self, edition)).collect();
        let frozen =
            all.iter().filter(|entry| self.settings().freeze.is_some_and(|freeze| entry.submitted_at < freeze));
        let (keys, settings) = (&edition.challenge.rank, &self.course.settings);
        [shortlist(all.iter(), keys, settings), shortlist(frozen, keys, settings)]
    }
}

impl Contest {
    /// The caller holds `bookkeeping`.
    pub(super) fn fill_boards(&self, programme: &Programme, edition: &Edition) -> store::Result<()> {
        let (id, mut live, mut frozen) = (&edition.challenge.id, BTreeMap::new(), BTreeMap::new());
        for user in self.store.entrants(id)? {
            let [now, then] = programme.shortlists(edition, self.store.entries(id, user, false)?);
            live.insert(user, now);
            frozen.insert(user, then);
        }
        *lock(&edition.tables) = Tables { live: Table::of(live).into(), frozen: Table::of(frozen).into() };
        Ok(())
    }

    /// After anything has changed about one player's entries.
    pub(super) fn refresh_board(&self, challenge: &str, user: i64) -> store::Result<()> {
        let _books = lock(&self.bookkeeping);
        let programme = self.programme();
        let Some(edition) = programme.editions.get(challenge) else { return Ok(()) };
        let [now, then] = programme.shortlists(edition, self.store.entries(challenge, user, false)?);
        let old = lock(&edition.tables).clone();
        let (live, frozen) =
            (old.live.with(user, now, &programme, edition), old.frozen.with(user, then, &programme, edition));
        // Even a bare notice would tell of a result from after the freeze.
        let is_public = if programme.is_frozen_for(None) { frozen.is_some() } else { live.is_some() };
        let is_news = is_public || live.is_some();
        *lock(&edition.tables) = Tables { live: live.unwrap_or(old.live), frozen: frozen.unwrap_or(old.frozen) };
        if is_news {
            self.outdate_chores();
            *lock(&self.changed_boards).entry(challenge.into()).or_default() |= is_public;
        }
        Ok(())
    }
}
