//! Spares a job's cases their start-up, by running them in copies of one started process, or in a batch.
//!
//! It takes only cases that are far from every limit, and only after it has given the same result as a fresh start.
//! `attempt` checks its failures. docs/isolation.md says what is shared between cases.

use super::runner::{Program, Runner};
use super::{Job, Judge, chance};
use crate::challenge::Case;
use crate::language::TEXT;
use crate::sandbox::{Ending, Execution, Fault, Invocation, Isolation, Limits, Reuse, Start, StartupUsage, Usage};
use crate::{style::Style, submission::Submission, units::MIB};
use std::time::{Duration, Instant};

/// A start-up, and a case, may each use one part in this of the time limits.
const TIME_SHARE: u32 = 4;
/// With fewer cases left in a pass, a new process would not pay for itself.
const FEWEST_CASES: usize = 5;
/// Nor would a second sandbox, where a fresh start costs less than this, or the rest of the pass less than that.
const LEAST_CASE_TIME: Duration = Duration::from_millis(4);
const LEAST_PASS_TIME: Duration = Duration::from_millis(60);
/// What a runtime draws when it starts, such as the seed of its hashes, is the same in all its copies. So a pass's
/// first original makes only this many, and a later one twice as many as the cases before it.
const FIRST_COPIES: usize = 8;
/// A batch's memory holds earlier cases' garbage. A case for which it grows by more gets a true figure, afresh.
const BATCH_GROWTH: u64 = 32 * MIB;
/// Processes in a row that ended with their first case, after which no more are tried.
const MOST_SHORT_LIVED: usize = 3;

/// How a case's process came about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Fresh,
    Copy,
    Batch,
}

/// Where a case stands in its job.
#[derive(Clone, Copy)]
pub struct Place {
    pub pass: usize,
    /// Of that pass: those before this case, and the rest.
    pub cases_done: usize,
    pub cases_left: usize,
}

/// One thread's, for one job.
pub struct FastPath<'a> {
    judge: &'a Judge,
    submission: &'a Submission,
    program: &'a Program,
    sandbox_limits: Limits,
    runner: Runner,
    way: Way,
    limits: Limits,
    /// The job is to start afresh from now on.
    pub is_given_up: bool,
    startup: Option<Startup>,
    process: Option<Process>,
    short_lived: usize,
    place: Place,
    is_case_hidden: bool,
    /// Of the last case.
    pub taken: Way,
    /// The wall time that its cases are charged, and what it really took.
    charged: Duration,
    spent: Duration,
}

/// What a fresh start costs beyond a case's own figures.
#[derive(Clone, Copy)]
struct Startup {
    usage: Usage,
    /// No case's memory is less.
    peak_memory: u64,
    is_from_hidden_case: bool,
}

/// The original or the batch that the sandbox holds.
struct Process {
    pass: usize,
    has_seen_hidden_case: bool,
    served: usize,
    most_copies: usize,
}

impl<'a> FastPath<'a> {
    /// `None` if the job has none. `limits` are those of its sandbox.
    pub fn new(judge: &'a Judge, job: &Job<'a>, program: &'a Program, limits: Limits) -> Option<Self> {
        let Job { challenge, submission, .. } = job;
        let way = if program.can_batch && challenge.batch { Way::Batch } else { Way::Copy };
        let is_possible = job.may_take_fast_path
            && job.cases_in_pass >= FEWEST_CASES
            && judge.isolation != Isolation::None
            && challenge.has_one_output()
            && submission.style != Style::Args
            && submission.language.id != TEXT
            && program.piped_source.is_none();
        if !is_possible {
            return None;
        }
        Some(Self {
            judge,
            submission,
            program,
            sandbox_limits: limits,
            runner: Runner::new(program, limits),
            way,
            limits: Limits {
                cpu: limits.cpu / TIME_SHARE,
                wall: limits.wall / TIME_SHARE,
                memory: limits.memory / 4 * 3,
                ..limits
            },
            is_given_up: false,
            startup: None,
            process: None,
            short_lived: 0,
            place: Place { pass: 0, cases_done: 0, cases_left: 0 },
            is_case_hidden: false,
            taken: Way::Fresh,
            charged: Duration::ZERO,
            spent: Duration::ZERO,
        })
    }

