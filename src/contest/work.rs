//! Judges a submission or a trial, here or on a worker, and stores what came of it.

use super::queue::{Class, Label, Place, Task, Trial};
use super::snapshot::{ChallengeVersion, CourseSnapshot};
use super::{Contest, export};
use crate::challenge::Case;
use crate::evaluate::pool::{JobError, Routing};
use crate::evaluate::{self, CaseGenerator, Job, Silent, confirm};
use crate::judge::{self, Redacted, Scorecard};
use crate::store::{self, Entry, StoredResult};
use crate::submission::Submission;
use crate::sync::lock;
use crate::verdict::Verdict;
use std::{ops::Range, sync::Arc, time::Duration};

/// The pause before each new try after a fault. `unavailable` seldom passes, and gets only the first.
const RETRIES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(4), Duration::from_secs(15)];
const AFTER_STORAGE_FAULT: Duration = Duration::from_secs(3);

/// Where a task has been placed.
pub struct Post {
    pub turn: u64,
    pub place: Place,
    pub class: Option<String>,
}

/// A task is not done, and goes back in the queue.
#[derive(Default)]
pub struct Retry {
    pub pause: Duration,
    pub fault: Option<String>,
}

impl From<store::Error> for Retry {
    fn from(error: store::Error) -> Self {
        Self { pause: AFTER_STORAGE_FAULT, fault: Some(format!("the database failed: {error}")) }
    }
}

/// A stored submission, ready to run.
pub struct Subject {
    pub snapshot: Arc<CourseSnapshot>,
    pub version: Arc<ChallengeVersion>,
    pub entry: Entry,
    submission: Submission,
}

impl Subject {
    pub fn job<'a>(&'a self, cases: &'a [Case], stops_at_failure: bool) -> Job<'a> {
        Job { challenge: &self.version.challenge, cases, submission: &self.submission, stops_at_failure }
    }
}

impl Contest {
    pub(super) fn note_fault(&self, task: &Label, reason: &str) {
        lock(&self.queue).totals.faults += 1;
        self.log(&format!("submission {}: {reason}", task.id.unwrap_or_default()));
    }

    fn run(
        &self,
        version: &ChallengeVersion,
        job: &Job,
        post: &Post,
        alone: bool,
        deaths: u32,
    ) -> Result<Scorecard, JobError> {
        let judge = version.judge();
        if let (Place::Remote, Some(pool)) = (post.place, &self.machines.pool) {
            return pool.judge(&judge, job, Routing { class: post.class.as_deref(), alone, deaths });
        }
        let mut card = evaluate::judge_all(&judge, &[*job], 1, &Silent).remove(0);
        card.class = Some(self.machines.local_class.clone());
        card.startup = alone.then(|| judge.startup_time(job.submission)).flatten();
        if !card.verdict.is_earned() {
            version.renew_judge();
        }
        Ok(card)
    }

    /// A card that was not earned is the judge's fault. After one that killed workers, the task has no try left.
    pub(super) fn attempt(
        &self,
        version: &ChallengeVersion,
        job: &Job,
        task: &mut Task,
        post: &Post,
    ) -> Result<Scorecard, Retry> {
        match self.run(version, job, post, task.label.needs.class == Class::Timing, task.deaths) {
            Ok(card) => Ok(card),
            Err(JobError::NoWorker { deaths, .. }) => {
                task.deaths = deaths;
                Err(Retry::default())
            }
            Err(why) => {
                task.is_lethal = matches!(why, JobError::KillsWorkers);
                Ok(why.into_card(&version.judge(), job))
            }
        }
    }

    /// `None` if the course no longer has its challenge or its language.
    pub(super) fn subject(&self, id: i64) -> store::Result<Option<Subject>> {
        let (snapshot, source) = (self.snapshot(), self.store.source(id)?);
        Ok(self.store.whole_entry(id)?.and_then(|entry| {
            let languages = &snapshot.course.languages;
            let (version, language) =
                (snapshot.versions.get(&entry.challenge)?.clone(), languages.get(&entry.language)?.clone());
            let submission =
                Submission::new(export::path_of(&entry, languages), entry.handle.clone(), language, source.into());
            Some(Subject { version, submission: Submission { style: entry.style, ..submission }, entry, snapshot })
        }))
    }

