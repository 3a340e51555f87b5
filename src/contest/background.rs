//! Queues the boards' chores and does them, a short step at a time, and watches the clock.

use super::chores::Chore;
use super::queue::{Owner, Place, Task, Work};
use super::shortlist::Contender;
use super::work::{Post, Setback};
use super::{Contest, Event, lock};
use crate::round::confirm;
use crate::store::Judged;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
const TRIM_EVERY: Duration = Duration::from_secs(60);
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
        let (mut phase, mut trimmed, mut announced) = (self.phase(), Instant::now(), Instant::now());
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
            if trimmed.elapsed() > TRIM_EVERY {
                self.judge.cache.trim_builds();
                trimmed = Instant::now();
            }
        }
    }

    /// They follow the public boards: in a freeze, a sample taken for a later entry's sake would tell of it.
    fn plan_chores(&self) {
        let (programme, mut tasks) = (self.programme(), Vec::new());
        for edition in programme.editions.values() {
            let table = programme.table(edition, None);
            let chores = table.chores(&programme, edition);
            for Contender { id, card, .. } in table.contenders().map(|entry| &**entry) {
                let Some(&chore) = chores.get(id) else { continue };
                let mut task = Task::new(Work::Chore(*id, chore), Owner::Chores, &card.author, edition, &card.language);
                task.label.is_brief = card.wall <= BRIEF.into();
                tasks.push(((chore.urgency(card), *id), task));
            }
        }
        tasks.sort_by_key(|(order, _)| *order);
        lock(&self.queue).replace_chores(tasks.into_iter().map(|(_, task)| task));
        self.queue_changed.notify_one();
    }

    pub(super) fn do_chore(&self, id: i64, chore: Chore, task: &mut Task, post: &Post) -> Result<(), Setback> {
        let Some(mut subject) = self.subject(id)? else { return Ok(()) };
        let (result, programme, edition) = (subject.entry.result.take(), &subject.programme, &subject.edition);
        let is_due = |judged: &Judged| {
            let card = crate::judge::Scorecard { untimed: programme.is_untimed(&judged.card), ..judged.card.clone() };
            chore.is_due(&card) && !programme.is_stale(edition, judged)
        };
        let Some(mut judged) = result.filter(is_due) else { return Ok(()) };
        let card = &mut judged.card;
        if let Chore::Confirm { passes, .. } = chore {
            let passes = passes.min(card.confirmed + confirm::passes_within(card, CONFIRM_STEP));
            self.confirm(&subject, card, passes, task, post)?;
        } else {
            let again = self.attempt(edition, &subject.job(&edition.cases, true), task, post)?;
            let mut queue = lock(&self.queue);
            if !again.is_accepted() {
                confirm::demote(card, again, &edition.challenge.id, None);
            } else if post.place == Place::Local && queue.undisturbed().is_none() {
                // A player's program started beside it, so the figures say nothing.
                return Ok(());
            } else {
                queue.untimed_since = None;
                card.add_sample(&again);
            }
        }
        // The entry keeps its verdict, and stays provisional, unless going on would cost more workers.
        if !card.verdict.is_earned() && !task.is_lethal {
            return Err(Setback { pause: AFTER_FAULT, fault: card.message.take() });
        }
        card.tally(&edition.challenge);
        self.store.amend(id, judged)?;
        self.refresh_board(&edition.challenge.id, subject.entry.user)?;
        self.announce(Event::Submission { id, user: subject.entry.user });
        Ok(())
    }
}
