//! A job, and its scorecard, as they travel.

use super::Result;
use super::objects::Payload;
use super::protocol::to_json;
use crate::challenge::{Case, Data};
use crate::evaluate::Job;
use crate::judge::{PossibleMistakes, Scorecard};
use crate::language::Languages;
use crate::sandbox::Limits;
use crate::submission::Submission;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct JobSpec {
    /// The digest of the challenge's files.
    pub bundle: String,
    pub challenge: String,
    /// Not always the challenge's own: growth is measured past them.
    pub limits: Limits,
    /// Drawn by the sender, so that a worker needs neither the seed nor the reference's toolchain.
    pub cases: Payload,
    pub stops_at_failure: bool,
    /// With its language's id.
    submission: Submission<String>,
}

impl JobSpec {
    pub fn new(job: &Job, bundle: &str, cases: Payload) -> Self {
        Self {
            bundle: bundle.into(),
            challenge: job.challenge.id.clone(),
            limits: job.challenge.limits,
            cases,
            stops_at_failure: job.stops_at_failure,
            submission: job.submission.clone().with_language(job.submission.language.id.clone()),
        }
    }

    pub fn into_submission(self, languages: &Languages) -> Result<Submission> {
        let languages = languages.for_program(self.submission.is_trusted);
        let language = languages.get(&self.submission.language).ok_or("the order's language is not in its table")?;
        Ok(self.submission.with_language(language.clone()))
    }
}

/// Their files are in the bundle at `root`.
pub fn read_cases(bytes: &[u8], root: &Path) -> Result<Vec<Case>> {
    let mut cases: Vec<Case> = postcard::from_bytes(bytes)?;
    for data in cases.iter_mut().flat_map(|case| case.output.iter_mut().chain([&mut case.input])) {
        if let Data::File(file) | Data::TextFile(file) = data {
            file.path = root.join(&file.name);
        }
    }
    Ok(cases)
}

/// A report's JSON leaves out the clues, and a diagnosis needs them.
pub fn write_card(card: &Scorecard) -> Vec<u8> {
    to_json(&(card, card.cases.iter().map(|case| &case.clues).collect::<Vec<_>>()))
}

pub fn read_card(bytes: &[u8]) -> Result<Scorecard> {
    let (mut card, clues): (Scorecard, Vec<Option<Box<PossibleMistakes>>>) = serde_json::from_slice(bytes)?;
    card.cases.iter_mut().zip(clues).for_each(|(case, clues)| case.clues = clues);
    Ok(card)
}
