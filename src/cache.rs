//! Results worth keeping between runs: toolchain probes, builds and reference answers.
//!
//! Nothing depends on it: a damaged entry is a miss, and an unwritable folder keeps entries in memory.

use crate::files::make_private;
use crate::sync::lock;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

pub const BUILDS: &str = "builds";
const MAX_KEPT_BUILDS: u64 = 2 << 30;
const MAX_UNWRITTEN: usize = 256 << 20;

pub struct Cache {
    folder: Option<PathBuf>,
    unwritten: Mutex<HashMap<Key, Vec<u8>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    shelf: &'static str,
    digest: blake3::Hash,
}

impl Key {
    /// `inputs` is everything that the entry depends on.
    pub fn new(shelf: &'static str, inputs: &impl Serialize) -> Self {
        Self { shelf, digest: digest(&(env!("CARGO_PKG_VERSION"), inputs)) }
    }
}

pub fn digest(value: &impl Serialize) -> blake3::Hash {
    blake3::hash(&postcard::to_stdvec(value).expect("keys are plain data"))
}

impl Cache {
    pub fn for_user() -> Self {
        let named = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let base = named("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let folder = named("UNDERPAR_CACHE").or_else(|| Some(base?.join("underpar")));
        Self { folder: folder.and_then(|folder| std::path::absolute(folder).ok()), unwritten: Mutex::default() }
    }

    /// Makes the folder if need be. `None` if that cannot be done.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref().filter(|folder| make_private(folder).is_ok())
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let held = lock(&self.unwritten).get(&key).cloned();
        let entry = held.or_else(|| fs::read(self.path(key)?).ok())?;
        let (checksum, body) = entry.split_first_chunk()?;
        (blake3::hash(body) == *checksum).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn put(&self, key: Key, value: &impl Serialize) {
        let Ok(body) = postcard::to_stdvec(value) else { return };
        let entry = [blake3::hash(&body).as_bytes(), &body[..]].concat();
        if self.path(key).is_none_or(|path| store(&path, &entry).is_err()) {
            let mut unwritten = lock(&self.unwritten);
            if unwritten.values().map(Vec::len).sum::<usize>() > MAX_UNWRITTEN {
                unwritten.clear();
            }
            unwritten.insert(key, entry);
        }
    }

    /// For a process that builds strangers' programs for days: drops the oldest builds past a size.
    pub fn trim_builds(&self) {
        let listing = self.folder.iter().flat_map(|folder| fs::read_dir(folder.join(BUILDS))).flatten().flatten();
        let mut entries: Vec<_> = listing.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        entries.sort_by_key(|(found, _)| std::cmp::Reverse(found.modified().ok()));
        let mut total = 0;
        for (found, path) in entries {
            total += found.len();
            if total > MAX_KEPT_BUILDS {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn path(&self, key: Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(key.shelf).join(key.digest.to_hex().as_str()))
    }
}

/// No fsync: the checksum catches what a crash leaves behind.
fn store(path: &Path, entry: &[u8]) -> io::Result<()> {
    let shelf = path.parent().unwrap_or(path);
    make_private(shelf)?;
    let mut draft = tempfile::NamedTempFile::new_in(shelf)?;
    draft.write_all(entry)?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}
