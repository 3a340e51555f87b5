//! The evaluation engine: what an entry runs next, and what each result means.
//!
//! [`policy`] picks an entry's next [`Step`], [`perform`] runs it on an [`Executor`], and `apply` says what came of it.
//! [`scorecards`] repeats that until nothing is due. A contest's scheduler takes the same steps one at a time.

mod apply;
mod evaluator;
mod executor;
pub mod policy;
pub mod pool;

use crate::answer::Submission;
use crate::challenge::{Challenge, RankKey};
use crate::diagnostic::Diagnostic;
use crate::judge::Error;
use crate::rank::{self, RankedEntry};
use crate::result::Scorecard;
use std::sync::Arc;

pub use apply::{Conditions, Outcome};
pub use evaluator::{Evaluator, Seed, Task, blank_card, perform};
pub use executor::{Executor, LocalExecutor, Progress};
pub use policy::{Policy, Step};

pub struct ChallengeEntries {
    pub challenge: Arc<Challenge>,
    pub submissions: Vec<Submission>,
    pub keys: Vec<RankKey>,
}

impl ChallengeEntries {
    pub fn new(challenge: Challenge, submissions: Vec<Submission>, keys: Vec<RankKey>) -> Self {
        Self { challenge: challenge.into(), submissions, keys }
    }
}

/// Is given each board as soon as its challenge has nothing left to run, in their order.
type Listener<'a> = &'a mut dyn FnMut(&ChallengeEntries, &[RankedEntry]);

/// A ranked board for each challenge.
pub fn boards(
    executor: &dyn Executor,
    all: &[ChallengeEntries],
    seed: Seed,
    policy: &Policy,
    mut listener: Option<Listener>,
) -> Result<Vec<Vec<RankedEntry>>, Error> {
    let width = executor.width().filter(|_| listener.is_some());
    let mut boards = Vec::new();
    run(executor, all, blank_cards(executor, all), seed, policy, width, &mut |entries, mut cards| {
        for card in &mut cards {
            card.submission.submitted_at = policy.submitted.get(&card.submission.path).copied();
        }
        let board = rank::rank(cards, &entries.keys);
        listener.iter_mut().for_each(|tell| tell(entries, &board));
        boards.push(board);
    })?;
    Ok(boards)
}

/// The scorecards of each challenge, in the order of its submissions.
pub fn scorecards(
    executor: &dyn Executor,
    all: &[ChallengeEntries],
    seed: Seed,
    policy: &Policy,
) -> Result<Vec<Vec<Scorecard>>, Error> {
    resume(executor, all, blank_cards(executor, all), seed, policy)
}

/// Like [`scorecards`], for entries that may have some results already.
pub fn resume(
    executor: &dyn Executor,
    all: &[ChallengeEntries],
    all_cards: Vec<Vec<Scorecard>>,
    seed: Seed,
    policy: &Policy,
) -> Result<Vec<Vec<Scorecard>>, Error> {
    let mut finished = Vec::new();
    run(executor, all, all_cards, seed, policy, None, &mut |_, cards| finished.push(cards))?;
    Ok(finished)
}

fn blank_cards(executor: &dyn Executor, all: &[ChallengeEntries]) -> Vec<Vec<Scorecard>> {
    let blank = |entries: &ChallengeEntries| {
        entries.submissions.iter().map(|entry| blank_card(executor.judge(), &entries.challenge, entry)).collect()
    };
    all.iter().map(blank).collect()
}

