//! How the queue and the machines are doing.

use super::Contest;
use super::queue::{Kind, Label, Owner, Totals};
use crate::evaluate::pool::PoolStatus;
use crate::sync::lock;
use serde::Serialize;

const TASKS_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Health {
    /// These two leave out confirming and timing.
    pub waiting: usize,
    pub longest_wait_ms: u128,
    pub running: usize,
    /// Waiting or running.
    pub chores: usize,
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
    pub kind: Kind,
    pub submission: Option<i64>,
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

impl Contest {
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
            fault: label.fault.clone(),
        };
        let waiting = || queue.waiting().filter(|label| label.owner != Owner::Chores);
        let running = queue.running().take(TASKS_SHOWN).map(|label| view(label, true));
        Health {
            waiting: waiting().count(),
            longest_wait_ms: waiting().map(|label| label.since).min().map_or(0, |since| since.elapsed().as_millis()),
            running: queue.running().count(),
            chores: queue.waiting().chain(queue.running()).filter(|label| label.owner == Owner::Chores).count(),
            slots: fleet.slots(),
            timing_class: fleet.snapshot.timing_class.get().cloned(),
            tasks: running.chain(queue.waiting().take(TASKS_SHOWN).map(|label| view(label, false))).collect(),
            totals: queue.totals,
            nats: fleet.pool_status,
        }
    }

    /// Whether what is queued is being started.
    pub fn is_judging(&self) -> bool {
        self.is_dispatching.load(std::sync::atomic::Ordering::Relaxed)
            && !lock(&self.duties).iter().any(|duty| duty.is_finished())
    }

    /// Whether the database answers.
    pub fn is_well(&self) -> bool {
        self.store.fact(super::SEED).is_ok()
    }
}
