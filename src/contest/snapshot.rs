//! The course as the contest runs it: a snapshot, which an edit cannot change under a run.

use super::rejection::{Rejection, Result, Viewer, is_organiser};
use super::shipped;
use crate::challenge::{Case, Challenge};
use crate::course::Course;
use crate::course::contest::{ContestSettings, Phase};
use crate::course::services::SignIn;
use crate::diagnostic::Diagnostic;
use crate::evaluate::{Evaluator, Policy, Seed};
use crate::judge::{Error, Judge};
use crate::language::{Language, Languages};
use crate::report::browse;
use crate::signature::harness;
use crate::store::{StoredResult, User};
use crate::style::Style;
use crate::sync::lock;
use crate::{archive, result::Scorecard, sandbox::File};
use jiff::Timestamp;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

const WARM_UP: &str = "warm-up";

pub struct Loader {
    /// The base of each challenge's own judge.
    pub judge: Judge,
    /// Where the challenges are copied to.
    pub folder: PathBuf,
    pub seed: u64,
    pub judges_locally: bool,
    pub has_workers: bool,
}

pub struct CourseSnapshot {
    pub course: Course,
    /// Every challenge, including those that have not started.
    pub(super) versions: BTreeMap<String, Arc<ChallengeVersion>>,
    /// What a candidate can try before they start.
    warm_up: Option<Arc<ChallengeVersion>>,
    pub(super) warnings: Vec<String>,
    /// The class of machine whose figures are ranked. Unset until there is a machine to judge.
    pub timing_class: OnceLock<String>,
    /// The recipes of a program, a function and a typed function. The key is the language and whether it is golfed.
    recipes: HashMap<(String, bool), [String; 3]>,
    /// The toolchains here, by language. Empty if nothing is judged here.
    local_versions: BTreeMap<String, String>,
    has_workers: bool,
}

/// One version of a challenge.
pub struct ChallengeVersion {
    pub challenge: Arc<Challenge>,
    pub digest: String,
    /// The starter code for each language, if the challenge has a signature.
    pub starters: BTreeMap<String, String>,
    /// A zip, where the challenge is output-only.
    pub inputs: Option<Arc<[u8]>>,
    /// A digest of all that the challenge's pages show.
    stamp: blake3::Hash,
    pub(super) evaluator: Evaluator,
    pub(super) checker_language: Option<String>,
    judge: Mutex<Arc<Judge>>,
    _copy: tempfile::TempDir,
}

impl Loader {
    pub fn load(&self, course: &Course) -> std::result::Result<CourseSnapshot, Error> {
        // Now, so that a later edit reaches no run.
        course.shared_files()?;
        let judge = &self.judge.over(course);
        let mut versions = BTreeMap::new();
        let contest = &course.settings.contest;
        let mode = if contest.is_interview { "an interview" } else { "a contest" };
        let mut warnings: Vec<String> =
            contest.ignored.iter().map(|key| format!("`{key}` under [contest] has no effect in {mode}")).collect();
        for id in course.challenge_ids()? {
            let files = course.files_of(&course.challenge(&id)?)?;
            let version = self.version(judge, &id, |copy| course.copy_files(&files, copy))?;
            warnings.extend(version.challenge.warnings.iter().take(5).cloned());
            let Challenge { start, end, .. } = *version.challenge;
            let is_before = |end: Option<Timestamp>, start| end.is_some() && end <= start;
            if is_before(contest.end, start) || is_before(end, contest.start) {
                warnings.push(format!(
                    "{id} is open only outside the contest's own `start` and `end`, so nobody can enter it"
                ));
            }
            versions.insert(id, Arc::new(version));
        }
        warnings.extend(shipped::warning(versions.values().map(|version| &*version.challenge)));
        if versions.is_empty() {
            return Err(Diagnostic::new("challenges/ has no challenge").help("make one with `underpar new ID`").into());
        }
        let recipes = |language: &Arc<Language>| {
            let plain = [&None, &language.function, &language.harness].map(|wrapper| language.recipe(wrapper.as_ref()));
            let golf = plain.clone().map(|recipe| recipe + &language.golf_recipe());
            [((language.id.clone(), false), plain), ((language.id.clone(), true), golf)]
        };
        let write_warm_up = |copy: &Path| {
            crate::files::write_atomically(
                &copy.join(format!("challenges/{WARM_UP}.toml")),
                include_bytes!("warm-up.toml"),
            )
            .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", copy.display())))
        };
        Ok(CourseSnapshot {
            warm_up: contest
                .is_interview
                .then(|| self.version(judge, WARM_UP, write_warm_up).map(Arc::new))
                .transpose()?,
            course: course.clone(),
            versions,
            warnings,
            timing_class: OnceLock::new(),
            recipes: course.languages.all().flat_map(recipes).collect(),
            local_versions: if self.judges_locally { judge.versions() } else { BTreeMap::new() },
            has_workers: self.has_workers,
        })
    }

