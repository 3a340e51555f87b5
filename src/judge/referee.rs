//! Says whether an output is right: by the challenge's comparison, or by asking its checker.

use super::runner::Runner;
use super::solver::TRUSTED_LIMITS;
use super::{Error, Judge, decide};
use crate::challenge::{Case, Challenge, Checker, Protocol};
use crate::compare::{Comparison, Difference, KattisFlags};
use crate::diagnostic::Diagnostic;
use crate::sandbox::{Ending, Fault, File, Limits, PRODUCT_DIR};
use crate::{style::Feed, text};
use std::time::Duration;

const CHECKER_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(20), wall: Duration::from_secs(30), output: 8 << 20, ..TRUSTED_LIMITS };
const MAX_MESSAGE: usize = 500;

pub struct Referee<'a> {
    judge: &'a Judge,
    challenge: &'a Challenge,
    /// Started when it is first needed.
    runner: Option<Runner>,
}

impl<'a> Referee<'a> {
    pub fn new(judge: &'a Judge, challenge: &'a Challenge) -> Self {
        Self { judge, challenge, runner: None }
    }

    /// `None` if the output is right.
    pub fn difference(
        &mut self,
        case: &Case,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
    ) -> Result<Option<Difference>, Error> {
        let Some(checker) = &self.challenge.checker else {
            let own_flags =
                case.compare_args.as_deref().map(KattisFlags::parse).transpose().map_err(Diagnostic::new)?;
            return Ok(own_flags.map_or(self.challenge.compare, Comparison::Kattis).difference(answer, output));
        };
        let runner = match &mut self.runner {
            Some(runner) => runner,
            none => none.insert(self.judge.start_checker(checker)?),
        };
        let file = |name: &str, content: &[u8]| File { name: name.into(), content: content.into() };
        let (mut files, feedback) = (vec![file("input", input), file("answer", answer)], format!("{PRODUCT_DIR}/"));
        let (named, stdin) = match checker.protocol {
            Protocol::Kattis => (["input", "answer", &feedback], output),
            Protocol::Testlib => {
                files.push(file("output", output));
                (["input", "output", "answer"], &[][..])
            }
        };
        let more = case.compare_args.as_deref().unwrap_or(&checker.args).iter().map(String::as_str);
        let feed = Feed { arguments: named.into_iter().chain(more).map(str::as_bytes).collect(), stdin: stdin.into() };
        let (run, products) = self.judge.with_fair_wall(|| runner.produce(&feed, &files))?;
        let note = products
            .iter()
            .find(|product| product.name == "judgemessage.txt")
            .map_or(&run.stderr[..], |note| &note.content);
        let said = text::visible(text::excerpt(note.trim_ascii(), MAX_MESSAGE));
        match (checker.protocol, &run.ending) {
            (Protocol::Kattis, Ending::Exited(42)) | (Protocol::Testlib, Ending::Exited(0)) => Ok(None),
            (Protocol::Kattis, Ending::Exited(43)) | (Protocol::Testlib, Ending::Exited(1 | 2)) => {
                Ok(Some(Difference {
                    summary: if said.is_empty() { "the checker rejects the output".into() } else { said },
                    diff: Vec::new(),
                }))
            }
            _ => {
                let what = decide::mishap(&run, &CHECKER_LIMITS, &[])
                    .map_or("exited with status 0, not 42 or 43".into(), |(_, what)| what);
                Err(Fault(format!("the checker {} {what}: {said}", checker.file.name).trim_end_matches(": ").into())
                    .into())
            }
        }
    }
}

impl Judge {
    /// It is built once, however many threads ask.
    fn start_checker(&self, checker: &Checker) -> Result<Runner, Error> {
        let program =
            self.checkers.get(&checker.file.name, || self.prepare_trusted(&checker.file, &checker.sources))?;
        Ok(Runner::new(&program, CHECKER_LIMITS))
    }

    /// Finds out before anything is judged whether the checker can be built at all.
    pub fn ensure_checker(&self, challenge: &Challenge) -> Result<(), Error> {
        challenge.checker.iter().try_for_each(|checker| self.start_checker(checker).map(drop))
    }
}