    pub(super) fn judge_entry(&self, id: i64, is_proposal: bool, task: &mut Task, post: &Post) -> Result<(), Retry> {
        let subject = match self.subject(id)? {
            Some(subject) => subject,
            None if is_proposal => return Ok(self.store.finish(id, true, None)?),
            // It waits in the database, in case what it needs comes back.
            None => return Ok(()),
        };
        let Subject { snapshot, version, entry, submission } = &subject;
        let mut card = self.attempt(version, &subject.job(&version.cases, false), task, post)?;
        // A rejudge must not forget the further pass that an entry fell on.
        if let Some(fallen) =
            entry.result.as_ref().filter(|old| is_proposal && old.card.flaky.is_some() && card.is_accepted())
        {
            self.confirm(&subject, &mut card, fallen.card.confirmed + 1, task, post)?;
        }
        if !card.verdict.is_earned() {
            let retries = if task.is_lethal {
                0
            } else if card.verdict == Verdict::Unavailable {
                1
            } else {
                RETRIES.len()
            };
            task.faults += 1;
            if let Some(&pause) = RETRIES[..retries].get(task.faults - 1) {
                return Err(Retry { pause, fault: card.message });
            }
            self.note_fault(&task.label, card.message.as_deref().unwrap_or_default());
        }
        // A slower kind of machine must not cost anyone the time limit.
        if card.verdict == Verdict::TimeLimit && snapshot.is_untimed(&card) && task.label.needs.class == Class::Any {
            task.label.needs.class = Class::TimingIfAble;
            return Err(Retry::default());
        }
        explain(&mut card, version, submission);
        card.tally(&version.challenge);
        // A fault never replaces a result.
        let is_kept = card.verdict.is_earned() || !is_proposal;
        let judged = StoredResult { revision: 0, digest: version.digest.clone(), recipe: snapshot.recipe(&card), card };
        let books = lock(&self.bookkeeping);
        if !Arc::ptr_eq(snapshot, &self.snapshot()) {
            return Err(Retry::default());
        }
        self.store.finish(id, is_proposal, is_kept.then_some(judged))?;
        drop(books);
        Ok(if is_proposal { Ok(()) } else { self.refresh_board(&entry.challenge, entry.user) }?)
    }

    /// Takes an accepted card on to so many further passes. A fault on the way becomes its verdict.
    pub(super) fn confirm(
        &self,
        subject: &Subject,
        card: &mut Scorecard,
        passes: usize,
        task: &mut Task,
        post: &Post,
    ) -> Result<(), Retry> {
        let version = &subject.version;
        let outcome = match self.generate_passes(version, card.confirmed..passes) {
            Ok(cases) => self.attempt(version, &subject.job(&cases, true), task, post)?,
            Err(error) => {
                JobError::Fault(error.to_string()).into_card(&version.judge(), &subject.job(&version.cases, true))
            }
        };
        confirm::take_in(card, outcome, &version.challenge.id, None);
        Ok(())
    }

    /// The same cases as `underpar judge` generates for those passes, from the contest's seed.
    fn generate_passes(&self, version: &ChallengeVersion, passes: Range<usize>) -> Result<Vec<Case>, judge::Error> {
        let (judge, mut cases) = (version.judge(), Vec::new());
        let mut generator = CaseGenerator::new(&judge, &version.challenge)?;
        for pass in passes {
            cases.extend(
                version.challenge.cases.iter().cloned().chain(generator.generate(confirm::pass_seed(self.seed, pass))?),
            );
        }
        Ok(cases)
    }

    pub(super) fn run_trial(&self, trial: &mut Trial, post: &Post) {
        let Some(reply) = trial.reply.take().filter(|reply| !reply.is_closed()) else { return };
        let Trial { version, submission, cases, .. } = trial;
        let job = Job { challenge: &version.challenge, cases, submission, stops_at_failure: false };
        let mut card =
            self.run(version, &job, post, false, 0).unwrap_or_else(|why| why.into_card(&version.judge(), &job));
        explain(&mut card, version, submission);
        let _ = reply.send(Redacted::for_player(&card));
    }
}

/// Adds what can be said without running anything more.
fn explain(card: &mut Scorecard, version: &ChallengeVersion, submission: &Submission) {
    card.annotate(&version.challenge, submission);
    card.diagnosis = evaluate::name_common_mistake(card).filter(|_| card.verdict.is_earned());
}
