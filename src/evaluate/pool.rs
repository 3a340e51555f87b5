//! Other machines that judge in this one's place. `remote` has the one implementation.

use super::executor::{Executor, Progress};
use crate::judge::{Job, Judge};
use crate::language::Languages;
use crate::result::RunResult;
use crate::{challenge::Case, sandbox::Isolation, verdict::Verdict};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A job is given up when this many workers have taken it and never come back.
pub const MOST_DEATHS: u32 = 3;
/// How many of a command's jobs are with the pool at once.
const WINDOW: usize = 256;

pub trait WorkerPool: Send + Sync {
    /// Waits for the job's result.
    fn run(&self, judge: &Judge, job: &Job, routing: Routing) -> Result<RunResult, JobError>;
    /// Asks the workers which of these languages they have, from now on.
    fn ask_for(&self, languages: &Languages);
    fn status(&self) -> PoolStatus;
}

#[derive(Clone, Copy)]
pub struct PoolOptions {
    /// Workers with weaker isolation are refused.
    pub weakest: Isolation,
    /// How long a job waits while no worker could take it.
    pub patience: Duration,
    /// It starts even while the queue is away.
    pub outlasts_queue: bool,
}

impl PoolOptions {
    /// `demanded` is the isolation that was asked for, which the workers must have too.
    pub fn new(demanded: Option<Isolation>, patience: Duration) -> Self {
        Self { weakest: demanded.unwrap_or(Isolation::Restricted), patience, outlasts_queue: false }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Routing<'a> {
    /// Only for workers of this class.
    pub class: Option<&'a str>,
    /// Nothing else may start on its worker.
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

/// A command's jobs, on workers.
pub struct RemoteExecutor<'a> {
    pub judge: &'a Judge,
    pub pool: Box<dyn WorkerPool>,
    pub timing_class: String,
    /// Figures decide something, so that class gets every job.
    pub is_timed: bool,
    pub progress: Box<dyn Progress>,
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
    pub fn into_result(self, judge: &Judge, cases: &[Case]) -> RunResult {
        let verdict = if matches!(self, Self::NoWorker { .. }) { Verdict::Unavailable } else { Verdict::JudgeError };
        RunResult::not_run(cases, verdict, Some(self.to_string()), judge.isolation)
    }
}

impl RemoteExecutor<'_> {
    /// Nobody else waits for a command's workers, so a starved job has one to itself at once, as it would here.
    fn run_job(&self, job: &Job, alone: bool) -> RunResult {
        let routing = Routing { class: self.is_timed.then_some(&self.timing_class), alone, deaths: 0 };
        let run =
            self.pool.run(self.judge, job, routing).unwrap_or_else(|error| error.into_result(self.judge, job.cases));
        if run.maybe_starved && !alone {
            return self.run_job(job, true);
        }
        job.cases.iter().for_each(|_| self.progress.step());
        RunResult { maybe_starved: false, ..run }
    }
}

impl Executor for RemoteExecutor<'_> {
    fn judge(&self) -> &Judge {
        self.judge
    }

    fn run(&self, stage: &str, jobs: &[Job], alone: bool) -> Vec<RunResult> {
        self.progress.begin(stage, jobs.iter().map(|job| job.cases.len()).sum());
        let threads = (!alone && jobs.len() > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(jobs.len().min(WINDOW)).build());
        let runs = match threads {
            Some(Ok(threads)) => {
                threads.install(|| jobs.par_iter().with_max_len(1).map(|job| self.run_job(job, false)).collect())
            }
            _ => jobs.iter().map(|job| self.run_job(job, alone)).collect(),
        };
        self.progress.pause();
        runs
    }

    fn timing_class(&self) -> Option<&str> {
        Some(&self.timing_class)
    }
}
