//! Spares a job's cases their start-up, by running them in copies of one started process, or in a batch.
//!
//! It takes only cases that are far from every limit, and only after it has given the same result as a fresh start.
//! `attempt` checks its failures. docs/isolation.md says what is shared between cases.

use super::runner::{Program, Runner};
use super::{Job, Judge};
use crate::challenge::Case;
use crate::language::TEXT;
use crate::sandbox::{Ending, Execution, Fault, Invocation, Isolation, Limits, Reuse, Start, Times, Usage};
use crate::{style::Style, submission::Submission};
use regex::bytes::Regex;
use std::sync::LazyLock;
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
/// Processes in a row that ended with their first case, after which no more are tried.
const MOST_SHORT_LIVED: usize = 3;

/// A generator that the runtime seeded, the clock and an address are read without a system call, so the sandbox
/// cannot hold a program before it does that.
static MAY_USE_CHANCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)rand|shuf|choice|clock|\b(hash|id)\s*\(|object_id|time[(._]|\b(import|from)\b.*time|pid\b|\$\$")
        .expect("it is a regular expression")
});

/// How a case's process came about.
#[derive(Clone, Copy, PartialEq)]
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
    runner: Runner,
    way: Way,
    limits: Limits,
    is_given_up: bool,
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
    pub fn new(judge: &'a Judge, job: &Job<'a>, program: &Program, limits: Limits) -> Option<Self> {
        let Job { challenge, submission, .. } = job;
        let way = if program.can_batch && challenge.batch { Way::Batch } else { Way::Copy };
        let is_possible = job.may_take_fast_path
            && job.cases.len() > FEWEST_CASES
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
        if self.is_given_up || (self.process.is_none() && self.place.cases_left < FEWEST_CASES) {
            return run_fresh();
        }
        let Some(Startup { usage: startup, .. }) = self.startup else {
            return run_fresh().inspect(|fresh| self.measure_startup(invocation, fresh));
        };
        let Some(run) = self.run_reusing(invocation) else { return run_fresh() };
        let usage = Usage {
            cpu: startup.cpu + run.usage.cpu,
            wall: startup.wall + run.usage.wall,
            memory: startup.memory + run.usage.memory,
            ..run.usage
        };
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
        let is_batch = self.way == Way::Batch;
        if !is_batch && may_use_chance(self.submission) {
            self.is_given_up = true;
            return;
        }
        let mut repeat = || {
            let again = self.run_reusing(invocation)?;
            (again.ending == fresh.ending && again.stdout == fresh.stdout).then_some(again.usage)
        };
        // A batch's first case also loads what the wrapper needs, and its second shows whether it keeps state.
        let repeats = repeat().and_then(|first| Some((first, if is_batch { repeat()? } else { first })));
        self.is_given_up |= repeats.is_none();
        // A later pass is spared this case's fresh start too.
        self.charged += fresh.usage.wall;
        self.startup = repeats.map(|(first, last)| Startup {
            usage: startup_usage(&fresh.usage, &first, &last),
            is_from_hidden_case: self.is_case_hidden,
        });
    }

    /// `None` if the case has to start afresh. So do all after it, or a program that hangs by chance would get a second
    /// try at each.
    fn run_reusing(&mut self, invocation: Invocation) -> Option<Execution> {
        let started = Instant::now();
        let reuse = Reuse { needs_new_process: self.renew_process(), limits: self.limits };
        let start = if self.way == Way::Batch { Start::Batch(reuse) } else { Start::Copy(reuse) };
        let run = self.judge.run_case(|| self.runner.run_once(Invocation { start, ..invocation }));
        self.spent += started.elapsed();
        if let Ok(Execution { ending: ending @ (Ending::NotStarted(_) | Ending::Stopped(_)), .. }) = &run {
            tracing::debug!("leaving the fast path: {ending:?}");
        }
        let run = run.ok().filter(|run| self.is_within_share(run));
        self.short_lived =
            if run.as_ref().is_some_and(|run| run.usage.startup.is_some()) { self.short_lived + 1 } else { 0 };
        self.is_given_up = run.is_none() || self.short_lived > MOST_SHORT_LIVED;
        run.map(|run| Execution { stderr: self.runner.without_paths(&run.stderr), ..run })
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

fn may_use_chance(submission: &Submission) -> bool {
    let other_files = submission.companions.iter().chain(submission.surroundings.files.iter());
    other_files.map(|file| &file.content).chain([&submission.source]).any(|source| MAY_USE_CHANCE.is_match(source))
}

/// From the figures of one case: started afresh, as the `first` of a new process, and as its `last`.
fn startup_usage(fresh: &Usage, first: &Usage, last: &Usage) -> Usage {
    let Times { cpu, wall } = first.startup.unwrap_or_default();
    // Noise only adds, so the lesser of two whole runs is the truer. Tracing slows a start-up, but not fourfold.
    let beyond_own = |time: fn(&Usage) -> Duration, startup: Duration| {
        time(fresh).min(startup + time(first)).saturating_sub(time(last)).max(startup / 4)
    };
    Usage {
        cpu: beyond_own(|usage| usage.cpu, cpu),
        wall: beyond_own(|usage| usage.wall, wall),
        memory: fresh.memory.saturating_sub(last.memory),
        ..Usage::default()
    }
}
