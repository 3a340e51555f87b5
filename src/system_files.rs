//! Keeps a cached value only for as long as the files of this machine that it came from are unchanged.
//!
//! A result also rests on installed packages, headers and system programs, and there are too many of those to look at
//! them all. So the sandbox reports each path that a program looked up, and those are stored with the value.

use crate::cache::{self, Cache, Key};
use crate::{files, sync::lock, units::MIB};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

/// A file up to this size is also known by its content, since each CI run installs it with a new date.
const MAX_HASHED: u64 = 4 * MIB;
/// A list that was found unchanged is believed for this long.
const RECHECK_AFTER: Duration = Duration::from_secs(2);

/// What was at each path.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fingerprints(BTreeMap<OsString, Fingerprint>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Fingerprint {
    Missing,
    /// With a digest of the names in it.
    Folder {
        modified: Option<SystemTime>,
        names: blake3::Hash,
    },
    File {
        size: u64,
        modified: Option<SystemTime>,
        content: Option<blake3::Hash>,
    },
    /// It matches nothing.
    Unknown,
}

#[derive(Default)]
pub struct SystemFiles {
    /// All that this process has relied on, by running programs or through the cache.
    used: Mutex<Fingerprints>,
    /// The stored lists that were just found unchanged, and when.
    checked: Mutex<HashMap<Key, (Arc<Fingerprints>, Instant)>>,
}

impl Fingerprints {
    /// Where both have a path, `earlier` counts, so that a change in between is noticed.
    pub fn with(&self, earlier: &Self) -> Self {
        let mut all = self.clone();
        all.0.extend(earlier.0.clone());
        all
    }
}

impl Fingerprint {
    /// `earlier` spares reading a file or a folder whose date is the same.
    fn of(path: &Path, earlier: Option<Self>) -> Self {
        let Ok(found) = path.metadata() else { return Self::Missing };
        let (size, modified) = (found.len(), found.modified().ok());
        if found.is_dir() {
            let is_unchanged = |own: &Self| matches!(own, Self::Folder { modified: when, .. } if *when == modified);
            return earlier.filter(is_unchanged).unwrap_or_else(|| {
                let names = files::sorted_entries(path).unwrap_or_default();
                Self::Folder {
                    modified,
                    names: cache::digest(&Vec::from_iter(names.iter().map(|name| name.as_os_str()))),
                }
            });
        }
        let content = match earlier {
            Some(Self::File { size: was, modified: when, content }) if (was, when) == (size, modified) => content,
            _ => (found.is_file() && size <= MAX_HASHED).then(|| files::digest_of(path).ok()).flatten(),
        };
        Self::File { size, modified, content }
    }

    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::File { content: Some(one), .. }, Self::File { content: Some(other), .. }) => one == other,
            (Self::Folder { names: one, .. }, Self::Folder { names: other, .. }) => one == other,
            _ => self == other,
        }
    }
}

impl SystemFiles {
    /// Adds what is at these paths now to `own`. `None` stands for more paths than could be listed.
    pub fn note(&self, paths: Option<Vec<PathBuf>>, own: &mut Fingerprints) {
        let fingerprint = |path: PathBuf| {
            let earlier = lock(&self.used).0.get(path.as_os_str()).copied();
            (path.clone().into_os_string(), Fingerprint::of(&path, earlier))
        };
        let found = paths.map_or(vec![(OsString::new(), Fingerprint::Unknown)], |paths| {
            paths.into_iter().map(fingerprint).collect()
        });
        own.0.extend(found.iter().cloned());
        lock(&self.used).0.extend(found);
    }

    pub fn used(&self) -> Fingerprints {
        lock(&self.used).clone()
    }

    /// Many values rest on the same files, so the list is an entry of its own.
    pub fn put(&self, cache: &Cache, key: Key, value: &impl Serialize, files: &Fingerprints) {
        let digest = cache::digest(files);
        if self.just_checked(key.beside(digest)).is_none() {
            cache.put(key.beside(digest), files);
        }
        cache.put(key, &(digest, value));
    }

    pub fn get<T: DeserializeOwned>(&self, cache: &Cache, key: Key) -> Option<T> {
        self.get_with_files(cache, key).map(|(value, _)| value)
    }

    pub fn get_with_files<T: DeserializeOwned>(&self, cache: &Cache, key: Key) -> Option<(T, Arc<Fingerprints>)> {
        let (digest, value): (blake3::Hash, T) = cache.get(key)?;
        let list = key.beside(digest);
        if let Some(files) = self.just_checked(list) {
            return Some((value, files));
        }
        let files: Arc<Fingerprints> = Arc::new(cache.get(list)?);
        let is_unchanged =
            |(path, then): (&OsString, &Fingerprint)| Fingerprint::of(path.as_ref(), Some(*then)).is_like(*then);
        files.0.iter().all(is_unchanged).then_some(())?;
        lock(&self.used).0.extend(files.0.clone());
        lock(&self.checked).insert(list, (files.clone(), Instant::now()));
        Some((value, files))
    }

    fn just_checked(&self, list: Key) -> Option<Arc<Fingerprints>> {
        let mut checked = lock(&self.checked);
        checked.retain(|_, (_, when)| when.elapsed() < RECHECK_AFTER);
        checked.get(&list).map(|(files, _)| files.clone())
    }
}
