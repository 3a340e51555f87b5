//! Spreads submissions over threads. Each thread takes a whole submission while there are any, which
//! keeps its sandbox warm, and then helps with the one that has the most cases left.

use super::Progress;
use crate::challenge::{Case, Challenge};
use crate::judge::{Attempt, Judge, Scorecard};
use crate::submission::Submission;
use crate::sync::lock;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub challenge: &'a Challenge,
    pub cases: &'a [Case],
    pub submission: &'a Submission,
    /// For a pass in which only the first failure matters.
    pub stops_at_failure: bool,
}

#[derive(Default)]
struct Queue<'a> {
    started: usize,
    under_way: BTreeMap<usize, Arc<Attempt<'a>>>,
    finished: BTreeMap<usize, Scorecard>,
}

/// The scorecards, in the order of `jobs`.
pub fn judge_all(judge: &Judge, jobs: &[Job], threads: usize, progress: &dyn Progress) -> Vec<Scorecard> {
    let cases = jobs.iter().map(|job| job.cases.len()).sum();
    let shared = Mutex::new(Queue::default());
    let queue = || lock(&shared);
    let take = || queue().take(judge, jobs);
    let work = || {
        while let Some((index, attempt)) = take() {
            attempt.work(&|| progress.step());
            drop(queue().under_way.remove(&index));
            // Whoever leaves an attempt last closes it, which also frees its built program.
            if let Some(card) = Arc::into_inner(attempt).map(Attempt::finish) {
                queue().finished.insert(index, card);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(cases) {
            scope.spawn(work);
        }
        work();
    });
    std::mem::take(&mut queue().finished).into_values().collect()
}

impl<'a> Queue<'a> {
    fn take(&mut self, judge: &'a Judge, jobs: &[Job<'a>]) -> Option<(usize, Arc<Attempt<'a>>)> {
        let index = match jobs.get(self.started) {
            Some(job) => {
                self.under_way.insert(
                    self.started,
                    Arc::new(Attempt::new(judge, job.challenge, job.cases, job.submission, job.stops_at_failure)),
                );
                self.started += 1;
                self.started - 1
            }
            None => {
                let waiting = self.under_way.iter().map(|(index, attempt)| (attempt.cases_left(), *index));
                waiting.filter(|(left, _)| *left > 0).max()?.1
            }
        };
        Some((index, self.under_way[&index].clone()))
    }
}
