//! One job under way. Any number of threads can work on it, and the result is the one that a single
//! thread, going in order, would have got.

use super::fast_path::{FastPath, Place, Way};
use super::kind::{self, CaseOutcome, RunKind};
use super::runner::Program;
use super::{Job, Judge, Refusal};
use crate::challenge::{Case, Challenge, ExitStatus, Expectation};
use crate::diagnose::dependencies;
use crate::result::{CaseResult, Machine, RunResult};
use crate::verdict::Verdict;
use crate::{score, sync::lock};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

const TIMEOUTS_BEFORE_SKIPPING: usize = 3;

/// So that the judge's memory does not grow with what is printed, only this many failing cases of
/// each kind (visible, hidden) keep their evidence, and this many passing ones their stderr.
const CASES_WITH_EVIDENCE: usize = 50;

/// A failure on a fast path is overturned only if so many fresh starts all pass. The entry's other cases then start
/// afresh, so a program that fails by chance is not forgiven again.
const RECHECKS: usize = 3;

pub struct Attempt<'a> {
    judge: &'a Judge,
    job: Job<'a>,
    program: OnceLock<Result<Program, Refusal>>,
    log: Mutex<CaseLog<'a>>,
}

#[derive(Default)]
struct CaseLog<'a> {
    /// One for each case that a thread has taken.
    results: Vec<CaseResult>,
    failures: usize,
    /// How many cases had been taken when the fast path was left for good.
    left_fast_path_at: Option<usize>,
    saved: Duration,
    /// The cases whose results are a batch's.
    batched: Vec<usize>,
    /// Of those failures.
    starved: usize,
    timeouts: HashMap<Option<&'a str>, usize>,
    /// The cases that hold evidence, by whether they passed and whether they are hidden.
    with_evidence: HashMap<(bool, bool), BTreeSet<usize>>,
}

impl<'a> Attempt<'a> {
    pub fn new(judge: &'a Judge, job: Job<'a>) -> Self {
        Self { judge, job, program: OnceLock::new(), log: Mutex::default() }
    }

    /// How many cases nobody has taken yet.
    pub fn cases_left(&self) -> usize {
        let log = lock(&self.log);
        self.cases_to_take(&log) - log.results.len()
    }

    /// Further passes were counted on the fast path's speed, so they are left to another job.
    fn cases_to_take(&self, log: &CaseLog) -> usize {
        log.left_fast_path_at.map_or(self.job.cases.len(), |taken| taken.next_multiple_of(self.job.cases_in_pass))
    }

    fn program(&self) -> &Result<Program, Refusal> {
        self.program.get_or_init(|| self.judge.admit(self.job.challenge, self.job.submission))
    }

    /// Runs cases until none is left, and calls `tick` for each.
    pub fn work(&self, tick: &(dyn Fn() + Sync)) {
        let program = self.program().as_ref().ok();
        let mut kind = program.map(|program| kind::start(self.judge, self.job, program));
        let mut fast_path = program.and_then(|program| {
            FastPath::new(self.judge, &self.job, program, kind::sandbox_limits(&self.job, program))
        });
        while let Some((index, is_skipped)) = self.take_case() {
            if let Some(kind) = kind.as_mut().filter(|_| !is_skipped) {
                let outcome = self.run_checked(&mut **kind, fast_path.as_mut(), index);
                lock(&self.log).record(index, &self.job.cases[index], outcome);
            }
            tick();
        }
        lock(&self.log).saved += fast_path.map(|fast_path| fast_path.saved()).unwrap_or_default();
    }

