//! The few of a player's entries that can matter on some board, so that a board costs the same after any number.

use super::snapshot::{ChallengeVersion, CourseSnapshot};
use crate::challenge::RankKey;
use crate::result::Scorecard;
use crate::store::{Entry, StoredResult, SubmissionId, UserId};
use crate::{evaluate::Step, rank, verdict::Verdict};
use clap::ValueEnum;
use jiff::Timestamp;
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

/// How many of a player's entries in one language wait on the board to be timed against their best.
const CHALLENGERS: usize = 2;

pub struct BoardEntry {
    pub id: SubmissionId,
    pub user: UserId,
    pub is_proposal: bool,
    revision: i64,
    pub submitted_at: Timestamp,
    pub is_stale: bool,
    fingerprint: [u8; 16],
    /// Its path is its id, so that ranking lists the earlier of two equals first.
    pub card: Scorecard,
}

impl BoardEntry {
    /// `None` for what is never on a board.
    pub fn of(entry: Entry, snapshot: &CourseSnapshot, version: &ChallengeVersion) -> Option<Arc<Self>> {
        let ruling = entry.ruling();
        // An empty program can be right, as in sed. One that passes nothing was sent by mistake.
        let is_attempt = |card: &Scorecard| card.run.verdict.is_earned() && (entry.bytes > 0 || card.run.passed > 0);
        let judged = entry.result.filter(|judged| is_attempt(&judged.card) && !entry.is_organisers)?;
        let is_stale = snapshot.is_stale(version, &judged);
        let StoredResult { revision, is_proposal, mut card, .. } = judged;
        snapshot.complete(version, &mut card);
        card.disqualified = ruling.or(card.disqualified);
        card.keep_only_visible_figures();
        card.submission.path = format!("{:019}", entry.id);
        card.submission.submitted_at = Some(entry.submitted_at);
        card.run.message = None;
        card.run.cases = Vec::new();
        card.score.groups = Vec::new();
        let Entry { id, user, submitted_at, fingerprint, .. } = entry;
        Some(Arc::new(Self { id, user, is_proposal, revision, submitted_at, is_stale, fingerprint, card }))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let state = |entry: &Self| (entry.id, entry.is_proposal, entry.revision);
        state(self) == state(other) && self.card.disqualified == other.card.disqualified
    }
}

/// Sending the same program again draws no luckier time or pass. `entries` are one player's, oldest first.
pub fn without_repeats<E: Borrow<Arc<BoardEntry>>>(entries: impl Iterator<Item = E>) -> impl Iterator<Item = E> {
    let mut settled = HashSet::new();
    entries.filter(move |entry| {
        let BoardEntry { card, fingerprint, is_stale, .. } = &**entry.borrow();
        let was_caught = card.flaky.is_some() && card.run.verdict != Verdict::TimeLimit;
        let is_repeat = settled.contains(&(*fingerprint, *is_stale));
        settled.extend((card.is_accepted() || !card.is_ranked() || was_caught).then_some((*fingerprint, *is_stale)));
        !is_repeat
    })
}

/// `entries` are one player's, oldest first.
pub fn shortlist<'a>(
    entries: impl Iterator<Item = &'a Arc<BoardEntry>>,
    version: &ChallengeVersion,
) -> Vec<Arc<BoardEntry>> {
    let mut by_language = BTreeMap::<&str, Vec<&Arc<BoardEntry>>>::new();
    for entry in without_repeats(entries) {
        by_language.entry(&entry.card.submission.language).or_default().push(entry);
    }
    by_language.into_values().flat_map(|entries| in_one_language(&entries, version)).collect()
}

fn in_one_language(entries: &[&Arc<BoardEntry>], version: &ChallengeVersion) -> Vec<Arc<BoardEntry>> {
    let keys = &version.challenge.rank;
    let card = |at: usize| &entries[at].card;
    let ranked = || (0..entries.len()).filter(|&at| card(at).is_ranked());
    // A record falls only to what the ranking puts strictly ahead of it.
    let holder = |keys: &[RankKey]| {
        ranked().reduce(|best, at| if rank::is_ahead(card(at), card(best), keys) { at } else { best })
    };
    let best = holder(keys);
    let mut kept: BTreeSet<usize> =
        RankKey::value_variants().iter().filter_map(|key| holder(&[*key])).chain(best).collect();
    // A first run shared its machine, so what looks slower than the best may be faster: it stays until it is known.
    let may_win = |&at: &usize| {
        let rivals =
            best.filter(|&best| best != at).map(|best| rank::decided_by_measurement(&[card(best), card(at)], keys));
        rivals.is_some_and(|rivals| {
            rivals
                .first()
                .is_some_and(|(_, is_close)| *is_close || card(at).timing.samples.is_empty() || card(at).timing.untimed)
        })
    };
    let is_unmeasured = |&at: &usize| !entries[at].is_stale && version.evaluator.policy.could_be_timed(card(at));
    let owes =
        |at: usize| Step::Recheck.is_due(card(at)) || (keys.contains(&RankKey::Reach) && Step::Climb.is_due(card(at)));
    kept.extend(ranked().filter(|&at| !entries[at].is_stale && owes(at)));
    kept.extend(ranked().rev().filter(is_unmeasured).filter(may_win).take(CHALLENGERS));
    kept.extend((0..entries.len()).rfind(|&at| !card(at).is_ranked()));
    kept.into_iter().map(|at| entries[at].clone()).collect()
}
