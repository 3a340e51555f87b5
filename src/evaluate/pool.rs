//! Other machines that judge in this one's place. `remote` has the one implementation.

use super::{Job, Progress};
use crate::judge::{Judge, Scorecard};
use crate::language::Languages;
use crate::{sandbox::Isolation, verdict::Verdict};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A job is given up when this many workers have taken it and never come back.
pub const MOST_DEATHS: u32 = 3;
/// How many of a run's jobs are with the pool at once.
const WINDOW: usize = 256;

pub trait WorkerPool: Send + Sync {
    /// Waits for the job to be judged.
    fn judge(&self, judge: &Judge, job: &Job, routing: Routing) -> Result<Scorecard, JobError>;
    /// Asks the workers which of these languages they have, from now on.
    fn ask_for(&self, languages: &Languages);
    fn pool_status(&self) -> PoolStatus;
}

/// On which a pool is taken on.
#[derive(Clone, Copy)]
pub struct PoolOptions {
    /// Workers with weaker isolation are refused.
    pub weakest: Isolation,
    /// How long a job waits while no worker could take it.
    pub patience: Duration,
    /// It starts even while the queue is away.
    pub outlasts_nats: bool,
}

impl PoolOptions {
    /// `demanded` is the isolation that was asked for, which the workers must have too.
    pub fn new(demanded: Option<Isolation>, patience: Duration) -> Self {
        Self { weakest: demanded.unwrap_or(Isolation::Restricted), patience, outlasts_nats: false }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Routing<'a> {
    /// Only for workers of this class.
    pub class: Option<&'a str>,
    /// It is being timed, so nothing else may run on its worker.
    pub alone: bool,
    /// How many workers have died of it already.
    pub deaths: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum JobError {
    #[error("no worker has {wanted}")]
    NoWorker { wanted: String, deaths: u32 },
    #[error("{MOST_DEATHS} workers took this job, and none of them came back")]
    KillsWorkers,
    #[error("{0}")]
    Fault(String),
}

#[derive(Clone, Default, Serialize)]
pub struct PoolStatus {
    pub is_connected: bool,
    pub workers: Vec<WorkerInfo>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerInfo {
    pub name: String,
    pub class: String,
    pub slots: usize,
    pub busy: usize,
    pub languages: Vec<String>,
    /// Why it gets no jobs.
    pub refused: Option<String>,
}

/// A pool, as one run uses it.
pub struct RemoteExecutor {
    pub pool: Box<dyn WorkerPool>,
    /// Only its figures are ranked.
    pub timing_class: String,
    /// Figures decide something, so that class gets every job.
    pub is_timed: bool,
}

impl PoolStatus {
    /// Those that take jobs which need all these languages.
    pub fn able(&self, languages: &[String], class: Option<&str>) -> impl Iterator<Item = &WorkerInfo> {
        self.workers.iter().filter(move |worker| {
            worker.refused.is_none()
                && worker.slots > 0
                && class.is_none_or(|class| class == worker.class)
                && languages.iter().all(|wanted| worker.languages.contains(wanted))
        })
    }

    /// How many such jobs can run at once.
    pub fn slots(&self, languages: &[String], class: Option<&str>) -> usize {
        self.able(languages, class).map(|worker| worker.slots).sum()
    }

    /// The class with the most slots.
    pub fn largest_class(&self) -> Option<&str> {
        let classes = self.workers.iter().map(|worker| (self.slots(&[], Some(&worker.class)), &*worker.class));
        classes.filter(|(slots, _)| *slots > 0).max().map(|(_, class)| class)
    }
}

impl JobError {
    pub fn into_card(self, judge: &Judge, job: &Job) -> Scorecard {
        let verdict = if matches!(self, Self::NoWorker { .. }) { Verdict::Unavailable } else { Verdict::JudgeError };
        Scorecard {
            message: Some(self.to_string()),
            ..Scorecard::not_run(job.submission, job.cases, verdict, judge.isolation)
        }
    }
}

impl RemoteExecutor {
    /// The scorecards, in the order of `jobs`.
    pub fn judge_all(&self, judge: &Judge, jobs: &[Job], alone: bool, progress: &dyn Progress) -> Vec<Scorecard> {
        let routing = Routing { class: self.is_timed.then_some(&self.timing_class), alone, deaths: 0 };
        let judge_one = |job: &Job| {
            let mut card = self.pool.judge(judge, job, routing).unwrap_or_else(|why| why.into_card(judge, job));
            card.untimed = card.class.as_ref().is_some_and(|class| *class != self.timing_class);
            job.cases.iter().for_each(|_| progress.step());
            card
        };
        let taken = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            indices.map_while(|at| Some((at, judge_one(jobs.get(at)?)))).collect::<Vec<_>>()
        };
        let mut cards: Vec<(usize, Scorecard)> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs.len().min(WINDOW)).map(|_| scope.spawn(work)).collect();
            threads.into_iter().flat_map(|thread| thread.join().expect("a job does not panic")).collect()
        });
        cards.sort_by_key(|(at, _)| *at);
        cards.into_iter().map(|(_, card)| card).collect()
    }
}
