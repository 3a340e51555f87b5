//! The git repository that a course lies in.

use crate::diagnostic::Diagnostic;
use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const LINK_MODE: &str = "120000";

/// The top of the repository, and the way from there to `folder`: empty, or a path that ends in a slash.
/// Needs neither git nor `folder` itself.
pub fn locate(folder: &Path) -> Option<(PathBuf, String)> {
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).ok()?;
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let below = folder.strip_prefix(top).ok()?.iter().map(|part| format!("{}/", part.display())).collect();
    Some((top.into(), below))
}

/// The way from the top of its repository to a course, or nothing outside one.
pub fn folder_of(course: &Path) -> String {
    locate(course).map(|(_, below)| below).unwrap_or_default()
}

pub fn run(folder: &Path, arguments: &[&str]) -> Result<String, Diagnostic> {
    Ok(String::from_utf8_lossy(&run_on(folder, arguments, Stdio::null())?).into_owned())
}

/// Writes the files and links under `folder` that are `wanted`, as a revision has them, with no filter or hook run.
pub fn extract(folder: &Path, revision: &str, wanted: impl Fn(&str) -> bool, to: &Path) -> Result<(), Diagnostic> {
    let listing = run(folder, &["ls-tree", "-r", "-z", revision])?;
    let lines = listing
        .split_terminator('\0')
        .filter(|line| line.starts_with("100") || line.starts_with(LINK_MODE))
        .filter_map(|line| line.split_once('\t'));
    let blobs: Vec<(&str, &str)> =
        lines.filter(|(_, path)| wanted(path) && !path.split('/').any(|part| part == "..")).collect();
    let failed = |error: std::io::Error| Diagnostic::new(format!("cannot write the earlier version: {error}"));
    let names: String =
        blobs.iter().filter_map(|(facts, _)| facts.rsplit(' ').next()).flat_map(|name| [name, "\n"]).collect();
    let mut list = tempfile::tempfile().map_err(failed)?;
    list.write_all(names.as_bytes()).and_then(|()| list.rewind()).map_err(failed)?;
    let contents = run_on(folder, &["cat-file", "--batch=%(objectsize)"], list.into())?;
    let mut rest = &contents[..];
    let mut links = Vec::new();
    for (facts, name) in blobs {
        let content =
            next_blob(&mut rest).ok_or_else(|| Diagnostic::new(format!("git has lost {name} of {revision}")))?;
        let path = to.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(to)).map_err(failed)?;
        if facts.starts_with(LINK_MODE) {
            links.push((OsStr::from_bytes(content), path));
        } else {
            std::fs::write(&path, content).map_err(failed)?;
        }
    }
    // Last, so that nothing is written through one.
    links.into_iter().try_for_each(|(target, path)| std::os::unix::fs::symlink(target, path)).map_err(failed)
}

/// The submodules under `folder` that a revision has, each with its commit.
pub fn submodules(folder: &Path, revision: &str) -> Result<Vec<(String, String)>, Diagnostic> {
    let listing = run(folder, &["ls-tree", "-r", "-z", revision])?;
    let parts = listing.split_terminator('\0').filter_map(|line| line.strip_prefix("160000 commit ")?.split_once('\t'));
    Ok(parts.map(|(commit, name)| (name.into(), commit.into())).collect())
}

/// Each is a line with its size, its bytes, and a newline.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let line = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
    let size: usize = str::from_utf8(line).ok()?.trim().parse().ok()?;
    Some(&rest.split_off(..=size)?[..size])
}

fn run_on(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, Diagnostic> {
    let done = Command::new("git")
        .args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(folder)
        .stdin(input)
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
    Ok(done.stdout)
}
