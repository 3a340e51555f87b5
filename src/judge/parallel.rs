//! Spreads jobs over threads. Each thread takes a whole job while there are any, which
//! keeps its sandbox warm, and then helps with the one that has the most cases left.

use super::attempt::Attempt;
use super::{Job, Judge};
use crate::result::RunResult;
use crate::sync::lock;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Queue<'a> {
    started: usize,
    under_way: BTreeMap<usize, Arc<Attempt<'a>>>,
    finished: BTreeMap<usize, RunResult>,
}

/// The results, in the order of `jobs`. It calls `tick` for each case.
pub fn run_jobs(judge: &Judge, jobs: &[Job], threads: usize, tick: &(dyn Fn() + Sync)) -> Vec<RunResult> {
    let cases = jobs.iter().map(|job| job.cases.len()).sum();
    let shared = Mutex::new(Queue::default());
    let queue = || lock(&shared);
    let take = || queue().take(judge, jobs);
    let work = || {
        while let Some((index, attempt)) = take() {
            attempt.work(tick);
            drop(queue().under_way.remove(&index));
            // Whoever leaves an attempt last closes it, which also frees its built program.
            if let Some(result) = Arc::into_inner(attempt).map(Attempt::finish) {
                queue().finished.insert(index, result);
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
                self.under_way.insert(self.started, Arc::new(Attempt::new(judge, *job)));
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
