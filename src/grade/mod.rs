//! Grades a folder of interview answers: right or not, why not, how it scales, and what looks alike.

mod anonymous;
pub mod fit;
mod grades;
pub mod growth;
pub mod intake;
mod losses;
pub mod own_tests;
mod problems;
pub mod similarity;

use crate::challenge::Challenge;
use crate::diagnose::dependencies;
use crate::evaluate::{self, ChallengeEntries, Executor, Policy, Seed};
use crate::project::{self, Answer, Terms, fetch::Fetcher};
use crate::verdict::Verdict;
use crate::{course::Course, judge::Error, result::Scorecard, sandbox::File, submission::Submission};
use intake::HandIn;

pub use crate::project::Listing;
pub use anonymous::{HIDDEN, hide_names};
pub use grades::*;
#[cfg(feature = "server")]
pub use problems::without_starters;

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

/// An answer that is ready to be judged.
pub struct Prepared {
    pub submission: Submission,
    /// The project that it came in, for its own tests.
    whole: Submission,
    listings: Vec<Listing>,
    /// One that came with it, and is not read.
    build_file: Option<String>,
}

/// The error says why there is nothing to run.
pub fn prepare(
    name: &str,
    files: &[File],
    course: &Course,
    challenge: &Challenge,
    fetcher: Option<&Fetcher>,
) -> Result<Prepared, String> {
    let Answer { submission, whole, listings, .. } =
        project::assemble(name, files, Terms { fetcher, ..challenge.terms(&course.languages) })?;
    let is_build_file = |name: &&String| BUILD_FILES.contains(&name.rsplit('/').next().unwrap_or_default());
    // A function is built apart from its project, which can fail where the project's own build would not.
    let is_built_apart = submission.project.is_none() && (!submission.style.is_function() || listings.len() > 1);
    let build_file = files.iter().map(|file| &file.name).find(is_build_file).filter(|_| is_built_apart).cloned();
    let whole = whole.unwrap_or_else(|| submission.clone());
    Ok(Prepared { submission: course.surround(challenge, submission), whole, listings, build_file })
}

/// Each hand-in's name and grade.
pub fn grade(
    executor: &dyn Executor,
    challenge: Challenge,
    hand_ins: Vec<HandIn>,
    seed: Seed,
    policy: &Policy,
    fetcher: Option<&Fetcher>,
) -> Result<(Problem, Vec<(String, Grade)>), Error> {
    let course = &executor.judge().course;
    let problem = Problem::of(&challenge, course.digest(&challenge)?, seed.shown());
    let mut grades = Vec::new();
    let mut answers = Vec::new();
    let mut positions = Vec::new();
    for HandIn { name, files } in hand_ins {
        let file_names = files
            .iter()
            .flatten()
            .map(|file| file.name.clone())
            .filter(|name| project::files::dependency_folder(name).is_none())
            .collect();
        let mut assessment = Assessment::Missing;
        if let Some(files) = files.map(|files| Some(files).filter(|files| !files.is_empty())).transpose() {
            match files.and_then(|files| prepare(&name, &files, course, &challenge, fetcher)) {
                Ok(answer) => {
                    answers.push(answer);
                    positions.push(grades.len());
                }
                Err(reason) => assessment = Assessment::NotGraded(reason),
            }
        }
        grades.push((name, Grade { assessment, digest: problem.digest.clone(), file_names, timeline: Vec::new() }));
    }
    let entries =
        ChallengeEntries::new(challenge, answers.iter().map(|answer| answer.submission.clone()).collect(), Vec::new());
    let cards = evaluate::scorecards(executor, std::slice::from_ref(&entries), seed, policy)?.remove(0);
    let findings = examine(executor, &entries.challenge, &answers, &cards, seed.value)?;
    for (((answer, card), findings), at) in answers.into_iter().zip(cards).zip(findings).zip(positions) {
        grades[at].1.assessment = answer.conclude(&entries.challenge, card, findings);
    }
    Ok((problem, grades))
}

/// Takes answers that have been judged up the ladder, and runs their own tests.
pub fn examine(
    executor: &dyn Executor,
    challenge: &Challenge,
    answers: &[Prepared],
    cards: &[Scorecard],
    seed: u64,
) -> Result<Vec<Findings>, Error> {
    let (submissions, projects): (Vec<_>, Vec<_>) =
        answers.iter().map(|answer| (answer.submission.clone(), answer.whole.clone())).unzip();
    let growths = growth::climb_all(executor, challenge, &submissions, cards, seed)?;
    let own_tests = own_tests::run_all(executor, challenge, &projects, cards);
    Ok(growths.into_iter().zip(own_tests).map(|(growth, own_tests)| Findings { growth, own_tests }).collect())
}

impl Prepared {
    /// One that is a single file.
    #[cfg(feature = "server")]
    pub fn of_source(submission: Submission, name: String) -> Self {
        let file = File { name, content: submission.source.clone() };
        let listing = Listing {
            text: project::listed_text(&file),
            name: file.name,
            comments: submission.language.comments.clone(),
        };
        let listings = Vec::from_iter((!submission.language.is_binary()).then_some(listing));
        Self { whole: submission.clone(), submission, listings, build_file: None }
    }

    /// What failed for want of something that is not the answer's fault is not graded.
    pub fn conclude(self, challenge: &Challenge, card: Scorecard, findings: Findings) -> Assessment {
        let said = card.run.message.iter().flat_map(|message| message.lines()).find(|line| line.contains("error"));
        let unread = self.build_file.filter(|_| card.run.verdict == Verdict::CompileError);
        let unread = unread.map(|file| {
            format!("it does not build without its {file}, which is not read. {}", said.unwrap_or_default())
        });
        let incomplete = card
            .run
            .message
            .clone()
            .filter(|_| card.run.verdict == Verdict::Unavailable && self.submission.is_from_project());
        match incomplete.or_else(|| dependencies::missing(&self.submission, &card.run)).or(unread) {
            Some(reason) => Assessment::NotGraded(reason),
            None => Assessment::Graded(
                GradedAnswer { losses: losses::of(challenge, &card), card, findings, listings: self.listings }.into(),
            ),
        }
    }
}
