//! What a worker has fetched and keeps: tables of languages, challenges and lists of cases.

use crate::cache::{self, Section};
use crate::challenge::{Case, Challenge};
use crate::course::{Course, Settings, settings};
use crate::judge::Judge;
use crate::remote::archive::ChallengeArchive;
use crate::remote::job_spec::{self, JobSpec};
use crate::remote::objects::Objects;
use crate::remote::protocol::Payload;
use crate::remote::{Result, get_or_make};
use crate::toml_file::TomlFile;
use moka::{future::Cache, policy::EvictionPolicy};
use std::path::PathBuf;
use std::sync::Arc;
use tokio::task::spawn_blocking;

/// Of each kind, in memory.
const MOST_KEPT: u64 = 32;
const MOST_CASE_LISTS_KEPT: u64 = 4;

pub struct WorkerCache {
    base: Judge,
    objects: Objects,
    folder: PathBuf,
    language_tables: Cache<String, Arc<LanguageTable>>,
    challenges: Cache<String, Arc<LoadedChallenge>>,
    case_lists: Cache<String, Arc<Vec<Case>>>,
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

fn cache<T: Send + Sync + 'static>(most: u64) -> Cache<String, Arc<T>> {
    Cache::builder().max_capacity(most).eviction_policy(EvictionPolicy::lru()).build()
}

impl WorkerCache {
    /// `base` hides `folder` from submissions.
    pub fn new(base: Judge, objects: Objects, folder: PathBuf) -> Self {
        Self {
            base,
            objects,
            folder,
            language_tables: cache(MOST_KEPT),
            challenges: cache(MOST_KEPT),
            case_lists: cache(MOST_CASE_LISTS_KEPT),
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
        get_or_make(&self.language_tables, table, make).await
    }

    pub async fn loaded(&self, table: &str, spec: &JobSpec) -> Result<Arc<LoadedChallenge>> {
        let make = async {
            let mut course = self.language_table(table).await?.course.rooted_at(&self.unpacked(&spec.bundle).await?);
            if let Some(text) = &spec.layout {
                course.settings.layout =
                    Settings::parse(&TomlFile::from_bytes(text.clone().into(), settings::FILE_NAME)?)?.layout;
            }
            let judge = self.base.over(&course);
            let id = spec.challenge.clone();
            spawn_blocking(move || Ok(LoadedChallenge { challenge: course.challenge(&id)?, judge })).await?
        };
        let root = self.folder.join(&spec.bundle);
        cache::mark_used(&root);
        if !root.exists() {
            self.forget_challenges();
        }
        get_or_make(&self.challenges, &format!("{table} {} {} {:?}", spec.bundle, spec.challenge, spec.layout), make)
            .await
    }

    /// A judge remembers a failed trial of a toolchain or a checker, and the next job must not.
    pub fn forget_challenges(&self) {
        self.challenges.invalidate_all();
    }

    pub async fn cases(&self, spec: &JobSpec, loaded: &LoadedChallenge) -> Result<Arc<Vec<Case>>> {
        let root = &loaded.judge.course.root;
        match &spec.cases {
            Payload::Inline(bytes) => Ok(job_spec::read_cases(bytes, root)?.into()),
            Payload::Stored(name) => {
                let make = async { job_spec::read_cases(&self.objects.fetch(name).await?, root) };
                get_or_make(&self.case_lists, &format!("{name} {}", spec.bundle), make).await
            }
        }
    }

    /// What is on disk from an earlier start is checked like what has just come.
    async fn unpacked(&self, digest: &str) -> Result<PathBuf> {
        let digest = blake3::Hash::from_hex(digest)?.to_hex().to_string();
        let root = self.folder.join(&digest);
        let folder = root.clone();
        let wanted = digest.clone();
        if !spawn_blocking(move || ChallengeArchive::is_in(&folder, &wanted)).await? {
            crate::files::make_private(&self.folder)?;
            let mut archive = tempfile::tempfile_in(&self.folder)?;
            let folder = root.clone();
            self.objects.download(&digest, &mut archive).await?;
            let size = archive.metadata()?.len();
            spawn_blocking(move || ChallengeArchive::unpack(archive, &digest, &folder)).await??;
            let cache = self.base.cache.clone();
            spawn_blocking(move || cache.note_write(Section::Challenges, size));
        }
        Ok(root)
    }
}
