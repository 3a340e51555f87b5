//! Reports for machines that run pipelines: JUnit, GitHub Actions and Gradescope.

use super::{Board, Report, cases, markdown};
use crate::author::check::{Kind, Problem};
use crate::challenge::RankKey;
use crate::judge::{CaseResult, Scorecard};
use crate::rank::Placing;
use crate::text::{excerpt, visible};
use crate::verdict::Verdict;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};
use std::time::Duration;

/// GitHub shows this many errors for a step, and takes this much of a step summary.
const MAX_ANNOTATIONS: usize = 10;
const MAX_SUMMARY: usize = 1000 << 10;
const MAX_ANNOTATION: usize = 4000;

/// Why a submission or a file fails the run, without colours and without hidden cases.
struct Failure {
    is_error: bool,
    message: String,
    body: String,
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

impl Report {
    /// For `check` a failure is a problem, so an expected wrong answer is none. For `judge` it is any verdict but accepted.
    fn failure(&self, card: &Scorecard) -> Option<Failure> {
        let message = match &self.problems {
            Some(problems) => problems
                .iter()
                .filter(|problem| problem.path == card.path)
                .map(|problem| &*problem.message)
                .collect::<Vec<_>>()
                .join("; "),
            None if card.is_accepted() || card.verdict == Verdict::Unavailable => String::new(),
            None => card.verdict.to_string(),
        };
        let body = format!("{}\n{}", visible(&message), plain(&cases::first_failure(&self.redact(card))));
        (!message.is_empty()).then(|| Failure { is_error: !card.verdict.is_earned(), message: visible(message), body })
    }

    fn cards(&self) -> impl Iterator<Item = &Scorecard> {
        self.challenges.iter().flat_map(|board| &board.results).map(|placing| &placing.card)
    }

