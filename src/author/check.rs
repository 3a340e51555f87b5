//! What `check` holds a course to.

use crate::challenge::Challenge;
use crate::judge::Scorecard;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

/// One reason for `check` to fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub kind: Kind,
    pub challenge: String,
    /// The submission or the challenge file.
    pub path: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    StaleVector,
    UnexpectedVerdict,
    MissingSubmission,
    Unavailable,
    JudgeError,
}

impl Problem {
    pub fn in_challenge(kind: Kind, challenge: &Challenge, message: String) -> Self {
        Self { kind, challenge: challenge.id.clone(), path: format!("challenges/{}.toml", challenge.id), message }
    }
}

pub fn unmet_expectations(challenge: &Challenge, cards: &[&Scorecard], allow_unavailable: bool) -> Vec<Problem> {
    let folder = format!("submissions/{}/", challenge.id);
    let name_of = |card: &Scorecard| challenge.name_of(&card.path).to_owned();
    let unmet = |card: &&Scorecard| {
        let expected = challenge.expect.get(&name_of(card)).map_or(&[Verdict::Accepted][..], Vec::as_slice);
        let reason = card.message.as_deref().unwrap_or_default();
        let (kind, message) = match card.verdict {
            verdict if expected.contains(&verdict) => return None,
            Verdict::Unavailable if allow_unavailable => return None,
            Verdict::Unavailable => (
                Kind::Unavailable,
                format!("unavailable: {reason} (or set `allow_unavailable = true` in underpar.toml)"),
            ),
            Verdict::JudgeError => (Kind::JudgeError, format!("judge-error: {reason}")),
            verdict => {
                let expected: Vec<String> = expected.iter().map(Verdict::to_string).collect();
                (Kind::UnexpectedVerdict, format!("expected {}, got {verdict}", expected.join(" or ")))
            }
        };
        Some(Problem { kind, challenge: challenge.id.clone(), path: card.path.clone(), message })
    };
    let missing = challenge.expect.keys().filter(|name| !cards.iter().any(|card| name_of(card) == **name));
    let missing = missing.map(|name| {
        Problem::in_challenge(
            Kind::MissingSubmission,
            challenge,
            format!("[expect] names \"{name}\", which is not a submission in {folder}"),
        )
    });
    cards.iter().filter_map(unmet).chain(missing).collect()
}

/// CI logs are public, so of a hidden case this gives the name alone.
pub fn stale_vector(challenge: &Challenge, stale: &super::vectors::Stale) -> Problem {
    let case = &challenge.cases[stale.index];
    let reason =
        if case.hidden && case.output.is_some() { "it does not agree with the reference" } else { &stale.reason };
    Problem::in_challenge(
        Kind::StaleVector,
        challenge,
        format!("the case \"{}\" is stale: {reason}; run `underpar bless {}`", case.name, challenge.id),
    )
}
