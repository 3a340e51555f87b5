//! The judging side: announces itself, pulls the jobs that it can do, and returns their results.

mod fetched;
mod health;
mod job;

use super::Result;
use super::connection::Credentials;
use super::objects::Objects;
use super::protocol::{self, Discovery, HEARTBEAT, JobQueue, STREAM, VERSION, WorkerAnnouncement};
use super::publisher::Publisher;
use crate::sync::lock;
use crate::{evaluate::pool::WorkerInfo, judge::Judge, sandbox::Isolation};
use async_nats::Client;
use async_nats::jetstream::{self, consumer::PullConsumer};
use fetched::WorkerCache;
use futures_util::StreamExt;
use health::WorkerHealth;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{path::PathBuf, time::Duration};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, RwLock, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

const FETCH_TIME: Duration = Duration::from_secs(2);

pub struct WorkerConfig {
    pub name: String,
    pub class: String,
    pub slots: usize,
    /// Where challenges are kept.
    pub folder: PathBuf,
}

struct Worker {
    id: String,
    config: WorkerConfig,
    isolation: Isolation,
    client: Client,
    objects: Objects,
    fetched: WorkerCache,
    free: Arc<Semaphore>,
    /// Every job shares this, except one that must have the machine to itself.
    machine: RwLock<()>,
    /// The queues that may have a job, in the order in which they are tried.
    notified: Mutex<VecDeque<JobQueue>>,
    new_notice: Notify,
    health: WorkerHealth,
    is_leaving: AtomicBool,
    jobs_started: AtomicU64,
    jobs_ended: AtomicU64,
}

/// Works until SIGTERM or SIGINT, and then finishes what it holds.
pub fn run(url: &str, credentials: &Credentials, judge: Judge, config: WorkerConfig) -> Result<()> {
    let runtime = super::runtime()?;
    runtime.block_on(async {
        let mut terminated = signal(SignalKind::terminate())?;
        let mut interrupted = signal(SignalKind::interrupt())?;
        let client = credentials.connect(url, false).await?;
        let objects = Publisher::open(client.clone()).await?.objects;
        let worker = Arc::new(Worker {
            id: super::unique_name(),
            isolation: judge.isolation,
            fetched: WorkerCache::new(judge.for_service(), objects.clone(), config.folder.clone()),
            free: Semaphore::new(config.slots).into(),
            config,
            client,
            objects,
            machine: RwLock::default(),
            notified: Mutex::default(),
            new_notice: Notify::new(),
            health: WorkerHealth::default(),
            is_leaving: AtomicBool::new(false),
            jobs_started: AtomicU64::new(0),
            jobs_ended: AtomicU64::new(0),
        });
        tokio::spawn(worker.clone().answer_discovery(worker.client.subscribe(protocol::DISCOVERY).await?));
        tokio::spawn(worker.clone().follow_notices(worker.client.subscribe(protocol::NEW_JOBS).await?));
        worker.client.flush().await?;
        tracing::info!("ready for jobs");
        let pulling = tokio::spawn(worker.clone().pull());
        tokio::select! { _ = terminated.recv() => {}, _ = interrupted.recv() => {} }
        tracing::info!("finishing the jobs in hand; a second signal leaves them to other workers");
        worker.is_leaving.store(true, Ordering::Relaxed);
        worker.new_notice.notify_one();
        tokio::select! { _ = pulling => {}, _ = terminated.recv() => {}, _ = interrupted.recv() => {} }
        let _ = timeout(HEARTBEAT, worker.client.flush()).await;
        Result::Ok(())
    })?;
    runtime.shutdown_background();
    Ok(())
}

impl Worker {
    fn is_leaving(&self) -> bool {
        self.is_leaving.load(Ordering::Relaxed)
    }