    /// The problems that are not of a judged submission.
    fn other_problems(&self) -> impl Iterator<Item = (&Problem, Failure)> {
        let others =
            self.problems.iter().flatten().filter(|problem| !self.cards().any(|card| card.path == problem.path));
        others.map(|problem| {
            (
                problem,
                Failure {
                    is_error: problem.kind == Kind::JudgeError,
                    message: visible(&problem.message),
                    body: visible(&problem.message),
                },
            )
        })
    }
}

pub fn junit(report: &Report) -> String {
    let test = |name: String, class: &str, path: &str, status, micros| {
        let mut case = TestCase::new(super::defuse(&visible(name)), status);
        case.set_classname(visible(class))
            .set_time(Duration::from_micros(micros))
            .extra
            .insert("file".into(), visible(path).into());
        case
    };
    let failed = |failure: Failure| {
        let mut status =
            TestCaseStatus::non_success(if failure.is_error { NonSuccessKind::Error } else { NonSuccessKind::Failure });
        status.set_message(failure.message).set_description(failure.body);
        status
    };
    let mut junit = quick_junit::Report::new("underpar");
    for board in &report.challenges {
        let mut suite = TestSuite::new(visible(&board.id));
        for Placing { card, .. } in &board.results {
            let mut status = report.failure(card).map_or_else(TestCaseStatus::success, failed);
            if card.verdict == Verdict::Unavailable && matches!(status, TestCaseStatus::Success { .. }) {
                status = TestCaseStatus::skipped();
                status.set_message(visible(card.message.as_deref().unwrap_or_default()));
            }
            suite.add_test_case(test(card.path.clone(), &board.id, &card.path, status, card.wall.0));
        }
        junit.add_test_suite(suite);
    }
    let mut course = TestSuite::new("course");
    for (at, (problem, failure)) in report.other_problems().enumerate() {
        course.add_test_case(test(
            format!("{} ({})", problem.path, at + 1),
            "course",
            &problem.path,
            failed(failure),
            0,
        ));
    }
    junit.add_test_suites((!course.test_cases.is_empty()).then_some(course));
    junit.to_string().expect("its text is drawn, so it is valid in XML")
}

/// Workflow commands. Each is one line, since newlines in what it carries are escaped.
pub fn github_annotations(report: &Report) -> String {
    let data = |text: &str| super::defuse(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(&visible(text)).replace(':', "%3A").replace(',', "%2C");
    let of_cards = report.cards().filter_map(|card| Some((&card.path, report.failure(card)?)));
    let failures: Vec<_> =
        report.other_problems().map(|(problem, failure)| (&problem.path, failure)).chain(of_cards).collect();
    let annotation = |(path, failure): &(&String, Failure)| {
        format!(
            "::error file={},line=1,title={}::{}\n",
            property(path),
            property(&excerpt(failure.message.as_bytes(), 200)),
            data(excerpt(failure.body.as_bytes(), MAX_ANNOTATION).trim_end())
        )
    };
    let more = failures
        .len()
        .checked_sub(MAX_ANNOTATIONS + 1)
        .map(|more| format!("::warning::{} more failures are in the step summary and the log\n", more + 1));
    failures.iter().take(MAX_ANNOTATIONS).map(annotation).chain(more).collect()
}

pub fn github_summary(report: &Report) -> String {
    let mut summary = markdown::render(report, false);
    if summary.len() > MAX_SUMMARY {
        summary.truncate(summary.as_bytes()[..MAX_SUMMARY].iter().rposition(|&byte| byte == b'\n').unwrap_or(0));
        summary += "\n\nCut short at GitHub's limit: the log has the rest.\n";
    }
    summary
}

/// Its results.json is of one student, so of each board this takes the best entry.
pub fn gradescope(report: &Report) -> String {
    let graded = || report.challenges.iter().filter_map(|board| Some((board, &board.results.first()?.card)));
    let label = |board: &Board, name: &str| {
        visible(if report.challenges.len() > 1 { format!("{}: {name}", board.id) } else { name.into() })
    };
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let (mut tests, mut leaderboard, mut output) = (Vec::<Value>::new(), Vec::<Value>::new(), String::new());
    for (board, card) in graded() {
        let shown = report.redact(card);
        output += &format!(
            "{}: {}, {}/{} cases\n{}",
            visible(&board.title),
            card.verdict,
            card.passed,
            card.total,
            plain(&cases::first_failure(&shown))
        );
        output.extend(card.diagnosis.as_ref().map(|diagnosis| visible(&diagnosis.hint) + "\n"));
        tests.extend(card.groups.iter().map(|group| {
            let passed = format!("{} of {} cases passed", group.passed, group.total);
            json!({"name": label(board, &group.name), "score": group.earned, "max_score": group.points, "status": status(group.passed == group.total), "output": passed, "visibility": "visible"})
        }));
        let case = |case: &CaseResult| {
            let (output, visibility) = (
                format!("{}\n{}", case.verdict, plain(&cases::detail(case))),
                if case.hidden { "hidden" } else { "visible" },
            );
            json!({"name": label(board, &case.name), "status": status(case.verdict == Verdict::Accepted), "output": output, "output_format": "text", "visibility": visibility})
        };
        tests.extend(shown.cases.iter().map(case));
        leaderboard.extend(board.ranked_by.iter().filter(|_| card.is_accepted() && card.is_ranked()).map(|&key| {
            let (unit, value) = match key {
                RankKey::Bytes => ("", card.bytes as f64),
                RankKey::Chars => ("", card.chars as f64),
                RankKey::Memory => (" (KiB)", card.memory_kib as f64),
                RankKey::Time | RankKey::Wall => (" (ms)", card.figures().get(key) as f64 / 1e3),
            };
            json!({"name": label(board, &format!("{key}{unit}")), "value": value, "order": "asc"})
        }));
    }
    let score = graded().fold(0.0, |sum, (_, card)| sum + card.score);
    let results = json!({"score": score, "output": output, "output_format": "text", "visibility": "visible", "stdout_visibility": "hidden", "tests": tests, "leaderboard": leaderboard});
    super::json(&results)
}