    /// Runs a case on the fast path if it can, and leaves a failure there to fresh starts.
    fn run_checked(&self, kind: &mut dyn RunKind, fast_path: Option<&mut FastPath>, index: usize) -> CaseOutcome {
        let case = &self.job.cases[index];
        // What a failing one of these prints is shown, and its process must not have seen the others.
        let is_allowed = lock(&self.log).left_fast_path_at.is_none() && !(case.hidden && case.has_full_feedback);
        let Some(fast_path) = fast_path.filter(|_| is_allowed) else { return run(kind, case, None) };
        let size = self.job.cases_in_pass;
        let place = Place { pass: index / size, cases_done: index % size, cases_left: size - index % size };
        let mut outcome = run(kind, case, Some(fast_path.for_case(case, place)));
        // A figure from a checker may rest on how long the program thought that it had.
        let has_credit = outcome.result.credit.is_some();
        if has_credit || fast_path.is_given_up {
            lock(&self.log).leave_fast_path();
        }
        let is_plainly_wrong = outcome.result.verdict == Verdict::WrongAnswer && outcome.has_exited_normally;
        match fast_path.taken {
            Way::Fresh => return outcome,
            _ if has_credit => return run(kind, case, None),
            way if outcome.result.is_accepted() => {
                lock(&self.log).batched.extend((way == Way::Batch).then_some(index));
                return outcome;
            }
            // The entry has failed afresh, and nothing of another case is in a copy.
            Way::Copy if is_plainly_wrong && lock(&self.log).failures > 0 => return outcome,
            Way::Copy | Way::Batch => {}
        }
        for _ in 0..RECHECKS {
            outcome = run(kind, case, None);
            if !outcome.result.is_accepted() {
                return outcome;
            }
        }
        tracing::debug!("{}: only a fresh start passes \"{}\"", self.job.submission.path, case.name);
        lock(&self.log).leave_fast_path();
        outcome
    }

    /// Cases are taken in order, so the time-outs recorded so far are all earlier ones.
    fn take_case(&self) -> Option<(usize, bool)> {
        let mut log = lock(&self.log);
        let index = log.results.len();
        let case = self.job.cases[..self.cases_to_take(&log)].get(index)?;
        log.results.push(CaseResult::not_run(case, Verdict::Skipped));
        let timeouts = log.timeouts.get(&case.group.as_deref()).copied().unwrap_or(0);
        Some((index, is_given_up(&self.job, case, timeouts) || (self.job.stops_at_failure && log.failures > 0)))
    }

    /// An entry that has passed all but the last case, which starts afresh, may have needed the batch for the others.
    fn recheck_batched(&self, log: &mut CaseLog<'a>) {
        let has_failed_last = log.results.last().is_some_and(|last| !last.is_accepted());
        let is_due = !self.job.stops_at_failure && log.failures == 1 && has_failed_last && !log.batched.is_empty();
        let Some(program) = self.program().as_ref().ok().filter(|_| is_due) else { return };
        let mut kind = kind::start(self.judge, self.job, program);
        for index in std::mem::take(&mut log.batched) {
            let case = &self.job.cases[index];
            log.record(index, case, run(&mut *kind, case, None));
        }
    }

    pub fn finish(self) -> RunResult {
        let Self { judge, job, .. } = self;
        let language = &job.submission.language;
        let mut log = std::mem::take(&mut *lock(&self.log));
        self.recheck_batched(&mut log);
        skip_after_timeouts(&mut log.results, &job);
        let toolchain =
            self.program().as_ref().map(|program| program.toolchain.clone()).or_else(|_| judge.toolchain(language));
        let version = toolchain.ok().map(|toolchain| toolchain.version).filter(|version| !version.is_empty());
        let mut run = RunResult::of(log.results, Machine { toolchain: version, ..Machine::new(judge.isolation) });
        run.saved = if log.left_fast_path_at.is_none() { log.saved } else { Duration::ZERO }.into();
        run.maybe_starved = log.starved > 0 && (log.starved == log.failures || !job.stops_at_failure);
        if let Some(refusal) = self.program().as_ref().err().cloned().or_else(|| fault_in(&run, job.challenge)) {
            run.verdict = refusal.verdict;
            run.message = Some(refusal.message);
        }
        if let Some(reason) =
            dependencies::missing(job.submission, &run).filter(|_| job.submission.is_from_project() && run.passed == 0)
        {
            return RunResult {
                machine: run.machine,
                ..RunResult::not_run(job.cases, Verdict::Unavailable, Some(reason), judge.isolation)
            };
        }
        // A toolchain that is broken, or that cannot work in the sandbox, is not the entrant's fault.
        let may_be_the_toolchain = run.passed == 0
            && job.submission.defect.is_none()
            && job.submission.project.as_ref().is_none_or(|project| project.toolchain == language.id)
            && (matches!(run.verdict, Verdict::CompileError | Verdict::RuntimeError)
                || (run.verdict == Verdict::WrongAnswer && job.challenge.exit_status == ExitStatus::Any));
        if may_be_the_toolchain && let Err(reason) = judge.self_test(language, job.limits.other_programs) {
            let message = format!("{} does not work here, not even its sample: {reason}", language.name);
            let unavailable = RunResult::not_run(job.cases, Verdict::Unavailable, Some(message), judge.isolation);
            return RunResult { machine: run.machine, ..unavailable };
        }
        run
    }
}

