//! The judging side: answers the roll, pulls the jobs that it can do, and returns their scorecards.

mod depot;
mod fitness;
mod job;

use super::Result;
use super::link::Access;
use super::objects::Objects;
use super::outbox::Outbox;
use super::protocol::{self, BEAT, Lane, Presence, RollCall, STREAM, VERSION};
use crate::sync::lock;
use crate::{judge::Judge, round::crew::Worker, sandbox::Isolation};
use async_nats::Client;
use async_nats::jetstream::{self, consumer::PullConsumer};
use depot::Depot;
use fitness::Fitness;
use futures_util::StreamExt;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{path::PathBuf, time::Duration};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, RwLock, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

const FETCH_TIME: Duration = Duration::from_secs(2);

pub struct Post {
    pub name: String,
    pub class: String,
    pub slots: usize,
    /// Where challenges are kept.
    pub folder: PathBuf,
}

struct Hand {
    id: String,
    post: Post,
    isolation: Isolation,
    client: Client,
    objects: Objects,
    depot: Depot,
    log: fn(&str),
    free: Arc<Semaphore>,
    /// Every job shares this, except one that must have the machine to itself.
    machine: RwLock<()>,
    /// The lanes that may have a job, in the order in which they are tried.
    rung: Mutex<VecDeque<Lane>>,
    ringing: Notify,
    fitness: Fitness,
    is_leaving: AtomicBool,
}

/// Works until SIGTERM or SIGINT, and then finishes what it holds.
pub fn run(url: &str, access: &Access, judge: Judge, post: Post, log: fn(&str)) -> Result<()> {
    let runtime = super::runtime()?;
    runtime.block_on(async {
        let (mut terminated, mut interrupted) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let client = access.connect(url, false, log).await?;
        let objects = Outbox::open(client.clone()).await?.objects;
        let hand = Arc::new(Hand {
            id: super::unique_name(),
            isolation: judge.isolation,
            depot: Depot::new(judge, objects.clone(), post.folder.clone()),
            free: Semaphore::new(post.slots).into(),
            post,
            client,
            objects,
            log,
            machine: RwLock::default(),
            rung: Mutex::default(),
            ringing: Notify::new(),
            fitness: Fitness::default(),
            is_leaving: AtomicBool::new(false),
        });
        tokio::spawn(hand.clone().answer_roll(hand.client.subscribe(protocol::ROLL_CALL).await?));
        tokio::spawn(hand.clone().hear_bell(hand.client.subscribe(protocol::BELL).await?));
        hand.client.flush().await?;
        log("ready for jobs");
        let pulling = tokio::spawn(hand.clone().pull());
        tokio::select! { _ = terminated.recv() => {}, _ = interrupted.recv() => {} }
        log("finishing the jobs in hand; a second signal leaves them to other workers");
        hand.is_leaving.store(true, Ordering::Relaxed);
        hand.ringing.notify_one();
        tokio::select! { _ = pulling => {}, _ = terminated.recv() => {}, _ = interrupted.recv() => {} }
        let _ = timeout(BEAT, hand.client.flush()).await;
        Result::Ok(())
    })?;
    runtime.shutdown_background();
    Ok(())
}

impl Hand {
    fn is_leaving(&self) -> bool {
        self.is_leaving.load(Ordering::Relaxed)
    }

    async fn answer_roll(self: Arc<Self>, mut calls: async_nats::Subscriber) {
        let mut strange_versions = HashSet::new();
        while let Some(message) = calls.next().await {
            let (Ok(call), Some(reply_to)) = (serde_json::from_slice::<RollCall>(&message.payload), message.reply)
            else {
                continue;
            };
            if call.protocol != VERSION && strange_versions.insert(call.protocol) {
                (self.log)(&format!("refused by a server: {}", protocol::mismatch(VERSION, call.protocol)));
            }
            let hand = self.clone();
            // A new table takes a while to try, and other desks must hear from this worker meanwhile.
            tokio::spawn(async move {
                hand.client.publish(reply_to, protocol::to_json(&hand.presence(&call).await).into()).await
            });
        }
    }

    async fn presence(&self, call: &RollCall) -> Presence {
        let kit = if call.protocol == VERSION { self.depot.kit(&call.table).await.ok() } else { None };
        let worker = Worker {
            name: self.post.name.clone(),
            class: self.post.class.clone(),
            slots: if self.is_leaving() || self.fitness.is_resting() { 0 } else { self.post.slots },
            busy: self.post.slots - self.free.available_permits(),
            languages: kit
                .iter()
                .flat_map(|kit| &kit.languages)
                .filter(|id| self.fitness.can_run(id))
                .cloned()
                .collect(),
            refused: None,
        };
        Presence { protocol: VERSION, id: self.id.clone(), isolation: Some(self.isolation), worker }
    }

    async fn hear_bell(self: Arc<Self>, mut bells: async_nats::Subscriber) {
        while let Some(message) = bells.next().await {
            let (Ok(lane), hand) = (postcard::from_bytes::<Lane>(&message.payload), self.clone()) else { continue };
            tokio::spawn(async move {
                if hand.can_serve(&lane).await {
                    hand.note(lane);
                }
            });
        }
    }

    async fn can_serve(&self, lane: &Lane) -> bool {
        self.isolation <= lane.weakest
            && lane.class.as_ref().is_none_or(|class| *class == self.post.class)
            && self
                .depot
                .kit(&lane.table)
                .await
                .is_ok_and(|kit| lane.languages.iter().all(|id| kit.languages.contains(id)))
    }

    fn note(&self, lane: Lane) {
        let mut rung = lock(&self.rung);
        if !rung.contains(&lane) {
            rung.push_back(lane);
        }
        self.ringing.notify_one();
    }

    /// Asks for a job only with a slot free for it, so that none waits here while another worker is idle.
    async fn pull(self: Arc<Self>) {
        let (mut in_hand, mut consumers) = (JoinSet::new(), HashMap::new());
        while let Ok(slot) = self.free.clone().acquire_owned().await {
            while in_hand.try_join_next().is_some() {}
            if self.is_leaving() {
                break;
            }
            let Some(lane) = lock(&self.rung).pop_front() else {
                drop(slot);
                self.ringing.notified().await;
                continue;
            };
            if self.fitness.is_resting() || !lane.languages.iter().all(|id| self.fitness.can_run(id)) {
                continue;
            }
            match timeout(FETCH_TIME, self.fetch(&lane, &mut consumers)).await {
                Ok(Ok(Some(message))) => {
                    let is_alone = job::is_alone(&message);
                    in_hand.spawn(self.clone().take(lane.table.clone(), message, slot));
                    self.note(lane);
                    // Another job would only wait here, while some other worker could have it.
                    if is_alone {
                        drop(self.free.acquire_many(self.post.slots as u32).await);
                    }
                }
                Ok(Ok(None)) => {}
                // The desk mends what is missing, and rings again.
                _ => consumers.clear(),
            }
        }
        in_hand.join_all().await;
    }

    async fn fetch(
        &self,
        lane: &Lane,
        consumers: &mut HashMap<Lane, PullConsumer>,
    ) -> Result<Option<jetstream::Message>> {
        if !consumers.contains_key(lane) {
            consumers.insert(lane.clone(), self.objects.0.get_consumer_from_stream(lane.name(), STREAM).await?);
        }
        consumers[lane].fetch().max_messages(1).messages().await?.next().await.transpose()
    }
}
