//! Finds each task a machine, here or among the workers, and tells how the queue is doing.

use super::programme::Programme;
use super::queue::{Kind, Label, Needs, Owner, Place, Queue, Task, TaskView, Totals, Work};
use super::{Contest, Event, lock};
use crate::round::crew::Roster;
use crate::store;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::HashSet;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

/// Workers come and go, and retries fall due, without anybody saying so.
const LOOK_AGAIN: Duration = Duration::from_millis(200);
/// Timing gives way to players for this long, and then gets the machine for one sample.
const TIMING_PATIENCE: Duration = Duration::from_secs(30);
const TIMING_CLASS: &str = "timing class";
const TASKS_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Health {
    /// These two leave out confirming and timing.
    pub waiting: usize,
    pub longest_wait_ms: u128,
    pub running: usize,
    pub chores: usize,
    pub local_slots: usize,
    pub timing_class: Option<String>,
    /// `None` without NATS.
    pub nats: Option<Roster>,
    pub tasks: Vec<TaskView>,
    #[serde(skip)]
    pub totals: Totals,
}

/// The machines, at one moment.
struct Fleet<'a> {
    programme: Arc<Programme>,
    roster: Option<Roster>,
    local_slots: usize,
    local_class: &'a str,
}

impl Fleet<'_> {
    fn class(&self, needs: &Needs) -> Option<&str> {
        needs.timing_class.then(|| self.programme.timing_class.get().map_or("", String::as_str))
    }

    fn suits_here(&self, needs: &Needs) -> bool {
        // With nobody else to wait for, a missing toolchain is better told by a verdict.
        let has_languages = self.roster.is_none() || needs.languages.iter().all(|id| self.programme.has_locally(id));
        self.local_slots > 0 && has_languages && self.class(needs).is_none_or(|class| class == self.local_class)
    }

    fn remote_slots(&self, needs: &Needs) -> usize {
        let languages: Vec<&str> = needs.languages.iter().map(String::as_str).collect();
        self.roster.as_ref().map_or(0, |roster| roster.slots(&languages, self.class(needs)))
    }

    fn lacks(&self, needs: &Needs) -> Option<String> {
        let class = self.class(needs).map(|class| format!(" of the class {class}")).unwrap_or_default();
        (!self.suits_here(needs) && self.remote_slots(needs) == 0)
            .then(|| format!("a worker{class} that has {}", needs.languages.join(" and ")))
    }

    fn all_remote_slots(&self) -> usize {
        self.roster.as_ref().map_or(0, |roster| roster.slots(&[], None))
    }

    /// A task goes out only when a worker is free for it, so that the order stays this queue's.
    fn place(&self, queue: &Queue, task: &Label) -> Option<Place> {
        let at = |place| queue.running().filter(move |(_, other)| *other == place).map(|(label, _)| label);
        if at(Place::Remote).count() < self.all_remote_slots()
            && at(Place::Remote).filter(|other| other.needs == task.needs).count() < self.remote_slots(&task.needs)
        {
            return Some(Place::Remote);
        }
        let is_timing = at(Place::Local).any(|other| other.kind == Kind::Time);
        let is_timing_overdue = queue.untimed_since.is_some_and(|since| since.elapsed() > TIMING_PATIENCE)
            && (is_timing
                || queue
                    .waiting_for(Owner::Chores)
                    .any(|other| other.kind == Kind::Time && self.suits_here(&other.needs)));
        let has_room = match task.kind {
            Kind::Time => at(Place::Local).count() == 0,
            _ => {
                at(Place::Local).count() < self.local_slots
                    && !is_timing_overdue
                    && (task.owner.is_player() || !is_timing)
            }
        };
        (has_room && self.suits_here(&task.needs)).then_some(Place::Local)
    }
}

impl Contest {
    /// `None` without NATS.
    pub fn roster(&self) -> Option<Roster> {
        self.hands.crew.as_ref().map(|crew| crew.roster())
    }

