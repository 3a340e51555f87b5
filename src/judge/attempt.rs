//! One submission on its way through a list of cases. Any number of threads can work on it, and
//! the scorecard is the one that a single thread, going in order, would have made.

use super::runner::{Program, Runner};
use super::scorecard::{CaseResult, Evidence, Figures, Scorecard};
use super::{Error, Judge, OutputChecker, Refusal};
use super::{decide::decide, mistakes};
use crate::challenge::{Case, Challenge, Group, Scoring};
use crate::diagnostic::Diagnostic;
use crate::submission::Submission;
use crate::sync::lock;
use crate::{stderr, text, verdict::Verdict};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

const TIMEOUTS_BEFORE_SKIPPING: usize = 3;

/// So that the judge's memory does not grow with what is printed, only this many failing cases of
/// each kind (visible, hidden) keep their evidence, and this many passing ones their stderr.
const CASES_WITH_EVIDENCE: usize = 50;
const EXCERPT: usize = 1024;
const OWN_OUTPUT_EXCERPT: usize = 16 << 10;
const STDERR_EXCERPT: usize = 4096;

pub struct Attempt<'a> {
    judge: &'a Judge,
    challenge: &'a Challenge,
    cases: &'a [Case],
    submission: &'a Submission,
    stops_at_failure: bool,
    program: OnceLock<Result<Program, Refusal>>,
    case_log: Mutex<CaseLog<'a>>,
}

