//! Grades a folder of interview answers: right or not, why not, how it scales, and what looks alike.

mod anonymous;
pub mod fit;
pub mod growth;
pub mod intake;
pub mod own_tests;
pub mod similarity;

use crate::challenge::{Challenge, RankKey};
use crate::diagnose::dependencies;
use crate::evaluate::{self, ChallengeEntries, Executor, Policy, Seed};
use crate::project::{self, Answer, Terms, fetch::Fetcher};
use crate::verdict::Verdict;
use crate::{judge::Error, result::Scorecard};
use growth::Growth;
use intake::Candidate;

pub use crate::project::Listing;
pub use anonymous::hide_names;

/// A project with one of these may build by it, so failing to build without it is no zero.
const BUILD_FILES: [&str; 9] = [
    "Makefile",
    "tsconfig.json",
    "Cargo.toml",
    "go.mod",
    "CMakeLists.txt",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "stack.yaml",
];

pub struct Grades {
    pub challenge: std::sync::Arc<Challenge>,
    pub seed: u64,
    /// Best first.
    pub candidates: Vec<Grade>,
    pub pairs: Vec<similarity::Pair>,
}

pub struct Grade {
    pub name: String,
    /// The error says why there was nothing to run.
    pub work: Result<GradedAnswer, String>,
}

pub struct GradedAnswer {
    pub card: Scorecard,
    pub growth: Option<Growth>,
    pub own_tests: Option<own_tests::OwnTests>,
    /// The entry point first.
    pub listings: Vec<Listing>,
}

pub fn grade(
    executor: &dyn Executor,
    challenge: Challenge,
    candidates: Vec<Candidate>,
    seed: Seed,
    policy: &Policy,
    fetcher: Option<&Fetcher>,
) -> Result<Grades, Error> {
    let languages = &executor.judge().course.languages;
    let mut grades = Vec::new();
    let mut entered = Vec::new();
    let mut submissions = Vec::new();
    let mut projects = Vec::new();
    for Candidate { name, files } in candidates {
        let is_build_file = |name: &&String| BUILD_FILES.contains(&name.rsplit('/').next().unwrap_or_default());
        let build_file = files.iter().flatten().map(|file| &file.name).find(is_build_file).cloned();
        match files.and_then(|files| project::assemble(&name, &files, Terms { fetcher, ..challenge.terms(languages) }))
        {
            Ok(Answer { submission, whole, listings, .. }) => {
                // A function is built apart from its project, which can fail where the project's own build would not.
                let is_built_apart = !submission.style.is_function() || listings.len() > 1;
                let build_file = build_file.filter(|_| submission.project.is_none() && is_built_apart);
                projects.push(whole.unwrap_or_else(|| submission.clone()));
                submissions.push(executor.judge().course.surround(&challenge, submission));
                entered.push((name, listings, build_file));
            }
            Err(reason) => grades.push(Grade { name, work: Err(reason) }),
        }
    }
    let entries = ChallengeEntries::new(challenge, submissions, Vec::new());
    let cards = evaluate::scorecards(executor, std::slice::from_ref(&entries), seed, policy)?.remove(0);
    let growths = growth::climb_all(executor, &entries, &cards, seed.value)?;
    let own_tests = own_tests::run_all(executor, &entries.challenge, &projects, &cards);
    let results = cards.into_iter().zip(growths).zip(own_tests);
    for (((name, listings, build_file), submission), ((card, growth), own_tests)) in
        entered.into_iter().zip(&entries.submissions).zip(results)
    {
        let said = card.run.message.iter().flat_map(|message| message.lines()).find(|line| line.contains("error"));
        let unread = build_file.filter(|_| card.run.verdict == Verdict::CompileError);
        let unread = unread.map(|file| {
            format!("it does not build without its {file}, which is not read. {}", said.unwrap_or_default())
        });
        let incomplete = card
            .run
            .message
            .clone()
            .filter(|_| card.run.verdict == Verdict::Unavailable && submission.is_from_project());
        let reason = incomplete.or_else(|| dependencies::missing(submission, &card.run)).or(unread);
        let work = reason.map_or(Ok(GradedAnswer { card, growth, own_tests, listings }), Err);
        grades.push(Grade { name, work });
    }
    let mut grades = Grades { challenge: entries.challenge, seed: seed.value, candidates: grades, pairs: Vec::new() };
    grades.arrange();
    Ok(grades)
}

impl Grades {
    /// Sorts the candidates, and finds the pairs, which refer to them by position.
    fn arrange(&mut self) {
        let score = |grade: &Grade| grade.score().map_or(-1.0, |(earned, _)| earned);
        let cost =
            |grade: &Grade| grade.work.as_ref().map_or(f64::INFINITY, |work| RankKey::Value.metric().cost(&work.card));
        let passed = |grade: &Grade| grade.work.as_ref().map_or(0, |work| work.card.run.passed);
        self.candidates.sort_by(|a, b| {
            score(b)
                .total_cmp(&score(a))
                .then(cost(a).total_cmp(&cost(b)))
                .then(passed(b).cmp(&passed(a)))
                .then_with(|| a.name.to_lowercase().cmp(&b.name.to_lowercase()))
        });
        let listings = self.candidates.iter().map(|grade| grade.work.as_ref().map_or(&[][..], |work| &work.listings));
        self.pairs = similarity::pairs(&listings.collect::<Vec<_>>());
    }
}

impl Grade {
    /// Earned and possible. `None` where the answer could not be judged, which is not a zero, or is disqualified.
    pub fn score(&self) -> Option<(f64, f64)> {
        self.work
            .as_ref()
            .ok()
            .filter(|work| work.card.is_ranked())
            .map(|work| (work.card.score.earned, work.card.score.possible))
    }
}