    /// `fill` puts its files in a folder.
    fn version(
        &self,
        base: &Judge,
        id: &str,
        fill: impl Fn(&Path) -> std::result::Result<(), Diagnostic>,
    ) -> std::result::Result<ChallengeVersion, Error> {
        let copy = crate::files::make_private(&self.folder)
            .and_then(|()| tempfile::tempdir_in(&self.folder))
            .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", self.folder.display())))?;
        fill(copy.path())?;
        let judge = base.over(&base.course.rooted_at(copy.path()));
        let challenge = Arc::new(judge.course.challenge(id)?);
        challenge.ensure_blessed()?;
        if !self.has_workers {
            judge.ensure_tools(&challenge, &challenge.rank)?;
        }
        let mut policy = Policy { is_live: true, ..Policy::default() }.with_budgets(&base.course.settings);
        // No rank rests on a time there.
        policy.timing_budget.take_if(|_| base.course.settings.contest.is_interview);
        let checker_language =
            challenge.kind.checkers().next().and_then(|checker| judge.course.language_of(&checker.program.file));
        let starter = |language: &Arc<Language>| {
            if let Some(suite) = challenge.kind.suite().filter(|suite| suite.runner.language == language.id) {
                return Some((language.id.clone(), crate::text::decode(&suite.only_file()?.content).ok()?));
            }
            Some((language.id.clone(), harness::starter(challenge.kind.signature()?, language)?.ok()?))
        };
        let digest = judge.course.digest(&challenge)?;
        let Challenge { title, statement, figures, rank, par, category, start, end, .. } = &*challenge;
        Ok(ChallengeVersion {
            stamp: crate::cache::digest(&(id, title, statement, figures, rank, par, category, start, end, &digest)),
            starters: judge.course.languages.all().filter_map(starter).collect(),
            inputs: (challenge.kind.is_output_only() || challenge.kind.suite().is_some())
                .then(|| inputs(&challenge))
                .transpose()?,
            evaluator: Evaluator::new(&judge, challenge.clone(), Seed { value: self.seed, is_secret: true }, policy)?,
            digest,
            checker_language: checker_language.map(|language| language.id.clone()),
            challenge,
            judge: Mutex::new(judge.into()),
            _copy: copy,
        })
    }
}

fn inputs(challenge: &Challenge) -> std::result::Result<Arc<[u8]>, Diagnostic> {
    let file = |case: &Case| Ok(File { name: format!("{}.in", case.name), content: case.input.read()?.into() });
    let files = match challenge.kind.suite() {
        Some(_) => crate::report::take_home::files(challenge, std::iter::empty())?,
        None => challenge.cases.iter().map(file).collect::<std::result::Result<Vec<_>, Diagnostic>>()?,
    };
    archive::zip(&files)
        .map(Into::into)
        .map_err(|error| Diagnostic::new(format!("cannot pack the inputs of {}: {error}", challenge.id)))
}

impl CourseSnapshot {
    pub fn phase(&self) -> Phase {
        self.settings().phase_at(Timestamp::now())
    }

    pub fn is_interview(&self) -> bool {
        self.settings().is_interview
    }

    /// The one gate to anything that compares players.
    pub fn ensure_boards(&self) -> Result<()> {
        if self.is_interview() { Err(Rejection::Forbidden("an interview has no boards".into())) } else { Ok(()) }
    }

