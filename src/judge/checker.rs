//! Says whether an output is right: by the challenge's comparison, or by asking its checker.

use super::runner::Runner;
use super::solver::TRUSTED_LIMITS;
use super::{Error, Judge, decide};
use crate::challenge::{Case, Challenge, Checker, Protocol};
use crate::compare::{Comparison, Difference, JsonRules, KattisFlags};
use crate::diagnostic::Diagnostic;
use crate::sandbox::{Ending, Execution, Fault, File, Invocation, Limits, PRODUCT_DIR};
use crate::{signature::Signature, submission::Submission, text};
use std::borrow::Cow;
use std::time::Duration;

const CHECKER_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(20), wall: Duration::from_secs(30), output: 8 << 20, ..TRUSTED_LIMITS };
const MAX_MESSAGE: usize = 500;

const TESTLIB_FILES: [&str; 3] = ["input", "output", "answer"];
/// Exit statuses, from testlib.h.
const TESTLIB_WRONG: i32 = 1;
const TESTLIB_MALFORMED: i32 = 2;
const TESTLIB_EXTRA_OUTPUT: i32 = 4;
const TESTLIB_SHORT_OUTPUT: i32 = 8;

pub struct OutputChecker<'a> {
    judge: &'a Judge,
    challenge: &'a Challenge,
    /// Started when it is first needed.
    runner: Option<Runner>,
}

impl<'a> OutputChecker<'a> {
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
            if let (Comparison::Json(rules), Some(signature)) = (self.challenge.compare, &self.challenge.signature) {
                return Ok(typed_difference(rules, signature, input, answer, output));
            }
            let own_flags =
                case.compare_args.as_deref().map(KattisFlags::parse).transpose().map_err(Diagnostic::new)?;
            return Ok(own_flags.map_or(self.challenge.compare, Comparison::Kattis).difference(answer, output));
        };
        let runner = match &mut self.runner {
            Some(runner) => runner,
            none => none.insert(self.judge.start_checker(checker)?),
        };
        let args = case.compare_args.as_deref().unwrap_or(&checker.args);
        let mut call = CheckerCall { judge: self.judge, runner, args, input, answer, output };
        let reply = match checker.protocol {
            Protocol::Kattis => call.as_kattis()?,
            Protocol::Testlib => call.as_testlib()?,
        };
        let said = text::visible(text::excerpt(reply.message.trim_ascii(), MAX_MESSAGE));
        match reply.is_right {
            Ok(true) => Ok(None),
            Ok(false) => {
                let summary = if said.is_empty() { "the checker rejects the output".into() } else { said };
                Ok(Some(Difference { summary, diff: Vec::new() }))
            }
            Err(what) => {
                let fault = format!("the checker {} {what}: {said}", checker.file.name);
                Err(Fault(fault.trim_end_matches(": ").to_owned() + &self.judge.override_hint(&checker.file)).into())
            }
        }
    }
}

fn typed_difference(
    rules: JsonRules,
    signature: &Signature,
    input: &[u8],
    answer: &[u8],
    output: &[u8],
) -> Option<Difference> {
    if answer == output {
        return None;
    }
    let calls = signature.calls(input).unwrap_or_default();
    let [answer, output] = [answer, output]
        .map(|text| signature.normalise(&calls, text).map_or(Cow::Borrowed(text), |text| text.into_bytes().into()));
    rules.difference(&answer, &output, &|at| signature.name_result(&calls, at))
}

struct CheckerCall<'a> {
    judge: &'a Judge,
    runner: &'a mut Runner,
    args: &'a [String],
    input: &'a [u8],
    answer: &'a [u8],
    output: &'a [u8],
}

struct Reply {
    /// The error says how the checker failed.
    is_right: Result<bool, String>,
    message: Vec<u8>,
}

