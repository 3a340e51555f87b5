//! A whole round: every submission to every challenge, judged and ranked.

use super::Progress;
use super::schedule::{Job, judge_all};
use crate::challenge::{Challenge, RankKey};
use crate::judge::{Error, Judge};
use crate::rank::{self, Placing};
use crate::submission::Submission;

/// A challenge and those who have entered it.
pub struct Heat {
    pub challenge: Challenge,
    pub submissions: Vec<Submission>,
    pub keys: Vec<RankKey>,
}

pub struct Plan {
    pub threads: usize,
}

/// A board for each heat.
pub fn run(judge: &Judge, heats: &[Heat], plan: &Plan, progress: &dyn Progress) -> Result<Vec<Vec<Placing>>, Error> {
    heats.iter().try_for_each(|heat| heat.challenge.ensure_blessed())?;
    let jobs = heats.iter().flat_map(|heat| {
        heat.submissions.iter().map(|submission| Job {
            challenge: &heat.challenge,
            cases: &heat.challenge.cases,
            submission,
        })
    });
    let mut cards = judge_all(judge, &jobs.collect::<Vec<_>>(), plan.threads, progress).into_iter();
    Ok(heats.iter().map(|heat| rank::rank(cards.by_ref().take(heat.submissions.len()).collect(), &heat.keys)).collect())
}
