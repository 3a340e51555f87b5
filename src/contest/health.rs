//! How the queue and the machines are doing.

use super::queue::{Owner, TaskInfo, TaskKind, Totals};
use super::scheduler::Scheduler;
use crate::evaluate::pool::PoolStatus;
use crate::store::SubmissionId;
use serde::Serialize;

const TASKS_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Health {
    /// These two leave out confirming and timing.
    pub waiting: usize,
    pub longest_wait_ms: u128,
    pub running: usize,
    /// Waiting or running.
    #[serde(rename = "chores")]
    pub follow_ups: usize,
    pub slots: usize,
    pub timing_class: Option<String>,
    /// `None` without NATS.
    pub nats: Option<PoolStatus>,
    pub tasks: Vec<TaskView>,
    #[serde(skip)]
    pub totals: Totals,
}

#[derive(Serialize)]
pub struct TaskView {
    pub kind: TaskKind,
    pub submission: Option<SubmissionId>,
    pub author: String,
    pub challenge: String,
    pub language: String,
    pub running: bool,
    pub age_ms: u128,
    /// What no machine here has.
    pub waits_for: Option<String>,
    /// Why its last try failed.
    pub fault: Option<String>,
}

impl Scheduler {
    pub fn health(&self) -> Health {
        let capacity = self.capacity();
        let queue = self.queue();
        let view = |info: &TaskInfo, running: bool| TaskView {
            kind: info.kind,
            submission: info.id,
            author: info.author.clone(),
            challenge: info.challenge.clone(),
            language: info.needs.languages[0].clone(),
            running,
            age_ms: info.since.elapsed().as_millis(),
            waits_for: capacity.lacks(&info.needs).filter(|_| !running),
            fault: info.fault.clone(),
        };
        let waiting = || queue.waiting().filter(|info| info.owner != Owner::FollowUps);
        let running = queue.running().take(TASKS_SHOWN).map(|info| view(info, true));
        Health {
            waiting: waiting().count(),
            longest_wait_ms: waiting().map(|info| info.since).min().map_or(0, |since| since.elapsed().as_millis()),
            running: queue.running().count(),
            follow_ups: queue.waiting().chain(queue.running()).filter(|info| info.owner == Owner::FollowUps).count(),
            slots: capacity.slots(),
            timing_class: capacity.snapshot.timing_class.get().cloned(),
            tasks: running.chain(queue.waiting().take(TASKS_SHOWN).map(|info| view(info, false))).collect(),
            totals: queue.totals,
            nats: capacity.status,
        }
    }
}
