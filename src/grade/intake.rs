//! Takes answers as they arrive: each file, folder or archive is one candidate. Nothing is unpacked to disk.

use super::archive::{self, MAX_BYTES};
use super::entry_point;
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::sandbox::File;
use crate::style::Style;
use crate::{files, units::MIB};
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 2000;
const MAX_NAME: usize = 1000;
/// What systems and tools leave anywhere.
const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
/// What tools leave in a project. A candidate may go by such a name.
const PRODUCTS: [&str; 6] = ["venv", "target", "site-packages", "htmlcov", "lcov-report", "CMakeFiles"];
/// A virtual environment has any name, and may share its folder with the answer.
const ENVIRONMENT_MARK: &str = "pyvenv.cfg";
const ENVIRONMENT_PARTS: [&str; 8] = ["bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share"];
const DOCUMENTS: [&str; 7] = ["readme", "license", "notes", "instructions", "grades", "anonymous-key", "index"];

pub struct Candidate {
    pub name: String,
    pub files: Result<Vec<File>, String>,
}

/// One candidate's files, within the limits.
#[derive(Default)]
pub struct CandidateFiles {
    files: Vec<File>,
    bytes: u64,
    /// The archive's own name, which the folder at its top may have too.
    wrapper: String,
    /// Those found in a folder, with their names there.
    archives: Vec<(PathBuf, String)>,
}

impl CandidateFiles {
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
        let is_wrapped = parts.len() > 1 && parts[0] == self.wrapper;
        if parts.is_empty() || parts[usize::from(is_wrapped)..].iter().any(|part| is_clutter(part)) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        self.bytes += content
            .take(MAX_BYTES - self.bytes + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("cannot read {name}: {error}"))? as u64;
        let name = parts.join("/");
        self.files.retain(|earlier| earlier.name != name);
        self.files.push(File { name, content: bytes.into() });
        self.check_limits()
    }

    fn check_limits(&self) -> Result<(), String> {
        if self.bytes > MAX_BYTES || self.files.len() + self.archives.len() > MAX_FILES {
            return Err(format!("it is past the limit of {MAX_FILES} files and {} MiB", MAX_BYTES / MIB));
        }
        Ok(())
    }

    fn unpack(&mut self, path: &Path) -> Result<(), String> {
        self.wrapper = archive::stem(&files::name_of(path)).unwrap_or_default().into();
        archive::unpack(path, &mut |name, content| self.add(name, content))?;
        let marked = self.files.iter().filter_map(|file| file.name.strip_suffix(ENVIRONMENT_MARK));
        let parts: Vec<String> =
            marked.flat_map(|folder| ENVIRONMENT_PARTS.map(|part| format!("{folder}{part}/"))).collect();
        self.files.retain(|file| !parts.iter().any(|part| file.name.starts_with(part)));
        Ok(())
    }

    /// Each archive of a folder becomes a folder of that name, unless its sources are all there already.
    /// One that cannot be read stays as an empty file. Gives why, for each such.
    fn open_archives(&mut self, languages: &Languages) -> Result<Vec<String>, String> {
        let is_source = |file: &&File| entry_point::identify(file, languages).is_some();
        let mut failures = Vec::new();
        for (path, name) in std::mem::take(&mut self.archives) {
            let mut inner = Self { bytes: self.bytes, ..Self::default() };
            let outcome = inner.unpack(&path);
            self.bytes = inner.bytes;
            let is_new = |file: &File| !self.files.iter().any(|known| known.content == file.content);
            let holds_more = |file: &File| archive::stem(&file.name).is_some() || (is_source(&file) && is_new(file));
            if let Err(reason) = outcome {
                failures.push(format!("{name}: {reason}"));
                self.files.push(File { name: name.clone(), content: [].into() });
            } else if inner.files.iter().any(holds_more) {
                let inside = |file: File| File { name: format!("{name}/{}", file.name), ..file };
                self.files.extend(inner.files.into_iter().map(inside));
            }
            self.check_limits().map_err(|reason| format!("with {name}, {reason}"))?;
        }
        let has_source = self.files.iter().any(|file| is_source(&file));
        if has_source || failures.is_empty() { Ok(failures) } else { Err(failures.swap_remove(0)) }
    }

    /// Links are never followed.
    fn add_path(&mut self, path: &Path, name: &str) -> Result<(), String> {
        let unreadable =
            |error: std::io::Error| format!("cannot read {}: {error}", if name.is_empty() { "it" } else { name });
        let kind = path.symlink_metadata().map_err(unreadable)?.file_type();
        if kind.is_dir() {
            let is_environment = path.join(ENVIRONMENT_MARK).exists();
            let is_own = |name: &str| !(is_clutter(name) || (is_environment && ENVIRONMENT_PARTS.contains(&name)));
            for inner in
                files::sorted_entries(path).map_err(unreadable)?.iter().filter(|inner| is_own(&files::name_of(inner)))
            {
                self.add_path(inner, format!("{name}/{}", files::name_of(inner)).trim_start_matches('/'))?;
            }
            Ok(())
        } else if !kind.is_file() {
            if name.is_empty() { Err("it is a link or a special file, which is never followed".into()) } else { Ok(()) }
        } else if archive::stem(name).is_some() {
            self.archives.push((path.into(), name.into()));
            self.check_limits()
        } else if archive::stem(&files::name_of(path)).is_some() {
            self.unpack(path)
        } else {
            self.add(
                &if name.is_empty() { files::name_of(path) } else { name.into() },
                std::fs::File::open(path).map_err(unreadable)?,
            )
        }
    }
}

fn is_clutter(name: &str) -> bool {
    is_litter(name) || PRODUCTS.contains(&name)
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || LITTER.contains(&name)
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
            let mut bundle = CandidateFiles::default();
            let failures = bundle.add_path(&path, "").and_then(|()| bundle.open_archives(languages));
            skipped.extend(failures.iter().flatten().map(|failure| format!("{}/{failure}", path.display())));
            candidates.push(Candidate { name, files: failures.map(|_| bundle.files) });
        }
    }
    Ok((candidates, skipped))
}
