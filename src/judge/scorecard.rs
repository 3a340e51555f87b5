//! The one record that is stored, ranked and rendered. Its JSON is described in docs/reports.md.

use crate::sandbox::Isolation;
use crate::units::Time;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorecard {
    pub author: String,
    pub path: String,
    pub language: String,
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub bytes: u64,
    pub chars: u64,
    /// Summed over the cases.
    #[serde(rename = "cpu_ms")]
    pub cpu: Time,
    #[serde(rename = "wall_ms")]
    pub wall: Time,
    /// The peak over the cases.
    pub memory_kib: u64,
    pub isolation: Isolation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// Why it was not run, or could not be judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(rename = "cpu_ms")]
    pub cpu: Time,
    #[serde(rename = "wall_ms")]
    pub wall: Time,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// Excerpts, with invisible bytes drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub stdout: String,
    pub stderr: String,
    pub diff: Vec<String>,
}

impl Scorecard {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Accepted)
    }
}

/// A scorecard that may be shown to its entrant. Whatever they see is rendered from this type.
pub struct Redacted(Scorecard);

impl Redacted {
    /// A hidden case keeps its name, verdict and figures. Even its message can hold an exit status
    /// that the program chose.
    pub fn new(card: &Scorecard) -> Self {
        let mut card = card.clone();
        for case in card.cases.iter_mut().filter(|case| case.hidden) {
            (case.message, case.evidence) = (None, None);
        }
        Self(card)
    }

    /// For an organiser who has asked to see hidden cases.
    pub fn revealed(card: &Scorecard) -> Self {
        Self(card.clone())
    }
}

impl std::ops::Deref for Redacted {
    type Target = Scorecard;

    fn deref(&self) -> &Scorecard {
        &self.0
    }
}
