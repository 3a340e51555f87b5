//! Puts a submission where it lies in its repository, so that its includes, imports and paths work unchanged.
//!
//! Its files keep their paths. Links beside the source give the shared ones their bare names, and links in the
//! scratch folder make a relative path work from the solution's folder and from the repository's top.

use super::runner::Program;
use crate::sandbox::{File, Links};
use crate::submission::{Submission, Surroundings};
use regex::bytes::Regex;
use std::collections::BTreeSet;

/// A project, and an answer of several files, keep their own arrangement.
fn is_moved(submission: &Submission) -> bool {
    !submission.surroundings.files.is_empty() && submission.companions.is_empty() && submission.folder.is_empty()
}

/// The submission with its surroundings among its companions.
pub fn unfold(submission: &Submission) -> Submission {
    let mut whole = submission.clone();
    if is_moved(submission) {
        whole.folder.clone_from(&submission.surroundings.folder);
        whole.other_sources = needed_sources(submission);
    }
    whole.companions.extend_from_slice(&submission.surroundings.files);
    whole
}

/// What both building and running need. `submission` is unfolded.
pub fn add(program: &mut Program, submission: &Submission) {
    let Submission { surroundings, folder, .. } = submission;
    if surroundings.files.is_empty() {
        return;
    }
    if let Some(variable) = &program.language.import_path {
        let shared =
            surroundings.shared.iter().filter(|path| children(surroundings, &format!("{path}/")).next().is_some());
        let folders = [folder].into_iter().chain(shared).map(|folder| format!("{{dir}}/{folder}"));
        program.env.push((variable.clone(), folders.chain(["{dir}".into()]).collect::<Vec<_>>().join(":")));
    }
    if submission.project.is_none() {
        program.links.in_program = linked_from(folder, bare_named(surroundings));
    }
}

/// What running needs besides. `submission` is not unfolded.
pub fn with_start(links: Links, submission: &Submission) -> Links {
    if !is_moved(submission) {
        return links;
    }
    let surroundings = &submission.surroundings;
    let start = &surroundings.folder;
    let above = [""].into_iter().chain(start.match_indices('/').map(|(at, _)| &start[..=at]));
    let in_place = above.flat_map(|folder| linked_from(folder, children(surroundings, folder)));
    let from_top = linked_from(start, bare_named(surroundings).chain(children(surroundings, "")));
    Links { in_scratch: in_place.chain(from_top).collect(), start: start.clone(), ..links }
}

fn linked_from<'a>(folder: &str, paths: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    paths.map(|path| (format!("{folder}{}", path.rsplit('/').next().unwrap_or(path)), path.into())).collect()
}

fn bare_named(surroundings: &Surroundings) -> impl Iterator<Item = &str> {
    let is_there =
        |path: &&String| surroundings.files.iter().any(|file| std::path::Path::new(&file.name).starts_with(path));
    let shared = || surroundings.shared.iter().filter(|path| !path.is_empty());
    let inside: Vec<&str> = shared().flat_map(|path| children(surroundings, &format!("{path}/"))).collect();
    shared().filter(is_there).map(String::as_str).chain(inside)
}

/// The paths of the files and folders directly in a folder.
fn children<'a>(surroundings: &'a Surroundings, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let child = |file: &'a File| {
        let inner = file.name.strip_prefix(folder)?;
        Some(&file.name[..folder.len() + inner.find('/').unwrap_or(inner.len())])
    };
    surroundings.files.iter().filter_map(child).collect::<BTreeSet<_>>().into_iter()
}

/// The sources that a compiler must be told of: `heap.c` where `heap.h` is included, and `Heap.cs` where `Heap` is
/// used. A library's other files need not even compile.
fn needed_sources(submission: &Submission) -> Vec<String> {
    let language = &submission.language;
    if !language.compile.iter().any(|word| word == "{other_sources}") {
        return Vec::new();
    }
    let matches = |pattern: String, text: &[u8]| Regex::new(&pattern).is_ok_and(|regex| regex.is_match(text));
    let mut unused: Vec<&File> = submission.surroundings.files.iter().collect();
    let mut pending = vec![&submission.source];
    let mut needed = Vec::new();
    let mut included = Vec::new();
    while let Some(text) = pending.pop() {
        let plain = String::from_utf8_lossy(text);
        unused.retain(|file| {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            let Some((stem, extension)) = name.rsplit_once('.').filter(|(stem, _)| plain.contains(stem)) else {
                return true;
            };
            let includes = |name: &str| matches(format!(r#"#\s*include\s*["<](\S*/)?{name}[">]"#), text);
            let word = regex::escape(stem);
            let uses_its_class = || {
                stem.starts_with(char::is_uppercase)
                    && !plain.contains("#include")
                    && matches(format!(r"\b{word}\b"), text)
                    && !matches(format!(r"\b(class|struct|record|enum|interface)\s+{word}\b"), text)
            };
            if includes(&regex::escape(name)) {
                included.push(name);
            } else if language.extensions.iter().any(|own| own == extension)
                && (includes(&format!(r"{word}\.h\w*")) || uses_its_class())
            {
                needed.push(*file);
            } else {
                return true;
            }
            pending.push(&file.content);
            false
        });
    }
    // A header may include its own source.
    let is_included = |file: &File| {
        let name = regex::escape(file.name.rsplit('/').next().unwrap_or_default());
        let headers = submission
            .surroundings
            .files
            .iter()
            .filter(|header| included.iter().any(|name| header.name.ends_with(name)));
        headers.into_iter().any(|header| matches(format!(r#"#\s*include\s*["<](\S*/)?{name}[">]"#), &header.content))
    };
    needed.into_iter().filter(|file| !is_included(file)).map(|file| file.name.clone()).collect()
}