impl CheckerCall<'_> {
    fn as_kattis(&mut self) -> Result<Reply, Fault> {
        let feedback = format!("{PRODUCT_DIR}/");
        let note = format!("{feedback}judgemessage.txt");
        let invocation = Invocation {
            arguments: &self.arguments(["input", "answer", &feedback]),
            stdin: self.output,
            files: &[file("input", self.input), file("answer", self.answer)],
            products: &[&note],
        };
        let run = self.runner.run(self.judge, invocation)?;
        let is_right = match run.ending {
            Ending::Exited(42) => Ok(true),
            Ending::Exited(43) => Ok(false),
            _ => Err(failure(&run)),
        };
        Ok(Reply { is_right, message: message(&run) })
    }

    fn as_testlib(&mut self) -> Result<Reply, Fault> {
        // testlib takes a fourth argument for a file to which its message goes, and then keeps the outcome to itself.
        let report = self.args.first().map(String::as_str).filter(|name| self.args.len() == 1 && is_file_name(name));
        let run = self.run_testlib(None, report)?;
        let message = message(&run);
        let mut is_partial = message.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"partially correct"));
        let is_plainly_wrong = matches!(run.ending, Ending::Exited(TESTLIB_WRONG | TESTLIB_MALFORMED));
        if !is_plainly_wrong && !run.products.is_empty() {
            // With this flag the file is XML, and names the outcome.
            let xml = self.run_testlib(Some("-appes"), report)?;
            is_partial |= String::from_utf8_lossy(&self::message(&xml)).contains("\"partially-correct\"");
        }
        let is_right = match run.ending {
            // `_pc(n)` exits with n, whatever else that status means.
            Ending::Exited(_) if is_partial => Ok(false),
            Ending::Exited(0) => Ok(true),
            Ending::Exited(TESTLIB_WRONG | TESTLIB_MALFORMED | TESTLIB_EXTRA_OUTPUT | TESTLIB_SHORT_OUTPUT) => {
                Ok(false)
            }
            _ if self.args.is_empty() => Err(failure(&run)),
            _ => Err(failure(&run) + " (to keep testlib from reading `args`, call `registerTestlibCmd(4, argv)`)"),
        };
        Ok(Reply { is_right, message })
    }

    fn run_testlib(&mut self, flag: Option<&str>, report: Option<&str>) -> Result<Execution, Fault> {
        let mut arguments = self.arguments(TESTLIB_FILES);
        arguments.extend(flag.map(str::as_bytes));
        let files = [file("input", self.input), file("output", self.output), file("answer", self.answer)];
        let invocation = Invocation { arguments: &arguments, stdin: &[], files: &files, products: report.as_slice() };
        self.runner.run(self.judge, invocation)
    }
}

impl<'a> CheckerCall<'a> {
    fn arguments<'b>(&self, names: [&'b str; 3]) -> Vec<&'b [u8]>
    where
        'a: 'b,
    {
        names.into_iter().chain(self.args.iter().map(String::as_str)).map(str::as_bytes).collect()
    }
}

fn file(name: &str, content: &[u8]) -> File {
    File { name: name.into(), content: content.into() }
}

/// Whether it could name a new file in the checker's scratch folder.
fn is_file_name(name: &str) -> bool {
    !name.contains('/') && !name.trim_matches('.').is_empty() && !TESTLIB_FILES.contains(&name)
}

/// The file that was asked for, or else stderr.
fn message(run: &Execution) -> Vec<u8> {
    run.products.first().map_or(&run.stderr[..], |note| &note.content).into()
}

fn failure(run: &Execution) -> String {
    decide::mishap(run, &CHECKER_LIMITS, &[]).map_or("exited with status 0, not 42 or 43".into(), |(_, what)| what)
}

impl Judge {
    /// It is built once, however many threads ask.
    fn start_checker(&self, checker: &Checker) -> Result<Runner, Error> {
        let key = format!("{:?}", (&checker.file.name, &checker.sources));
        let program = self.checkers.get(&key, || {
            let source =
                Submission { other_sources: checker.sources.clone(), ..self.course.trusted_program(&checker.file)? };
            self.prepare_trusted(&checker.file, &source, None)
        })?;
        Ok(Runner::new(&program, CHECKER_LIMITS))
    }

    /// Finds out before anything is judged whether the checker can be built at all.
    pub fn ensure_checker(&self, challenge: &Challenge) -> Result<(), Error> {
        challenge.checker.iter().try_for_each(|checker| self.start_checker(checker).map(drop))
    }
}