    fn fleet(&self) -> Fleet<'_> {
        let roster = self.roster();
        Fleet {
            programme: self.programme(),
            roster,
            local_slots: self.hands.local_slots,
            local_class: &self.hands.local_class,
        }
    }

    /// The setting, or else this machine's class, or else that of the first workers, for good.
    pub(super) fn settle_timing_class(&self, programme: &Programme) -> store::Result<()> {
        let set = programme.settings().timing_class.clone().filter(|_| self.hands.crew.is_some());
        let (own, stored) =
            ((self.hands.local_slots > 0).then(|| self.hands.local_class.clone()), self.store.fact(TIMING_CLASS)?);
        let of_workers = || Some(self.roster()?.largest_class()?.to_owned());
        let Some(class) = set.or(own).or(stored.clone()).or_else(of_workers) else { return Ok(()) };
        if stored.as_ref() != Some(&class) {
            self.store.set_fact(TIMING_CLASS, &class)?;
        }
        programme.timing_class.get_or_init(|| class);
        Ok(())
    }

    pub(super) fn enqueue(&self, task: Task) {
        lock(&self.queue).push(task);
        self.queue_changed.notify_one();
    }

    /// Brings in what the database has queued and memory has not.
    pub(super) fn restock(&self) -> store::Result<()> {
        let (programme, queued) = (self.programme(), self.store.queued()?);
        let mut queue = lock(&self.queue);
        let known = queue.waiting().chain(queue.running().map(|(label, _)| label));
        let known: HashSet<_> = known.map(|label| (label.kind, label.id)).collect();
        for row in queued {
            let Some(edition) = programme.editions.get(&row.challenge) else { continue };
            let (work, owner) = if row.is_proposal {
                (Work::Rejudge(row.id), Owner::Rejudge)
            } else {
                (Work::Judge(row.id), Owner::Player(row.user))
            };
            let mut task = Task::new(work, owner, &row.handle, edition, &row.language);
            let age =
                Duration::try_from(Timestamp::now().duration_since(row.submitted_at)).ok().filter(|_| !row.is_proposal);
            task.label.since = age.and_then(|age| Instant::now().checked_sub(age)).unwrap_or(task.label.since);
            if !known.contains(&(task.label.kind, task.label.id)) {
                queue.push(task);
            }
        }
        self.queue_changed.notify_one();
        Ok(())
    }

    /// Runs for ever.
    pub(super) fn dispatch(self: &Arc<Self>) {
        let mut queue = lock(&self.queue);
        loop {
            let fleet = self.fleet();
            let slots = fleet.local_slots + fleet.all_remote_slots();
            let is_ready = fleet.programme.timing_class.get().is_some()
                || (slots > 0 && self.settle_timing_class(&fleet.programme).is_ok());
            while is_ready
                && queue.running().count() < slots
                && let Some((turn, task, place)) = queue.take(slots, |queue, task| fleet.place(queue, task))
            {
                let contest = self.clone();
                std::thread::spawn(move || contest.see_through(turn, task, place));
            }
            drop(fleet);
            queue = self.queue_changed.wait_timeout(queue, LOOK_AGAIN).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn see_through(&self, turn: u64, mut task: Task, place: Place) {
        let (label, waited) = (task.label.clone(), task.label.since.elapsed());
        let tell_its_player = || {
            if let (Owner::Player(user), Some(id)) = (label.owner, label.id) {
                self.announce(Event::Submission { id, user });
            }
        };
        tell_its_player();
        let again = self.perform(&mut task, turn, place);
        let mut queue = lock(&self.queue);
        queue.finish(turn);
        match again {
            Some(pause) => queue.push_first(Task { not_before: Instant::now() + pause, ..task }),
            None if label.kind == Kind::Judge => {
                queue.totals.judged += 1;
                queue.totals.waited += waited;
            }
            None => {}
        }
        drop(queue);
        self.queue_changed.notify_one();
        if label.owner == Owner::Chores {
            self.outdate_chores();
        }
        tell_its_player();
    }

    /// What a task would wait for, if no machine could take it now.
    pub(super) fn lacks(&self, needs: &Needs) -> Option<String> {
        self.fleet().lacks(needs)
    }

    pub fn health(&self) -> Health {
        let (fleet, queue) = (self.fleet(), lock(&self.queue));
        let view = |label: &Label, running: bool| TaskView {
            kind: label.kind,
            submission: label.id,
            author: label.author.clone(),
            challenge: label.challenge.clone(),
            language: label.needs.languages[0].clone(),
            running,
            age_ms: label.since.elapsed().as_millis(),
            waits_for: fleet.lacks(&label.needs).filter(|_| !running),
        };
        let waiting = || queue.waiting().filter(|label| label.owner != Owner::Chores);
        let running = queue.running().map(|(label, _)| view(label, true));
        Health {
            waiting: waiting().count(),
            longest_wait_ms: waiting().map(|label| label.since).min().map_or(0, |since| since.elapsed().as_millis()),
            running: queue.running().count(),
            chores: queue.waiting_for(Owner::Chores).count(),
            local_slots: fleet.local_slots,
            timing_class: fleet.programme.timing_class.get().cloned(),
            tasks: running
                .take(TASKS_SHOWN)
                .chain(queue.waiting().take(TASKS_SHOWN).map(|label| view(label, false)))
                .collect(),
            totals: queue.totals,
            nats: fleet.roster,
        }
    }

    /// Whether the database answers.
    pub fn is_well(&self) -> bool {
        self.store.fact(super::SEED).is_ok()
    }
}
