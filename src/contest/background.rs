//! Queues the boards' chores and does them, a short step at a time, and watches the clock.

use super::chores::{self, Chore};
use super::queue::{Owner, Place, Task, Work};
use super::shortlist::BoardEntry;
use super::work::{Post, Retry, Subject};
use super::{Contest, Event};
use crate::evaluate::confirm;
use crate::judge::Scorecard;
use crate::store::{self, StoredResult};
use crate::sync::lock;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
/// Working out the chores ranks every board, so it rests this many times as long as it took.
const REST_FACTOR: u32 = 4;
/// Confirming goes in steps about this long, so that no player waits behind it.
const CONFIRM_STEP: Duration = Duration::from_millis(200);
/// Players are never held up for the sample of an entry that takes longer.
const BRIEF: Duration = Duration::from_secs(5);
const AFTER_FAULT: Duration = Duration::from_secs(30);

impl Contest {
    pub(super) fn outdate_chores(&self) {
        *lock(&self.are_chores_outdated) = true;
        self.chores_outdated.notify_one();
    }

    /// Runs for ever.
    pub(super) fn tend(self: &Arc<Self>) {
        let (mut phase, mut announced) = (self.phase(), Instant::now());
        loop {
            let waited =
                self.chores_outdated.wait_timeout_while(lock(&self.are_chores_outdated), TICK, |outdated| !*outdated);
            let is_outdated = std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0);
            let has_turned = std::mem::replace(&mut phase, self.phase()) != phase;
            if has_turned {
                self.announce(Event::Contest);
            }
            if is_outdated || has_turned {
                let started = Instant::now();
                self.plan_chores();
                std::thread::sleep(started.elapsed() * REST_FACTOR);
            }
            // Every browser hears each of these, so they are gathered.
            if announced.elapsed() >= TICK {
                let changed = std::mem::take(&mut *lock(&self.changed_boards));
                changed
                    .into_iter()
                    .for_each(|(challenge, is_public)| self.announce(Event::Board { challenge, is_public }));
                announced = Instant::now();
            }
        }
    }

    /// They follow the public boards: in a freeze, a sample taken for a later entry's sake would tell of it.
    fn plan_chores(&self) {
        let (snapshot, mut tasks) = (self.snapshot(), Vec::new());
        for version in snapshot.versions.values() {
            let table = snapshot.table(version, None);
            let chores = table.chores(&snapshot, version);
            for BoardEntry { id, card, .. } in table.contenders().map(|entry| &**entry) {
                let Some(&chore) = chores.get(id) else { continue };
                let mut task = Task::new(Work::Chore(*id, chore), Owner::Chores, &card.author, version, &card.language);
                task.label.is_brief = card.wall <= BRIEF.into();
                tasks.push(((chore.urgency(card), *id), task));
            }
        }
        tasks.sort_by_key(|(order, _)| *order);
        lock(&self.queue).replace_chores(tasks.into_iter().map(|(_, task)| task));
        self.queue_changed.notify_one();
    }

    pub(super) fn do_chore(&self, id: i64, chore: Chore, task: &mut Task, post: &Post) -> Result<(), Retry> {
        let Some((subject, mut judged)) = self.current_result(id)? else { return Ok(()) };
        let card = &mut judged.card;
        if !chore.is_due(&Scorecard { untimed: subject.snapshot.is_untimed(card), ..card.clone() }) {
            return Ok(());
        }
        let mut rivals = Vec::new();
        if let Chore::Confirm { passes, .. } = chore {
            let passes = passes.min(card.confirmed + confirm::passes_within(card, CONFIRM_STEP));
            self.confirm(&subject, card, passes, task, post)?;
        } else if self.sample(&subject, card, task, post)? {
            rivals = settled_neighbours(&subject, card);
        } else {
            return Ok(());
        }
        // The entry keeps its verdict, and stays provisional, unless going on would cost more workers.
        if !card.verdict.is_earned() && !task.is_lethal {
            return Err(Retry { pause: AFTER_FAULT, fault: card.message.take() });
        }
        self.amend(&subject, judged)?;
        // A machine's speed drifts, so rivals that were timed earlier trade an old sample for one from now.
        for rival in rivals {
            let Some((subject, mut judged)) = self.current_result(rival)? else { continue };
            let card = &mut judged.card;
            card.samples.drain(..card.samples.len().min(1));
            if card.is_accepted()
                && self.sample(&subject, card, task, post).unwrap_or(false)
                && card.verdict.is_earned()
            {
                self.amend(&subject, judged)?;
            }
        }
        Ok(())
    }

    /// `None` if it is stale.
    fn current_result(&self, id: i64) -> store::Result<Option<(Subject, StoredResult)>> {
        let Some(mut subject) = self.subject(id)? else { return Ok(None) };
        let result = subject.entry.result.take().filter(|judged| !subject.snapshot.is_stale(&subject.version, judged));
        Ok(result.map(|judged| (subject, judged)))
    }

    /// Gives whether the card has changed. It has not if a player's program started beside the run.
    fn sample(&self, subject: &Subject, card: &mut Scorecard, task: &mut Task, post: &Post) -> Result<bool, Retry> {
        let version = &subject.version;
        let is_disturbed = || post.place == Place::Local && lock(&self.queue).undisturbed().is_none();
        if is_disturbed() {
            return Ok(false);
        }
        let again = self.attempt(version, &subject.job(&version.cases, true), task, post)?;
        if !again.is_accepted() {
            confirm::demote(card, again, &version.challenge.id, None);
        } else if is_disturbed() {
            return Ok(false);
        } else {
            lock(&self.queue).untimed_since = None;
            card.add_sample(&again);
        }
        Ok(true)
    }

    fn amend(&self, Subject { version, entry, .. }: &Subject, mut judged: StoredResult) -> store::Result<()> {
        judged.card.tally(&version.challenge);
        self.store.amend(entry.id, judged)?;
        self.refresh_board(&entry.challenge, entry.user)?;
        self.announce(Event::Submission { id: entry.id, user: entry.user });
        Ok(())
    }
}

/// Those with chores of their own are left out, since they take their turns anyway.
fn settled_neighbours(Subject { snapshot, version, entry, .. }: &Subject, card: &Scorecard) -> Vec<i64> {
    let table = snapshot.table(version, None);
    let busy = table.chores(snapshot, version);
    let settled =
        table.contenders().filter(|other| other.id != entry.id && !other.is_stale && !busy.contains_key(&other.id));
    chores::neighbours(card, settled.map(|other| (other.id, &other.card)), &version.challenge.rank)
}
