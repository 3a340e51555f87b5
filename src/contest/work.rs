//! Judges a submission or a trial, here or on a worker, and stores what came of it.

use super::programme::{Edition, Programme};
use super::queue::{Class, Label, Place, Task, Trial};
use super::{Contest, export};
use crate::challenge::Case;
use crate::judge::{self, Redacted, Scorecard};
use crate::round::crew::{Routing, Unjudged};
use crate::round::{self, Dealer, Job, Silent, confirm};
use crate::store::{self, Entry, Judged};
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
pub struct Setback {
    pub pause: Duration,
    pub fault: Option<String>,
}

impl From<store::Error> for Setback {
    fn from(error: store::Error) -> Self {
        Self { pause: AFTER_STORAGE_FAULT, fault: Some(format!("the database failed: {error}")) }
    }
}

/// A stored submission, ready to run.
pub struct Subject {
    pub programme: Arc<Programme>,
    pub edition: Arc<Edition>,
    pub entry: Entry,
    submission: Submission,
}

impl Subject {
    pub fn job<'a>(&'a self, cases: &'a [Case], stops_at_failure: bool) -> Job<'a> {
        Job { challenge: &self.edition.challenge, cases, submission: &self.submission, stops_at_failure }
    }
}

impl Contest {
    pub(super) fn note_fault(&self, task: &Label, reason: &str) {
        lock(&self.queue).totals.faults += 1;
        self.log(&format!("submission {}: {reason}", task.id.unwrap_or_default()));
    }

    fn run(&self, edition: &Edition, job: &Job, post: &Post, alone: bool, deaths: u32) -> Result<Scorecard, Unjudged> {
        let judge = edition.judge();
        if let (Place::Remote, Some(crew)) = (post.place, &self.hands.crew) {
            return crew.judge(&judge, job, Routing { class: post.class.as_deref(), alone, deaths });
        }
        let mut card = round::judge_all(&judge, &[*job], 1, &Silent).remove(0);
        card.class = Some(self.hands.local_class.clone());
        card.startup = alone.then(|| judge.startup_time(job.submission)).flatten();
        if !card.verdict.is_earned() {
            edition.renew_judge();
        }
        Ok(card)
    }

    /// A card that was not earned is the judge's fault. After one that killed workers, the task has no try left.
    pub(super) fn attempt(
        &self,
        edition: &Edition,
        job: &Job,
        task: &mut Task,
        post: &Post,
    ) -> Result<Scorecard, Setback> {
        match self.run(edition, job, post, task.label.needs.class == Class::Timing, task.deaths) {
            Ok(card) => Ok(card),
            Err(Unjudged::NoWorker { deaths, .. }) => {
                task.deaths = deaths;
                Err(Setback::default())
            }
            Err(why) => {
                task.is_lethal = matches!(why, Unjudged::KillsWorkers);
                Ok(why.into_card(&edition.judge(), job))
            }
        }
    }

    /// `None` if the course no longer has its challenge or its language.
    pub(super) fn subject(&self, id: i64) -> store::Result<Option<Subject>> {
        let (programme, source) = (self.programme(), self.store.source(id)?);
        Ok(self.store.whole_entry(id)?.and_then(|entry| {
            let languages = &programme.course.languages;
            let (edition, language) =
                (programme.editions.get(&entry.challenge)?.clone(), languages.get(&entry.language)?.clone());
            let submission =
                Submission::new(export::path_of(&entry, languages), entry.handle.clone(), language, source.into());
            Some(Subject { edition, submission: Submission { style: entry.style, ..submission }, entry, programme })
        }))
    }

    pub(super) fn judge_entry(&self, id: i64, is_proposal: bool, task: &mut Task, post: &Post) -> Result<(), Setback> {
        let subject = match self.subject(id)? {
            Some(subject) => subject,
            None if is_proposal => return Ok(self.store.finish(id, true, None)?),
            // It waits in the database, in case what it needs comes back.
            None => return Ok(()),
        };
        let Subject { programme, edition, entry, submission } = &subject;
        let mut card = self.attempt(edition, &subject.job(&edition.cases, false), task, post)?;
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
                return Err(Setback { pause, fault: card.message });
            }
            self.note_fault(&task.label, card.message.as_deref().unwrap_or_default());
        }
        // A slower kind of machine must not cost anyone the time limit.
        if card.verdict == Verdict::TimeLimit && programme.is_untimed(&card) && task.label.needs.class == Class::Any {
            task.label.needs.class = Class::TimingIfAble;
            return Err(Setback::default());
        }
        explain(&mut card, edition, submission);
        card.tally(&edition.challenge);
        // A fault never replaces a result.
        let is_kept = card.verdict.is_earned() || !is_proposal;
        let judged = Judged { revision: 0, digest: edition.digest.clone(), recipe: programme.recipe(&card), card };
        let books = lock(&self.bookkeeping);
        if !Arc::ptr_eq(programme, &self.programme()) {
            return Err(Setback::default());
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
    ) -> Result<(), Setback> {
        let edition = &subject.edition;
        let outcome = match self.deal_passes(edition, card.confirmed..passes) {
            Ok(cases) => self.attempt(edition, &subject.job(&cases, true), task, post)?,
            Err(error) => {
                Unjudged::Fault(error.to_string()).into_card(&edition.judge(), &subject.job(&edition.cases, true))
            }
        };
        confirm::take_in(card, outcome, &edition.challenge.id, None);
        Ok(())
    }

    /// The same cases as `underpar judge` deals for those passes, from the contest's seed.
    fn deal_passes(&self, edition: &Edition, passes: Range<usize>) -> Result<Vec<Case>, judge::Error> {
        let (judge, mut cases) = (edition.judge(), Vec::new());
        let mut dealer = Dealer::new(&judge, &edition.challenge)?;
        for pass in passes {
            cases.extend(
                edition.challenge.cases.iter().cloned().chain(dealer.deal(confirm::pass_seed(self.seed, pass))?),
            );
        }
        Ok(cases)
    }

    pub(super) fn run_trial(&self, trial: &mut Trial, post: &Post) {
        let Some(reply) = trial.reply.take().filter(|reply| !reply.is_closed()) else { return };
        let Trial { edition, submission, cases, .. } = trial;
        let job = Job { challenge: &edition.challenge, cases, submission, stops_at_failure: false };
        let mut card =
            self.run(edition, &job, post, false, 0).unwrap_or_else(|why| why.into_card(&edition.judge(), &job));
        explain(&mut card, edition, submission);
        let _ = reply.send(Redacted::for_player(&card));
    }
}

/// Adds what can be said without running anything more.
fn explain(card: &mut Scorecard, edition: &Edition, submission: &Submission) {
    card.annotate(&edition.challenge, submission);
    card.diagnosis = round::name_common_mistake(card).filter(|_| card.verdict.is_earned());
}
