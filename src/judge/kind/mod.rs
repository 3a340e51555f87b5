//! The ways to run a case, a file for each.

mod batch;
mod function;
mod typed;

use super::runner::Program;
use super::{Error, Job, Judge};
use crate::challenge::Case;
use crate::result::CaseResult;
use crate::style::Style;

pub struct CaseOutcome {
    pub result: CaseResult,
    /// It met the wall limit, and may have been waiting for a core.
    pub maybe_starved: bool,
}

/// One thread's way through a job's cases. It keeps its sandboxes from one case to the next.
pub trait RunKind {
    fn run(&mut self, case: &Case) -> Result<CaseOutcome, Error>;
}

pub fn start<'a>(judge: &'a Judge, job: Job<'a>, program: &'a Program) -> Box<dyn RunKind + 'a> {
    let batch = || batch::Batch::new(judge, job, program, job.limits);
    match (job.submission.style, &job.challenge.signature) {
        (Style::Stdin | Style::Args, _) => Box::new(batch()),
        (Style::Fn, Some(signature)) => Box::new(typed::TypedCall::new(judge, job, program, signature)),
        (Style::Fn | Style::Fnstr, _) => Box::new(function::FunctionCall(batch())),
    }
}
