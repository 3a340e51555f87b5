//! Finds the submissions to a challenge.

use super::{Course, unknown_language};
use crate::challenge::Challenge;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::project::{self, archive, outputs};
use crate::sandbox::File;
use crate::submission::Submission;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Entries {
    pub submissions: Vec<Submission>,
    /// A sentence for each file that was passed over.
    pub skipped: Vec<String>,
}

impl Course {
    pub fn entries(&self, challenge: &Challenge) -> Entries {
        let id = &challenge.id;
        let mut entries = Entries::default();
        let all = self.entries_root.join("submissions");
        // The fence is not resolved further: a link in place of a challenge's folder is still fenced.
        let fence = all.canonicalize().unwrap_or(all.clone());
        match all.join(id).canonicalize() {
            Ok(real) if !real.starts_with(&fence) => {
                entries.skipped.push(format!("submissions/{id}: it is a link that leads out of the folder"))
            }
            _ => self.gather(challenge, &all.join(id), &fence, None, &mut entries),
        }
        entries
    }

    /// Files and folders named on the command line. A named file must be a program.
    pub fn entries_at(&self, challenge: &Challenge, paths: &[PathBuf]) -> Result<Entries, Diagnostic> {
        let mut entries = Entries::default();
        let own_folder = self.root.join("submissions").join(&challenge.id);
        for given in paths {
            let places = [given.clone(), self.root.join(given), own_folder.join(given)];
            let path = places
                .iter()
                .find(|place| place.exists())
                .ok_or_else(|| Diagnostic::new(format!("{} does not exist", given.display())))?;
            let folder = if path.is_dir() { Some(&**path) } else { path.parent() };
            let folder = Path::new(".").join(folder.unwrap_or(Path::new(""))).canonicalize().unwrap_or_default();
            let author = folder
                .strip_prefix(&own_folder)
                .ok()
                .and_then(|inside| inside.iter().next())
                .map(|name| name.to_string_lossy());
            let is_in_course = folder.starts_with(&self.root);
            let as_shown = if is_in_course && path.is_dir() { &folder } else { path };
            if let Some(project) =
                self.project(challenge, as_shown, author.as_deref()).filter(|_| !path.is_dir() || folder != own_folder)
            {
                entries
                    .submissions
                    .push(project.map_err(|reason| Diagnostic::new(format!("{}: {reason}", given.display())))?);
            } else if path.is_dir() {
                self.gather(challenge, as_shown, &folder, author.as_deref(), &mut entries);
            } else if path.is_file() {
                let shown = self.show(&if is_in_course {
                    folder.join(path.file_name().unwrap_or_default())
                } else {
                    path.clone()
                });
                entries.submissions.push(
                    Submission::read(
                        path,
                        shown.clone(),
                        author.as_deref(),
                        challenge.signature.is_some(),
                        &self.languages,
                    )
                    .ok_or_else(|| unknown_language(&shown))?,
                );
            } else {
                return Err(Diagnostic::new(format!("{} is not a regular file", given.display())));
            }
        }
        let mut seen = std::collections::HashSet::new();
        entries.submissions.retain(|submission| seen.insert(submission.path.clone()));
        Ok(entries)
    }

    /// What lies in submissions/ and belongs to no challenge, and what only looks like a challenge. `ids` are sorted.
    pub fn strays(&self, ids: &[String]) -> Vec<String> {
        let paths = files::sorted_entries(&self.entries_root.join("submissions")).unwrap_or_default();
        let strays = paths.iter().filter(|path| ids.binary_search(&files::name_of(path)).is_err() && !is_for_git(path));
        let strays = strays.map(|path| format!("{}: there is no challenge of that name", self.show(path)));
        let challenges = files::sorted_entries(&self.root.join("challenges")).unwrap_or_default();
        let misnamed = challenges.iter().filter(|path| files::name_of(path).to_lowercase().ends_with(".toml.txt"));
        strays.chain(misnamed.map(|path| format!("{}: a challenge's name ends in .toml", self.show(path)))).collect()
    }