/// Hands each challenge's scorecards to `finish`, in order. With a `width`, only as many challenges are begun as it takes to
/// keep that many cores busy, so that the first ends early.
fn run(
    executor: &dyn Executor,
    all: &[ChallengeEntries],
    mut all_cards: Vec<Vec<Scorecard>>,
    seed: Seed,
    policy: &Policy,
    width: Option<usize>,
    finish: &mut dyn FnMut(&ChallengeEntries, Vec<Scorecard>),
) -> Result<(), Error> {
    all.iter().try_for_each(|entries| entries.challenge.ensure_blessed())?;
    let mut evaluators = Vec::new();
    let (mut entries_begun, mut entries_done) = (0, 0);
    for done in 0..all.len() {
        // Each round ends with some cores idle, so the rounds grow as the run goes on.
        let enough = width.map_or(usize::MAX, |width| width + entries_done);
        while let Some(next) = all.get(evaluators.len()).filter(|_| entries_begun - entries_done < enough) {
            entries_begun += next.submissions.len();
            evaluators.push(begin(executor, next, &all_cards[evaluators.len()], seed, policy)?);
        }
        loop {
            let mut tasks = next_round(&all[done..], &evaluators[done..], &mut all_cards[done..], policy);
            let Some(first) = tasks.first() else { break };
            let alone = first.step.must_run_alone();
            // Going back and forth gives a drift in the machine's speed to everyone alike.
            if alone && first.card.timing.samples.len() % 2 == 1 {
                tasks.reverse();
            }
            settle(executor, &mut tasks, alone)?;
        }
        evaluators[done] = None;
        if policy.timing_budget.is_some() && policy.runs != Some(1) {
            add_startup_times(executor, &all[done], &mut all_cards[done]);
        }
        entries_done += all[done].submissions.len();
        finish(&all[done], std::mem::take(&mut all_cards[done]));
    }
    Ok(())
}

/// `None` if it has nothing to run.
fn begin(
    executor: &dyn Executor,
    ChallengeEntries { challenge, keys, .. }: &ChallengeEntries,
    cards: &[Scorecard],
    seed: Seed,
    policy: &Policy,
) -> Result<Option<Evaluator>, Error> {
    if policy.next_steps(&Vec::from_iter(cards), keys, policy.most_passes(challenge)).iter().all(Option::is_none) {
        return Ok(None);
    }
    // Workers have a class, and build the checker themselves.
    if executor.timing_class().is_none() {
        executor.judge().ensure_tools(challenge, keys)?;
    }
    Evaluator::new(executor.judge(), challenge.clone(), seed, policy.clone()).map(Some)
}

/// The first challenge's most urgent steps, or none if it has ended. Unless those run alone, the others' join them.
fn next_round<'a>(
    all: &'a [ChallengeEntries],
    evaluators: &'a [Option<Evaluator>],
    all_cards: &'a mut [Vec<Scorecard>],
    policy: &Policy,
) -> Vec<Task<'a>> {
    let mut each = all.iter().zip(evaluators).zip(all_cards).map(|((entries, evaluator), cards)| {
        let Some(evaluator) = evaluator else { return Vec::new() };
        let steps = evaluator.next_steps(&Vec::from_iter(&*cards), &entries.keys);
        let all = entries.submissions.iter().zip(cards).zip(steps);
        let mut tasks: Vec<Task> = all
            .filter_map(|((submission, card), step)| Some(Task { evaluator, submission, card, step: step? }))
            .collect();
        let urgency = |task: &Task| policy.urgency(task.step, task.card);
        let lowest = tasks.iter().map(urgency).min();
        tasks.retain(|task| Some(urgency(task)) == lowest);
        tasks
    });
    let mut round = each.next().unwrap_or_default();
    if round.first().is_some_and(|task| !task.step.must_run_alone()) {
        round.extend(each.flatten().filter(|task| !task.step.must_run_alone()));
    }
    round
}

fn add_startup_times(executor: &dyn Executor, entries: &ChallengeEntries, cards: &mut [Scorecard]) {
    let lacks_one = |(card, _): &(&mut Scorecard, _)| card.is_accepted() && card.timing.startup.is_none();
    let (cards, submissions): (Vec<_>, Vec<_>) = cards.iter_mut().zip(&entries.submissions).filter(lacks_one).unzip();
    cards.into_iter().zip(executor.startup_times(&submissions)).for_each(|(card, time)| card.timing.startup = time);
}

/// Somebody is waiting for the whole board, so a fault is not tried again.
fn settle(executor: &dyn Executor, tasks: &mut [Task], alone: bool) -> Result<(), Error> {
    let conditions = Conditions { alone, timing_class: executor.timing_class(), may_move: false };
    for (outcome, task) in perform(executor, tasks, conditions)?.into_iter().zip(tasks) {
        match outcome {
            Outcome::Done => {}
            Outcome::Fault(fault) if fault.is_challenge_broken => {
                let reason = fault.message.unwrap_or_default();
                return Err(Diagnostic::new(format!("{}: {reason}", task.evaluator.challenge.id)).into());
            }
            Outcome::Fault(fault) => task.give_up(*fault),
            Outcome::RunAgainAlone | Outcome::RunAgainOnTimingClass => {
                settle(executor, std::slice::from_mut(task), true)?
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
