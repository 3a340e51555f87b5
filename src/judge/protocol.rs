//! How a checker or an interactor is called, and what its ending and its files mean.

use super::decide;
use crate::challenge::{Checker, Protocol};
use crate::sandbox::{Ending, Execution, File, Invocation, Limits, PRODUCT_DIR};

const NEXT_PASS: &str = "nextpass.in";
const TESTLIB_FILES: [&str; 3] = ["input", "output", "answer"];
/// Exit statuses, from testlib.h.
const TESTLIB_WRONG: i32 = 1;
const TESTLIB_MALFORMED: i32 = 2;
const TESTLIB_EXTRA_OUTPUT: i32 = 4;
const TESTLIB_POINTS: i32 = 7;
const TESTLIB_SHORT_OUTPUT: i32 = 8;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub checker: &'a Checker,
    pub args: &'a [String],
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// Empty for an interactor.
    pub output: &'a [u8],
    /// What the passes before left in the feedback folder.
    pub feedback: &'a [File],
}

#[derive(Default)]
pub struct Reply {
    pub is_right: bool,
    /// How the checker itself failed.
    pub failure: Option<String>,
    pub judge_message: Vec<u8>,
    pub team_message: Option<Vec<u8>>,
    pub score: Option<Vec<u8>>,
    pub score_multiplier: Option<Vec<u8>>,
    /// It gave points, which is neither a yes nor a no.
    pub is_only_a_score: bool,
    pub next_pass: Option<NextPass>,
}

pub struct NextPass {
    pub input: Vec<u8>,
    pub feedback: Vec<File>,
}

impl Call<'_> {
    /// `flag` is a last argument.
    pub fn invoke<T>(&self, flag: Option<&str>, run: impl FnOnce(Invocation) -> T) -> T {
        let file = |name: &str, content: &[u8]| File { name: name.into(), content: content.into() };
        let mut files = [&[file("input", self.input), file("answer", self.answer)], self.feedback].concat();
        let folder = format!("{PRODUCT_DIR}/");
        let (names, stdin, products) = match self.checker.protocol {
            Protocol::Kattis => (["input", "answer", &folder], self.output, vec![PRODUCT_DIR]),
            Protocol::Testlib => {
                files.push(file("output", self.output));
                (TESTLIB_FILES, &[][..], self.report().into_iter().chain([NEXT_PASS]).collect())
            }
        };
        let words = names.into_iter().chain(self.args.iter().map(String::as_str)).chain(flag);
        let arguments: Vec<&[u8]> = words.map(str::as_bytes).collect();
        run(Invocation { arguments: &arguments, stdin, files: &files, products: &products, ..Invocation::default() })
    }

    pub fn read(&self, run: &Execution, limits: &Limits) -> Reply {
        let failure =
            || decide::mishap(run, limits, &[]).map_or("exited with status 0, not 42 or 43".into(), |(_, what)| what);
        match self.checker.protocol {
            Protocol::Kattis => read_kattis(run, failure),
            Protocol::Testlib => self.read_testlib(run, failure),
        }
    }

    /// testlib takes a fourth argument for a file to which its message goes, and then keeps the outcome to itself.
    fn report(&self) -> Option<&str> {
        let is_new_file =
            |name: &&str| !name.contains('/') && !name.trim_matches('.').is_empty() && !TESTLIB_FILES.contains(name);
        self.args.first().map(String::as_str).filter(|_| self.args.len() == 1).filter(is_new_file)
    }

    /// Whether only its XML, which `-appes` asks for, tells acceptance from `_pc(0)`.
    pub fn hides_its_outcome(&self, run: &Execution) -> bool {
        let is_plain = matches!(run.ending, Ending::Exited(TESTLIB_WRONG | TESTLIB_MALFORMED));
        self.checker.protocol == Protocol::Testlib
            && !is_plain
            && self.report().is_some_and(|name| product(run, name).is_some())
    }

    fn read_testlib(&self, run: &Execution, failure: impl Fn() -> String) -> Reply {
        let judge_message = self.report().and_then(|name| product(run, name)).unwrap_or(run.stderr.clone());
        let text = String::from_utf8_lossy(&judge_message).into_owned();
        let is_partial =
            text.lines().any(|line| line.starts_with("partially correct")) || text.contains("\"partially-correct\"");
        let next_pass = product(run, NEXT_PASS).map(|input| NextPass { input, feedback: Vec::new() });
        let reply = Reply { judge_message, next_pass, ..Reply::default() };
        match run.ending {
            // `_pc(n)` exits with n, whatever else that status means.
            Ending::Exited(_) if is_partial => reply,
            Ending::Exited(0) => Reply { is_right: true, ..reply },
            Ending::Exited(TESTLIB_POINTS) => {
                let line = text.lines().rev().find_map(|line| line.strip_prefix("points ")).unwrap_or(&text);
                let score = Some(line.split_whitespace().next().unwrap_or_default().into());
                Reply { is_right: true, is_only_a_score: true, score, ..reply }
            }
            Ending::Exited(TESTLIB_WRONG | TESTLIB_MALFORMED | TESTLIB_EXTRA_OUTPUT | TESTLIB_SHORT_OUTPUT) => reply,
            _ if self.args.is_empty() => Reply { failure: Some(failure()), ..reply },
            _ => Reply {
                failure: Some(failure() + " (to keep testlib from reading `args`, call `registerTestlibCmd(4, argv)`)"),
                ..reply
            },
        }
    }
}

fn read_kattis(run: &Execution, failure: impl Fn() -> String) -> Reply {
    let written = |name: &str| product(run, &format!("{PRODUCT_DIR}/{name}"));
    let kept = || run.products.iter().filter(|file| !file.name.ends_with(&format!("/{NEXT_PASS}"))).cloned().collect();
    Reply {
        is_right: run.ending == Ending::Exited(42),
        failure: (!matches!(run.ending, Ending::Exited(42 | 43))).then(failure),
        judge_message: written("judgemessage.txt").unwrap_or(run.stderr.clone()),
        team_message: written("teammessage.txt"),
        score: written("score.txt"),
        score_multiplier: written("score_multiplier.txt"),
        is_only_a_score: false,
        next_pass: written(NEXT_PASS).map(|input| NextPass { input, feedback: kept() }),
    }
}

fn product(run: &Execution, name: &str) -> Option<Vec<u8>> {
    run.products.iter().find(|file| file.name == name).map(|file| file.content.to_vec())
}
