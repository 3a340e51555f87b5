//! Measures again the entries whose rank rests on time or memory: one at a time, taking turns.

use super::confirm::demote;
use super::{Field, Job, Plan, Progress};
use crate::judge::{Judge, Scorecard};
use crate::rank;
use std::time::{Duration, Instant};

pub const MAX_ROUNDS: usize = 15;
/// An entry that is far from all its rivals stops after this many rounds, and leaves them the budget.
pub const ROUNDS_WHEN_CLEAR: usize = 3;

pub(super) fn measure(judge: &Judge, field: &mut Field, budget: Duration, plan: &Plan, progress: &dyn Progress) {
    let started = Instant::now();
    for round in 0..plan.runs.unwrap_or(MAX_ROUNDS) {
        let rivals = rank::decided_by_measurement(&field.cards, &field.entered.keys);
        let mut entries: Vec<usize> = rivals
            .into_iter()
            .filter(|(_, is_close)| *is_close || round < ROUNDS_WHEN_CLEAR)
            .map(|(entry, _)| entry)
            .collect();
        let round_time: Duration = entries.iter().map(|&entry| Duration::from_micros(field.cards[entry].wall.0)).sum();
        // There is always one round, since the first pass ran entries side by side.
        if entries.is_empty() || (round > 0 && started.elapsed() + round_time > budget) {
            break;
        }
        // Going back and forth gives a drift in the machine's speed to everyone alike.
        if round % 2 == 1 {
            entries.reverse();
        }
        progress.begin(
            &format!("timing {}, round {}", field.entered.challenge.id, round + 1),
            entries.len() * field.cases.len(),
        );
        for entry in entries {
            let again = plan.judge_alone(judge, Job { stops_at_failure: true, ..field.job(entry) }, progress);
            let card = &mut field.cards[entry];
            if again.is_accepted() {
                card.add_sample(&again)
            } else {
                demote(card, again, &field.entered.challenge.id, plan.shown(plan.seed))
            }
        }
    }
    // A worker measures its own start-up, with each job that it times.
    let is_ours = |card: &Scorecard| card.is_accepted() && card.worker.is_none();
    for (card, submission) in field.cards.iter_mut().zip(&field.entered.submissions).filter(|(card, _)| is_ours(card)) {
        card.startup = judge.startup_time(submission);
    }
}
