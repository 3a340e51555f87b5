//! A challenge's files as one archive, named by a digest that can be checked against them at any time.

use std::collections::BTreeSet;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::{fs, fs::File};

pub struct ChallengeArchive {
    root: PathBuf,
    names: BTreeSet<String>,
    pub digest: String,
}

impl ChallengeArchive {
    pub fn new(root: &Path, names: BTreeSet<String>) -> io::Result<Self> {
        let mut whole = blake3::Hasher::new();
        for name in &names {
            let content = crate::files::digest_of(&root.join(name))?;
            whole.update(name.as_bytes()).update(&[0]).update(content.as_bytes());
        }
        Ok(Self { root: root.into(), names, digest: whole.finalize().to_hex().to_string() })
    }

    /// Whether the folder holds exactly the files that have this digest.
    pub fn is_in(folder: &Path, digest: &str) -> bool {
        let mut names = BTreeSet::new();
        list(folder, "", &mut names).and_then(|()| Self::new(folder, names)).is_ok_and(|found| found.digest == digest)
    }

    pub fn archive(&self) -> io::Result<File> {
        let mut builder = tar::Builder::new(io::BufWriter::new(tempfile::tempfile()?));
        builder.mode(tar::HeaderMode::Deterministic);
        self.names.iter().try_for_each(|name| builder.append_file(name, &mut File::open(self.root.join(name))?))?;
        let mut file = builder.into_inner()?.into_inner()?;
        file.rewind().map(|()| file)
    }

    /// Makes `folder` in one step, and only of what has this digest.
    pub fn unpack(mut archive: File, digest: &str, folder: &Path) -> io::Result<()> {
        let draft = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
        archive.rewind()?;
        tar::Archive::new(io::BufReader::new(archive)).unpack(draft.path())?;
        if !Self::is_in(draft.path(), digest) {
            return Err(io::Error::other("the challenge's files do not match their digest"));
        }
        // Another worker on this machine may have been quicker.
        if fs::rename(draft.path(), folder).is_err() && !Self::is_in(folder, digest) {
            fs::remove_dir_all(folder)?;
            fs::rename(draft.path(), folder)?;
        }
        Ok(())
    }
}

fn list(folder: &Path, prefix: &str, names: &mut BTreeSet<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{name}/"), names)?;
        } else {
            names.insert(name);
        }
    }
    Ok(())
}
