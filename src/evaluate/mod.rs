//! Work on many submissions at once: judge them, time the close ones, confirm the leaders, rank.

pub mod confirm;
mod diagnose;
mod generator;
pub mod pool;
mod schedule;
pub mod timing;

use crate::challenge::{Case, Challenge, RankKey};
use crate::judge::{Error, Judge, Scorecard};
use crate::rank::{self, RankedEntry};
use crate::submission::Submission;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

pub use diagnose::name_common_mistake;
pub use generator::{CaseGenerator, derive_seed};
pub use schedule::{Job, judge_all};

/// Told how much work there is and how much is done, in cases.
pub trait Progress: Sync {
    fn begin(&self, stage: &str, steps: usize);
    fn step(&self);
}

pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}

/// A challenge and those who have entered it.
pub struct ChallengeEntries {
    pub challenge: Challenge,
    pub submissions: Vec<Submission>,
    pub keys: Vec<RankKey>,
}

pub struct Plan {
    pub threads: usize,
    pub seed: u64,
    /// The seed, and those derived from it, must not be shown.
    pub is_seed_secret: bool,
    /// `--runs`: with 1, nothing is run again.
    pub runs: Option<usize>,
    /// For each leader. Without one, the number of passes is fixed, so that the run can be repeated.
    pub confirm_budget: Option<Duration>,
    /// For each challenge. Without one, nothing is timed again.
    pub timing_budget: Option<Duration>,
    /// For a replay: these entries, by path, get so many further passes, and the leaders get none.
    pub passes: Option<BTreeMap<String, usize>>,
    /// Who judges in this machine's place.
    pub pool: Option<pool::RemoteExecutor>,
}

impl Plan {
    /// The scorecards, in the order of `jobs`.
    pub fn judge_all(&self, judge: &Judge, jobs: &[Job], progress: &dyn Progress) -> Vec<Scorecard> {
        match &self.pool {
            Some(pool) => pool.judge_all(judge, jobs, false, progress),
            None => judge_all(judge, jobs, self.threads, progress),
        }
    }

    fn shown(&self, seed: u64) -> Option<u64> {
        (!self.is_seed_secret).then_some(seed)
    }

    /// One case at a time, with nothing else on the machine.
    fn judge_alone(&self, judge: &Judge, job: Job, progress: &dyn Progress) -> Scorecard {
        match &self.pool {
            Some(pool) => pool.judge_all(judge, &[job], true, progress).remove(0),
            None => judge_all(judge, &[job], 1, progress).remove(0),
        }
    }
}

/// A entered under way. Its cards are in the order of its submissions.
struct Field<'a> {
    entered: &'a ChallengeEntries,
    cases: Cow<'a, [Case]>,
    cards: Vec<Scorecard>,
}

/// A board for each entered.
pub fn run(
    judge: &Judge,
    all_entered: &[ChallengeEntries],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<Vec<RankedEntry>>, Error> {
    Ok(cards(judge, all_entered, plan, progress)?
        .into_iter()
        .zip(all_entered)
        .map(|(cards, entered)| rank::rank(cards, &entered.keys))
        .collect())
}

/// For each entered, its submissions' scorecards in their own order.
pub fn cards(
    judge: &Judge,
    all_entered: &[ChallengeEntries],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Scorecard>>, Error> {
    let mut fields = first_pass(judge, all_entered, plan, progress)?;
    fields.iter_mut().try_for_each(|field| diagnose::field(judge, field, plan, progress))?;
    if plan.runs != Some(1) {
        if let Some(budget) = plan.timing_budget {
            fields.iter_mut().for_each(|field| timing::measure(judge, field, budget, plan, progress));
        }
        confirm::leaders(judge, &mut fields, plan, progress)?;
    }
    fields.iter_mut().for_each(|field| field.cards.iter_mut().for_each(|card| card.tally(&field.entered.challenge)));
    Ok(fields.into_iter().map(|field| field.cards).collect())
}

fn first_pass<'a>(
    judge: &Judge,
    all_entered: &'a [ChallengeEntries],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<Field<'a>>, Error> {
    let mut fields = Vec::new();
    for entered in all_entered {
        entered.challenge.ensure_blessed()?;
        if !entered.submissions.is_empty() && plan.pool.is_none() {
            judge.ensure_checker(&entered.challenge)?;
        }
        let mut cases = Cow::Borrowed(&entered.challenge.cases[..]);
        if !entered.challenge.random.is_empty() && !entered.submissions.is_empty() {
            progress.begin(&format!("drawing cases for {}", entered.challenge.id), 0);
            cases.to_mut().extend(generator::CaseGenerator::new(judge, &entered.challenge)?.generate(plan.seed)?);
        }
        fields.push(Field { entered, cases, cards: Vec::new() });
    }
    let jobs: Vec<Job> =
        fields.iter().flat_map(|field| (0..field.entered.submissions.len()).map(|entry| field.job(entry))).collect();
    progress.begin("judging", jobs.iter().map(|job| job.cases.len()).sum());
    let mut cards = plan.judge_all(judge, &jobs, progress).into_iter();
    for field in &mut fields {
        field.cards.extend(cards.by_ref().take(field.entered.submissions.len()));
        field
            .cards
            .iter_mut()
            .zip(&field.entered.submissions)
            .for_each(|(card, submission)| card.annotate(&field.entered.challenge, submission));
    }
    Ok(fields)
}

impl Field<'_> {
    fn job(&self, entry: usize) -> Job<'_> {
        Job {
            challenge: &self.entered.challenge,
            cases: &self.cases,
            submission: &self.entered.submissions[entry],
            stops_at_failure: false,
        }
    }
}
