//! Queues the steps that the boards' entries owe after their first pass, and watches the clock.

use super::boards::Boards;
use super::events::{Event, Events};
use super::queue::{Task, Work};
use super::scheduler::Scheduler;
use crate::result::SubmissionInfo;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
/// Planning ranks every board, so it rests this many times as long as it took.
const REST_FACTOR: u32 = 4;
/// Players are never held up for the sample of an entry that takes longer.
const BRIEF: Duration = Duration::from_secs(5);

pub struct Planner {
    pub boards: Arc<Boards>,
    pub scheduler: Arc<Scheduler>,
    pub events: Arc<Events>,
}

impl Planner {
    /// Runs for ever.
    pub fn run(&self) {
        let period = || {
            let snapshot = self.boards.snapshot();
            (snapshot.phase(), snapshot.moments_passed())
        };
        let mut last_period = period();
        let mut flushed = Instant::now();
        loop {
            let has_changed = self.boards.wait_for_change(TICK);
            let is_new_period = std::mem::replace(&mut last_period, period()) != last_period;
            if is_new_period {
                self.events.announce(Event::Contest);
            }
            if has_changed || is_new_period {
                let started = Instant::now();
                self.plan();
                std::thread::sleep(started.elapsed() * REST_FACTOR);
            }
            if flushed.elapsed() >= TICK {
                self.events.flush();
                flushed = Instant::now();
            }
        }
    }

    fn plan(&self) {
        let snapshot = self.boards.snapshot();
        let mut tasks = Vec::new();
        for boards in self.boards.all().values() {
            let version = &boards.current.live.version;
            for (entry, step) in boards.current.follow_ups(&snapshot).chain(boards.proposed_follow_ups(&snapshot)) {
                let SubmissionInfo { author, language, .. } = &entry.card.submission;
                let work = Work::Step { id: entry.id, step, is_proposal: entry.is_proposal };
                let mut task = Task::new(work, entry.user, author, version, language);
                task.info.is_brief = entry.card.timing.figures.wall <= BRIEF.into();
                tasks.push((version.evaluator.policy.urgency(step, &entry.card), task));
            }
        }
        tasks.sort_by_key(|(urgency, task)| (*urgency, task.info.id));
        self.scheduler.change_queue(|queue| queue.replace_follow_ups(tasks.into_iter().map(|(_, task)| task)));
    }
}
