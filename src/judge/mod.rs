//! Runs one program on a list of cases: builds it, runs each case in the way of its kind, and decides the verdicts.

mod admit;
mod attempt;
mod build;
mod case_log;
mod checker;
mod counter;
mod decide;
mod fast_path;
mod fetch;
mod generator;
pub mod items;
mod kind;
mod needs;
#[cfg(feature = "server")]
mod own_input;
mod parallel;
mod protocol;
mod record;
mod reuse;
mod runner;
mod self_test;
mod solver;
mod testlib;
mod tests_list;
mod tests_run;
mod validator;

use crate::answer::{Refusal, Submission};
use crate::cache::Cache;
use crate::challenge::{Case, Challenge};
use crate::conda::{Environments, Pin};
use crate::course::Course;
use crate::dependencies::Store;
use crate::diagnostic::Diagnostic;
use crate::language::{Language, Languages, Toolchain};
use crate::sandbox::{Breach, Ending, Execution, Fault, Isolation, Limits, Usage};
use crate::sync::lock;
use crate::system_files::SystemFiles;
use crate::units::Time;
use crate::verdict::Verdict;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub use build::PROJECT_LIMITS;
pub use checker::OutputChecker;
pub use generator::{CaseGenerator, derive_seed, rung, rungs};
#[cfg(feature = "server")]
pub use kind::{fields, integer, without_final_newline};
pub use parallel::run_jobs;
pub use solver::{Solution, Solver};
pub use validator::InputValidator;

/// One program on one list of cases.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub challenge: &'a Challenge,
    /// The job's limits. They are not always the challenge's, since growth is measured past those.
    pub limits: Limits,
    pub cases: &'a [Case],
    /// The cases are passes of so many. A job that leaves the fast path ends with the pass that it is in.
    pub cases_in_pass: usize,
    pub submission: &'a Submission,
    pub stops_at_failure: bool,
    /// False if the job's times are the point.
    pub may_take_fast_path: bool,
    /// Whether its instructions are counted.
    pub is_counted: bool,
}

impl<'a> Job<'a> {
    pub fn new(challenge: &'a Challenge, cases: &'a [Case], submission: &'a Submission) -> Self {
        Self {
            challenge,
            limits: challenge.limits,
            cases,
            cases_in_pass: cases.len(),
            submission,
            stops_at_failure: false,
            may_take_fast_path: false,
            is_counted: false,
        }
    }

    pub fn until_failure(self) -> Self {
        Self { stops_at_failure: true, ..self }
    }

    /// Allows the fast path, for a job that is run for its verdicts.
    pub fn with_fast_path(self, judge: &Judge) -> Self {
        Self { may_take_fast_path: !judge.starts_afresh(), ..self }
    }

    pub fn with_times_multiplied(self, factor: u32) -> Self {
        Self {
            limits: Limits { cpu: self.limits.cpu * factor, wall: self.limits.wall * factor, ..self.limits },
            ..self
        }
    }
}

pub struct Judge {
    pub course: Course,
    pub isolation: Isolation,
    /// Whatever the course's setting of that name is.
    pub fresh_starts: bool,
    pub cache: Arc<Cache>,
    pub system_files: Arc<SystemFiles>,
    /// Then the system files that entries and checkers look up are noted too.
    pub caches_results: bool,
    /// Whether it may use the network for the toolchains and the dependencies that are missing.
    pub fetches: bool,
    /// What no sandbox shows.
    hidden: Vec<PathBuf>,
    toolchains: Memo<Result<Toolchain, String>>,
    declared_pins: Memo<Result<Pin, String>>,
    stores: Memo<Result<Store, String>>,
    library_stamps: Memo<blake3::Hash>,
    self_tests: Memo<Result<(), String>>,
    startup_times: Memo<Option<Time>>,
    warnings: Memo<()>,
    prebuilt: Memo<build::Product>,
    test_lists: Memo<Result<Vec<Case>, Error>>,
    failed_builds: Memo<Arc<Mutex<Option<Refusal>>>>,
    checkers: Memo<Result<runner::Program, Error>>,
    counter: Memo<Result<counter::Counter, String>>,
    /// Every run shares this, except one that must have the machine to itself. A service has none.
    machine: Option<Arc<RwLock<()>>>,
}

/// A failing submission is a value. A failing course or sandbox is this.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Course(#[from] Diagnostic),
    /// A mistake in a challenge that shows only when an entry is run.
    #[error("{0}")]
    Challenge(String),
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

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::new(Verdict::JudgeError, fault.0)
    }
}

