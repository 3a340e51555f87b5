//! One job on a worker, from its lease to the delivery of its result.

use super::Worker;
use crate::evaluate::{self, Job, Silent, pool::MOST_DEATHS};
use crate::judge::{Judge, Scorecard};
use crate::remote::Result;
use crate::remote::job_spec::{self, JobSpec};
use crate::remote::protocol::{HEARTBEAT, JobMessage, JobStatus, LEASE, WorkerMessage, encode};
use crate::{submission::Submission, verdict::Verdict};
use async_nats::RequestErrorKind;
use async_nats::jetstream::{self, AckKind};
use std::sync::Arc;
use tokio::{sync::OwnedSemaphorePermit, time::sleep};

/// A heartbeat apart. After NATS restarts, a dispatcher may be a little slower to come back than its workers.
const DELIVERY_TRIES: usize = 8;

/// A job's last try is alone too, so that it is not blamed for a neighbour that kills workers.
pub fn is_alone(message: &jetstream::Message) -> bool {
    postcard::from_bytes::<JobMessage>(&message.payload).is_ok_and(|job_message| job_message.alone)
        || message.info().is_ok_and(|info| info.delivered >= MOST_DEATHS.into())
}

impl Worker {
    /// Keeps the job's lease for as long as it takes.
    pub(super) async fn take(self: Arc<Self>, table: String, message: jetstream::Message, slot: OwnedSemaphorePermit) {
        let keep_lease = async {
            loop {
                sleep(LEASE / 5).await;
                let _ = message.ack_with(AckKind::Progress).await;
            }
        };
        let ending =
            tokio::select! { ending = self.process(&table, &message, slot) => ending, ending = keep_lease => ending };
        // If this is lost, the job comes again, and its dispatcher says that it is no longer wanted.
        let _ = message.ack_with(ending).await;
    }

    async fn process(
        self: &Arc<Self>,
        table: &str,
        message: &jetstream::Message,
        slot: OwnedSemaphorePermit,
    ) -> AckKind {
        let Ok(job_message) = postcard::from_bytes::<JobMessage>(&message.payload) else { return AckKind::Ack };
        let turn = if is_alone(message) {
            (Some(self.machine.write().await), None)
        } else {
            (None, Some(self.machine.read().await))
        };
        match self.tell(&job_message, JobStatus::Starting).await {
            Ok(true) => {}
            Ok(false) | Err(RequestErrorKind::NoResponders) => return AckKind::Ack,
            Err(_) => return AckKind::Nak(Some(HEARTBEAT)),
        }
        let outcome = self.judge(table, &job_message).await;
        if let Err(JobStatus::CannotFetch(reason) | JobStatus::Failed(reason)) = &outcome {
            (self.log)(reason);
        }
        if self.health.note_job(outcome.is_err()) {
            (self.log)("taking no jobs for a while, because they fail here");
        }
        drop((turn, slot));
        // Ctrl-C reaches the sandboxes too.
        if self.is_leaving() && outcome.as_ref().map_or(true, |card| card.verdict == Verdict::JudgeError) {
            return AckKind::Nak(None);
        }
        let outcome = outcome.map(|card| job_spec::write_card(&card));
        for _ in 0..DELIVERY_TRIES {
            let news = match &outcome {
                Ok(card) => self.objects.wrap(card).await.map(JobStatus::Judged).ok(),
                Err(news) => Some(news.clone()),
            };
            if let Some(news) = news
                && self.tell(&job_message, news).await.is_ok()
            {
                break;
            }
            sleep(HEARTBEAT).await;
        }
        AckKind::Ack
    }

    /// After a fault, finds out whether it is this machine's, rather than the course's or the entry's.
    fn examine(&self, judge: &Judge, submission: &Submission, card: &Scorecard) -> std::result::Result<(), String> {
        if card.verdict.is_earned() {
            return Ok(());
        }
        self.fetched.forget_challenges();
        self.isolation.try_out().map_err(|fault| fault.0)?;
        if let Err(reason) = judge.self_test(&submission.language, true) {
            (self.log)(&format!(
                "taking no {} for a while, because its sample fails: {reason}",
                submission.language.name
            ));
            self.health.note_broken(&submission.language.id);
        }
        Ok(())
    }

    /// Gives whether the dispatcher still wants the job.
    async fn tell(&self, job_message: &JobMessage, news: JobStatus) -> std::result::Result<bool, RequestErrorKind> {
        let call = encode(&WorkerMessage { job: job_message.job, worker: self.id.clone(), news });
        let reply = self
            .client
            .request(format!("{}.call", job_message.dispatcher), call.into())
            .await
            .map_err(|error| error.kind())?;
        postcard::from_bytes(&reply.payload).map_err(|_| RequestErrorKind::Other)
    }

    async fn judge(
        self: &Arc<Self>,
        table: &str,
        job_message: &JobMessage,
    ) -> std::result::Result<Scorecard, JobStatus> {
        let gather = async {
            let order: JobSpec = postcard::from_bytes(&self.objects.unwrap(job_message.order.clone()).await?)?;
            let loaded = self.fetched.loaded(table, &order).await?;
            let (cases, stops_at_failure) = (self.fetched.cases(&order, &loaded).await?, order.stops_at_failure);
            Result::Ok((order.into_submission(&loaded.judge.course.languages)?, loaded, cases, stops_at_failure))
        };
        let (submission, loaded, cases, stops_at_failure) = gather
            .await
            .map_err(|error| JobStatus::CannotFetch(format!("{} cannot set the job up: {error}", self.config.name)))?;
        let (is_timed, worker) = (job_message.alone, self.clone());
        let run = move || {
            let job = Job { challenge: &loaded.challenge, cases: &cases, submission: &submission, stops_at_failure };
            let card = evaluate::judge_all(&loaded.judge, &[job], 1, &Silent).remove(0);
            worker.examine(&loaded.judge, &submission, &card)?;
            Ok(Scorecard { startup: is_timed.then(|| loaded.judge.startup_time(&submission)).flatten(), ..card })
        };
        let card = tokio::task::spawn_blocking(run).await.unwrap_or_else(|error| Err(error.to_string()));
        let card = card.map_err(|reason| JobStatus::Failed(format!("{} failed: {reason}", self.config.name)))?;
        Ok(Scorecard { worker: Some(self.config.name.clone()), class: Some(self.config.class.clone()), ..card })
    }
}
