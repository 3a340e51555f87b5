//! Which workers are there, as far as one dispatcher has heard.

use super::protocol::{self, JobQueue, SILENCE, VERSION, WorkerAnnouncement};
use crate::evaluate::pool::{PoolStatus, WorkerInfo};
use crate::sandbox::Isolation;
use crate::sync::lock;
use async_nats::{Client, connection::State};
use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A worker that is starting up gets this long before anyone is told that it is missed.
const BEFORE_COMPLAINING: Duration = Duration::from_secs(3);

pub struct WorkerRegistry {
    client: Client,
    pub weakest: Isolation,
    /// How long a job waits while no worker could take it.
    patience: Duration,
    /// By id, with when each was last heard.
    workers: Mutex<BTreeMap<String, (WorkerInfo, Instant)>>,
    last_offline: Mutex<Instant>,
    /// Since when no worker could take a queue's jobs, and whether that has been said.
    unserved: Mutex<HashMap<JobQueue, (Instant, bool)>>,
}

impl WorkerRegistry {
    pub fn new(client: Client, weakest: Isolation, patience: Duration) -> Self {
        Self {
            client,
            weakest,
            patience,
            workers: Mutex::default(),
            last_offline: Instant::now().into(),
            unserved: Mutex::default(),
        }
    }

    pub fn is_connected(&self) -> bool {
        let is_connected = self.client.connection_state() == State::Connected;
        if !is_connected {
            *lock(&self.last_offline) = Instant::now();
        }
        is_connected
    }

    pub fn status(&self) -> PoolStatus {
        let is_connected = self.is_connected();
        let mut workers = lock(&self.workers);
        workers.retain(|_, (_, seen)| seen.elapsed() < SILENCE);
        PoolStatus {
            is_connected,
            workers: workers.values().filter(|_| is_connected).map(|(worker, _)| worker.clone()).collect(),
        }
    }

    pub fn register(&self, WorkerAnnouncement { protocol, id, isolation, mut worker }: WorkerAnnouncement) {
        let tier = isolation.unwrap_or(Isolation::None);
        worker.refused = match protocol {
            VERSION if tier > self.weakest => {
                Some(format!("its isolation is `{tier}`, and `{}` is needed", self.weakest))
            }
            VERSION => None,
            other => Some(protocol::mismatch(other, VERSION)),
        };
        let refusal = worker.refused.as_ref().map(|reason| format!("refused the worker {}: {reason}", worker.name));
        if lock(&self.workers).insert(id, (worker, Instant::now())).is_none() {
            refusal.iter().for_each(|refusal| tracing::warn!("{refusal}"));
        }
    }

    /// Silence counts only while this side could have heard it.
    pub fn has_died(&self, worker: &str, started: Instant) -> bool {
        let seen = lock(&self.workers).get(worker).map_or(started, |(_, seen)| started.max(*seen));
        self.is_connected() && seen.max(*lock(&self.last_offline)).elapsed() > SILENCE
    }

    /// What the queue needs, once no worker has had it for longer than the patience.
    pub fn lacks_for_too_long(&self, queue: &JobQueue) -> Option<String> {
        let slots = self.status().slots(&queue.languages, queue.class.as_deref());
        let mut unserved = lock(&self.unserved);
        if slots > 0 {
            unserved.remove(queue);
            return None;
        }
        let class = queue.class.as_ref().map(|class| format!(" in the class {class}")).unwrap_or_default();
        let wanted = queue.languages.join(" and ") + &class;
        let (since, is_said) = unserved.entry(queue.clone()).or_insert((Instant::now(), false));
        if since.elapsed() > BEFORE_COMPLAINING && !std::mem::replace(is_said, true) {
            tracing::warn!("waiting for a worker that has {wanted}");
        }
        (since.elapsed() > self.patience).then_some(wanted)
    }
}
