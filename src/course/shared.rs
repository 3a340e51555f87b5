//! What a submission gets of its repository: the `shared` files, its input, and the helpers beside it. Never an answer.

use super::layout::Layout;
use super::{Course, FileId, settings};
use crate::challenge::Challenge;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::project::files::is_litter;
use crate::sandbox::File;
use crate::submission::{Defect, Submission, Surroundings};
use crate::units::{MIB, show_size};
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 * MIB;
const MAX_FILES: usize = 5000;
/// Of sources that are in no language of their own.
const HEADER_EXTENSIONS: [&str; 5] = ["h", "hh", "hpp", "inc", "pm"];

fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

impl Course {
    /// Read once, so that every submission gets the same.
    pub fn shared_files(&self) -> Result<&[File], Diagnostic> {
        let read = || {
            let mut room = MAX_BYTES;
            let mut files = Vec::new();
            for path in self.shared_paths(&self.shared_root) {
                files.extend(self.read_for_entries(&self.shared_root, &path, &mut room)?);
                if files.len() > MAX_FILES {
                    return Err(Diagnostic::new(format!("`shared` holds more than {MAX_FILES} files")));
                }
            }
            Ok(files)
        };
        self.found.shared.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    /// Every file under `shared` in a checkout, with those that are withheld.
    pub fn shared_paths(&self, root: &Path) -> Vec<PathBuf> {
        let inside = |top: PathBuf| if files::is_in_plain_sight(&top, root) { files::walk(&top) } else { Vec::new() };
        self.settings.shared.iter().flat_map(|name| inside(root.join(name))).collect()
    }

    /// Whether a path from the course would be among the shared files, for all that its name says.
    pub fn is_shared(&self, name: &str) -> bool {
        self.settings.shared.iter().any(|top| Path::new(name).starts_with(top)) && !self.is_withheld(name)
    }

    fn is_withheld(&self, name: &str) -> bool {
        let is_the_judges =
            ["challenges", "reference", settings::FILE_NAME].iter().any(|own| Path::new(name).starts_with(own));
        let is_an_entry = self.layout_of_entries().is_none() && name.starts_with("submissions/");
        is_the_judges
            || is_an_entry
            || name.split('/').any(|part| is_litter(part) && part != "node_modules")
            || self.layout().is_some_and(|layout| layout.is_data(name))
    }

    /// What any challenge names, in each checkout.
    fn withheld_files(&self) -> Result<&HashSet<FileId>, Diagnostic> {
        let find = || {
            let mut names = Vec::new();
            for challenge in self.challenges()? {
                names.extend(challenge?.files);
            }
            let roots = [&self.root, &self.entries_root];
            Ok(roots.iter().flat_map(|root| names.iter().filter_map(|name| file_id(&root.join(name)))).collect())
        };
        self.found.withheld.get_or_init(find).as_ref().map_err(Clone::clone)
    }

    /// `None` if it is withheld.
    fn read_for_entries(&self, root: &Path, path: &Path, room: &mut u64) -> Result<Option<File>, Diagnostic> {
        let name_of = |path: &Path| {
            Some(path.strip_prefix(root).ok()?.to_str()?.to_owned()).filter(|name| !self.is_withheld(name))
        };
        let real = path.canonicalize().ok().filter(|real| real.is_file()).and_then(|real| name_of(&real));
        match real.and(name_of(path)).zip(file_id(path)) {
            Some((name, id)) if !self.withheld_files()?.contains(&id) => read(name, path, room).map(Some),
            _ => Ok(None),
        }
    }

    pub fn surround(&self, challenge: &Challenge, submission: Submission) -> Submission {
        match self.surroundings(challenge, &submission) {
            Ok(surroundings) => Submission { surroundings, ..submission },
            Err(mistake) => Submission { defect: Some(Defect::Unreadable(mistake.message().into())), ..submission },
        }
    }

    fn surroundings(&self, challenge: &Challenge, submission: &Submission) -> Result<Surroundings, Diagnostic> {
        let mut files = self.shared_files()?.to_vec();
        let mut shared = self.settings.shared.clone();
        let own_folder = &submission.path[..submission.path.rfind('/').map_or(0, |at| at + 1)];
        if self.layout_of_entries().is_none_or(|layout| layout.place_of_entry(&submission.path).is_none()) {
            // An author chooses the names of their folders, which must carry no free bytes.
            let depth = own_folder
                .strip_prefix(&format!("submissions/{}/", challenge.id))
                .map_or(0, |inner| inner.matches('/').count());
            return Ok(Surroundings {
                folder: format!("submissions/{}/{}", challenge.id, "author/".repeat(depth)),
                files,
                shared,
            });
        }
        let mut room = MAX_BYTES;
        for path in files::sorted_entries(&self.entries_root.join(own_folder)).unwrap_or_default() {
            let name = format!("{own_folder}{}", files::name_of(&path));
            if self.is_helper_of(submission, &name) {
                files.extend(self.read_for_entries(&self.entries_root, &path, &mut room)?);
            }
        }
        // A problem's one input, whose path is its case's name, is no secret from a solution, which often opens it.
        let cases = challenge
            .cases
            .iter()
            .skip(challenge.listed_cases)
            .chain(challenge.own_cases.get(&submission.author).into_iter().flatten());
        for case in cases.filter(|case| self.layout().is_some_and(|layout| layout.is_data(&case.name))) {
            let content = case.input.read_if_within(MAX_BYTES).filter(|content| !content.is_empty());
            files.extend(content.map(|content| File { name: case.name.clone(), content: (*content).into() }));
            shared.push(case.name.clone());
        }
        Ok(Surroundings { folder: own_folder.into(), files, shared })
    }

    /// Whether a path from the course is of a source that the submission could include or import from its own folder.
    pub fn is_helper_of(&self, submission: &Submission, name: &str) -> bool {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_a_module = |layout: &Layout| {
            layout.place_of_entry(name).is_none() && submission.language.extensions.iter().any(|own| own == extension)
        };
        Path::new(name).parent() == Path::new(&submission.path).parent()
            && self.layout_of_entries().is_some_and(|layout| self.is_header(extension) || is_a_module(layout))
    }

    pub(super) fn is_header(&self, extension: &str) -> bool {
        HEADER_EXTENSIONS.contains(&extension) && self.languages.by_extension(extension).is_none()
    }
}

fn read(name: String, path: &Path, room: &mut u64) -> Result<File, Diagnostic> {
    let content = files::read_within(path, *room).map_err(|error| match error.kind() {
        std::io::ErrorKind::FileTooLarge => {
            Diagnostic::new(format!("with {name}, the shared files are past their limit of {}", show_size(MAX_BYTES)))
        }
        _ => Diagnostic::new(format!("cannot read {name}: {error}")),
    })?;
    *room -= content.len() as u64;
    Ok(File { name, content: content.into() })
}