impl Judge {
    pub fn new(course: &Course, isolation: Isolation) -> Self {
        let cache = Cache::for_user();
        let hidden = std::env::home_dir().into_iter().chain(cache.folder().map(Into::into)).collect();
        Self::assemble(course, isolation, cache.into(), hidden, Some(Arc::default()))
    }

    /// One for another course on the same machine. It hides what this one hides, and remembers no trial.
    pub fn over(&self, course: &Course) -> Self {
        let other =
            Self::assemble(course, self.isolation, self.cache.clone(), self.hidden.clone(), self.machine.clone());
        Self { fresh_starts: self.fresh_starts, caches_results: self.caches_results, fetches: self.fetches, ..other }
    }

    fn assemble(
        course: &Course,
        isolation: Isolation,
        cache: Arc<Cache>,
        mut hidden: Vec<PathBuf>,
        machine: Option<Arc<RwLock<()>>>,
    ) -> Self {
        hidden.extend(course.private_paths());
        hidden.sort();
        hidden.dedup();
        Self {
            course: course.clone(),
            isolation,
            fresh_starts: false,
            cache,
            system_files: Arc::default(),
            caches_results: false,
            fetches: false,
            hidden,
            toolchains: Memo::default(),
            declared_pins: Memo::default(),
            stores: Memo::default(),
            library_stamps: Memo::default(),
            self_tests: Memo::default(),
            startup_times: Memo::default(),
            warnings: Memo::default(),
            prebuilt: Memo::default(),
            test_lists: Memo::default(),
            failed_builds: Memo::default(),
            checkers: Memo::default(),
            counter: Memo::default(),
            machine,
        }
    }

    /// Sets the judge up for a server or a worker, where no run may hold up the others. A case that may have been
    /// starved of a core is then reported as such, and not run again.
    pub fn for_service(self) -> Self {
        Self { machine: None, ..self }
    }

    /// Keeps more from submissions: those from outside the course, for one.
    pub fn hide(&mut self, paths: &[PathBuf]) {
        self.hidden.extend_from_slice(paths);
    }

    pub fn starts_afresh(&self) -> bool {
        self.fresh_starts || self.course.settings.fresh_starts
    }

    pub fn toolchain(&self, language: &Language) -> Result<Toolchain, String> {
        self.toolchains.get(&language.key(), || {
            if let Some(pin) = language.pin.as_ref().filter(|pin| self.fetches && pin.packages().is_some()) {
                Environments::new(&self.cache)?.install(pin).inspect_err(|reason| tracing::warn!("{reason}"))?;
            }
            Toolchain::find(language, &self.cache)
        })
    }

    /// The version of each toolchain that is here, by language. The probes run side by side.
    pub fn versions(&self) -> BTreeMap<String, String> {
        std::thread::scope(|scope| {
            let probe = |language: &Language| Some((language.id.clone(), self.toolchain(language).ok()?.version));
            let probes: Vec<_> = self
                .course
                .languages
                .all()
                .chain([Languages::text()])
                .map(|language| scope.spawn(move || probe(language)))
                .collect();
            probes.into_iter().filter_map(|probe| probe.join().ok()?).collect()
        })
    }

    fn warn_once(&self, warning: &str) {
        self.warnings.get(warning, || tracing::warn!("{warning}"));
    }

    /// Runs a submission on one case. In a service, the scheduler says when a starved case runs again.
    fn run_case(&self, mut run: impl FnMut() -> Result<Execution, Fault>) -> Result<Execution, Fault> {
        if self.machine.is_some() { self.with_fair_wall(run) } else { run() }
    }

    /// Makes a run, and makes it again, alone if that is possible, when a busy machine may have cost it the wall limit.
    fn with_fair_wall(&self, mut run: impl FnMut() -> Result<Execution, Fault>) -> Result<Execution, Fault> {
        let shared = self.machine.as_ref().map(|machine| machine.read());
        let first = run()?;
        drop(shared);
        if !first.usage.maybe_starved {
            return Ok(first);
        }
        let _alone = self.machine.as_ref().map(|machine| machine.write());
        let again = run()?;
        let maybe_starved = again.ending == Ending::Stopped(Breach::Starved);
        Ok(Execution { usage: Usage { maybe_starved, ..again.usage }, ..again })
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
