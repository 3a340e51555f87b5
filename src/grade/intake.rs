//! Takes answers as they arrive: each file, folder or archive is one candidate.

use super::problems;
use crate::challenge::Challenge;
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::project::{self, archive, files::is_litter};
use crate::{files, sandbox::File, style::Style};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const DOCUMENTS: [&str; 7] = ["readme", "license", "notes", "instructions", "grades", "anonymous-key", "index"];

/// What one candidate sent.
pub struct HandIn {
    pub name: String,
    /// With none, they did not answer.
    pub files: Result<Vec<File>, String>,
}

/// For each challenge its hand-ins, and a sentence for each thing that was passed over. `out` is where the grades go.
/// With several challenges, a path holds a folder for each, or else each candidate's files are named after them.
pub fn gather(
    paths: &[PathBuf],
    out: &Path,
    challenges: &[Challenge],
    languages: &Languages,
) -> Result<(Vec<Vec<HandIn>>, Vec<String>), Diagnostic> {
    let is_several = challenges.len() > 1;
    let own_folders = |challenge: &Challenge| -> Vec<PathBuf> {
        let inside = paths
            .iter()
            .map(|path| if files::name_of(path) == challenge.id { path.clone() } else { path.join(&challenge.id) });
        inside.filter(|folder| is_several && folder.is_dir()).collect()
    };
    let folders: Vec<_> = challenges.iter().map(own_folders).collect();
    let others: Vec<_> = paths.iter().filter(|path| !folders.concat().contains(path)).cloned().collect();
    let (together, mut skipped) = candidates_in(&others, &[&folders.concat()[..], &[out.into()]].concat(), languages)?;
    let mut all = Vec::new();
    for own in &folders {
        let (hand_ins, passed_over) = candidates_in(own, &[out.into()], languages)?;
        all.push(hand_ins);
        skipped.extend(passed_over);
    }
    for HandIn { name, files } in together {
        let parts = match files {
            Ok(files) if files.is_empty() => vec![Err("it holds no file in a known language".into()); challenges.len()],
            Ok(files) if !is_several => vec![Ok(files)],
            Ok(files) => match problems::split(&files, challenges) {
                parts if parts.iter().all(Vec::is_empty) => {
                    vec![Err("no file or folder of it is named after a problem".into()); parts.len()]
                }
                parts => parts.into_iter().map(Ok).collect(),
            },
            Err(reason) => vec![Err(reason); challenges.len()],
        };
        for (hand_ins, files) in all.iter_mut().zip(parts) {
            // Such as a CV, beside the folders that have their answers.
            if hand_ins.iter().all(|other| other.name.to_lowercase() != name.to_lowercase()) {
                hand_ins.push(HandIn { name: name.clone(), files });
            } else if files.as_ref().is_ok_and(|files| !files.is_empty()) {
                skipped.push(format!("a second answer of {name}: the one in the problem's own folder is graded"));
            }
        }
    }
    for (hand_ins, challenge) in all.iter_mut().zip(challenges) {
        for files in hand_ins.iter_mut().flat_map(|hand_in| &mut hand_in.files) {
            *files = problems::without_starters(std::mem::take(files), challenge, languages);
        }
    }
    Ok((all, skipped))
}

fn candidates_in(
    paths: &[PathBuf],
    not_answers: &[PathBuf],
    languages: &Languages,
) -> Result<(Vec<HandIn>, Vec<String>), Diagnostic> {
    let not_answers: Vec<PathBuf> = not_answers.iter().flat_map(|path| path.canonicalize()).collect();
    let mut candidates = Vec::new();
    let mut skipped = Vec::new();
    let mut taken = HashSet::new();
    for given in paths {
        let unreadable = |error| Diagnostic::new(format!("cannot read {}: {error}", given.display()));
        let real = given.canonicalize().map_err(unreadable)?;
        for path in if real.is_dir() { files::sorted_entries(given).map_err(unreadable)? } else { vec![real.clone()] } {
            let file_name = files::name_of(&path);
            let (stem, extension) = file_name.rsplit_once('.').filter(|_| !path.is_dir()).unwrap_or((&file_name, ""));
            let is_document = !path.is_dir()
                && DOCUMENTS.contains(&&*stem.to_lowercase())
                && languages.by_extension(extension).is_none()
                && archive::stem(&file_name).is_none();
            if path.canonicalize().is_ok_and(|path| not_answers.contains(&path)) {
                continue;
            }
            if is_litter(&file_name) || is_document {
                skipped.push(format!("{}: it is not an answer", path.display()));
                continue;
            }
            let stem = archive::stem(&file_name).filter(|_| !path.is_dir()).unwrap_or(Style::from_stem(stem).0);
            let names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
            let name = names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            let read = project::files::read(&path, languages);
            skipped.extend(
                read.iter().flat_map(|(_, failures)| failures).map(|failure| format!("{}/{failure}", path.display())),
            );
            candidates.push(HandIn { name, files: read.map(|(files, _)| files) });
        }
    }
    Ok((candidates, skipped))
}
