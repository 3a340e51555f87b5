//! Scores a tree of folders from its leaves up, as the legacy Kattis format's graders do.

use super::groups::round_sum;
use crate::challenge::{Aggregate, CourseProgram, Grader, OnReject, Passing};
use crate::diagnostic::Diagnostic;
use crate::result::{CaseResult, Credit, GroupScore, Score};
use crate::{text::quote, verdict::Verdict};
use std::collections::{BTreeMap, HashMap};

/// Runs a grader with its flags on a line for each result, and gives what it printed.
pub type CustomGrader<'a, E> = &'a dyn Fn(&CourseProgram, &[String], &str) -> Result<Vec<u8>, E>;

const ACCEPTED: &str = "AC";
/// The worst first.
const FAILURES: [&str; 3] = ["RTE", "TLE", "WA"];

/// Of a case or a folder.
#[derive(Clone, Copy)]
struct Part {
    verdict: &'static str,
    score: f64,
}

struct Tree<'a, E> {
    graders: &'a BTreeMap<String, Grader>,
    all: &'a [CaseResult],
    custom: CustomGrader<'a, E>,
    /// Every case counts as accepted, to find what a folder is worth.
    is_ideal: bool,
    /// By folder. One that comes after a `break` has none.
    scores: HashMap<&'a str, f64>,
}

/// Also tells whether the top folder is accepted.
pub fn score<E: From<Diagnostic>>(
    graders: &BTreeMap<String, Grader>,
    cases: &[CaseResult],
    custom: CustomGrader<E>,
) -> Result<(Score, bool), E> {
    let scores = |is_ideal| {
        let mut tree = Tree { graders, all: cases, custom, is_ideal, scores: HashMap::new() };
        tree.grade("", &cases.iter().collect::<Vec<_>>()).map(|top| (tree.scores, top.verdict == ACCEPTED))
    };
    let (earned, is_accepted) = scores(false)?;
    let (ideal, _) = scores(true)?;
    let of = |scores: &HashMap<&str, f64>, folder: &str| round_sum(scores.get(folder).copied().unwrap_or(0.0));
    let worth = |folder: &str| graders.get(folder).and_then(|grader| grader.max_score).unwrap_or(of(&ideal, folder));
    let group = |folder: &String| {
        let members = || cases.iter().filter(|case| folder_of(&case.name) == folder);
        let passed = members().filter(|case| case.is_accepted()).count();
        let name = if folder.is_empty() { "all cases".into() } else { folder.clone() };
        members().next().map(|_| GroupScore {
            name,
            points: worth(folder),
            earned: of(&earned, folder),
            passed,
            total: members().count(),
        })
    };
    let groups = graders.keys().filter_map(group).collect();
    Ok((Score { earned: of(&earned, ""), possible: worth(""), groups, ..Score::default() }, is_accepted))
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl<'a, E: From<Diagnostic>> Tree<'a, E> {
    fn grade(&mut self, folder: &'a str, cases: &[&'a CaseResult]) -> Result<Part, E> {
        let Some(grader) = self.graders.get(folder) else { return Ok(Part { verdict: ACCEPTED, score: 0.0 }) };
        let has_failed = |required: &String| {
            self.all.iter().any(|case| !case.is_accepted() && case.name.starts_with(&format!("{required}/")))
        };
        if !self.is_ideal && grader.requires.iter().any(has_failed) {
            return Ok(Part { verdict: "WA", score: 0.0 });
        }
        let start = folder.len() + usize::from(!folder.is_empty());
        let subfolder = |case: &&'a CaseResult| case.name[start..].find('/').map(|end| &case.name[..start + end]);
        let mut parts = Vec::new();
        let mut graded = Vec::new();
        for case in cases {
            let part = match subfolder(case) {
                None => self.of_case(case, grader),
                Some(inner) if graded.contains(&inner) => continue,
                Some(inner) => {
                    graded.push(inner);
                    self.grade(
                        inner,
                        &cases.iter().copied().filter(|case| subfolder(case) == Some(inner)).collect::<Vec<_>>(),
                    )?
                }
            };
            if subfolder(case) == Some("sample") && grader.program.is_none() && grader.has("ignore_sample") {
                self.scores.retain(|folder, _| folder.split('/').next() != Some("sample"));
                continue;
            }
            parts.push(part);
            if part.verdict != ACCEPTED && grader.on_reject == OnReject::Break {
                break;
            }
        }
        let whole = grader
            .program
            .as_ref()
            .map_or_else(|| Ok(by_flags(grader, &parts)), |program| self.ask(program, grader, &parts))?;
        self.scores.insert(folder, whole.score);
        Ok(whole)
    }

    fn of_case(&self, case: &CaseResult, grader: &Grader) -> Part {
        let accepted = |score| Part { verdict: ACCEPTED, score };
        let failed = |verdict| Part { verdict, score: grader.reject_score };
        match (case.verdict, case.credit) {
            _ if self.is_ideal => accepted(grader.accept_score),
            (Verdict::Accepted, Some(Credit::Score(score) | Credit::Value(score))) => accepted(score),
            (Verdict::Accepted, Some(Credit::ScoreMultiplier(part))) => accepted(grader.accept_score * part),
            (Verdict::Accepted, None) => accepted(grader.accept_score),
            (Verdict::TimeLimit | Verdict::Skipped, _) => failed("TLE"),
            (Verdict::RuntimeError | Verdict::MemoryLimit, _) => failed("RTE"),
            _ => failed("WA"),
        }
    }

    fn ask(&self, program: &CourseProgram, grader: &Grader, parts: &[Part]) -> Result<Part, E> {
        let results: String = parts.iter().map(|part| format!("{} {:?}\n", part.verdict, part.score)).collect();
        let said = (self.custom)(program, &grader.flags, &results)?;
        let read = || {
            let (verdict, score) = str::from_utf8(said.trim_ascii()).ok()?.split_once(char::is_whitespace)?;
            let verdict = FAILURES.into_iter().chain([ACCEPTED, "MLE", "OLE"]).find(|known| *known == verdict)?;
            Some(Part { verdict, score: score.trim().parse().ok().filter(|score: &f64| score.is_finite())? })
        };
        Ok(read().ok_or_else(|| {
            Diagnostic::new(format!(
                "{} is broken: it printed {}, and not a verdict and a score",
                program.file.name,
                quote(&said)
            ))
        })?)
    }
}

fn by_flags(grader: &Grader, parts: &[Part]) -> Part {
    let scores = || parts.iter().map(|part| part.score);
    let score = match grader.aggregate() {
        Aggregate::Sum => scores().reduce(|a, b| a + b),
        Aggregate::Average => scores().reduce(|a, b| a + b).map(|sum| sum / parts.len() as f64),
        Aggregate::Min => scores().reduce(f64::min),
        Aggregate::Max => scores().reduce(f64::max),
    };
    let is_passed = match grader.passing() {
        Passing::None => true,
        Passing::Any => parts.iter().any(|part| part.verdict == ACCEPTED),
        Passing::All => false,
    };
    let mut failures = parts.iter().map(|part| part.verdict).filter(|verdict| *verdict != ACCEPTED && !is_passed);
    let severity = |verdict: &&str| FAILURES.iter().position(|known| known == verdict);
    let failure = if grader.has("first_error") { failures.next() } else { failures.min_by_key(severity) };
    Part { verdict: failure.unwrap_or(ACCEPTED), score: score.unwrap_or(0.0) }
}
