//! One job on a worker, from its lease to the delivery of its result.

use super::Hand;
use crate::judge::{Judge, Scorecard};
use crate::remote::Result;
use crate::remote::order::{self, Order};
use crate::remote::protocol::{BEAT, Call, LEASE, News, Ticket, encode};
use crate::round::{self, Job, Silent, crew::MOST_DEATHS};
use crate::{submission::Submission, verdict::Verdict};
use async_nats::RequestErrorKind;
use async_nats::jetstream::{self, AckKind};
use std::sync::Arc;
use tokio::{sync::OwnedSemaphorePermit, time::sleep};

/// A beat apart. After NATS restarts, a desk may be a little slower to come back than its workers.
const DELIVERY_TRIES: usize = 8;

/// A job's last try is alone too, so that it is not blamed for a neighbour that kills workers.
pub fn is_alone(message: &jetstream::Message) -> bool {
    postcard::from_bytes::<Ticket>(&message.payload).is_ok_and(|ticket| ticket.alone)
        || message.info().is_ok_and(|info| info.delivered >= MOST_DEATHS.into())
}

impl Hand {
    /// Keeps the job's lease for as long as it takes.
    pub(super) async fn take(self: Arc<Self>, table: String, message: jetstream::Message, slot: OwnedSemaphorePermit) {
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

    async fn attend(
        self: &Arc<Self>,
        table: &str,
        message: &jetstream::Message,
        slot: OwnedSemaphorePermit,
    ) -> AckKind {
        let Ok(ticket) = postcard::from_bytes::<Ticket>(&message.payload) else { return AckKind::Ack };
        let turn = if is_alone(message) {
            (Some(self.machine.write().await), None)
        } else {
            (None, Some(self.machine.read().await))
        };
        match self.tell(&ticket, News::Starting).await {
            Ok(true) => {}
            Ok(false) | Err(RequestErrorKind::NoResponders) => return AckKind::Ack,
            Err(_) => return AckKind::Nak(Some(BEAT)),
        }
        let outcome = self.judge(table, &ticket).await;
        if let Err(News::CannotFetch(reason) | News::Failed(reason)) = &outcome {
            (self.log)(reason);
        }
        if self.fitness.note_job(outcome.is_err()) {
            (self.log)("taking no jobs for a while, because they fail here");
        }
        drop((turn, slot));
        // Ctrl-C reaches the sandboxes too.
        if self.is_leaving() && outcome.as_ref().map_or(true, |card| card.verdict == Verdict::JudgeError) {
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

    /// After a fault, finds out whether it is this machine's, rather than the course's or the entry's.
    fn examine(&self, judge: &Judge, submission: &Submission, card: &Scorecard) -> std::result::Result<(), String> {
        if card.verdict.is_earned() {
            return Ok(());
        }
        self.depot.forget_stages();
        self.isolation.try_out().map_err(|fault| fault.0)?;
        if let Err(reason) = judge.try_sample(&submission.language, true) {
            (self.log)(&format!(
                "taking no {} for a while, because its sample fails: {reason}",
                submission.language.name
            ));
            self.fitness.note_broken(&submission.language.id);
        }
        Ok(())
    }

    /// Gives whether the desk still wants the job.
    async fn tell(&self, ticket: &Ticket, news: News) -> std::result::Result<bool, RequestErrorKind> {
        let call = encode(&Call { job: ticket.job, worker: self.id.clone(), news });
        let reply =
            self.client.request(format!("{}.call", ticket.desk), call.into()).await.map_err(|error| error.kind())?;
        postcard::from_bytes(&reply.payload).map_err(|_| RequestErrorKind::Other)
    }

    async fn judge(self: &Arc<Self>, table: &str, ticket: &Ticket) -> std::result::Result<Scorecard, News> {
        let gather = async {
            let order: Order = postcard::from_bytes(&self.objects.unwrap(ticket.order.clone()).await?)?;
            let stage = self.depot.stage(table, &order).await?;
            let (cases, stops_at_failure) = (self.depot.cases(&order, &stage).await?, order.stops_at_failure);
            Result::Ok((order.into_submission(&stage.judge.course.languages)?, stage, cases, stops_at_failure))
        };
        let (submission, stage, cases, stops_at_failure) = gather
            .await
            .map_err(|error| News::CannotFetch(format!("{} cannot set the job up: {error}", self.post.name)))?;
        let (is_timed, hand) = (ticket.alone, self.clone());
        let run = move || {
            let job = Job { challenge: &stage.challenge, cases: &cases, submission: &submission, stops_at_failure };
            let card = round::judge_all(&stage.judge, &[job], 1, &Silent).remove(0);
            hand.examine(&stage.judge, &submission, &card)?;
            Ok(Scorecard { startup: is_timed.then(|| stage.judge.startup_time(&submission)).flatten(), ..card })
        };
        let card = tokio::task::spawn_blocking(run).await.unwrap_or_else(|error| Err(error.to_string()));
        let card = card.map_err(|reason| News::Failed(format!("{} failed: {reason}", self.post.name)))?;
        Ok(Scorecard { worker: Some(self.post.name.clone()), class: Some(self.post.class.clone()), ..card })
    }
}
