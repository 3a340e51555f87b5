//! What can be said of a case or a submission.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    Unavailable,
    JudgeError,
    /// Only of a case: it was not run, and counts as failed.
    Skipped,
}

impl Verdict {
    /// Whether the verdict is the entrant's own doing. Others are never ranked.
    pub fn is_earned(self) -> bool {
        !matches!(self, Self::Unavailable | Self::JudgeError)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
