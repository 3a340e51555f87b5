//! `--one-author`: a change keeps to one author's entries.

use super::changes::Changes;
use super::inputs;
use crate::author::check::{Problem, ProblemKind};
use crate::course::Course;
use crate::evaluate::ChallengeEntries;
use std::path::Path;

/// Whatever is not `author`'s, or without one, the first author's that is found, unless it `is_allowed`.
pub fn problems(
    changes: &Changes,
    author: Option<&str>,
    ids: &[String],
    course: &Course,
    is_allowed: impl Fn(&str) -> bool,
) -> Vec<Problem> {
    let author_of = |path: &str| {
        let place = course.place_of_entry(path).or_else(|| course.layout()?.place_of_data(path))?;
        place.author.filter(|_| ids.iter().any(|id| course.is_same_id(id, &place.id)))
    };
    let author = author.map(String::from).or_else(|| changes.paths().find_map(|path| author_of(path)));
    let owned = changes.paths().map(|path| (path, author_of(path))).chain(changes.elsewhere().map(|path| (path, None)));
    let strays = owned.filter(|(path, owner)| if owner.is_none() { !is_allowed(path) } else { *owner != author });
    let problem = |(path, owner): (&String, Option<String>)| {
        let whose = owner.map_or("it is not an entry".into(), |owner| {
            format!("it is {owner}'s, not {}'s", author.as_deref().unwrap_or_default())
        });
        Problem {
            kind: ProblemKind::OutsideAuthor,
            challenge: String::new(),
            path: path.clone(),
            message: format!("a change may touch only one author's entries, and {whose}"),
        }
    };
    strays.map(problem).collect()
}

/// Whether a path is a new challenge's, and once merged would be no part of one that the course has.
pub fn is_only_for_new(path: &str, course: &Course, new: &[ChallengeEntries]) -> bool {
    let proposed = course.proposed();
    let is_for_known = || {
        let mut known = course.challenges().into_iter().flatten().flatten();
        known.any(|challenge| inputs::of_challenge(course, &challenge).holds(path))
    };
    let is_for = |entered: &ChallengeEntries| {
        inputs::of_challenge(&proposed, &entered.challenge).paths.iter().any(|own| Path::new(path).starts_with(own))
    };
    !course.root.join(path).exists() && new.iter().any(is_for) && !is_for_known()
}