    async fn answer_discovery(self: Arc<Self>, mut calls: async_nats::Subscriber) {
        let mut strange_versions = HashSet::new();
        while let Some(message) = calls.next().await {
            let (Ok(call), Some(reply_to)) = (serde_json::from_slice::<Discovery>(&message.payload), message.reply)
            else {
                continue;
            };
            if call.protocol != VERSION && strange_versions.insert(call.protocol) {
                tracing::warn!("refused by a server: {}", protocol::mismatch(VERSION, call.protocol));
            }
            let worker = self.clone();
            // A new table takes a while to try, and other dispatchers must hear from this worker meanwhile.
            tokio::spawn(async move {
                worker.client.publish(reply_to, protocol::to_json(&worker.announcement(&call).await).into()).await
            });
        }
    }

    async fn announcement(&self, call: &Discovery) -> WorkerAnnouncement {
        let language_table =
            if call.protocol == VERSION { self.fetched.language_table(&call.table).await.ok() } else { None };
        let worker = WorkerInfo {
            name: self.config.name.clone(),
            class: self.config.class.clone(),
            slots: if self.is_leaving() || self.health.is_resting() { 0 } else { self.config.slots },
            busy: self.config.slots - self.free.available_permits(),
            languages: language_table
                .iter()
                .flat_map(|language_table| &language_table.languages)
                .filter(|id| self.health.can_run(id))
                .cloned()
                .collect(),
            refused: None,
        };
        WorkerAnnouncement { protocol: VERSION, id: self.id.clone(), isolation: Some(self.isolation), worker }
    }

    async fn follow_notices(self: Arc<Self>, mut notices: async_nats::Subscriber) {
        while let Some(message) = notices.next().await {
            let (Ok(queue), worker) = (postcard::from_bytes::<JobQueue>(&message.payload), self.clone()) else {
                continue;
            };
            tokio::spawn(async move {
                if worker.can_serve(&queue).await {
                    worker.note(queue);
                }
            });
        }
    }

    async fn can_serve(&self, queue: &JobQueue) -> bool {
        self.isolation <= queue.weakest
            && queue.class.as_ref().is_none_or(|class| *class == self.config.class)
            && self
                .fetched
                .language_table(&queue.table)
                .await
                .is_ok_and(|language_table| queue.languages.iter().all(|id| language_table.languages.contains(id)))
    }

    fn note(&self, queue: JobQueue) {
        let mut notified = lock(&self.notified);
        if !notified.contains(&queue) {
            notified.push_back(queue);
        }
        self.new_notice.notify_one();
    }

    /// Asks for a job only with a slot free for it, so that none waits here while another worker is idle.
    async fn pull(self: Arc<Self>) {
        let mut running = JoinSet::new();
        let mut consumers = HashMap::new();
        while let Ok(slot) = self.free.clone().acquire_owned().await {
            while running.try_join_next().is_some() {}
            if self.is_leaving() {
                break;
            }
            let Some(queue) = lock(&self.notified).pop_front() else {
                drop(slot);
                self.new_notice.notified().await;
                continue;
            };
            if self.health.is_resting() || !queue.languages.iter().all(|id| self.health.can_run(id)) {
                continue;
            }
            match timeout(FETCH_TIME, self.fetch(&queue, &mut consumers)).await {
                Ok(Ok(Some(message))) => {
                    let is_alone = job::is_alone(&message);
                    running.spawn(self.clone().take(queue.table.clone(), message, slot));
                    self.note(queue);
                    // Another job would only wait here, while some other worker could have it.
                    if is_alone {
                        drop(self.free.acquire_many(self.config.slots as u32).await);
                    }
                }
                Ok(Ok(None)) => {}
                // The dispatcher mends what is missing, and tells of the job again.
                _ => consumers.clear(),
            }
        }
        running.join_all().await;
    }

    async fn fetch(
        &self,
        queue: &JobQueue,
        consumers: &mut HashMap<JobQueue, PullConsumer>,
    ) -> Result<Option<jetstream::Message>> {
        if !consumers.contains_key(queue) {
            consumers.insert(queue.clone(), self.objects.0.get_consumer_from_stream(queue.name(), STREAM).await?);
        }
        consumers[queue].fetch().max_messages(1).messages().await?.next().await.transpose()
    }
}
