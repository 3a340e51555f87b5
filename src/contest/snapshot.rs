//! The course as the contest runs it: a snapshot, which an edit cannot change under a run.

use super::board::Tables;
use super::{Machines, Rejection, Result, shipped};
use crate::challenge::{Case, Challenge};
use crate::course::{Course, contest::ContestSettings};
use crate::diagnostic::Diagnostic;
use crate::evaluate::CaseGenerator;
use crate::judge::{Error, Judge, Scorecard};
use crate::language::Language;
use crate::store::StoredResult;
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub struct CourseSnapshot {
    pub course: Course,
    pub versions: BTreeMap<String, Arc<ChallengeVersion>>,
    pub(super) warnings: Vec<String>,
    /// Changes with anything that a page shows of the course, so that an open one knows to load again.
    pub stamp: String,
    /// Only this class's figures are ranked. Unset until there is a machine to judge.
    pub timing_class: OnceLock<String>,
    recipes: HashMap<String, [String; 2]>,
    /// The toolchains here, by language. Empty if nothing is judged here.
    local_versions: BTreeMap<String, String>,
    has_workers: bool,
}

/// One version of a challenge.
pub struct ChallengeVersion {
    pub challenge: Challenge,
    pub digest: String,
    /// The fixed ones, and the random ones that every player gets.
    pub(super) cases: Vec<Case>,
    pub(super) checker_language: Option<String>,
    pub(super) tables: Mutex<Tables>,
    judge: Mutex<Arc<Judge>>,
    _snapshot: tempfile::TempDir,
}

impl CourseSnapshot {
    pub(super) fn load(
        base: &Judge,
        course: &Course,
        snapshots: &Path,
        seed: u64,
        machines: &Machines,
    ) -> std::result::Result<Self, Error> {
        let judge = &base.over(course);
        let (mut versions, mut warnings) = (BTreeMap::new(), Vec::new());
        for id in course.challenge_ids()? {
            let version = ChallengeVersion::load(judge, &id, snapshots, seed, machines)?;
            warnings
                .extend(version.challenge.warnings.iter().take(5).cloned().chain(shipped::warning(&version.challenge)));
            versions.insert(id, Arc::new(version));
        }
        if versions.is_empty() {
            return Err(Diagnostic::new("challenges/ has no challenge").help("make one with `underpar new ID`").into());
        }
        let local_versions = if machines.local_slots > 0 { judge.versions() } else { BTreeMap::new() };
        let ContestSettings { title, start, freeze, end, .. } = &course.settings.contest;
        let shown = versions.values().map(|version: &Arc<ChallengeVersion>| {
            let Challenge { id, title, statement, figures, rank, .. } = &version.challenge;
            (id, title, statement, figures, rank, &version.digest)
        });
        let stamp = crate::cache::digest(&(title, start, freeze, end, shown.collect::<Vec<_>>())).to_hex()[..16].into();
        Ok(Self {
            stamp,
            course: course.clone(),
            versions,
            warnings,
            timing_class: OnceLock::new(),
            recipes: course
                .languages
                .all()
                .map(|language| (language.id.clone(), [false, true].map(|is_function| language.recipe(is_function))))
                .collect(),
            local_versions,
            has_workers: machines.pool.is_some(),
        })
    }

    pub fn settings(&self) -> &ContestSettings {
        &self.course.settings.contest
    }

    pub fn version(&self, id: &str) -> Result<&Arc<ChallengeVersion>> {
        self.versions.get(id).ok_or(Rejection::NotFound("challenge"))
    }

    /// What a challenge takes and can be judged. With workers that is every language, since one may yet come.
    pub fn languages<'a>(&'a self, challenge: &'a Challenge) -> impl Iterator<Item = &'a Arc<Language>> {
        self.course.languages.all().filter(|language| {
            (self.has_workers || self.has_locally(&language.id))
                && challenge.rules.languages.as_ref().is_none_or(|allowed| allowed.contains(&language.id))
        })
    }

    /// A language's name, or its id if the course no longer has it.
    pub fn language_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.course.languages.get(id).map_or(id, |language| &language.name)
    }

    pub(super) fn has_locally(&self, language: &str) -> bool {
        self.local_versions.contains_key(language)
    }

    pub(super) fn is_untimed(&self, card: &Scorecard) -> bool {
        card.class.as_ref() != self.timing_class.get()
    }

    pub(super) fn recipe(&self, card: &Scorecard) -> String {
        self.recipes
            .get(&card.language)
            .map(|both| both[usize::from(card.style.is_function())].clone())
            .unwrap_or_default()
    }

    /// Whether the challenge, the language's table or this machine's toolchain has changed since.
    pub(super) fn is_stale(&self, version: &ChallengeVersion, judged: &StoredResult) -> bool {
        let card = &judged.card;
        let now = self.local_versions.get(&card.language).filter(|now| !now.is_empty() && card.worker.is_none());
        judged.digest != version.digest
            || self.recipe(card) != judged.recipe
            || now.zip(card.toolchain.as_ref()).is_some_and(|(now, then)| now != then)
    }
}

impl ChallengeVersion {
    fn load(
        base: &Judge,
        id: &str,
        snapshots: &Path,
        seed: u64,
        machines: &Machines,
    ) -> std::result::Result<Self, Error> {
        let snapshot = crate::files::make_private(snapshots)
            .and_then(|()| tempfile::tempdir_in(snapshots))
            .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", snapshots.display())))?;
        base.course.copy_files(&base.course.files_of(&base.course.challenge(id)?)?, snapshot.path())?;
        let judge = base.over(&base.course.rooted_at(snapshot.path()));
        let challenge = judge.course.challenge(id)?;
        challenge.ensure_blessed()?;
        if machines.pool.is_none() {
            judge.ensure_checker(&challenge)?;
        }
        let cases =
            challenge.cases.iter().cloned().chain(CaseGenerator::new(&judge, &challenge)?.generate(seed)?).collect();
        Ok(Self {
            digest: judge.course.digest(&challenge)?,
            checker_language: challenge
                .checker
                .as_ref()
                .and_then(|checker| judge.course.language_of(&checker.file))
                .map(|language| language.id.clone()),
            challenge,
            cases,
            tables: Mutex::default(),
            judge: Mutex::new(judge.into()),
            _snapshot: snapshot,
        })
    }

    pub fn has_stale_entries(&self) -> bool {
        lock(&self.tables).live.contenders().any(|entry| entry.is_stale)
    }

    pub(super) fn judge(&self) -> Arc<Judge> {
        lock(&self.judge).clone()
    }

    /// A judge remembers a failed trial of a toolchain or a checker, and a retry must not.
    pub(super) fn renew_judge(&self) {
        let mut judge = lock(&self.judge);
        *judge = judge.over(&judge.course).into();
    }
}
