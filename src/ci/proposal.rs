//! `--allow-new-challenges`: what is taken from a proposed change besides its submissions. It only ever adds.

use crate::challenge::{Case, Challenge, Data};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use std::collections::btree_map::Entry;

/// The ids of the proposed challenges that the course has not.
pub fn new_ids(proposed: &Course, known: &[String]) -> Result<Vec<String>, Diagnostic> {
    let mut ids = proposed.challenge_ids()?;
    ids.retain(|id| !known.iter().any(|known| proposed.is_same_id(known, id)));
    Ok(ids)
}

/// A file that a challenge names is withheld from every entry, so naming a shared one would break its users once merged.
pub fn ensure_takes_nothing_shared(new: &Challenge, course: &Course) -> Result<(), Diagnostic> {
    let real = |name: &String| course.entries_root.join(name).canonicalize().ok();
    let named: Vec<_> = new.files.iter().filter_map(real).collect();
    let mut existing =
        course.shared_files()?.iter().map(|file| &file.name).filter(|name| course.root.join(name).exists());
    let Some(name) = existing.find(|name| real(name).is_some_and(|path| named.contains(&path))) else { return Ok(()) };
    Err(Diagnostic::new(format!("the new challenge {} names {name}, which would then no longer be shared", new.id))
        .help(format!("give it a copy in challenges/{}/", new.id)))
}

/// Gives a challenge the proposed cases of the authors who have none yet.
pub fn add_new_authors(challenge: &mut Challenge, proposed: &Course) -> Result<(), Diagnostic> {
    for (author, cases) in proposed.own_cases_for(challenge)? {
        if let Entry::Vacant(place) = challenge.own_cases.entry(author) {
            place.insert(cases.into_iter().map(in_memory).collect::<Result<_, _>>()?);
        }
    }
    Ok(())
}

/// Its files are not the course's, which is all that a worker gets.
fn in_memory(case: Case) -> Result<Case, Diagnostic> {
    let read = |data: &Data| Ok(Data::Inline((*data.read()?).into()));
    Ok(Case { input: read(&case.input)?, output: case.output.as_ref().map(read).transpose()?, ..case })
}
