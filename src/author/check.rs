//! What `check` holds a course to.

use crate::challenge::Challenge;
use crate::result::Scorecard;
use crate::submission::Submission;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

/// One reason for `check` to fail.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Problem {
    pub kind: ProblemKind,
    pub challenge: String,
    /// The submission or the challenge file.
    pub path: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    StaleVector,
    UnexpectedVerdict,
    MissingSubmission,
    Unavailable,
    JudgeError,
    Regression,
    OutsideAuthor,
    NotJudged,
}

impl Problem {
    pub fn in_challenge(kind: ProblemKind, challenge: &Challenge, message: String) -> Self {
        Self { kind, challenge: challenge.id.clone(), path: format!("challenges/{}.toml", challenge.id), message }
    }
}

/// `allows_unavailable` never covers an entry that `is_changed`.
pub fn unmet_expectation(
    challenge: &Challenge,
    card: &Scorecard,
    allows_unavailable: bool,
    is_changed: bool,
) -> Option<Problem> {
    let expected =
        challenge.expect.get(challenge.name_of(&card.submission.path)).map_or(&[Verdict::Accepted][..], Vec::as_slice);
    let reason = card.run.message.as_deref().unwrap_or_default();
    let (kind, message) = match card.run.verdict {
        verdict if expected.contains(&verdict) => return None,
        Verdict::Unavailable if is_changed => {
            (ProblemKind::Unavailable, format!("it has changed, and was not judged: {reason}"))
        }
        Verdict::Unavailable if allows_unavailable => return None,
        Verdict::Unavailable => (
            ProblemKind::Unavailable,
            format!("unavailable: {reason} (or set `allow_unavailable = true` in underpar.toml)"),
        ),
        Verdict::JudgeError => (ProblemKind::JudgeError, format!("judge-error: {reason}")),
        verdict => {
            let expected: Vec<String> = expected.iter().map(Verdict::to_string).collect();
            (ProblemKind::UnexpectedVerdict, format!("expected {}, got {verdict}", expected.join(" or ")))
        }
    };
    Some(Problem { kind, challenge: challenge.id.clone(), path: card.submission.path.clone(), message })
}

pub fn missing_submissions(challenge: &Challenge, submissions: &[Submission]) -> Vec<Problem> {
    let missing =
        challenge.expect.keys().filter(|name| !submissions.iter().any(|entry| challenge.name_of(&entry.path) == *name));
    let message =
        |name| format!("[expect] names \"{name}\", which is not a submission in submissions/{}/", challenge.id);
    missing.map(|name| Problem::in_challenge(ProblemKind::MissingSubmission, challenge, message(name))).collect()
}

/// CI logs are public, so of a hidden case this gives the name alone.
pub fn stale_vector(challenge: &Challenge, stale: &super::vectors::Stale) -> Problem {
    let case = &challenge.cases[stale.index];
    let reason =
        if case.hidden && case.output.is_some() { "it does not agree with the reference" } else { &stale.reason };
    Problem::in_challenge(
        ProblemKind::StaleVector,
        challenge,
        format!("the case \"{}\" is stale: {reason}; run `underpar bless {}`", case.name, challenge.id),
    )
}