#[derive(Default)]
struct CaseLog<'a> {
    /// One for each case that has been handed out.
    results: Vec<CaseResult>,
    has_failed: bool,
    timeouts: HashMap<Option<&'a str>, usize>,
    /// The cases that hold evidence, by whether they passed and whether they are hidden.
    with_evidence: HashMap<(bool, bool), BTreeSet<usize>>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        judge: &'a Judge,
        challenge: &'a Challenge,
        cases: &'a [Case],
        submission: &'a Submission,
        stops_at_failure: bool,
    ) -> Self {
        Self {
            judge,
            challenge,
            cases,
            submission,
            stops_at_failure,
            program: OnceLock::new(),
            case_log: Mutex::default(),
        }
    }

    /// How many cases nobody has taken yet.
    pub fn cases_left(&self) -> usize {
        self.cases.len() - self.case_log().results.len()
    }

    /// Runs cases until none is left, and calls `tick` for each.
    pub fn work(&self, tick: &(dyn Fn() + Sync)) {
        let program = self.program.get_or_init(|| self.judge.admit(self.challenge, self.submission)).as_ref().ok();
        let mut runner = program.map(|program| (program, Runner::new(program, self.challenge.limits)));
        let mut output_checker = OutputChecker::new(self.judge, self.challenge);
        while let Some((index, is_skipped)) = self.take_case() {
            if let (false, Some((program, runner))) = (is_skipped, &mut runner) {
                let case = &self.cases[index];
                let result = self.run(case, program, runner, &mut output_checker).unwrap_or_else(|error| CaseResult {
                    message: Some(error.to_string()),
                    ..CaseResult::not_run(case, Verdict::JudgeError)
                });
                self.case_log().record(index, case, result);
            }
            tick();
        }
    }

    fn case_log(&self) -> MutexGuard<'_, CaseLog<'a>> {
        lock(&self.case_log)
    }

    /// Cases are taken in order, so the time-outs recorded so far are all earlier ones.
    fn take_case(&self) -> Option<(usize, bool)> {
        let mut case_log = self.case_log();
        let (index, case) = (case_log.results.len(), self.cases.get(case_log.results.len())?);
        case_log.results.push(CaseResult::not_run(case, Verdict::Skipped));
        let timeouts = case_log.timeouts.get(&case.group.as_deref()).copied().unwrap_or(0);
        Some((index, is_given_up(self.challenge, case, timeouts) || (self.stops_at_failure && case_log.has_failed)))
    }

    fn run(
        &self,
        case: &Case,
        program: &Program,
        runner: &mut Runner,
        output_checker: &mut OutputChecker,
    ) -> Result<CaseResult, Error> {
        let (input, expected) = (
            case.input.read()?,
            case.output.as_ref().ok_or_else(|| Diagnostic::new("the case has no output"))?.read()?,
        );
        let style = self.submission.style;
        let mut run = runner.run(self.judge, style.feed(&input, &self.challenge.fields).invocation())?;
        run.stdout = style.answer(run.stdout);
        let decision = decide(&run, self.challenge, &program.runtime.out_of_memory, || {
            if case.is_only_run { Ok(None) } else { output_checker.difference(case, &input, &expected, &run.stdout) }
        })?;
        let evidence =
            (decision.verdict != Verdict::Accepted || !run.stderr.is_empty() || case.is_only_run).then(|| Evidence {
                input: text::excerpt(&input, EXCERPT),
                expected: text::excerpt(&expected, EXCERPT),
                stdout: text::excerpt(&run.stdout, if case.is_only_run { OWN_OUTPUT_EXCERPT } else { EXCERPT }),
                stderr: stderr::abridge(&runner.without_paths(&run.stderr), STDERR_EXCERPT),
                diff: decision.diff,
            });
        Ok(CaseResult {
            cpu: run.usage.cpu.into(),
            wall: run.usage.wall.into(),
            memory_kib: run.usage.memory / 1024,
            clues: mistakes::find(decision.verdict, &run, &expected, &program.runtime.end_of_input).map(Box::new),
            message: decision.message,
            evidence: evidence.map(Box::new),
            ..CaseResult::not_run(case, decision.verdict)
        })
    }

    pub fn finish(self) -> Scorecard {
        let Self { judge, submission, .. } = self;
        let mut cases = self.case_log.into_inner().unwrap_or_else(PoisonError::into_inner).results;
        skip_after_timeouts(&mut cases, self.cases, self.challenge);
        let program = self.program.into_inner().unwrap_or_else(|| judge.admit(self.challenge, submission));
        let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
        let fault = cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        let (mut verdict, mut message) = match (&program, fault) {
            (Err(refusal), _) => (refusal.verdict, Some(refusal.message.clone())),
            // What a checker said of a hidden case may hold its data.
            (Ok(_), Some(fault)) if fault.hidden && self.challenge.checker.is_some() => (
                Verdict::JudgeError,
                Some(format!("the hidden case \"{}\" could not be judged; --reveal or the JSON says why", fault.name)),
            ),
            (Ok(_), Some(fault)) => (Verdict::JudgeError, fault.message.clone()),
            (Ok(_), None) => (
                cases.iter().map(|case| case.verdict).find(|&v| v != Verdict::Accepted).unwrap_or(Verdict::Accepted),
                None,
            ),
        };
        // A toolchain that is broken, or that cannot work in the sandbox, is not the entrant's fault.
        let may_be_the_toolchain = passed == 0
            && submission.defect.is_none()
            && matches!(verdict, Verdict::CompileError | Verdict::RuntimeError);
        if may_be_the_toolchain
            && let Err(reason) = judge.self_test(&submission.language, self.challenge.limits.other_programs)
        {
            (verdict, message) = (
                Verdict::Unavailable,
                Some(format!("{} does not work here, not even its sample: {reason}", submission.language.name)),
            );
            cases = self.cases.iter().map(|case| CaseResult::not_run(case, Verdict::Skipped)).collect();
        }
        let Figures { cpu, wall, memory_kib } = Figures::over(cases.iter());
        let toolchain = program.map(|program| program.toolchain).or_else(|_| judge.toolchain(&submission.language));
        Scorecard {
            passed,
            total: self.cases.len(),
            cpu,
            wall,
            memory_kib,
            toolchain: toolchain.ok().map(|toolchain| toolchain.version).filter(|version| !version.is_empty()),
            message,
            cases,
            ..Scorecard::not_run(submission, &[], verdict, judge.isolation)
        }
    }
}

impl<'a> CaseLog<'a> {
    fn record(&mut self, index: usize, case: &'a Case, result: CaseResult) {
        self.has_failed |= result.verdict != Verdict::Accepted;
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
fn is_given_up(challenge: &Challenge, case: &Case, timeouts: usize) -> bool {
    let has_own_points =
        |group: &Group| case.group.as_ref() == Some(&group.name) && group.scoring == Scoring::Proportional;
    timeouts >= TIMEOUTS_BEFORE_SKIPPING && !challenge.groups.iter().any(has_own_points)
}

/// Also skips the cases that another thread had started before the last time-out was known.
fn skip_after_timeouts(results: &mut [CaseResult], cases: &[Case], challenge: &Challenge) {
    let mut timeouts: HashMap<Option<&str>, usize> = HashMap::new();
    for (result, case) in results.iter_mut().zip(cases) {
        let count = timeouts.entry(case.group.as_deref()).or_default();
        if is_given_up(challenge, case, *count) {
            *result = CaseResult::not_run(case, Verdict::Skipped);
        }
        *count += usize::from(result.verdict == Verdict::TimeLimit);
    }
}
