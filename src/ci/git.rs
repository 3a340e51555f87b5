//! The git repository that a course lies in.

use crate::diagnostic::Diagnostic;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
