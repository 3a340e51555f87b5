//! Brings in other judges' problems. Each is put together in a course of its own, and moved into the
//! real one only once it loads, so that nothing is ever half-written.

pub mod cases;
pub mod kattis;

use crate::challenge::Challenge;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::{files, units::MIB};
use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const MAX_FILE: u64 = 512 * MIB;
const MAX_DEPTH: usize = 16;

pub struct Draft<'a> {
    target: &'a Course,
    folder: files::DraftFolder,
    replaces: bool,
    /// What is imported. No link may lead out of it.
    source: PathBuf,
    id: String,
    /// The challenge file.
    table: Table,
    pub notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(target: &'a Course, given: &Path, id: Option<&str>, replaces: bool) -> Result<Self, Diagnostic> {
        let source = given.canonicalize().map_err(|error| failed("read", given, error))?;
        if !source.is_dir() {
            return Err(Diagnostic::new(format!("{} is not a folder", given.display())).help("unpack it first"));
        }
        let id = id.map_or_else(|| files::name_of(&source), String::from);
        if id.is_empty() || id.starts_with(['.', '-']) || id.contains(['/', '\\']) || id.contains(char::is_control) {
            return Err(Diagnostic::new(format!("`{id}` cannot be a challenge's id")).help("name one with --id"));
        }
        if !replaces && (target.challenge_ids()?.contains(&id) || target.root.join("challenges").join(&id).exists()) {
            return Err(Diagnostic::new(format!("the challenge `{id}` exists already"))
                .help("--force replaces it, and --id takes another name"));
        }
        let folder =
            files::DraftFolder::new_in(&target.root).map_err(|error| failed("write in", &target.root, error))?;
        let table = Table::from_iter([
            ("format".into(), 1.into()),
            ("title".into(), id.as_str().into()),
            ("rank".into(), Value::Array(Vec::new())),
        ]);
        Ok(Self { target, folder, replaces, source, id, table, notes: Vec::new() })
    }

    fn exists(&self, name: &str) -> bool {
        self.source.join(name).exists()
    }

    fn real(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let real = self.source.join(name).canonicalize().map_err(|error| failed("read", Path::new(name), error))?;
        if real.starts_with(&self.source) {
            Ok(real)
        } else {
            Err(Diagnostic::new(format!("{name} is a link that leads out of the folder")))
        }
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        files::read_within(&self.real(name)?, MAX_FILE).map_err(|error| failed("read", Path::new(name), error))
    }

    /// The names of the files under a folder of the source, in the order of their names without extensions.
    fn walk(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        if folder.matches('/').count() > MAX_DEPTH {
            return Err(Diagnostic::new(format!("{folder} is too deep: do its links make a loop?")));
        }
        let mut entries = if self.exists(folder) {
            files::sorted_entries(&self.real(folder)?).map_err(|error| failed("read", Path::new(folder), error))?
        } else {
            Vec::new()
        };
        entries.retain(|path| !files::name_of(path).starts_with('.'));
        entries
            .sort_by_key(|path| if path.is_dir() { path.file_name() } else { path.file_stem() }.map(ToOwned::to_owned));
        let under = |path: &PathBuf| {
            let name = format!("{folder}/{}", files::name_of(path)).trim_start_matches('/').to_owned();
            if path.is_dir() { self.walk(&name) } else { Ok(vec![name]) }
        };
        Ok(entries.iter().map(under).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// `name` is relative to the course, and is given back.
    fn write(&self, name: String, content: &[u8]) -> Result<String, Diagnostic> {
        let path = self.folder.path().join(&name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, content))
            .map_err(|error| failed("write", &path, error))?;
        Ok(name)
    }

    fn write_data(&self, name: &str, content: &[u8]) -> Result<Value, Diagnostic> {
        self.write(format!("challenges/{}/{name}", self.id), content).map(Value::from)
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.table.insert(key.into(), value.into());
    }

    /// The draft as a course, with the challenge as it now stands.
    pub fn course(&self) -> Result<Course, Diagnostic> {
        let text = toml::to_string(&self.table).map_err(|error| Diagnostic::new(error.to_string()))?;
        self.write(format!("challenges/{}.toml", self.id), text.as_bytes())?;
        let mut course = self.target.rooted_at(self.folder.path());
        course.settings.layout = None;
        Ok(course)
    }

    /// The challenge's file moves last. Submissions join those that are there.
    pub fn commit(self) -> Result<Challenge, Diagnostic> {
        let staged = self.course()?;
        let id = &self.id;
        let challenge = staged.challenge(id)?;
        let mut names: Vec<String> =
            staged.entries(&challenge).submissions.into_iter().map(|submission| submission.path).collect();
        names.extend([format!("challenges/{id}"), format!("challenges/{id}.toml")]);
        if let Some(taken) = names.iter().find(|name| !self.replaces && self.target.root.join(name).exists()) {
            return Err(Diagnostic::new(format!("{taken} exists already")).help("--force replaces it"));
        }
        for (number, name) in names.iter().enumerate() {
            let from = staged.root.join(name);
            let to = self.target.root.join(name);
            let make_room = || {
                if to.is_dir() {
                    fs::rename(&to, staged.root.join(format!("replaced-{number}")))
                } else {
                    fs::create_dir_all(to.parent().unwrap_or(&to))
                }
            };
            make_room().and_then(|()| fs::rename(from, &to)).map_err(|error| failed("write", &to, error))?;
        }
        Ok(challenge)
    }
}

fn failed(verb: &str, path: &Path, error: std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {verb} {}: {error}", path.display()))
}

fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Value {
    Value::Table(entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
}
