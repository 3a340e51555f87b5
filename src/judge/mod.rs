//! The core: one submission against one challenge gives one [`Scorecard`].

mod attempt;
mod build;
mod checker;
mod decide;
mod lookup;
mod mistakes;
mod runner;
pub mod score;
mod scorecard;
mod self_test;
mod solver;

use crate::cache::Cache;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::language::{Language, Toolchain};
use crate::sandbox::{Execution, Fault, Isolation};
use crate::sync::lock;
use crate::units::Time;
use crate::verdict::Verdict;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

pub use attempt::Attempt;
pub use checker::OutputChecker;
pub use mistakes::{Mistake, PossibleMistakes};
pub use scorecard::{CaseResult, Diagnosis, Figures, Flaky, Redacted, Scorecard};
pub use solver::{Answer, Solver, TrustedProgram};

pub struct Judge {
    pub course: Course,
    pub isolation: Isolation,
    pub cache: Arc<Cache>,
    /// What no sandbox shows.
    hidden: Vec<PathBuf>,
    toolchains: Memo<Result<Toolchain, String>>,
    library_stamps: Memo<blake3::Hash>,
    self_tests: Memo<Result<(), String>>,
    startup_times: Memo<Option<Time>>,
    checkers: Memo<Result<runner::Program, Error>>,
    /// Every run shares this, except one that must have the machine to itself.
    machine: Arc<RwLock<()>>,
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

impl Judge {
    pub fn new(course: &Course, isolation: Isolation) -> Self {
        let cache = Cache::for_user();
        let hidden = std::env::home_dir().into_iter().chain(cache.folder().map(Into::into)).collect();
        Self::assemble(course, isolation, cache.into(), hidden, Arc::default())
    }

    /// One for another course on the same machine. It hides what this one hides, and remembers no trial.
    pub fn over(&self, course: &Course) -> Self {
        Self::assemble(course, self.isolation, self.cache.clone(), self.hidden.clone(), self.machine.clone())
    }

    fn assemble(
        course: &Course,
        isolation: Isolation,
        cache: Arc<Cache>,
        mut hidden: Vec<PathBuf>,
        machine: Arc<RwLock<()>>,
    ) -> Self {
        hidden.extend(course.private_paths());
        hidden.sort();
        hidden.dedup();
        Self {
            course: course.clone(),
            isolation,
            cache,
            hidden,
            toolchains: Memo::default(),
            library_stamps: Memo::default(),
            self_tests: Memo::default(),
            startup_times: Memo::default(),
            checkers: Memo::default(),
            machine,
        }
    }

    /// Keeps more from submissions: those from outside the course, for one.
    pub fn hide(&mut self, paths: &[PathBuf]) {
        self.hidden.extend_from_slice(paths);
    }

    pub fn toolchain(&self, language: &Language) -> Result<Toolchain, String> {
        self.toolchains.get(&language.key(), || Toolchain::find(language, &self.cache))
    }

    /// The version of each toolchain that is here, by language. The probes run side by side.
    pub fn versions(&self) -> BTreeMap<String, String> {
        std::thread::scope(|scope| {
            let probe = |language: &Language| Some((language.id.clone(), self.toolchain(language).ok()?.version));
            let probes: Vec<_> =
                self.course.languages.all().map(|language| scope.spawn(move || probe(language))).collect();
            probes.into_iter().filter_map(|probe| probe.join().ok()?).collect()
        })
    }

    /// Makes a run, and makes it again alone if a busy machine may have cost it the wall limit.
    fn with_fair_wall(&self, mut run: impl FnMut() -> Result<Execution, Fault>) -> Result<Execution, Fault> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = run()?;
        drop(shared);
        if !first.usage.maybe_starved {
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
        let cell = lock(&self.0).entry(key.into()).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
