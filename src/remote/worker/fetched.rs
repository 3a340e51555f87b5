//! What a worker has fetched and keeps: tables of languages, challenges and lists of cases.

use crate::cache::{self, Section};
use crate::challenge::{Case, Challenge};
use crate::course::Course;
use crate::judge::Judge;
use crate::remote::Result;
use crate::remote::archive::ChallengeArchive;
use crate::remote::job_spec::{self, JobSpec};
use crate::remote::objects::{Objects, Payload};
use crate::sync::lock;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

/// Of each kind, in memory.
const MOST_KEPT: usize = 32;
const MOST_CASE_LISTS_KEPT: usize = 4;

pub struct WorkerCache {
    base: Judge,
    objects: Objects,
    folder: PathBuf,
    language_tables: Shelf<LanguageTable>,
    challenges: Shelf<LoadedChallenge>,
    case_lists: Shelf<Vec<Case>>,
}

/// A sender's languages, and which of them are here.
pub struct LanguageTable {
    course: Course,
    pub languages: Vec<String>,
}

pub struct LoadedChallenge {
    pub judge: Judge,
    pub challenge: Challenge,
}

struct Shelf<T> {
    most: usize,
    items: Mutex<HashMap<String, Arc<OnceCell<Arc<T>>>>>,
}

impl<T> Shelf<T> {
    fn new(most: usize) -> Self {
        Self { most, items: Mutex::default() }
    }

    /// A failure is not remembered.
    async fn get(&self, key: &str, make: impl Future<Output = Result<T>>) -> Result<Arc<T>> {
        let cell = {
            let mut items = lock(&self.items);
            if items.len() >= self.most && !items.contains_key(key) {
                items.clear();
            }
            items.entry(key.into()).or_default().clone()
        };
        cell.get_or_try_init(|| async { make.await.map(Arc::new) }).await.cloned()
    }
}

impl WorkerCache {
    /// `base` hides `folder` from submissions.
    pub fn new(base: Judge, objects: Objects, folder: PathBuf) -> Self {
        Self {
            base,
            objects,
            folder,
            language_tables: Shelf::new(MOST_KEPT),
            challenges: Shelf::new(MOST_KEPT),
            case_lists: Shelf::new(MOST_CASE_LISTS_KEPT),
        }
    }

    pub async fn language_table(&self, table: &str) -> Result<Arc<LanguageTable>> {
        let make = async {
            let mut course = self.base.course.clone();
            course.languages = postcard::from_bytes(&self.objects.fetch(table).await?)?;
            let judge = self.base.over(&course);
            let languages: Vec<String> = spawn_blocking(move || judge.versions()).await?.into_keys().collect();
            Ok(LanguageTable { course, languages })
        };
        self.language_tables.get(table, make).await
    }

    pub async fn loaded(&self, table: &str, order: &JobSpec) -> Result<Arc<LoadedChallenge>> {
        let make = async {
            let (language_table, root) = (self.language_table(table).await?, self.unpacked(&order.bundle).await?);
            let (judge, id, limits) =
                (self.base.over(&language_table.course.rooted_at(&root)), order.challenge.clone(), order.limits);
            spawn_blocking(move || {
                Ok(LoadedChallenge { challenge: Challenge { limits, ..judge.course.challenge(&id)? }, judge })
            })
            .await?
        };
        let root = self.folder.join(&order.bundle);
        cache::mark_used(&root);
        if !root.exists() {
            self.forget_challenges();
        }
        self.challenges.get(&format!("{table} {} {} {:?}", order.bundle, order.challenge, order.limits), make).await
    }

    /// A judge remembers a failed trial of a toolchain or a checker, and the next job must not.
    pub fn forget_challenges(&self) {
        lock(&self.challenges.items).clear();
    }

    pub async fn cases(&self, order: &JobSpec, loaded: &LoadedChallenge) -> Result<Arc<Vec<Case>>> {
        let root = &loaded.judge.course.root;
        match &order.cases {
            Payload::Inline(bytes) => Ok(job_spec::read_cases(bytes, root)?.into()),
            Payload::Stored(name) => {
                let make = async { job_spec::read_cases(&self.objects.fetch(name).await?, root) };
                self.case_lists.get(&format!("{name} {}", order.bundle), make).await
            }
        }
    }

    /// What is on disk from an earlier start is checked like what has just come.
    async fn unpacked(&self, digest: &str) -> Result<PathBuf> {
        let digest = blake3::Hash::from_hex(digest)?.to_hex().to_string();
        let root = self.folder.join(&digest);
        let (folder, wanted) = (root.clone(), digest.clone());
        if !spawn_blocking(move || ChallengeArchive::is_in(&folder, &wanted)).await? {
            crate::files::make_private(&self.folder)?;
            let (mut archive, folder) = (tempfile::tempfile_in(&self.folder)?, root.clone());
            self.objects.download(&digest, &mut archive).await?;
            let size = archive.metadata()?.len();
            spawn_blocking(move || ChallengeArchive::unpack(archive, &digest, &folder)).await??;
            let cache = self.base.cache.clone();
            spawn_blocking(move || cache.note_write(Section::Challenges, size));
        }
        Ok(root)
    }
}