    /// Says which case the next run is of.
    pub fn for_case(&mut self, case: &Case, place: Place) -> &mut Self {
        self.place = place;
        self.is_case_hidden = case.hidden;
        self.taken = Way::Fresh;
        // Nothing that has seen a hidden case has a part in what an entrant is shown, not even in a time.
        self.startup.take_if(|startup| startup.is_from_hidden_case && !case.hidden);
        self.process.take_if(|process| process.pass != place.pass || (process.has_seen_hidden_case && !case.hidden));
        self
    }

    pub fn saved(&self) -> Duration {
        self.charged.saturating_sub(self.spent)
    }

    /// The figures are those that a fresh start would have had.
    pub fn run(
        &mut self,
        invocation: Invocation,
        run_fresh: impl FnOnce() -> Result<Execution, Fault>,
    ) -> Result<Execution, Fault> {
        // The last case shows whether a batch's answers have come to rest on what earlier cases left.
        let fewest = if self.process.is_none() { FEWEST_CASES } else { 1 + usize::from(self.way == Way::Batch) };
        if self.is_given_up || self.place.cases_left < fewest {
            return run_fresh();
        }
        let Some(Startup { usage: startup, peak_memory, .. }) = self.startup else {
            return run_fresh().inspect(|fresh| self.measure_startup(invocation, fresh));
        };
        let Ok(run) = self.run_reusing(invocation).inspect_err(|reason| self.give_up(reason)) else {
            return run_fresh();
        };
        if self.short_lived > MOST_SHORT_LIVED {
            self.give_up("its processes do not outlast a case");
        }
        let usage = Usage {
            cpu: startup.cpu + run.usage.cpu,
            wall: startup.wall + run.usage.wall,
            memory: peak_memory.max(startup.memory + run.usage.memory),
            ..run.usage
        };
        // Each of the two parts may be within its share while their sum is not.
        if usage.memory > self.limits.memory {
            self.give_up("a case comes near the memory limit");
            return run_fresh();
        }
        self.taken = self.way;
        self.charged += usage.wall;
        Ok(Execution { usage, ..run })
    }

    /// Repeats a fresh start's case. That shows whether the result is the same, and what is saved.
    fn measure_startup(&mut self, invocation: Invocation, fresh: &Execution) {
        let cpu = fresh.usage.cpu;
        let is_worth_it = cpu >= LEAST_CASE_TIME && cpu * self.place.cases_left as u32 >= LEAST_PASS_TIME;
        if !is_worth_it || !self.is_within_share(fresh) {
            return;
        }
        if chance::may_be_used_by(self.submission) {
            return self.give_up("it seems to use random numbers, the clock, a hash or an address");
        }
        // A later pass is spared this case's fresh start too.
        self.charged += fresh.usage.wall;
        let mut measured = self.repeat(invocation, fresh);
        if let (Err(reason), Way::Batch) = (&measured, self.way) {
            tracing::debug!("{}: no batch, since {reason}", self.submission.path);
            self.way = Way::Copy;
            self.process = None;
            self.runner = Runner::new(self.program, self.sandbox_limits);
            measured = self.repeat(invocation, fresh);
        }
        match measured {
            Ok(startup) => {
                tracing::debug!("{}: fast path: {:?}", self.submission.path, self.way);
                self.startup = Some(startup);
            }
            Err(reason) => self.give_up(&reason),
        }
    }

