//! Moves tasks through the queue: in, to a machine, and out or back in.

use super::queue::{Kind, Owner, Task, Work};
use super::work::{Post, Retry};
use super::{Contest, Event};
use crate::store;
use crate::sync::lock;
use jiff::Timestamp;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

/// Workers come and go, and retries fall due, without anybody saying so.
const LOOK_AGAIN: Duration = Duration::from_millis(200);
const AFTER_PANIC: Duration = Duration::from_secs(60);

impl Contest {
    pub(super) fn enqueue(&self, task: Task) {
        lock(&self.queue).push(task);
        self.queue_changed.notify_one();
    }

    /// Brings in what the database has queued and memory has not.
    pub(super) fn restock(&self) -> store::Result<()> {
        let (snapshot, queued) = (self.snapshot(), self.store.queued()?);
        let mut queue = lock(&self.queue);
        let known: HashSet<_> = queue.waiting().chain(queue.running()).map(|label| (label.kind, label.id)).collect();
        for row in queued {
            let Some(version) = snapshot.versions.get(&row.challenge) else { continue };
            let (work, owner) = if row.is_proposal {
                (Work::Rejudge(row.id), Owner::Rejudge)
            } else {
                (Work::Judge(row.id), Owner::Player(row.user))
            };
            let mut task = Task::new(work, owner, &row.handle, version, &row.language);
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
            let is_ready = fleet.snapshot.timing_class.get().is_some()
                || (fleet.slots() > 0 && self.settle_timing_class(&fleet.snapshot).is_ok());
            while is_ready
                && fleet.has_room(&queue)
                && let Some((turn, task, place)) = queue.take(fleet.slots(), |queue, task| fleet.place(queue, task))
            {
                let (contest, class) = (self.clone(), fleet.class(&task.label.needs).map(Into::into));
                // The task follows its thread, so that it is not lost if there is none to be had.
                let (sender, receiver) = std::sync::mpsc::channel();
                let work = move || receiver.recv().map(|task| contest.see_through(task, &Post { turn, place, class }));
                let started = std::thread::Builder::new().spawn(work);
                self.is_dispatching.store(started.is_ok(), Ordering::Relaxed);
                if started.is_ok() {
                    let _ = sender.send(task);
                } else {
                    queue.finish(turn);
                    queue.push_first(task);
                    break;
                }
            }
            drop(fleet);
            queue = self.queue_changed.wait_timeout(queue, LOOK_AGAIN).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn see_through(&self, mut task: Task, post: &Post) {
        let (label, waited) = (task.label.clone(), task.label.since.elapsed());
        let tell_its_player = || {
            if let (Owner::Player(user), Some(id)) = (label.owner, label.id) {
                self.announce(Event::Submission { id, user });
            }
        };
        tell_its_player();
        let work = AssertUnwindSafe(|| match &mut task.work {
            &mut Work::Judge(id) => self.judge_entry(id, false, &mut task, post),
            &mut Work::Rejudge(id) => self.judge_entry(id, true, &mut task, post),
            &mut Work::Chore(id, chore) => self.do_chore(id, chore, &mut task, post),
            Work::Try(trial) => {
                self.run_trial(trial, post);
                Ok(())
            }
        });
        // A bug in one task must not cost the contest a slot.
        let done = catch_unwind(work)
            .unwrap_or_else(|_| Err(Retry { pause: AFTER_PANIC, fault: Some("the judge panicked".into()) }));
        if let Err(Retry { fault: Some(fault), .. }) = &done {
            self.note_fault(&label, fault);
        }
        let mut queue = lock(&self.queue);
        queue.finish(post.turn);
        match done {
            Err(Retry { pause, fault }) => {
                (task.not_before, task.label.fault) = (Instant::now() + pause, fault);
                queue.push_first(task);
            }
            Ok(()) if label.kind == Kind::Judge => {
                queue.totals.judged += 1;
                queue.totals.waited += waited;
            }
            Ok(()) => {}
        }
        drop(queue);
        self.queue_changed.notify_one();
        if label.owner == Owner::Chores {
            self.outdate_chores();
        }
        tell_its_player();
    }
}
