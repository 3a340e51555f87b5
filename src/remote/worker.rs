//! The judging side: answers the roll, pulls the jobs that it can do, and returns their scorecards.

use super::depot::Depot;
use super::link::Access;
use super::objects::Objects;
use super::order::{self, Order};
use super::outbox::Outbox;
use super::protocol::{self, BEAT, Call, LEASE, Lane, News, Presence, RollCall, STREAM, Ticket, VERSION, encode};
use super::{Result, lock};
use crate::judge::{Judge, Scorecard};
use crate::round::crew::{MOST_DEATHS, Worker};
use crate::round::{self, Job, Silent};
use crate::{cache::Cache, sandbox::Isolation, verdict::Verdict};
use async_nats::jetstream::{self, AckKind, consumer::PullConsumer};
use async_nats::{Client, RequestErrorKind};
use futures_util::StreamExt;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{path::PathBuf, time::Duration};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, OwnedSemaphorePermit, RwLock, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

const FETCH_TIME: Duration = Duration::from_secs(2);
/// A beat apart. After NATS restarts, a desk may be a little slower to come back than its workers.
const DELIVERY_TRIES: usize = 8;
const TRIM_EVERY: Duration = Duration::from_secs(60);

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
    is_leaving: AtomicBool,
}

/// Works until SIGTERM or SIGINT, and then finishes what it holds.
pub fn run(url: &str, access: &Access, judge: Judge, post: Post, log: fn(&str)) -> Result<()> {
    let runtime = super::runtime()?;
    runtime.block_on(async {
        let (mut terminated, mut interrupted) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let client = access.connect(url, log).await?;
        let objects = Outbox::open(client.clone()).await?.objects;
        tokio::spawn(trim(judge.cache.clone()));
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

async fn trim(cache: Arc<Cache>) {
    loop {
        sleep(TRIM_EVERY).await;
        let cache = cache.clone();
        tokio::task::spawn_blocking(move || cache.trim_builds());
    }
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
            slots: if self.is_leaving() { 0 } else { self.post.slots },
            busy: self.post.slots - self.free.available_permits(),
            languages: kit.map(|kit| kit.languages.clone()).unwrap_or_default(),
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
            match timeout(FETCH_TIME, self.fetch(&lane, &mut consumers)).await {
                Ok(Ok(Some(message))) => {
                    in_hand.spawn(self.clone().take(lane.table.clone(), message, slot));
                    self.note(lane);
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

    /// Keeps the job's lease for as long as it takes.
    async fn take(self: Arc<Self>, table: String, message: jetstream::Message, slot: OwnedSemaphorePermit) {
        let keep_lease = async {
            loop {
                sleep(LEASE / 5).await;
                let _ = message.ack_with(AckKind::Progress).await;
            }
        };
        let ending =
            tokio::select! { ending = self.attend(&table, &message, slot) => ending, ending = keep_lease => ending };
        // If this is lost, the job comes again, and its desk says that it is no longer wanted.
        let _ = message.ack_with(ending).await;
    }

    async fn attend(&self, table: &str, message: &jetstream::Message, slot: OwnedSemaphorePermit) -> AckKind {
        let Ok(ticket) = postcard::from_bytes::<Ticket>(&message.payload) else { return AckKind::Ack };
        // A job's last try is alone, so that it is not blamed for a neighbour that kills workers.
        let is_alone = ticket.alone || message.info().is_ok_and(|info| info.delivered >= MOST_DEATHS.into());
        let turn =
            if is_alone { (Some(self.machine.write().await), None) } else { (None, Some(self.machine.read().await)) };
        match self.tell(&ticket, News::Starting).await {
            Ok(true) => {}
            Ok(false) | Err(RequestErrorKind::NoResponders) => return AckKind::Ack,
            Err(_) => return AckKind::Nak(Some(BEAT)),
        }
        let outcome = self.judge(table, &ticket).await;
        drop((turn, slot));
        // Ctrl-C reaches the sandboxes too.
        if self.is_leaving() && outcome.as_ref().is_ok_and(|card| card.verdict == Verdict::JudgeError) {
            return AckKind::Nak(None);
        }
        let outcome = outcome.map(|card| order::write_card(&card));
        for _ in 0..DELIVERY_TRIES {
            let news = match &outcome {
                Ok(card) => self.objects.wrap(card).await.map(News::Judged).ok(),
                Err(news) => Some(news.clone()),
            };
            if let Some(news) = news
                && self.tell(&ticket, news).await.is_ok()
            {
                break;
            }
            sleep(BEAT).await;
        }
        AckKind::Ack
    }

    /// Gives whether the desk still wants the job.
    async fn tell(&self, ticket: &Ticket, news: News) -> std::result::Result<bool, RequestErrorKind> {
        let call = encode(&Call { job: ticket.job, worker: self.id.clone(), news });
        let reply =
            self.client.request(format!("{}.call", ticket.desk), call.into()).await.map_err(|error| error.kind())?;
        postcard::from_bytes(&reply.payload).map_err(|_| RequestErrorKind::Other)
    }

    async fn judge(&self, table: &str, ticket: &Ticket) -> std::result::Result<Scorecard, News> {
        let gather = async {
            let order: Order = postcard::from_bytes(&self.objects.unwrap(ticket.order.clone()).await?)?;
            let stage = self.depot.stage(table, &order).await?;
            let (cases, stops_at_failure) = (self.depot.cases(&order, &stage).await?, order.stops_at_failure);
            Result::Ok((order.into_submission(&stage.judge.course.languages)?, stage, cases, stops_at_failure))
        };
        let (submission, stage, cases, stops_at_failure) = gather
            .await
            .map_err(|error| News::CannotFetch(format!("{} cannot set the job up: {error}", self.post.name)))?;
        let is_timed = ticket.alone;
        let run = move || {
            let job = Job { challenge: &stage.challenge, cases: &cases, submission: &submission, stops_at_failure };
            let card = round::judge_all(&stage.judge, &[job], 1, &Silent).remove(0);
            Scorecard { startup: is_timed.then(|| stage.judge.startup_time(&submission)).flatten(), ..card }
        };
        let card = tokio::task::spawn_blocking(run)
            .await
            .map_err(|error| News::Failed(format!("{} failed: {error}", self.post.name)))?;
        if !card.verdict.is_earned() {
            self.depot.forget_stages();
        }
        Ok(Scorecard { worker: Some(self.post.name.clone()), class: Some(self.post.class.clone()), ..card })
    }
}
