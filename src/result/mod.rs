//! What judging finds, in layers: a [`CaseResult`], the [`RunResult`] of a list of cases, and the [`Scorecard`]
//! that an entry's runs add up to.
//!
//! None of those three is serialised itself: `report`, `store` and `remote` each have a form of their own.
//! The small records in them that derive `Serialize` are part of all three forms, so they can only gain optional fields.

mod mistake;
mod redacted;
mod run;
mod scorecard;

pub use mistake::{Mistake, PossibleMistakes};
pub use redacted::Redacted;
pub use run::{CaseResult, Credit, Evidence, Figures, Machine, RunResult};
pub use scorecard::{Diagnosis, Flaky, GroupScore, READS_ITS_SOURCE, Reach, Score, Scorecard, SubmissionInfo, Timing};
