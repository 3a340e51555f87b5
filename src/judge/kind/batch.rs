//! One process for a case: it gets the input on stdin or as arguments, and what it prints is checked.

use super::{CaseOutcome, RunKind};
use crate::challenge::Case;
use crate::compare::Difference;
use crate::diagnose::mistakes;
use crate::diagnostic::Diagnostic;
use crate::judge::checker::OutputChecker;
use crate::judge::decide::decide;
use crate::judge::runner::{Program, Runner};
use crate::judge::{Error, Job, Judge};
use crate::result::{CaseResult, Evidence, Figures};
use crate::sandbox::{Execution, Invocation, Limits};
use crate::{stderr, style::Style, text, verdict::Verdict};

const EXCERPT: usize = 1024;
const OWN_OUTPUT_EXCERPT: usize = 16 << 10;
const STDERR_EXCERPT: usize = 4096;

pub struct Batch<'a> {
    judge: &'a Judge,
    pub job: Job<'a>,
    program: &'a Program,
    runner: Runner,
    checker: OutputChecker<'a>,
}

impl RunKind for Batch<'_> {
    fn run(&mut self, case: &Case) -> Result<CaseOutcome, Error> {
        let input = case.input.read()?;
        let run = if self.job.submission.style == Style::Args {
            self.execute(Invocation {
                arguments: &fields(&input, &self.job.challenge.fields),
                ..Invocation::default()
            })?
        } else {
            self.execute(Invocation { stdin: &input, ..Invocation::default() })?
        };
        self.assess(case, &input, &run, None)
    }
}

impl<'a> Batch<'a> {
    pub fn new(judge: &'a Judge, job: Job<'a>, program: &'a Program, limits: Limits) -> Self {
        let runner = Runner::new(program, limits);
        Self { judge, job, program, runner, checker: OutputChecker::new(judge, job.challenge) }
    }

    pub fn execute(&mut self, invocation: Invocation) -> Result<Execution, Error> {
        Ok(self.runner.run_case(self.judge, invocation)?)
    }

    /// With a `flaw`, the output is wrong without being compared.
    pub fn assess(
        &mut self,
        case: &Case,
        input: &[u8],
        run: &Execution,
        flaw: Option<String>,
    ) -> Result<CaseOutcome, Error> {
        let expected = case.output.as_ref().ok_or_else(|| Diagnostic::new("the case has no output"))?.read()?;
        let language = &self.program.language;
        let decision = decide(run, &self.job, &language.out_of_memory, || match flaw {
            Some(summary) => Ok(Some(Difference { summary: text::visible(summary), diff: Vec::new() })),
            None if case.is_only_run => Ok(None),
            None => self.checker.difference(case, input, &expected, &run.stdout),
        })?;
        let is_worth_showing = decision.verdict != Verdict::Accepted || !run.stderr.is_empty() || case.is_only_run;
        let named_input = || {
            let signature = self.job.challenge.signature.as_ref()?;
            Some(signature.describe(&signature.calls(input).ok()?))
        };
        let evidence = is_worth_showing.then(|| Evidence {
            input: named_input().unwrap_or_else(|| text::excerpt(input, EXCERPT)),
            expected: text::excerpt(&expected, EXCERPT),
            stdout: text::excerpt(&run.stdout, if case.is_only_run { OWN_OUTPUT_EXCERPT } else { EXCERPT }),
            stderr: stderr::abridge(&self.runner.without_paths(&run.stderr), STDERR_EXCERPT),
            diff: decision.diff,
        });
        let usage = run.usage;
        let result = CaseResult {
            figures: Figures { cpu: usage.cpu.into(), wall: usage.wall.into(), memory_kib: usage.memory / 1024 },
            mistakes: mistakes::find(decision.verdict, run, &expected, &language.end_of_input).map(Box::new),
            message: decision.message,
            evidence: evidence.map(Box::new),
            ..CaseResult::not_run(case, decision.verdict)
        };
        Ok(CaseOutcome { maybe_starved: usage.maybe_starved && result.verdict == Verdict::TimeLimit, result })
    }
}

pub fn without_final_newline(input: &[u8]) -> &[u8] {
    input.strip_suffix(b"\n").map_or(input, |line| line.strip_suffix(b"\r").unwrap_or(line))
}

pub fn fields<'a>(input: &'a [u8], separator: &str) -> Vec<&'a [u8]> {
    let mut rest = without_final_newline(input);
    if separator == " " || rest.is_empty() {
        return rest.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|field| !field.is_empty()).collect();
    }
    let mut found = Vec::new();
    while let Some(at) = rest.windows(separator.len()).position(|part| part == separator.as_bytes()) {
        found.push(&rest[..at]);
        rest = &rest[at + separator.len()..];
    }
    found.push(rest);
    found
}
