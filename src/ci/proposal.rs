//! `--allow-new-challenges`: what is taken from a proposed change besides its submissions. It only ever adds.

use crate::challenge::{Case, Challenge, Data};
use crate::course::Course;
use crate::diagnostic::Diagnostic;

/// The ids of the proposed challenges that the course has not.
pub fn new_ids(proposed: &Course, known: &[String]) -> Result<Vec<String>, Diagnostic> {
    let mut ids = proposed.challenge_ids()?;
    ids.retain(|id| !known.iter().any(|known| proposed.is_same_id(known, id)));
    Ok(ids)
}

/// Gives a challenge the proposed cases of the authors who have none yet.
pub fn add_new_authors(challenge: &mut Challenge, proposed: &Course) -> Result<(), Diagnostic> {
    for (author, cases) in proposed.own_cases_for(challenge)? {
        if !challenge.own_cases.contains_key(&author) {
            challenge.own_cases.insert(author, cases.into_iter().map(in_memory).collect::<Result<_, _>>()?);
        }
    }
    Ok(())
}

/// Its files are not the course's, which is all that a worker gets.
fn in_memory(case: Case) -> Result<Case, Diagnostic> {
    let read = |data: &Data| Ok(Data::Inline((*data.read()?).into()));
    Ok(Case { input: read(&case.input)?, output: case.output.as_ref().map(read).transpose()?, ..case })
}
