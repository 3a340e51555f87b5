//! The sending side: calls the roll, hands out jobs, and waits for each one's first result.

use super::Result;
use super::bundle::Bundle;
use super::link::Access;
use super::objects::Parcel;
use super::order::{self, Order};
use super::outbox::{Cargo, Outbox};
use super::protocol::{self, BEAT, Call, Lane, News, RollCall, Ticket, VERSION, encode};
use super::roll::Roll;
use crate::judge::{Judge, Scorecard};
use crate::language::Languages;
use crate::round::Job;
use crate::round::crew::{Crew, MOST_DEATHS, Roster, Routing, Terms, Unjudged};
use crate::sync::lock;
use async_nats::{Client, Subscriber};
use futures_util::StreamExt;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::{Notify, mpsc};

/// How often a job asks whether NATS still has its message.
const CHECK_EVERY: Duration = Duration::from_secs(3);
const MOST_SETBACKS: u32 = 10;

pub struct Desk {
    runtime: tokio::runtime::Runtime,
    inner: Arc<Inner>,
}

struct Inner {
    client: Client,
    outbox: Outbox,
    address: String,
    roll: Roll,
    table: Mutex<Arc<Cargo>>,
    table_changed: Notify,
    bundles: Mutex<HashMap<(PathBuf, String), Arc<Bundle>>>,
    jobs: Mutex<HashMap<u64, (Lane, mpsc::UnboundedSender<Call>)>>,
    next_job: AtomicU64,
}

/// All that is sent for one job.
struct Shipment {
    lane: Lane,
    bundle: Arc<Bundle>,
    cargo: [Arc<Cargo>; 3],
    ticket: Vec<u8>,
}

impl Desk {
    pub fn open(url: &str, access: &Access, judge: &Judge, terms: Terms, log: fn(&str)) -> Result<Self> {
        let runtime = super::runtime()?;
        let inner = runtime.block_on(async {
            let (client, address) = (
                access.connect(url, terms.outlasts_nats, log).await?,
                format!("{}.{}", protocol::DESKS, super::unique_name()),
            );
            let (outbox, post) = (Outbox::open(client.clone()).await?, client.subscribe(format!("{address}.*")).await?);

            let inner = Arc::new(Inner {
                roll: Roll::new(client.clone(), terms.weakest, terms.patience, log),
                client,
                outbox,
                address,
                table: Mutex::new(table_of(&judge.course.languages)),
                table_changed: Notify::new(),
                bundles: Mutex::default(),

                jobs: Mutex::default(),
                next_job: AtomicU64::new(1),
            });
            tokio::spawn(inner.clone().listen(post));
            tokio::spawn(inner.clone().beat());
            Result::Ok(inner)
        })?;
        Ok(Self { runtime, inner })
    }
}

fn table_of(languages: &Languages) -> Arc<Cargo> {
    Cargo::new(encode(languages), 0).into()
}

impl Crew for Desk {
    fn judge(&self, judge: &Judge, job: &Job, routing: Routing) -> std::result::Result<Scorecard, Unjudged> {
        let (inner, id) = (&self.inner, self.inner.next_job.fetch_add(1, Ordering::Relaxed));
        let shipment = inner.pack(judge, job, routing, id).map_err(|error| Unjudged::Fault(error.to_string()))?;
        let (sender, calls) = mpsc::unbounded_channel();
        lock(&inner.jobs).insert(id, (shipment.lane.clone(), sender));
        let outcome = self.runtime.block_on(inner.see_through(&shipment, calls, routing.deaths));
        lock(&inner.jobs).remove(&id);
        outcome
    }

    fn ask_for(&self, languages: &Languages) {
        *lock(&self.inner.table) = table_of(languages);
        self.inner.table_changed.notify_one();
    }

    fn roster(&self) -> Roster {
        self.inner.roll.roster()
    }
}

impl Inner {
    /// Calls the roll, and rings again for the jobs that are out: one may have come back to its lane.
    async fn beat(self: Arc<Self>) {
        loop {
            if self.roll.is_connected() {
                let table = lock(&self.table).clone();
                let call = RollCall { protocol: VERSION, table: table.name().unwrap_or_default().into() };
                // Whatever fails here is tried again at the next beat.
                let _ = tokio::time::timeout(BEAT, self.outbox.provide_cargo(&table)).await;
                let reply_to = format!("{}.presence", self.address);
                let _ = self
                    .client
                    .publish_with_reply(protocol::ROLL_CALL, reply_to, protocol::to_json(&call).into())
                    .await;
                let lanes: HashSet<Lane> = lock(&self.jobs).values().map(|(lane, _)| lane.clone()).collect();
                for lane in &lanes {
                    let _ = self.outbox.ring(lane).await;
                }
            } else {
                self.outbox.doubt_everything();
            }
            let _ = tokio::time::timeout(BEAT, self.table_changed.notified()).await;
        }
    }

    async fn listen(self: Arc<Self>, mut post: Subscriber) {
        while let Some(message) = post.next().await {
            if message.subject.ends_with(".presence") {
                serde_json::from_slice(&message.payload).into_iter().for_each(|presence| self.roll.enrol(presence));
            } else if let (Ok(call), Some(reply_to)) = (postcard::from_bytes::<Call>(&message.payload), message.reply) {
                // A job leaves the list with its first result, so a second one is nobody's.
                let is_wanted = lock(&self.jobs).get(&call.job).is_some_and(|(_, waiter)| waiter.send(call).is_ok());
                let _ = self.client.publish(reply_to, encode(&is_wanted).into()).await;
            }
        }
    }

