//! Takes answers as they arrive: each file, folder or archive is one candidate.

use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::project::{self, archive, files::is_litter};
use crate::{files, sandbox::File, style::Style};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const DOCUMENTS: [&str; 7] = ["readme", "license", "notes", "instructions", "grades", "anonymous-key", "index"];

pub struct Candidate {
    pub name: String,
    pub files: Result<Vec<File>, String>,
}

/// The candidates, and a sentence for each thing that was passed over. `out` is where the grades go.
pub fn gather(
    paths: &[PathBuf],
    out: &Path,
    languages: &Languages,
) -> Result<(Vec<Candidate>, Vec<String>), Diagnostic> {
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
            if is_litter(&file_name)
                || is_document
                || path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path))
            {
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
            candidates.push(Candidate { name, files: read.map(|(files, _)| files) });
        }
    }
    Ok((candidates, skipped))
}