    fn repeat(&mut self, invocation: Invocation, fresh: &Execution) -> Result<Startup, String> {
        let way = self.way;
        let is_from_hidden_case = self.is_case_hidden;
        let mut again = || match self.run_reusing(invocation)? {
            run if run.ending == fresh.ending && run.stdout == fresh.stdout => Ok(run.usage),
            _ => Err("a case had another result when it was repeated".to_owned()),
        };
        let first = again()?;
        // A batch's first case also loads what the wrapper needs, and its second shows whether it keeps state.
        let last = if way == Way::Batch { again()? } else { first };
        if way == Way::Batch && last.startup.is_some() {
            return Err("its process did not outlast a case".into());
        }
        if way == Way::Batch {
            self.limits.memory = self.limits.memory.min(last.memory + BATCH_GROWTH);
        }
        let peak_memory = first.startup.unwrap_or_default().peak_memory;
        Ok(Startup { usage: startup_usage(way, &fresh.usage, &first, &last), peak_memory, is_from_hidden_case })
    }

    /// The error says why the case has to start afresh.
    fn run_reusing(&mut self, invocation: Invocation) -> Result<Execution, String> {
        let started = Instant::now();
        let reuse = Reuse { needs_new_process: self.renew_process(), limits: self.limits };
        let start = if self.way == Way::Batch { Start::Batch(reuse) } else { Start::Copy(reuse) };
        let run = self.judge.run_case(|| self.runner.run_once(Invocation { start, ..invocation }));
        self.spent += started.elapsed();
        let run = run.map_err(|fault| fault.0)?;
        self.short_lived = if run.usage.startup.is_some() { self.short_lived + 1 } else { 0 };
        match run.ending {
            Ending::NotStarted(reason) => Err(reason),
            _ if !self.is_within_share(&run) => Err("a case is too near a limit".into()),
            _ => Ok(Execution { stderr: self.runner.without_paths(&run.stderr), ..run }),
        }
    }

    /// For good, or a program that hangs by chance would get a second try at each case.
    fn give_up(&mut self, reason: &str) {
        tracing::debug!("{}: fresh starts, since {reason}", self.submission.path);
        self.is_given_up = true;
    }

    /// Counts a run, and tells whether it needs a new process.
    fn renew_process(&mut self) -> bool {
        let is_worn = |process: &mut Process| {
            self.way == Way::Copy && process.served >= process.most_copies && self.place.cases_left >= FEWEST_CASES
        };
        self.process.take_if(is_worn);
        let most_copies = FIRST_COPIES.max(self.place.cases_done * 2);
        let new = Process { pass: self.place.pass, has_seen_hidden_case: false, served: 0, most_copies };
        let process = self.process.get_or_insert(new);
        process.has_seen_hidden_case |= self.is_case_hidden;
        process.served += 1;
        process.served == 1
    }

    fn is_within_share(&self, run: &Execution) -> bool {
        matches!(run.ending, Ending::Exited(_) | Ending::Signalled(_)) && self.limits.breached_by(&run.usage).is_none()
    }
}

/// From the figures of one case: started afresh, as the `first` of a new process, and as its `last`.
fn startup_usage(way: Way, fresh: &Usage, first: &Usage, last: &Usage) -> Usage {
    let StartupUsage { cpu, wall, file_memory, .. } = first.startup.unwrap_or_default();
    // Tracing slows an original's start-up, but not fourfold. A smaller difference is noise, or the program's doing.
    let slowing = if way == Way::Copy { 4 } else { 1 };
    // Noise only adds, so the lesser of two whole runs is the truer.
    let beyond_own = |time: fn(&Usage) -> Duration, startup: Duration| {
        let whole = time(fresh).min(startup + time(first));
        whole.saturating_sub(time(last)).max(startup / slowing).min(whole)
    };
    Usage {
        cpu: beyond_own(|usage| usage.cpu, cpu),
        wall: beyond_own(|usage| usage.wall, wall),
        memory: fresh.memory.saturating_sub(last.memory).min(file_memory),
        ..Usage::default()
    }
}
