//! The core: one submission against one challenge gives one [`Scorecard`].

mod attempt;
mod build;
mod clues;
mod decide;
mod lookup;
mod referee;
mod runner;
mod samples;
pub mod score;
mod scorecard;
mod solver;

use crate::cache::Cache;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::language::{Language, Toolchain};
use crate::sandbox::{Execution, Fault, Isolation};
use crate::units::Time;
use crate::verdict::Verdict;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

pub use attempt::Attempt;
pub use clues::Mistake;
pub use referee::Referee;
pub use scorecard::{CaseResult, Diagnosis, Flaky, Redacted, Sample, Scorecard};
pub use solver::{Answer, Solver, Trusted};

pub struct Judge<'a> {
    pub course: &'a Course,
    pub isolation: Isolation,
    pub cache: Cache,
    /// What no sandbox shows.
    hidden: Vec<PathBuf>,
    toolchains: Memo<Result<Toolchain, String>>,
    sample_trials: Memo<Result<(), String>>,
    startup_times: Memo<Option<Time>>,
    checkers: Memo<Result<runner::Program, Error>>,
    /// Every run shares this, except one that must have the machine to itself.
    machine: RwLock<()>,
}

/// A failing submission is a value. A failing course or sandbox is this.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Course(#[from] Diagnostic),
    /// A program of the course's own has no toolchain here.
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Sandbox(#[from] Fault),
}

impl Error {
    /// Says what the course's program was working on when it failed.
    pub fn on(self, subject: &str) -> Self {
        match self {
            Self::Course(mistake) => Self::Course(mistake.help(format!("this was on {subject}"))),
            other => other,
        }
    }
}

/// Why a submission is not run at all.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub verdict: Verdict,
    pub message: String,
}

impl Refusal {
    fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into() }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::new(Verdict::JudgeError, fault.0)
    }
}

impl<'a> Judge<'a> {
    pub fn new(course: &'a Course, isolation: Isolation) -> Self {
        let cache = Cache::for_user();
        let mut hidden = course.private_paths();
        hidden.extend(std::env::home_dir().into_iter().chain(cache.folder().map(Into::into)));
        Self {
            course,
            isolation,
            cache,
            hidden,
            toolchains: Memo::default(),
            sample_trials: Memo::default(),
            startup_times: Memo::default(),
            checkers: Memo::default(),
            machine: RwLock::default(),
        }
    }

    /// Keeps more from submissions: those from outside the course, for one.
    pub fn hide(&mut self, paths: &[PathBuf]) {
        self.hidden.extend_from_slice(paths);
    }

    pub fn toolchain(&self, language: &Language) -> Result<Toolchain, String> {
        self.toolchains.get(&language.id, || Toolchain::find(language, &self.cache))
    }

    /// Makes a run, and makes it again alone if a busy machine may have cost it the wall limit.
    fn with_fair_wall<T>(
        &self,
        mut run: impl FnMut() -> Result<(Execution, T), Fault>,
    ) -> Result<(Execution, T), Fault> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = run()?;
        drop(shared);
        if !first.0.usage.maybe_starved {
            return Ok(first);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}

/// Computes each key's value once, without holding up other keys.
struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, key: &str, compute: impl FnOnce() -> T) -> T {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