fn run(kind: &mut dyn RunKind, case: &Case, fast_path: Option<&mut FastPath>) -> CaseOutcome {
    kind.run(case, fast_path).unwrap_or_else(|error| CaseOutcome {
        result: CaseResult { message: Some(error.to_string()), ..CaseResult::not_run(case, Verdict::JudgeError) },
        maybe_starved: false,
        has_exited_normally: false,
    })
}

/// A case that could not be judged decides the verdict, wherever it stands.
fn fault_in(run: &RunResult, challenge: &Challenge) -> Option<Refusal> {
    let case = run.cases.iter().find(|case| case.verdict == Verdict::JudgeError)?;
    // What a checker said of a hidden case may hold its data.
    let message = if case.hidden && challenge.checker.is_some() {
        format!("the hidden case \"{}\" could not be judged; --reveal or the JSON says why", case.name)
    } else {
        case.message.clone()?
    };
    Some(Refusal::new(Verdict::JudgeError, message))
}

impl<'a> CaseLog<'a> {
    fn leave_fast_path(&mut self) {
        self.left_fast_path_at.get_or_insert(self.results.len());
    }

    fn record(&mut self, index: usize, case: &'a Case, CaseOutcome { result, maybe_starved, .. }: CaseOutcome) {
        self.failures += usize::from(!result.is_accepted());
        self.starved += usize::from(maybe_starved);
        if result.verdict == Verdict::TimeLimit {
            *self.timeouts.entry(case.group.as_deref()).or_default() += 1;
        }
        let holders = self.with_evidence.entry((result.verdict == Verdict::Accepted, case.hidden)).or_default();
        holders.extend(result.evidence.is_some().then_some(index));
        self.results[index] = result;
        if holders.len() > CASES_WITH_EVIDENCE
            && let Some(latest) = holders.pop_last()
        {
            self.results[latest].evidence = None;
        }
    }
}

/// Whether a case is skipped after so many time-outs in its group. Not where each case has points of its own.
fn is_given_up(Job { challenge, submission, .. }: &Job, case: &Case, timeouts: usize) -> bool {
    let is_asked_for =
        || challenge.expect.get(challenge.name_of(&submission.path)).is_some_and(Expectation::needs_every_case);
    timeouts >= TIMEOUTS_BEFORE_SKIPPING && !score::has_own_points(challenge, case) && !is_asked_for()
}

/// Also skips the cases that another thread had started before the last time-out was known.
fn skip_after_timeouts(results: &mut [CaseResult], job: &Job) {
    let mut timeouts: HashMap<Option<&str>, usize> = HashMap::new();
    for (result, case) in results.iter_mut().zip(job.cases) {
        let count = timeouts.entry(case.group.as_deref()).or_default();
        if is_given_up(job, case, *count) {
            *result = CaseResult::not_run(case, Verdict::Skipped);
        }
        *count += usize::from(result.verdict == Verdict::TimeLimit);
    }
}
