//! From the bytes that were sent to what is judged. In an interview they may be a project's archive.

use super::export;
use super::snapshot::{ChallengeVersion, CourseSnapshot};
use crate::grade::{self, Prepared};
use crate::project::{self, archive};
use crate::store::Entry;
use crate::submission::{Defect, Submission};

pub fn is_project(snapshot: &CourseSnapshot, version: &ChallengeVersion, source: &[u8]) -> bool {
    snapshot.is_interview() && !version.challenge.is_output_only && archive::is_packed(source)
}

/// The error says why there is nothing to run.
pub fn unpack(
    snapshot: &CourseSnapshot,
    version: &ChallengeVersion,
    author: &str,
    packed: &[u8],
) -> Result<Prepared, String> {
    let files =
        grade::without_starters(project::files::unpack(packed)?, &version.challenge, &snapshot.course.languages);
    grade::prepare(author, &files, &snapshot.course, &version.challenge, None)
}

/// `None` if the course no longer has its language.
pub fn submission(
    snapshot: &CourseSnapshot,
    version: &ChallengeVersion,
    entry: &Entry,
    source: Vec<u8>,
) -> Option<Submission> {
    let languages = &snapshot.course.languages;
    let path = export::path_of(entry, &source, &version.challenge, languages);
    let unpacked = is_project(snapshot, version, &source).then(|| unpack(snapshot, version, &entry.handle, &source));
    let plain = Submission::new(path, entry.handle.clone(), languages.get(&entry.language)?.clone(), source.into());
    Some(match unpacked {
        None => snapshot.course.surround(&version.challenge, Submission { style: entry.style, ..plain }),
        Some(Ok(prepared)) => prepared.submission,
        Some(Err(reason)) => Submission { defect: Some(Defect::Incomplete(reason)), ..plain },
    })
}

/// With what a review shows of it.
pub fn prepared(
    snapshot: &CourseSnapshot,
    version: &ChallengeVersion,
    entry: &Entry,
    source: Vec<u8>,
) -> Result<Prepared, String> {
    if is_project(snapshot, version, &source) {
        return unpack(snapshot, version, &entry.handle, &source);
    }
    let submission = submission(snapshot, version, entry, source).ok_or("the course no longer has its language")?;
    let name = submission.language.source_name();
    Ok(Prepared::of_source(submission, name))
}
