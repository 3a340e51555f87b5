//! A course: a folder of challenges, submissions, references and settings.

pub mod contest;
mod entries;
mod needed_files;
mod programs;
pub mod settings;

use crate::challenge::{self, Challenge};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::language::Languages;
use crate::toml_file::TomlFile;
use std::path::{Path, PathBuf};

pub use entries::Entries;
pub use settings::Settings;

#[derive(Clone)]
pub struct Course {
    pub root: PathBuf,
    /// The folder that holds submissions/: the root, or another checkout.
    pub entries_root: PathBuf,
    pub settings: Settings,
    pub languages: Languages,
}

impl Course {
    /// The course that `start` is in.
    pub fn find(start: &Path) -> Result<Self, Diagnostic> {
        Self::at(&Self::root_above(start)?)
    }

    pub fn root_above(start: &Path) -> Result<PathBuf, Diagnostic> {
        let start = start
            .canonicalize()
            .map_err(|error| Diagnostic::new(format!("cannot open {}: {error}", start.display())))?;
        let root = start.ancestors().find(|folder| folder.join("challenges").is_dir()).ok_or_else(|| {
            Diagnostic::new(format!(
                "there is no course here: no challenges/ folder in {} or above it",
                start.display()
            ))
            .help("name one with `-C DIR`, or make one: `underpar init DIR` with the shipped puzzles, `mkdir challenges` without")
        })?;
        Ok(root.into())
    }

    pub fn at(root: &Path) -> Result<Self, Diagnostic> {
        let path = root.join(settings::FILE_NAME);
        let file = path.exists().then(|| TomlFile::read(&path, settings::FILE_NAME)).transpose()?;
        let settings = file.as_ref().map_or(Ok(Settings::default()), Settings::parse)?;
        Ok(Self {
            root: root.into(),
            entries_root: root.into(),
            settings,
            languages: Languages::load(file.as_ref().map(|file| (file, root)))?,
        })
    }

    /// Nothing but its submissions is ever read from `checkout`, which is not trusted.
    pub fn with_submissions_from(self, checkout: &Path) -> Result<Self, Diagnostic> {
        let entries_root = checkout
            .canonicalize()
            .map_err(|error| Diagnostic::new(format!("cannot open {}: {error}", checkout.display())))?;
        if !entries_root.join("submissions").symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Err(Diagnostic::new(format!(
                "{} has no submissions/ folder, or has a link in its place",
                checkout.display()
            )));
        }
        Ok(Self { entries_root, ..self })
    }

    /// The same settings and languages, over other files.
    pub fn rooted_at(&self, root: &Path) -> Self {
        Self {
            root: root.into(),
            entries_root: root.into(),
            settings: self.settings.clone(),
            languages: self.languages.clone(),
        }
    }

    fn challenge_files(&self) -> Result<Vec<(String, String)>, Diagnostic> {
        let paths = files::sorted_entries(&self.root.join("challenges"))
            .map_err(|error| Diagnostic::new(format!("cannot read challenges/: {error}")))?;
        let names = paths
            .iter()
            .filter(|path| !path.is_dir())
            .map(|path| files::name_of(path))
            .filter(|name| !name.starts_with('.'));
        let with_id = |name: String| {
            let (id, _) = name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("toml"))?;
            Some((id.to_owned(), format!("challenges/{name}")))
        };
        let mut found: Vec<_> = names.filter_map(with_id).collect();
        found.sort();
        Ok(found)
    }

    pub fn challenge_ids(&self) -> Result<Vec<String>, Diagnostic> {
        Ok(self.challenge_files()?.into_iter().map(|(id, _)| id).collect())
    }

    /// `wanted` is an id, or a path that a shell has completed to the challenge or its submissions.
    pub fn challenge_file(&self, wanted: &str) -> Result<(String, TomlFile), Diagnostic> {
        // Listing the folder for each of many challenges would take quadratic time.
        let usual = format!("challenges/{wanted}.toml");
        if !wanted.contains('/') && !wanted.starts_with('.') && !wanted.is_empty() && self.root.join(&usual).is_file() {
            return Ok((wanted.into(), TomlFile::read(&self.root.join(&usual), &usual)?));
        }
        let known = self.challenge_files()?;
        let last = files::name_of(Path::new(wanted));
        let Some((id, name)) =
            known.iter().find(|(id, name)| *id == last || name.strip_prefix("challenges/") == Some(&last))
        else {
            let mistake = Diagnostic::new(format!("there is no challenge `{wanted}`"))
                .suggest(&last, known.iter().map(|(id, _)| id.as_str()));
            let owner = known.iter().find(|(id, _)| wanted.contains(&format!("submissions/{id}/")));
            return Err(owner
                .into_iter()
                .fold(mistake, |mistake, (id, _)| mistake.help(format!("name the challenge first: `{id} {wanted}`"))));
        };
        Ok((id.clone(), TomlFile::read(&self.root.join(name), name)?))
    }

    /// Every challenge, or what is wrong with it.
    pub fn challenges(&self) -> Result<Vec<Result<Challenge, Diagnostic>>, Diagnostic> {
        let load =
            |(id, name): (String, String)| self.load_challenge(&id, &TomlFile::read(&self.root.join(&name), &name)?);
        Ok(self.challenge_files()?.into_iter().map(load).collect())
    }

    pub fn challenge(&self, wanted: &str) -> Result<Challenge, Diagnostic> {
        let (id, file) = self.challenge_file(wanted)?;
        self.load_challenge(&id, &file)
    }

    pub fn load_challenge(&self, id: &str, file: &TomlFile) -> Result<Challenge, Diagnostic> {
        challenge::load(file, id, &self.root, &self.languages)
    }

    /// The folders that no submission may see, wherever links have put them.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let own = ["", "challenges", "submissions", "reference"].map(|name| self.root.join(name));
        own.into_iter().chain([self.entries_root.clone()]).collect()
    }
}

fn unknown_language(name: &str) -> Diagnostic {
    Diagnostic::new(format!("{name} is in no known language, and is neither an executable nor a `#!` script"))
        .help("`underpar doctor` lists the extensions, and underpar.toml can add more")
}
