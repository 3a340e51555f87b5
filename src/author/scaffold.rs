//! The files of a new course and of a new challenge.

use crate::diagnostic::Diagnostic;
use crate::files;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static CHALLENGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/challenges");
static PITFALLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference/pitfalls");
static ROBOT_ROUTE: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference/robot-route");
static SUBMISSIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/submissions");

/// Paths relative to the course, and their contents.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn course() -> Files {
    let mut files: Files = vec![("underpar.toml".into(), include_bytes!("../../underpar.toml").into()), attributes()];
    for (name, folder) in [
        ("challenges", &CHALLENGES),
        ("submissions", &SUBMISSIONS),
        ("reference/pitfalls", &PITFALLS),
        ("reference/robot-route", &ROBOT_ROUTE),
    ] {
        add_folder(Path::new(name), folder, &mut files);
    }
    files
}

pub fn attributes() -> (PathBuf, Vec<u8>) {
    (".gitattributes".into(), include_bytes!("../../.gitattributes").into())
}

fn add_folder(base: &Path, folder: &Dir, files: &mut Files) {
    files.extend(folder.files().map(|file| (base.join(file.path()), file.contents().into())));
    folder.dirs().for_each(|inner| add_folder(base, inner, files));
}

pub fn challenge(id: &str) -> Result<Files, Diagnostic> {
    let is_plain = id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain || id.len() > 100 {
        return Err(Diagnostic::new(format!("`{id}` cannot be a challenge's id"))
            .help("use up to 100 letters, digits, `-` and `_`, as in `two-sum`"));
    }
    let text = include_str!("new-challenge.toml").replace("@ID@", id);
    Ok(vec![(format!("challenges/{id}.toml").into(), text.into())])
}

/// Writes all of the files, or none if one would replace something different.
pub fn write(root: &Path, mut files: Files) -> Result<(), Diagnostic> {
    for (name, content) in &mut files {
        match std::fs::read(root.join(&name)) {
            Ok(existing) if existing.windows(content.len().max(1)).any(|part| part == content) => *content = existing,
            // A repository usually has attributes of its own, and ours can follow them.
            Ok(existing) if name == Path::new(".gitattributes") => *content = [&existing[..], b"\n", content].concat(),
            _ if root.join(&name).symlink_metadata().is_ok() => {
                return Err(Diagnostic::new(format!("{} exists already", root.join(name).display()))
                    .help("nothing was written; choose another name"));
            }
            _ => {}
        }
    }
    for (name, content) in files {
        let path = root.join(name);
        files::write_atomically(&path, &content)
            .map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(())
}