    /// Refuses a viewer who must join first. With a join code, or in an interview, a stranger sees only the title and
    /// the times.
    pub fn ensure_joined(&self, viewer: Viewer) -> Result<()> {
        const BY_INVITATION: &str = "interviews here are by invitation";
        if self.is_interview() && !viewer.is_some_and(|user| user.is_organiser || user.invitation.is_some()) {
            return Err(if viewer.is_some() {
                Rejection::Forbidden(BY_INVITATION.into())
            } else {
                Rejection::SignIn(BY_INVITATION)
            });
        }
        if viewer.is_some() && self.hides_all_from(viewer) {
            return Err(Rejection::Forbidden("to take part, link your company account on your account page".into()));
        }
        if viewer.is_none() && (self.settings().join_code.is_some() || self.hides_all_from(None)) {
            return Err(Rejection::SignIn("this contest is only for those who have joined it"));
        }
        Ok(())
    }

    /// With `domains`, not even the title and the times are for others.
    pub fn hides_all_from(&self, viewer: Viewer) -> bool {
        let identity = viewer.and_then(|user| user.identity.as_ref());
        let admits = |sign_in: &SignIn| {
            identity.is_some_and(|own| own.issuer == sign_in.issuer && sign_in.admits(own.address.as_deref()))
        };
        !is_organiser(viewer) && self.settings().only_through().is_some_and(|sign_in| !admits(sign_in))
    }

    /// The one gate to anything that names a challenge.
    pub(super) fn shown_to(self: Arc<Self>, viewer: Viewer) -> Result<Arc<Self>> {
        self.ensure_joined(viewer)?;
        if self.phase() == Phase::Before && !is_organiser(viewer) {
            return Err(Rejection::Forbidden("the contest has not started".into()));
        }
        Ok(self)
    }

    pub fn is_frozen_for(&self, viewer: Viewer) -> bool {
        self.phase() == Phase::Frozen && !is_organiser(viewer)
    }

    /// Whether the challenge has ended. This is false in a freeze, where looking back would tell of later entries.
    fn is_over(&self, challenge: &str) -> bool {
        match self.version_for(challenge, None) {
            Ok(version) => self.phase() == Phase::Ended || (self.phase() == Phase::Running && version.has_ended()),
            Err(_) => self.phase() == Phase::Ended && !self.versions.contains_key(challenge),
        }
    }

    pub fn are_solutions_revealed(&self, challenge: &str) -> bool {
        self.settings().reveal_solutions && self.is_over(challenge)
    }

    pub fn has_gallery_for(&self, challenge: &str, viewer: Viewer) -> bool {
        self.is_over(challenge) || is_organiser(viewer)
    }

