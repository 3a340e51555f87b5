//! What has changed in a checkout since a git revision, and whose it is.

use super::git;
use crate::author::check::{Problem, ProblemKind};
use crate::challenge::{Challenge, Reference};
use crate::course::{Course, settings};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::language::Languages;
use crate::project::archive;
use crate::sandbox::resolve_links;
use crate::submission::Submission;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// An untracked file anywhere else is more likely a report or a cache than a part of the change.
const COURSE_PARTS: [&str; 4] = ["submissions", "challenges", "reference", settings::FILE_NAME];

pub struct Changes {
    /// The course's folder in the checkout.
    root: PathBuf,
    /// Changed, added, deleted or untracked, anywhere in the repository. Absolute.
    all: BTreeSet<PathBuf>,
    /// Those that are a part of the change, relative to the course.
    paths: BTreeSet<String>,
    /// The same for what is elsewhere in the repository.
    elsewhere: Vec<String>,
}

impl Changes {
    /// Since this branch left `revision`, so that what has happened there meanwhile is not laid at its door.
    pub fn since(revision: &str, course: &Path) -> Result<Self, Diagnostic> {
        let unknown = |_| {
            Diagnostic::new(format!("git knows no common history with `{revision}` in {}", course.display()))
                .help("in CI, fetch the whole history (fetch-depth: 0)")
        };
        let prefix = git::run(course, &["rev-parse", "--show-prefix"])?.trim_end_matches('\n').to_owned();
        let depth = prefix.matches('/').count();
        let top = course.ancestors().nth(depth).unwrap_or(course);
        let base = git::run(top, &["merge-base", "--end-of-options", revision, "HEAD"]).map_err(unknown)?;
        let changed =
            git::run(top, &["diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", base.trim(), "--"])?;
        let untracked = git::run(top, &["ls-files", "-z", "--others", "--exclude-standard"])?;
        let is_course_part =
            |path: &&str| COURSE_PARTS.iter().any(|part| Path::new(path).starts_with(format!("{prefix}{part}")));
        let (inside, elsewhere): (Vec<&str>, Vec<&str>) = changed
            .split_terminator('\0')
            .chain(untracked.split_terminator('\0').filter(is_course_part))
            .partition(|path| path.starts_with(&prefix));
        Ok(Self {
            root: course.into(),
            all: changed
                .split_terminator('\0')
                .chain(untracked.split_terminator('\0'))
                .map(|path| top.join(path))
                .collect(),
            paths: inside.iter().map(|path| path[prefix.len()..].into()).collect(),
            elsewhere: elsewhere.iter().map(|path| "../".repeat(depth) + path).collect(),
        })
    }

    /// Relative to the course. Deleted ones are among them.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.paths.iter()
    }

    /// Whether a file, anything in a folder, or a link or submodule on the way to it, has changed.
    pub fn touches(&self, path: impl AsRef<Path>) -> bool {
        let path = self.root.join(path);
        let (links, real) = resolve_links(&path).unwrap_or_else(|| (Vec::new(), files::without_parents(&path)));
        let is_changed = |step: &PathBuf| step.ancestors().any(|above| self.all.contains(above));
        links.iter().chain([&real]).any(is_changed) || self.under(&real).next().is_some()
    }

    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.all.range(folder.to_owned()..).take_while(move |path| path.starts_with(folder))
    }

    /// The settings, or a file that a language's table names. Every verdict may rest on those.
    pub fn touches_settings(&self, course: &Course) -> bool {
        let own = course.languages.all().filter(|language| !language.is_built_in);
        let mut named = own.flat_map(|language| language.named_paths(&course.root));
        self.touches(settings::FILE_NAME)
            || named.any(|path| self.touches(path.strip_prefix(&course.root).unwrap_or(&path)))
    }

    /// Its file, its data, or anything in the folder of a program that it uses.
    pub fn touches_challenge(&self, challenge: &Challenge) -> bool {
        let is_beside = |program: &&str| {
            let folder = self.root.join(program).with_file_name("");
            let files = files::sorted_entries(&folder).unwrap_or_default();
            self.under(&folder).any(|path| path.parent() == Some(&folder))
                || files.iter().any(|file| !file.is_dir() && self.touches(file))
        };
        let is_solver = |path: &String| path.starts_with("reference/") && path.ends_with(".rs");
        self.touches(format!("challenges/{}", challenge.id))
            || challenge.files.iter().any(|name| self.touches(name))
            || challenge.programs().iter().any(is_beside)
            || (matches!(challenge.reference, Some(Reference::Builtin(_))) && self.paths.iter().any(is_solver))
    }

    /// Whatever is not an entry of `author`'s, or without one, of the first author found.
    pub fn beyond_one_author(&self, author: Option<&str>, ids: &[String], languages: &Languages) -> Vec<Problem> {
        let author_of = |path: &'_ str| match path.split('/').collect::<Vec<_>>()[..] {
            ["submissions", id, ..] if !ids.iter().any(|known| known == id) => None,
            ["submissions", _, file] => archive::stem(file)
                .or_else(|| Some(Submission::identify(file, || b"#!".into(), languages)?.0))
                .map(String::from),
            ["submissions", _, folder, ..] => Some(folder.to_owned()),
            _ => None,
        };
        let author = author.map(String::from).or_else(|| self.paths.iter().find_map(|path| author_of(path)));
        let owned =
            self.paths.iter().map(|path| (path, author_of(path))).chain(self.elsewhere.iter().map(|path| (path, None)));
        let strays = owned.filter(|(_, owner)| owner.is_none() || *owner != author);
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
}
