//! Finds the changed submissions that `check` would pass over.

use crate::author::check::{Problem, ProblemKind};
use crate::course::Course;
use crate::files;
use crate::submission::Submission;
use std::collections::BTreeSet;
use std::path::Path;

/// What lies beside solutions without being one. Any other extension is taken for a language's.
const OTHER_EXTENSIONS: &str = "md markdown txt rst adoc org tex pdf html png jpg jpeg gif svg webp \
    in out ans csv tsv json toml yml yaml xml lock log h hpp pyc swp bak orig";
const OTHER_NAMES: &str = "readme license licence notice authors codeowners makefile notes";

/// A problem for each of `changed`, which are relative to the course, that is a submission and is not among `found`.
/// `is_in_scope` says whether a challenge's folder was asked for.
pub fn problems<'a>(
    changed: impl Iterator<Item = &'a String>,
    found: &BTreeSet<String>,
    course: &Course,
    ids: &[String],
    is_in_scope: impl Fn(&str) -> bool,
) -> Vec<Problem> {
    let problem = |path: &String| {
        let below = path.strip_prefix("submissions/")?;
        let file = course.entries_root.join(path);
        let folder = below.split_once('/').map_or(below, |(folder, _)| folder);
        let is_known = ids.iter().any(|id| id == folder);
        let holds_entries =
            file.is_dir() && found.range(path.clone()..).take(1).any(|entry| Path::new(entry).starts_with(path));
        if Path::new(path).ancestors().any(|above| found.contains(&*above.to_string_lossy()))
            || holds_entries
            || file.symlink_metadata().is_err()
            || (is_known && !is_in_scope(folder))
        {
            return None;
        }
        let name = files::name_of(&file);
        let start = || if file.is_symlink() { Vec::new() } else { files::read_start(&file) };
        let has_language = Submission::identify(&name, start, &course.languages).is_some();
        let reason = match () {
            _ if !has_language && !may_be_a_program(&name, course) => return None,
            _ if folder == below && !is_known => "it is not in a challenge's folder".into(),
            _ if !is_known => format!("there is no challenge `{folder}` in the course that it is checked against"),
            _ if !has_language && file.is_file() => "it is in no known language".into(),
            _ => "it is hidden, or is not a regular file within submissions/".into(),
        };
        let challenge = if is_known { folder.into() } else { String::new() };
        let message = format!("it has changed, and was not judged: {reason}");
        Some(Problem { kind: ProblemKind::NotJudged, challenge, path: path.clone(), message })
    };
    changed.filter_map(problem).collect()
}

/// The files under another checkout's submissions/ that the course itself has not, or has otherwise.
pub fn differing(course: &Course) -> Vec<String> {
    let theirs = files::walk(&course.entries_root.join("submissions"));
    let names = theirs
        .iter()
        .filter_map(|path| Some(path.strip_prefix(&course.entries_root).ok()?.to_string_lossy().into_owned()));
    let content = |root: &Path, name: &str| {
        let path = root.join(name);
        let is_plain = path.symlink_metadata().ok()?.is_file();
        Some((path.read_link().ok(), is_plain.then(|| files::digest_of(&path).ok())))
    };
    names.filter(|name| content(&course.entries_root, name) != content(&course.root, name)).collect()
}

fn may_be_a_program(name: &str, course: &Course) -> bool {
    let is_among = |word: &str, list: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    match name.rsplit_once('.') {
        _ if name.starts_with('.') || name.ends_with('~') => false,
        // Windows saves `ann.py` as `ann.py.txt`.
        Some((stem, "txt")) => Submission::identify(stem, Vec::new, &course.languages).is_some(),
        Some((_, extension)) => !is_among(extension, OTHER_EXTENSIONS),
        None => !is_among(name, OTHER_NAMES),
    }
}
