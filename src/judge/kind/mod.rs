//! The ways to run a case, a file for each.

mod batch;
mod function;
mod interactive;
mod multi_pass;
mod output_only;
mod transcript;
mod typed;

use super::protocol::NextPass;
use super::runner::Program;
use super::{Error, Job, Judge};
use crate::challenge::Case;
use crate::result::CaseResult;
use crate::{language::TEXT, sandbox::File, style::Style};
use multi_pass::MultiPass;

#[cfg(feature = "server")]
pub use {batch::fields, batch::without_final_newline, function::integer};

pub struct CaseOutcome {
    pub result: CaseResult,
    /// It met the wall limit, and may have been waiting for a core.
    pub maybe_starved: bool,
}

/// One thread's way through a job's cases. It keeps its sandboxes from one case to the next.
pub trait RunKind {
    fn run(&mut self, case: &Case) -> Result<CaseOutcome, Error>;
}

/// A kind of run that a checker can ask to have again, on another input.
trait Pass {
    /// `feedback` is what the checker left in the passes before.
    fn run_pass(
        &mut self,
        case: &Case,
        input: &[u8],
        feedback: &[File],
    ) -> Result<(CaseOutcome, Option<NextPass>), Error>;
}

pub fn start<'a>(judge: &'a Judge, job: Job<'a>, program: &'a Program) -> Box<dyn RunKind + 'a> {
    let job = Job { limits: program.language.limits(job.limits), ..job };
    let batch = || batch::Batch::new(judge, job, program, job.limits);
    let checker = job.challenge.checker.as_ref();
    let most = checker.map_or(1, |checker| checker.passes);
    if let Some(checker) = checker.filter(|checker| checker.is_interactor && !job.submission.runs_its_tests()) {
        return Box::new(MultiPass { pass: interactive::Interactive { batch: batch(), checker }, most });
    }
    match (job.submission.style, &job.challenge.signature) {
        _ if job.submission.language.id == TEXT => Box::new(output_only::OutputOnly(batch())),
        (Style::Stdin | Style::Args, _) => Box::new(MultiPass { pass: batch(), most }),
        (Style::Fn, Some(signature)) => Box::new(typed::TypedCall::new(judge, job, program, signature)),
        (Style::Fn | Style::Fnstr, _) => Box::new(function::FunctionCall(batch())),
    }
}
