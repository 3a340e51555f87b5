//! Does one task: judges, here or on a worker, and stores what came of it.

use super::chores::Chore;
use super::programme::{Edition, Programme};
use super::queue::{Place, Task, Work};
use super::{Contest, Event, export, lock};
use crate::challenge::Case;
use crate::judge::{self, Redacted, Scorecard};
use crate::round::crew::{Routing, Unjudged};
use crate::round::{self, Dealer, Job, Silent, confirm};
use crate::store::{self, Entry, Judged};
use crate::submission::Submission;
use crate::verdict::Verdict;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// The pause before each new try after a fault. `unavailable` seldom passes, and gets only the first.
const RETRIES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(4), Duration::from_secs(15)];
const AFTER_STORAGE_FAULT: Duration = Duration::from_secs(3);
const AFTER_CHORE_FAULT: Duration = Duration::from_secs(60);
/// Confirming goes in steps about this long, so that no player waits behind it.
const CONFIRM_STEP: Duration = Duration::from_millis(200);

pub struct Trial {
    pub edition: Arc<Edition>,
    pub submission: Submission,
    pub cases: Vec<Case>,
    pub reply: Option<oneshot::Sender<Redacted>>,
}

/// Why a task is not done.
enum Setback {
    /// It goes back in the queue, for after this pause.
    Again(Duration),
    Storage(store::Error),
    Course(judge::Error),
}

impl From<store::Error> for Setback {
    fn from(error: store::Error) -> Self {
        Self::Storage(error)
    }
}

/// A stored submission, ready to run.
struct Subject {
    programme: Arc<Programme>,
    edition: Arc<Edition>,
    entry: Entry,
    submission: Submission,
}

impl Subject {
    fn job<'a>(&'a self, cases: &'a [Case], stops_at_failure: bool) -> Job<'a> {
        Job { challenge: &self.edition.challenge, cases, submission: &self.submission, stops_at_failure }
    }
}

impl Contest {
    /// Gives a pause if the task is to be tried again after it.
    pub(super) fn perform(&self, task: &mut Task, turn: u64, place: Place) -> Option<Duration> {
        let done = match &mut task.work {
            &mut Work::Judge(id) => self.judge_entry(id, false, task, place),
            &mut Work::Rejudge(id) => self.judge_entry(id, true, task, place),
            &mut Work::Chore(id, chore) => {
                if let Err(setback) = self.do_chore(id, chore, task, turn, place) {
                    self.report(&setback, task);
                    lock(&self.queue).resting.insert(id, Instant::now() + AFTER_CHORE_FAULT);
                }
                Ok(())
            }
            Work::Try(trial) => {
                self.try_out_now(trial, place);
                Ok(())
            }
        };
        done.err().map(|setback| self.report(&setback, task))
    }

    fn report(&self, setback: &Setback, task: &Task) -> Duration {
        let reason = match setback {
            Setback::Again(pause) => return *pause,
            Setback::Storage(error) => format!("the database failed: {error}"),
            Setback::Course(error) => error.to_string(),
        };
        self.note_fault(task, &reason);
        AFTER_STORAGE_FAULT
    }

    fn note_fault(&self, task: &Task, reason: &str) {
        lock(&self.queue).totals.faults += 1;
        self.log(&format!("submission {}: {reason}", task.label.id.unwrap_or_default()));
    }

    fn run(&self, edition: &Edition, job: &Job, place: Place, routing: Routing) -> Result<Scorecard, Unjudged> {
        let judge = edition.judge();
        if let (Place::Remote, Some(crew)) = (place, &self.hands.crew) {
            return crew.judge(&judge, job, routing);
        }
        let mut card = round::judge_all(&judge, &[*job], 1, &Silent).remove(0);
        card.class = Some(self.hands.local_class.clone());
        card.startup = routing.alone.then(|| judge.startup_time(job.submission)).flatten();
        if !card.verdict.is_earned() {
            edition.renew_judge();
        }
        Ok(card)
    }

