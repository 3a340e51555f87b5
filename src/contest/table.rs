//! One challenge's shortlists at one moment, and the boards that `rank` makes of them.

use super::chores::{self, Chore};
use super::shortlist::BoardEntry;
use super::snapshot::{ChallengeVersion, CourseSnapshot};
use crate::challenge::RankKey;
use crate::judge::Scorecard;
use crate::rank::{self, Mark, RankedEntry};
use crate::sync::lock;
use crate::{style::Style, units::Time, verdict::Verdict};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A language, and a key in place of the challenge's own.
type Choice = (Option<String>, Option<RankKey>);
type Kept = Arc<OnceLock<Arc<Ranking>>>;

/// So many boards that were read this lately are ranked by whoever changes them, and no reader waits for that.
const WATCHED_BOARDS: usize = 4;
const WATCHED_FOR: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Table {
    pub by_user: BTreeMap<i64, Vec<Arc<BoardEntry>>>,
    /// Each with when it was last asked for.
    rankings: Mutex<HashMap<Choice, (Kept, Instant)>>,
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
    pub placings: Vec<RankedEntry>,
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
    pub fn of(by_user: BTreeMap<i64, Vec<Arc<BoardEntry>>>) -> Self {
        Self { by_user, ..Self::default() }
    }

    pub fn contenders(&self) -> impl Iterator<Item = &Arc<BoardEntry>> {
        self.by_user.values().flatten()
    }

    /// By the id of the entry that each is for. A stale one has none: that would be a rejudge unasked.
    pub fn chores(&self, snapshot: &CourseSnapshot, version: &ChallengeVersion) -> &BTreeMap<i64, Chore> {
        self.chores.get_or_init(|| {
            let cards: Vec<&Scorecard> = self.contenders().map(|entry| &entry.card).collect();
            let due = self.contenders().zip(chores::due(&cards, &version.challenge.rank, &snapshot.course.settings));
            due.filter_map(|(entry, chore)| Some((entry.id, chore.filter(|_| !entry.is_stale)?))).collect()
        })
    }

    pub fn ranking(&self, snapshot: &CourseSnapshot, version: &ChallengeVersion, choice: Choice) -> Arc<Ranking> {
        self.ranking_as_of(snapshot, version, choice, Instant::now())
    }

    fn ranking_as_of(
        &self,
        snapshot: &CourseSnapshot,
        version: &ChallengeVersion,
        choice: Choice,
        asked: Instant,
    ) -> Arc<Ranking> {
        let keys = choice.1.map_or(version.challenge.rank.clone(), |key| vec![key]);
        let language = choice.0.clone();
        let rank = || Arc::new(self.rank(language.as_deref(), keys, self.chores(snapshot, version)));
        let kept = lock(&self.rankings)
            .entry(choice)
            .and_modify(|(_, last)| *last = asked)
            .or_insert((Kept::default(), asked))
            .0
            .clone();
        kept.get_or_init(rank).clone()
    }

    fn rank(&self, language: Option<&str>, keys: Vec<RankKey>, chores: &BTreeMap<i64, Chore>) -> Ranking {
        let chosen = self.contenders().filter(|entry| language.is_none_or(|id| id == entry.card.language));
        let by_path: HashMap<&str, &Arc<BoardEntry>> = chosen.map(|entry| (&*entry.card.path, entry)).collect();
        let placings = rank::rank(by_path.values().map(|entry| entry.card.clone()).collect(), &keys);
        let shown: Vec<&RankedEntry> =
            placings.iter().filter(|placing| placing.counts || placing.rank.is_none()).collect();
        let line = |placing: &&RankedEntry| {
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
    pub fn with(
        &self,
        user: i64,
        list: Vec<Arc<BoardEntry>>,
        snapshot: &CourseSnapshot,
        version: &ChallengeVersion,
    ) -> Option<Arc<Self>> {
        let old = self.by_user.get(&user).map_or(&[][..], Vec::as_slice);
        if old.len() == list.len() && old.iter().zip(&list).all(|(old, new)| old.is_same(new)) {
            return None;
        }
        let mut by_user = self.by_user.clone();
        by_user.insert(user, list);
        let (table, rankings) = (Self::of(by_user), lock(&self.rankings).clone());
        let mut watched: Vec<_> =
            rankings.into_iter().filter(|(_, (_, asked))| asked.elapsed() < WATCHED_FOR).collect();
        watched.sort_by_key(|(choice, (_, asked))| (*choice != (None, None), std::cmp::Reverse(*asked)));
        for (choice, (_, asked)) in watched.into_iter().take(WATCHED_BOARDS) {
            table.ranking_as_of(snapshot, version, choice, asked);
        }
        Some(table.into())
    }
}