    fn pack(&self, judge: &Judge, job: &Job, routing: Routing, id: u64) -> Result<Shipment> {
        let (course, room) = (&judge.course, self.outbox.objects.room());
        let bundle = match lock(&self.bundles).entry((course.root.clone(), job.challenge.id.clone())) {
            std::collections::hash_map::Entry::Occupied(known) => known.get().clone(),
            unknown => unknown.or_insert(Bundle::new(&course.root, course.files_of(job.challenge)?)?.into()).clone(),
        };
        let mut languages = vec![job.submission.language.id.clone()];
        languages.extend(
            job.challenge
                .checker
                .as_ref()
                .and_then(|checker| course.language_of(&checker.file))
                .map(|language| language.id.clone()),
        );
        languages.dedup();
        let table = lock(&self.table).clone();
        let lane = Lane {
            table: table.name().unwrap_or_default().into(),
            languages,
            class: routing.class.map(Into::into),
            weakest: self.roll.weakest,
        };
        let cases = Cargo::new(encode(&job.cases), room / 2);
        let order = Cargo::new(encode(&Order::new(job, &bundle.digest, cases.parcel.clone())), room);
        let alone = routing.alone || routing.deaths + 1 >= MOST_DEATHS;
        let ticket = encode(&Ticket { desk: self.address.clone(), job: id, alone, order: order.parcel.clone() });
        Ok(Shipment { lane, bundle, cargo: [table, cases.into(), order.into()], ticket })
    }

    /// Sends the job, unless NATS has it still at `sent`. Gives where it is now.
    async fn ship(&self, shipment: &Shipment, mut sent: Option<u64>) -> Result<u64> {
        if let Some(sequence) = sent
            && self.outbox.has_lost(sequence, &shipment.ticket).await
        {
            self.outbox.doubt_everything();
            sent = None;
        }
        self.outbox.provide_lane(&shipment.lane).await?;
        self.outbox.provide_bundle(&shipment.bundle).await?;
        for cargo in &shipment.cargo {
            self.outbox.provide_cargo(cargo).await?;
        }
        match sent {
            Some(sequence) => Ok(sequence),
            None => self.outbox.send(&shipment.lane, &shipment.ticket).await,
        }
    }

    async fn see_through(
        &self,
        shipment: &Shipment,
        mut calls: mpsc::UnboundedReceiver<Call>,
        mut deaths: u32,
    ) -> std::result::Result<Scorecard, Unjudged> {
        let (mut sent, mut next_check, mut setbacks) = (None, Instant::now(), 0);
        let mut holder: Option<(String, Instant)> = None;
        loop {
            if holder.take_if(|(worker, since)| self.roll.has_died(worker, *since)).is_some() {
                deaths += 1;
            }
            if deaths >= MOST_DEATHS {
                return Err(Unjudged::KillsWorkers);
            }
            // A worker that is leaving takes no more, but still finishes this one.
            let is_in_hand = holder.is_some() && self.roll.is_connected();
            if let Some(wanted) = self.roll.lacks_for_too_long(&shipment.lane).filter(|_| !is_in_hand) {
                return Err(Unjudged::NoWorker { wanted, deaths });
            }
            let mut trouble = None;
            if next_check <= Instant::now() && self.roll.is_connected() && calls.is_empty() {
                match self.ship(shipment, sent).await {
                    Ok(sequence) => (sent, next_check) = (Some(sequence), Instant::now() + CHECK_EVERY),
                    Err(error) => trouble = Some(format!("cannot send the job: {error}")),
                }
            }
            if let Ok(Some(Call { worker, news, .. })) = tokio::time::timeout(BEAT, calls.recv()).await {
                let unread = match news {
                    News::Starting => {
                        holder = Some((worker, Instant::now()));
                        continue;
                    }
                    News::Failed(reason) => return Err(Unjudged::Fault(reason)),
                    News::Judged(parcel) => match self.collect(parcel).await {
                        Ok(card) => return Ok(card),
                        Err(error) => format!("cannot read the result: {error}"),
                    },
                    News::CannotFetch(reason) => {
                        self.withdraw_objects(shipment).await;
                        reason
                    }
                };
                (trouble, holder, sent, next_check) = (Some(unread), None, None, Instant::now());
            }
            if let Some(trouble) = trouble {
                self.outbox.doubt_everything();
                setbacks += 1;
                if setbacks >= MOST_SETBACKS {
                    return Err(Unjudged::Fault(trouble));
                }
            }
        }
    }

    async fn collect(&self, parcel: Parcel) -> Result<Scorecard> {
        let card = order::read_card(&self.outbox.objects.unwrap(parcel.clone()).await?)?;
        if let Parcel::Stored(name) = parcel {
            // It expires anyway.
            let _ = self.outbox.objects.remove(&name).await;
        }
        Ok(card)
    }

    /// So that they are uploaded anew, in case one is damaged rather than missing.
    async fn withdraw_objects(&self, shipment: &Shipment) {
        for name in shipment.cargo[1..].iter().filter_map(|cargo| cargo.name()).chain([&*shipment.bundle.digest]) {
            let _ = self.outbox.objects.remove(name).await;
        }
    }
}
