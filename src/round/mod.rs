//! Work on many submissions at once: judge them, time the close ones, confirm the leaders, rank.

pub mod confirm;
pub mod crew;
mod deal;
mod diagnose;
mod schedule;
pub mod timing;

use crate::challenge::{Case, Challenge, RankKey};
use crate::judge::{Error, Judge, Scorecard};
use crate::rank::{self, Placing};
use crate::submission::Submission;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

pub use deal::{Dealer, derive_seed};
pub use diagnose::name_common_mistake;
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
pub struct Heat {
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
    pub crew: Option<crew::Hired>,
}

impl Plan {
    /// The scorecards, in the order of `jobs`.
    pub fn judge_all(&self, judge: &Judge, jobs: &[Job], progress: &dyn Progress) -> Vec<Scorecard> {
        match &self.crew {
            Some(crew) => crew.judge_all(judge, jobs, false, progress),
            None => judge_all(judge, jobs, self.threads, progress),
        }
    }

    fn shown(&self, seed: u64) -> Option<u64> {
        (!self.is_seed_secret).then_some(seed)
    }

    /// One case at a time, with nothing else on the machine.
    fn judge_alone(&self, judge: &Judge, job: Job, progress: &dyn Progress) -> Scorecard {
        match &self.crew {
            Some(crew) => crew.judge_all(judge, &[job], true, progress).remove(0),
            None => judge_all(judge, &[job], 1, progress).remove(0),
        }
    }
}

/// A heat under way. Its cards are in the order of its submissions.
struct Field<'a> {
    heat: &'a Heat,
    cases: Cow<'a, [Case]>,
    cards: Vec<Scorecard>,
}

/// A board for each heat.
pub fn run(judge: &Judge, heats: &[Heat], plan: &Plan, progress: &dyn Progress) -> Result<Vec<Vec<Placing>>, Error> {
    Ok(cards(judge, heats, plan, progress)?
        .into_iter()
        .zip(heats)
        .map(|(cards, heat)| rank::rank(cards, &heat.keys))
        .collect())
}

/// For each heat, its submissions' scorecards in their own order.
pub fn cards(
    judge: &Judge,
    heats: &[Heat],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Scorecard>>, Error> {
    let mut fields = first_pass(judge, heats, plan, progress)?;
    fields.iter_mut().try_for_each(|field| diagnose::field(judge, field, plan, progress))?;
    if plan.runs != Some(1) {
        if let Some(budget) = plan.timing_budget {
            fields.iter_mut().for_each(|field| timing::measure(judge, field, budget, plan, progress));
        }
        confirm::leaders(judge, &mut fields, plan, progress)?;
    }
    fields.iter_mut().for_each(|field| field.cards.iter_mut().for_each(|card| card.tally(&field.heat.challenge)));
    Ok(fields.into_iter().map(|field| field.cards).collect())
}

fn first_pass<'a>(
    judge: &Judge,
    heats: &'a [Heat],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<Field<'a>>, Error> {
    let mut fields = Vec::new();
    for heat in heats {
        heat.challenge.ensure_blessed()?;
        if !heat.submissions.is_empty() && plan.crew.is_none() {
            judge.ensure_checker(&heat.challenge)?;
        }
        let mut cases = Cow::Borrowed(&heat.challenge.cases[..]);
        if !heat.challenge.random.is_empty() && !heat.submissions.is_empty() {
            progress.begin(&format!("drawing cases for {}", heat.challenge.id), 0);
            cases.to_mut().extend(deal::Dealer::new(judge, &heat.challenge)?.deal(plan.seed)?);
        }
        fields.push(Field { heat, cases, cards: Vec::new() });
    }
    let jobs: Vec<Job> =
        fields.iter().flat_map(|field| (0..field.heat.submissions.len()).map(|entry| field.job(entry))).collect();
    progress.begin("judging", jobs.iter().map(|job| job.cases.len()).sum());
    let mut cards = plan.judge_all(judge, &jobs, progress).into_iter();
    for field in &mut fields {
        field.cards.extend(cards.by_ref().take(field.heat.submissions.len()));
        field
            .cards
            .iter_mut()
            .zip(&field.heat.submissions)
            .for_each(|(card, submission)| card.annotate(&field.heat.challenge, submission));
    }
    Ok(fields)
}

impl Field<'_> {
    fn job(&self, entry: usize) -> Job<'_> {
        Job {
            challenge: &self.heat.challenge,
            cases: &self.cases,
            submission: &self.heat.submissions[entry],
            stops_at_failure: false,
        }
    }
}