    /// `None` if the course no longer has its challenge or its language: then it waits in the database.
    fn subject(&self, id: i64) -> store::Result<Option<Subject>> {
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

    fn judge_entry(&self, id: i64, is_proposal: bool, task: &mut Task, place: Place) -> Result<(), Setback> {
        let Some(subject) = self.subject(id)? else { return Ok(()) };
        let Subject { programme, edition, entry, submission } = &subject;
        let (job, timing_class) = (subject.job(&edition.cases, false), programme.timing_class.get());
        let class = timing_class.filter(|_| task.label.needs.timing_class).map(String::as_str);
        let (mut card, retries) =
            match self.run(edition, &job, place, Routing { class, alone: false, deaths: task.deaths }) {
                Ok(card) if card.verdict == Verdict::Unavailable => (card, &RETRIES[..1]),
                Ok(card) => (card, &RETRIES[..]),
                Err(Unjudged::NoWorker { deaths, .. }) => {
                    task.deaths = deaths;
                    return Err(Setback::Again(Duration::ZERO));
                }
                Err(why @ Unjudged::KillsWorkers) => (why.into_card(&edition.judge(), &job), &[][..]),
                Err(why) => (why.into_card(&edition.judge(), &job), &RETRIES[..]),
            };
        if !card.verdict.is_earned() {
            self.note_fault(task, card.message.as_deref().unwrap_or_default());
            task.faults += 1;
            retries.get(task.faults - 1).map_or(Ok(()), |pause| Err(Setback::Again(*pause)))?;
        }
        // A slower kind of machine must not cost anyone the time limit.
        let mut on_timing_class = task.label.needs.clone();
        on_timing_class.timing_class = true;
        if card.verdict == Verdict::TimeLimit
            && card.class.as_ref() != timing_class
            && class.is_none()
            && self.lacks(&on_timing_class).is_none()
        {
            task.label.needs = on_timing_class;
            return Err(Setback::Again(Duration::ZERO));
        }
        card.annotate(&edition.challenge, submission);
        card.tally(&edition.challenge);
        card.diagnosis = round::name_common_mistake(&card).filter(|_| card.verdict.is_earned());
        // A fault never replaces a result.
        let is_kept = card.verdict.is_earned() || !is_proposal;
        let judged =
            Judged { revision: 0, digest: edition.digest.clone(), recipe: programme.recipe(&entry.language), card };
        let books = lock(&self.bookkeeping);
        if !Arc::ptr_eq(programme, &self.programme()) {
            return Err(Setback::Again(Duration::ZERO));
        }
        self.store.finish(id, is_proposal, is_kept.then_some(judged))?;
        drop(books);
        if !is_proposal {
            self.refresh_board(&entry.challenge, entry.user)?;
        }
        Ok(())
    }

    fn do_chore(&self, id: i64, chore: Chore, task: &Task, turn: u64, place: Place) -> Result<(), Setback> {
        let Some(mut subject) = self.subject(id)? else { return Ok(()) };
        if let Some(judged) = &mut subject.entry.result {
            judged.card.untimed = judged.card.class.as_ref() != subject.programme.timing_class.get();
        }
        let is_due =
            |judged: &Judged| chore.is_due(&judged.card) && !subject.programme.is_stale(&subject.edition, judged);
        let Some(mut judged) = subject.entry.result.take().filter(is_due) else { return Ok(()) };
        let (Subject { programme, edition, entry, .. }, card) = (&subject, &mut judged.card);
        let (challenge, timing_class) = (&edition.challenge, programme.timing_class.get());
        let passes;
        let (cases, routing) = match chore {
            Chore::Time { .. } => {
                (&edition.cases, Routing { class: timing_class.map(String::as_str), alone: true, deaths: 0 })
            }
            Chore::Confirm { passes: wanted } => {
                let last = wanted.min(card.confirmed + confirm::passes_within(card, CONFIRM_STEP));
                passes = self.deal_passes(edition, card.confirmed..last).map_err(Setback::Course)?;
                (
                    &passes,
                    Routing {
                        class: timing_class.filter(|_| task.label.needs.timing_class).map(String::as_str),
                        ..Routing::default()
                    },
                )
            }
        };
        let job = subject.job(cases, true);
        let outcome =
            self.run(edition, &job, place, routing).unwrap_or_else(|why| why.into_card(&edition.judge(), &job));
        if !outcome.verdict.is_earned() {
            return Err(Setback::Course(judge::Error::Unavailable(outcome.message.unwrap_or_default())));
        }
        match chore {
            Chore::Confirm { .. } => confirm::take_in(card, outcome, &challenge.id, None),
            Chore::Time { .. } if !outcome.is_accepted() => confirm::demote(card, outcome, &challenge.id, None),
            Chore::Time { .. } => {
                let mut queue = lock(&self.queue);
                // A player's program started beside it, so the figures say nothing.
                if place == Place::Local && queue.last_local_turn != turn {
                    return Ok(());
                }
                queue.untimed_since = None;
                card.add_sample(&outcome);
            }
        }
        if let Some(flaky) = &mut card.flaky {
            flaky.replay = "underpar judge, in the contest's export".into();
        }
        card.tally(challenge);
        self.store.amend(id, judged)?;
        self.refresh_board(&challenge.id, entry.user)?;
        self.announce(Event::Submission { id, user: entry.user });
        Ok(())
    }

    /// The same cases as `underpar judge` deals for those passes, from the contest's seed.
    fn deal_passes(&self, edition: &Edition, passes: std::ops::Range<usize>) -> Result<Vec<Case>, judge::Error> {
        let (judge, mut cases) = (edition.judge(), Vec::new());
        let mut dealer = Dealer::new(&judge, &edition.challenge)?;
        for pass in passes {
            cases.extend(
                edition.challenge.cases.iter().cloned().chain(dealer.deal(confirm::pass_seed(self.seed, pass))?),
            );
        }
        Ok(cases)
    }

    fn try_out_now(&self, trial: &mut Trial, place: Place) {
        let Some(reply) = trial.reply.take().filter(|reply| !reply.is_closed()) else { return };
        let Trial { edition, submission, cases, .. } = trial;
        let job = Job { challenge: &edition.challenge, cases, submission, stops_at_failure: false };
        let mut card = self
            .run(edition, &job, place, Routing::default())
            .unwrap_or_else(|why| why.into_card(&edition.judge(), &job));
        card.annotate(&edition.challenge, submission);
        card.diagnosis = round::name_common_mistake(&card).filter(|_| card.verdict.is_earned());
        let _ = reply.send(Redacted::for_player(&card));
    }
}
