//! Takes answers as they arrive: each file, folder or archive is one candidate. Nothing is unpacked to disk.

use super::archive;
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::sandbox::File;
use crate::style::Style;
use crate::{files, units::MIB};
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 2000;
pub const MAX_BYTES: u64 = 64 * MIB;
const MAX_NAME: usize = 1000;
/// What tools leave in a project.
const CLUTTER: [&str; 8] =
    ["__MACOSX", "__pycache__", "node_modules", "venv", "target", "Thumbs.db", "desktop.ini", "site-packages"];
const DOCUMENTS: [&str; 7] = ["readme", "license", "notes", "instructions", "grades", "anonymous-key", "index"];

pub struct Candidate {
    pub name: String,
    pub files: Result<Vec<File>, String>,
}

/// One candidate's files, within the limits.
#[derive(Default)]
pub struct Bundle {
    files: Vec<File>,
    bytes: u64,
}

impl Bundle {
    /// Sizes are counted as the bytes come, since an archive's own figures may lie.
    pub fn add(&mut self, name: &str, content: impl Read) -> Result<(), String> {
        let name = name.replace('\\', "/");
        let parts: Vec<&str> = name.split('/').filter(|part| !part.is_empty() && *part != ".").collect();
        if name.starts_with('/')
            || parts.contains(&"..")
            || name.contains('\0')
            || name.len() > MAX_NAME
            || parts.iter().any(|part| part.len() > 255)
        {
            return Err(format!("it holds a file with an unsafe name, {}", crate::text::quote(name.as_bytes())));
        }
        if parts.is_empty() || parts.iter().any(|part| is_clutter(part)) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        self.bytes += content
            .take(MAX_BYTES - self.bytes + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("cannot read {name}: {error}"))? as u64;
        if self.bytes > MAX_BYTES || self.files.len() == MAX_FILES {
            return Err(format!("it is past the limit of {MAX_FILES} files and {} MiB", MAX_BYTES / MIB));
        }
        let name = parts.join("/");
        self.files.retain(|earlier| earlier.name != name);
        self.files.push(File { name, content: bytes.into() });
        Ok(())
    }

    /// Links are never followed. An archive in a folder is opened, one level deep.
    fn add_path(&mut self, path: &Path, name: &str) -> Result<(), String> {
        let unreadable =
            |error: std::io::Error| format!("cannot read {}: {error}", if name.is_empty() { "it" } else { name });
        let kind = path.symlink_metadata().map_err(unreadable)?.file_type();
        if kind.is_dir() {
            for inner in files::sorted_entries(path)
                .map_err(unreadable)?
                .iter()
                .filter(|inner| !is_clutter(&files::name_of(inner)))
            {
                self.add_path(inner, format!("{name}/{}", files::name_of(inner)).trim_start_matches('/'))?;
            }
            Ok(())
        } else if !kind.is_file() {
            if name.is_empty() { Err("it is a link or a special file, which is never followed".into()) } else { Ok(()) }
        } else if archive::stem(&files::name_of(path)).is_some() {
            archive::unpack(path, self)
        } else {
            self.add(
                &if name.is_empty() { files::name_of(path) } else { name.into() },
                std::fs::File::open(path).map_err(unreadable)?,
            )
        }
    }
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || CLUTTER.contains(&name)
}

/// The candidates, and a sentence for each thing that was passed over. `out` is where the grades go.
pub fn gather(
    paths: &[PathBuf],
    out: &Path,
    languages: &Languages,
) -> Result<(Vec<Candidate>, Vec<String>), Diagnostic> {
    let (mut candidates, mut skipped, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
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
            if is_clutter(&file_name)
                || is_document
                || path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path))
            {
                skipped.push(format!("{}: it is not an answer", path.display()));
                continue;
            }
            let stem = archive::stem(&file_name).filter(|_| !path.is_dir()).unwrap_or(Style::from_stem(stem).0);
            let names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
            let name = names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            let mut bundle = Bundle::default();
            candidates.push(Candidate { name, files: bundle.add_path(&path, "").map(|()| bundle.files) });
        }
    }
    Ok((candidates, skipped))
}
