//! What has changed in a checkout since a git revision, and whose it is.

use crate::author::check::{Kind, Problem};
use crate::challenge::{Challenge, Reference};
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::submission::Submission;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Changes {
    /// Relative to the course: changed, added, deleted or untracked.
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
        let prefix = git(course, &["rev-parse", "--show-prefix"])?.trim_end_matches('\n').to_owned();
        let base = git(course, &["merge-base", "--end-of-options", revision, "HEAD"]).map_err(unknown)?;
        let changed = git(
            course,
            &["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff", base.trim(), "--"],
        )?;
        let untracked = git(
            course,
            &[
                "ls-files",
                "-z",
                "--others",
                "--exclude-standard",
                "--full-name",
                "--",
                "submissions",
                "challenges",
                "reference",
                "underpar.toml",
            ],
        )?;
        let (inside, elsewhere): (Vec<&str>, Vec<&str>) = changed
            .split('\0')
            .chain(untracked.split('\0'))
            .filter(|path| !path.is_empty())
            .partition(|path| path.starts_with(&prefix));
        Ok(Self {
            paths: inside.iter().map(|path| path[prefix.len()..].into()).collect(),
            elsewhere: elsewhere.into_iter().map(String::from).collect(),
        })
    }

    pub fn touches(&self, submission: &Submission, course: &Path) -> bool {
        // What a link points to is what is judged.
        let target = course.join(&submission.path).canonicalize().ok();
        self.paths.contains(&submission.path)
            || target.is_some_and(|target| {
                target.strip_prefix(course).is_ok_and(|target| self.paths.contains(&*target.to_string_lossy()))
            })
    }

    /// Its file, its data, the settings, or anything in the folder of a program that it uses.
    pub fn touches_challenge(&self, challenge: &Challenge) -> bool {
        let own = format!("challenges/{}", challenge.id);
        let (programs, data) = (challenge.programs(), challenge.case_files());
        let is_built_in = matches!(challenge.reference, Some(Reference::Builtin(_)));
        self.paths.iter().any(|path| {
            let is_own =
                path.strip_prefix(&own).is_some_and(|rest| rest.starts_with('/') || rest.eq_ignore_ascii_case(".toml"));
            let is_beside = |program: &&str| Path::new(program).parent() == Path::new(path).parent();
            let is_solver = is_built_in && path.starts_with("reference/") && path.ends_with(".rs");
            is_own
                || is_solver
                || path == "underpar.toml"
                || data.contains(&path.as_str())
                || programs.iter().any(is_beside)
        })
    }

    /// Whatever is not an entry of `author`'s, or without one, of the first author found.
    pub fn beyond_one_author(&self, author: Option<&str>, ids: &[String], languages: &Languages) -> Vec<Problem> {
        let author_of = |path: &'_ str| match path.split('/').collect::<Vec<_>>()[..] {
            ["submissions", id, ..] if !ids.iter().any(|known| known == id) => None,
            ["submissions", _, file] => Some(Submission::identify(file, || b"#!".into(), languages)?.0.to_owned()),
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
                kind: Kind::OutsideAuthor,
                challenge: String::new(),
                path: path.clone(),
                message: format!("a change may touch only one author's entries, and {whose}"),
            }
        };
        strays.map(problem).collect()
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, Diagnostic> {
    let done = Command::new("git")
        .args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output();
    let done = done.map_err(|error| Diagnostic::new(format!("--since needs git: {error}")))?;
    if !done.status.success() {
        return Err(Diagnostic::new(format!(
            "git {} failed in {}\n{}",
            arguments[0],
            folder.display(),
            String::from_utf8_lossy(&done.stderr)
        )));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}