    /// Why a challenge takes no entry from a user at a moment, if it takes none.
    pub fn closure(&self, version: &ChallengeVersion, user: &User, at: Timestamp) -> Option<&'static str> {
        if let Some(invitation) = &user.invitation {
            return invitation.ends.filter(|ends| *ends <= at).map(|_| "your time is up");
        }
        if user.is_organiser {
            return None;
        }
        if self.settings().phase_at(at) == Phase::Ended {
            return Some("the contest has ended");
        }
        version.challenge.end.filter(|end| *end <= at).map(|_| "this challenge has ended")
    }

    /// How many of the challenges' own starts and ends have come.
    pub(super) fn moments_passed(&self) -> usize {
        let moments = self.versions.values().flat_map(|version| [version.challenge.start, version.challenge.end]);
        moments.flatten().filter(|moment| *moment <= Timestamp::now()).count()
    }

    pub fn settings(&self) -> &ContestSettings {
        &self.course.settings.contest
    }

    /// Changes when the pages that a viewer has open are out of date.
    pub fn stamp_for(&self, viewer: Viewer) -> String {
        if self.hides_all_from(viewer) {
            return String::new();
        }
        let ContestSettings { title, start, freeze, end, .. } = self.settings();
        let shown: Vec<_> =
            self.versions_for(viewer).iter().map(|version| (version.stamp, version.has_ended())).collect();
        crate::cache::digest(&(title, start, freeze, end, shown)).to_hex()[..16].into()
    }

    /// Before its own start, a challenge does not exist for a player. Nor does another's for a candidate.
    pub fn version_for(&self, id: &str, viewer: Viewer) -> Result<&Arc<ChallengeVersion>> {
        let found = match viewer.and_then(|user| user.invitation.as_ref()) {
            Some(_) => self.versions_for(viewer).into_iter().find(|version| version.challenge.id == id),
            None => self.versions.get(id).filter(|version| self.is_shown(version, viewer)),
        };
        found.ok_or(Rejection::NotFound("challenge"))
    }

    /// The viewer's challenges, ordered by start and then by id. A candidate's are in the invitation's order.
    pub fn versions_for(&self, viewer: Viewer) -> Vec<&Arc<ChallengeVersion>> {
        match viewer.and_then(|user| user.invitation.as_ref()) {
            Some(invitation) if invitation.started.is_none() => self.warm_up.iter().collect(),
            Some(invitation) => invitation.challenges.iter().filter_map(|id| self.versions.get(id)).collect(),
            None => {
                let mut shown: Vec<_> =
                    self.versions.values().filter(|version| self.is_shown(version, viewer)).collect();
                shown.sort_by_key(|version| version.challenge.start);
                shown
            }
        }
    }

    fn is_shown(&self, version: &ChallengeVersion, viewer: Viewer) -> bool {
        (version.has_started() && !self.is_interview()) || is_organiser(viewer)
    }

    pub(super) fn version(&self, id: &str) -> Result<&Arc<ChallengeVersion>> {
        self.versions.get(id).ok_or(Rejection::NotFound("challenge"))
    }

    /// What a challenge takes and can be judged. With workers that is every language, since one may yet come.
    pub fn languages<'a>(&'a self, challenge: &'a Challenge) -> impl Iterator<Item = &'a Arc<Language>> {
        self.course.languages.all().chain(challenge.kind.is_output_only().then(Languages::text)).filter(|language| {
            (self.has_workers || self.has_locally(&language.id)) && challenge.rules.allow_language(&language.id)
        })
    }

    /// What an entry is held to, each with a label.
    pub fn terms(&self, challenge: &Challenge) -> Vec<(&'static str, String)> {
        if self.is_interview() { browse::terms_of_interview(challenge) } else { browse::terms(challenge) }
    }

    /// A language's name, or its id if the course no longer has it.
    pub fn language_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.course.languages.get(id).map_or(id, |language| &language.name)
    }

    pub(super) fn has_locally(&self, language: &str) -> bool {
        self.local_versions.contains_key(language)
    }

    /// Adds what depends on the course as it is now, and so is not stored.
    pub(super) fn complete(&self, version: &ChallengeVersion, card: &mut Scorecard) {
        card.apply_rulings(&version.challenge);
        card.timing.untimed = card.run.verdict.is_earned() && card.timing.class.as_ref() != self.timing_class.get();
    }

    pub(super) fn recipe(&self, version: &ChallengeVersion, card: &Scorecard) -> &str {
        let style = card.submission.style;
        let at = usize::from(style.is_function())
            + usize::from(style == Style::Fn && version.challenge.kind.signature().is_some());
        self.recipes
            .get(&(card.submission.language.clone(), version.challenge.is_golf_dialect))
            .map_or("", |all| &all[at])
    }

    /// Whether the challenge, the language's table or this machine's toolchain has changed since.
    pub(super) fn is_stale(&self, version: &ChallengeVersion, result: &StoredResult) -> bool {
        let StoredResult { digest, recipe, card, .. } = result;
        let machine = &card.run.machine;
        let stand_in =
            version.challenge.run_with.get(&card.submission.language).and_then(|other| self.local_versions.get(other));
        let now = stand_in
            .or(self.local_versions.get(&card.submission.language))
            .filter(|now| !now.is_empty() && machine.worker.is_none());
        *digest != version.digest
            || self.recipe(version, card) != recipe
            || now.zip(machine.toolchain.as_ref()).is_some_and(|(now, then)| now != then)
    }
}

impl ChallengeVersion {
    pub fn has_started(&self) -> bool {
        self.challenge.start.is_none_or(|start| start <= Timestamp::now())
    }

    pub fn has_ended(&self) -> bool {
        self.challenge.end.is_some_and(|end| end <= Timestamp::now())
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
