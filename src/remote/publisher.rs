//! Puts in NATS what a job needs there: the stream, its queue's consumer, its objects and its message.

use super::Result;
use super::archive::ChallengeArchive;
use super::objects::{self, Objects};
use super::protocol::Payload;
use super::protocol::{self, BUCKET, JOBS, JobQueue, LEASE, MAX_AGE, STREAM};
use async_nats::jetstream::{self, consumer, object_store, stream};
use moka::future::Cache;
use std::{sync::Arc, time::Duration};

/// How long something that was put in NATS is taken to be there still.
const TRUSTED_FOR: Duration = Duration::from_secs(20);
const IDLE_QUEUE_LIFE: Duration = Duration::from_secs(3600);

pub struct Publisher {
    pub objects: Objects,
    /// The names of what was lately seen to be there.
    provided: Cache<String, Arc<()>>,
}

/// Bytes that go in the message if they are few, and in the object store if not.
pub struct Upload {
    pub payload: Payload,
    stored: Vec<u8>,
}

impl Upload {
    pub fn new(bytes: Vec<u8>, room: usize) -> Self {
        if bytes.len() <= room {
            return Self { payload: Payload::Inline(bytes), stored: Vec::new() };
        }
        Self { payload: Payload::Stored(objects::name_of(&bytes)), stored: bytes }
    }

    pub fn name(&self) -> Option<&str> {
        if let Payload::Stored(name) = &self.payload { Some(name) } else { None }
    }
}

impl Publisher {
    /// Finds out at once whether JetStream can be used, if NATS is there.
    pub async fn open(client: async_nats::Client) -> Result<Self> {
        let publisher = Self {
            objects: Objects(jetstream::new(client)),
            provided: Cache::builder().time_to_live(TRUSTED_FOR).build(),
        };
        let is_connected =
            publisher.jetstream().client().connection_state() == async_nats::connection::State::Connected;
        let provided = if is_connected { publisher.provide_stream().await } else { Ok(()) };
        provided.map_err(|error| format!("cannot use JetStream, which nats-server has with `-js`: {error}"))?;
        Ok(publisher)
    }

    fn jetstream(&self) -> &jetstream::Context {
        &self.objects.0
    }

    async fn provide(&self, name: &str, work: impl Future<Output = Result<()>>) -> Result<()> {
        super::get_or_make(&self.provided, name, work).await.map(drop)
    }

    /// After any sign that NATS has lost something.
    pub fn forget_provided(&self) {
        self.provided.invalidate_all();
    }

    /// What exists is left as it is, so that its owner can give it replicas or limits.
    async fn provide_stream(&self) -> Result<()> {
        let work = async {
            let jobs = stream::Config {
                name: STREAM.into(),
                subjects: vec![format!("{JOBS}.*")],
                retention: stream::RetentionPolicy::WorkQueue,
                max_age: MAX_AGE,
                ..Default::default()
            };
            self.jetstream().get_or_create_stream(jobs).await?;
            if self.jetstream().get_object_store(BUCKET).await.is_err() {
                let bucket = object_store::Config { bucket: BUCKET.into(), max_age: MAX_AGE, ..Default::default() };
                self.jetstream().create_object_store(bucket).await?;
            }
            Ok(())
        };
        self.provide(STREAM, work).await
    }

    pub async fn provide_queue(&self, queue: &JobQueue) -> Result<()> {
        let work = async {
            let config = consumer::pull::Config {
                durable_name: Some(queue.name()),
                description: Some(queue.languages.join(" and ")),
                filter_subject: queue.subject(),
                ack_wait: LEASE,
                inactive_threshold: IDLE_QUEUE_LIFE,
                ..Default::default()
            };
            self.jetstream().create_consumer_on_stream(config, STREAM).await?;
            Ok(())
        };
        self.provide_stream().await?;
        self.provide(&queue.name(), work).await
    }

    pub async fn provide_upload(&self, upload: &Upload) -> Result<()> {
        let Some(name) = upload.name() else { return Ok(()) };
        self.provide_stream().await?;
        self.provide(name, async {
            if self.objects.has(name).await? { Ok(()) } else { self.objects.upload(name, &upload.stored[..]).await }
        })
        .await
    }

    pub async fn provide_archive(&self, bundle: &ChallengeArchive) -> Result<()> {
        let work = async {
            if !self.objects.has(&bundle.digest).await? {
                self.objects.upload(&bundle.digest, tokio::fs::File::from_std(bundle.archive()?)).await?;
            }
            Ok(())
        };
        self.provide(&bundle.digest, work).await
    }

    /// Gives its number in the stream.
    pub async fn send(&self, queue: &JobQueue, job_message: &[u8]) -> Result<u64> {
        let stored = self.jetstream().publish(queue.subject(), job_message.to_vec().into()).await?.await?;
        self.notify_workers(queue).await.map(|()| stored.sequence)
    }

    pub async fn notify_workers(&self, queue: &JobQueue) -> Result<()> {
        Ok(self.jetstream().client().publish(protocol::NEW_JOBS, protocol::encode(queue).into()).await?)
    }

    /// Only if NATS says so: no answer is no status. A stream made anew may have another message at that number.
    pub async fn has_lost(&self, sequence: u64, job_message: &[u8]) -> bool {
        let Ok(stream) = self.jetstream().get_stream_no_info(STREAM).await else { return false };
        match stream.get_raw_message(sequence).await {
            Ok(message) => message.payload != job_message,
            Err(error) => {
                use stream::LastRawMessageErrorKind::{JetStream, NoMessageFound};
                matches!(error.kind(), NoMessageFound | JetStream(_))
            }
        }
    }
}