    fn gather(&self, challenge: &Challenge, folder: &Path, fence: &Path, author: Option<&str>, entries: &mut Entries) {
        let paths = match files::sorted_entries(folder) {
            Ok(paths) => paths,
            Err(error) => return entries.skipped.push(format!("{}: {error}", self.show(folder))),
        };
        for path in paths.iter().filter(|path| !is_for_git(path)) {
            let name = files::name_of(path);
            let shown = self.show(path);
            let reason =
                if name.starts_with('.') || name.ends_with('~') || ["__pycache__", "__MACOSX"].contains(&&*name) {
                    "it is a hidden, backup or cache file"
                } else if path.is_symlink() && !path.exists() {
                    "it is a broken link"
                } else if !path.canonicalize().is_ok_and(|real| real.starts_with(fence)) {
                    "it is a link that leads out of the folder"
                } else if let Some(project) = self.project(challenge, path, author) {
                    project.map_or_else(
                        |reason| entries.skipped.push(format!("{shown}: {reason}")),
                        |project| entries.submissions.push(project),
                    );
                    continue;
                } else if path.is_dir() && !path.is_symlink() {
                    self.gather(challenge, path, fence, author.or(Some(&name)), entries);
                    continue;
                } else if !path.is_file() {
                    "it is not a regular file"
                } else if let Some(submission) =
                    Submission::read(path, shown.clone(), author, challenge.signature.is_some(), &self.languages)
                {
                    entries.submissions.push(submission);
                    continue;
                } else {
                    "it is in no known language"
                };
            entries.skipped.push(format!("{shown}: {reason}"));
        }
    }

    /// `None` for a plain file, and for a folder whose files are entries of their own.
    fn project(&self, challenge: &Challenge, path: &Path, author: Option<&str>) -> Option<Result<Submission, String>> {
        let shown = self.show(path).trim_end_matches('/').to_owned();
        let name = files::name_of(&path.canonicalize().ok()?);
        if challenge.is_output_only
            && !(path.is_file() && self.languages.by_extension(name.rsplit('.').next()?).is_some())
        {
            return self.outputs(
                challenge,
                path,
                shown,
                author.unwrap_or(
                    archive::stem(&name)
                        .unwrap_or(name.rsplit_once('.').filter(|_| path.is_file()).map_or(&name, |(stem, _)| stem)),
                ),
            );
        }
        let stem = archive::stem(&name)
            .filter(|_| path.is_file() && Submission::identify(&name, Vec::new, &self.languages).is_none());
        let is_folder = path.is_dir() && !path.is_symlink();
        let is_named = is_folder && challenge.expect.contains_key(challenge.name_of(&shown));
        if stem.is_none()
            && !is_named
            && !(is_folder && project::is_marked(path, &challenge.project) && !challenge.names_a_file_in(&shown))
        {
            return None;
        }
        let author = author.or(stem).unwrap_or(&name);
        let answer = project::files::read(path, &self.languages)
            .and_then(|(files, _)| project::assemble(author, &files, challenge.terms(&self.languages)));
        (!is_folder || is_named || answer.as_ref().is_ok_and(|answer| !answer.is_plain_folder))
            .then(|| answer.map(|answer| Submission { path: shown, ..answer.submission }))
    }

    /// A folder is one answer if a file in it is named after a case.
    fn outputs(
        &self,
        challenge: &Challenge,
        path: &Path,
        shown: String,
        author: &str,
    ) -> Option<Result<Submission, String>> {
        if path.is_file() {
            let content = files::read_within(path, archive::MAX_BYTES).map_err(|error| error.to_string());
            let file = content.map(|content| File { name: String::new(), content: content.into() });
            return Some(file.map(|file| outputs::submission(shown, author, vec![file], false)));
        }
        let is_for_a_case = |file: &PathBuf| {
            let inner = file.strip_prefix(path).unwrap_or(file).to_string_lossy();
            challenge.cases.iter().any(|case| outputs::is_for(&inner, &case.name))
        };
        let read = || {
            project::files::read(path, &self.languages)
                .map(|(files, _)| outputs::submission(shown, author, files, true))
        };
        (path.is_dir() && !path.is_symlink() && files::walk(path).iter().any(is_for_a_case)).then(read)
    }

    fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.entries_root)
            .or(path.strip_prefix(&self.root))
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned()
    }
}

fn is_for_git(path: &Path) -> bool {
    [".gitattributes", ".gitignore", ".gitkeep"].contains(&&*files::name_of(path))
}
