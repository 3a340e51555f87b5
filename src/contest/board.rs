//! A challenge's boards, ranked by `rank` from the players' shortlists, and kept until one of those changes.

use super::chores::{self, Chore};
use super::programme::{Edition, Programme};
use super::shortlist::{Contender, shortlist};
use super::{Contest, Event, Rejection, Result, Viewer, is_organiser, lock};
use crate::challenge::RankKey;
use crate::course::contest::Phase;
use crate::judge::Scorecard;
use crate::rank::standings::{Standing, standings};
use crate::rank::{self, Mark, Placing};
use crate::store::{self, Entry};
use crate::{style::Style, units::Time, verdict::Verdict};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone, Default)]
pub struct Tables {
    pub live: Arc<Table>,
    /// Of what was submitted before the freeze.
    frozen: Arc<Table>,
}

/// A language, and a key in place of the challenge's own.
type Choice = (Option<String>, Option<RankKey>);

#[derive(Default)]
pub struct Table {
    pub by_user: BTreeMap<i64, Vec<Arc<Contender>>>,
    rankings: Mutex<HashMap<Choice, Arc<Ranking>>>,
    chores: OnceLock<BTreeMap<i64, Chore>>,
}

#[derive(Serialize)]
pub struct Ranking {
    pub ranked_by: Vec<RankKey>,
    /// Those that have entries.
    pub languages: BTreeSet<String>,
    /// Each player's best entry, and then those that are disqualified.
    pub results: Vec<Line>,
    #[serde(skip)]
    pub placings: Vec<Placing>,
}

/// All that a stranger may know of an entry.
#[derive(Serialize)]
pub struct Line {
    pub rank: Option<usize>,
    pub id: i64,
    pub author: String,
    pub language: String,
    pub style: Style,
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub bytes: u64,
    pub chars: u64,
    pub cpu_ms: Time,
    pub wall_ms: Time,
    pub memory_kib: u64,
    pub untimed: bool,
    pub submitted_at: Timestamp,
    pub confirmed: usize,
    pub provisional: bool,
    pub stale: bool,
    pub marks: Vec<Mark>,
    pub frontier: bool,
    pub disqualified: Option<String>,
    pub award: Option<String>,
}

impl Table {
    pub fn of(by_user: BTreeMap<i64, Vec<Arc<Contender>>>) -> Self {
        Self { by_user, ..Self::default() }
    }

    pub fn contenders(&self) -> impl Iterator<Item = &Arc<Contender>> {
        self.by_user.values().flatten()
    }

    /// By the id of the entry that each is for. A stale one has none: that would be a rejudge unasked.
    pub fn chores(&self, programme: &Programme, edition: &Edition) -> &BTreeMap<i64, Chore> {
        self.chores.get_or_init(|| {
            let cards: Vec<&Scorecard> = self.contenders().map(|entry| &entry.card).collect();
            let due = self.contenders().zip(chores::due(&cards, &edition.challenge.rank, &programme.course.settings));
            due.filter_map(|(entry, chore)| Some((entry.id, chore.filter(|_| !entry.is_stale)?))).collect()
        })
    }

    pub fn ranking(&self, programme: &Programme, edition: &Edition, choice: Choice) -> Arc<Ranking> {
        let keys = choice.1.map_or(edition.challenge.rank.clone(), |key| vec![key]);
        let language = choice.0.clone();
        let rank = || Arc::new(self.rank(language.as_deref(), keys, self.chores(programme, edition)));
        lock(&self.rankings).entry(choice).or_insert_with(rank).clone()
    }

    fn rank(&self, language: Option<&str>, keys: Vec<RankKey>, chores: &BTreeMap<i64, Chore>) -> Ranking {
        let chosen = self.contenders().filter(|entry| language.is_none_or(|id| id == entry.card.language));
        let by_path: HashMap<&str, &Arc<Contender>> = chosen.map(|entry| (&*entry.card.path, entry)).collect();
        let placings = rank::rank(by_path.values().map(|entry| entry.card.clone()).collect(), &keys);
        let shown: Vec<&Placing> = placings.iter().filter(|placing| placing.counts || placing.rank.is_none()).collect();
        let line = |placing: &&Placing| {
            let (entry, card): (_, Scorecard) = (by_path[&*placing.card.path], placing.card.clone());
            let ahead = shown.partition_point(|other| other.rank.is_some() && other.rank < placing.rank);
            Line {
                rank: placing.rank.map(|_| ahead + 1),
                id: entry.id,
                author: card.author,
                language: card.language,
                style: card.style,
                verdict: card.verdict,
                passed: card.passed,
                total: card.total,
                bytes: card.bytes,
                chars: card.chars,
                cpu_ms: card.cpu,
                wall_ms: card.wall,
                memory_kib: card.memory_kib,
                untimed: card.untimed,
                submitted_at: entry.submitted_at,
                confirmed: card.confirmed,
                provisional: chores.contains_key(&entry.id),
                stale: entry.is_stale,
                marks: placing.marks.clone(),
                frontier: placing.frontier,
                disqualified: card.disqualified,
                award: card.award,
            }
        };
        let languages = self.contenders().map(|entry| entry.card.language.clone()).collect();
        Ranking { ranked_by: keys, languages, results: shown.iter().map(line).collect(), placings }
    }

    /// `None` if that changes nothing.
    fn with(&self, user: i64, list: Vec<Arc<Contender>>) -> Option<Arc<Self>> {
        let old = self.by_user.get(&user).map_or(&[][..], Vec::as_slice);
        if old.len() == list.len() && old.iter().zip(&list).all(|(old, new)| old.is_same(new)) {
            return None;
        }
        let mut by_user = self.by_user.clone();
        by_user.insert(user, list);
        Some(Self::of(by_user).into())
    }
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
        let (live, frozen) = (old.live.with(user, now), old.frozen.with(user, then));
        // Even a bare notice would tell of a result from after the freeze.
        let is_public = if programme.is_frozen_for(None) { frozen.is_some() } else { live.is_some() };
        let is_news = is_public || live.is_some();
        *lock(&edition.tables) = Tables { live: live.unwrap_or(old.live), frozen: frozen.unwrap_or(old.frozen) };
        if is_news {
            self.outdate_chores();
            self.announce(Event::Board { challenge: challenge.into(), is_public });
        }
        Ok(())
    }
}
