//! What dispatchers and workers say to each other, and where.

use crate::evaluate::pool::WorkerInfo;
use crate::sandbox::Isolation;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Raise it, and the names below, with any change to what is sent or to what a verdict means.
pub const VERSION: u32 = 4;
pub const STREAM: &str = "underpar-4-jobs";
pub const BUCKET: &str = "underpar-4";
pub const JOBS: &str = "underpar.4.jobs";
/// Says which queue has jobs, so that an idle worker need not poll them all.
pub const NEW_JOBS: &str = "underpar.4.new-jobs";
/// The same in every version, and in JSON, so that two versions can tell each other apart.
pub const DISCOVERY: &str = "underpar.roll-call";
pub const DISPATCHERS: &str = "underpar.desk";

pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// A worker that has not answered for this long is taken for dead.
pub const SILENCE: Duration = Duration::from_secs(8);
/// NATS gives a job to another worker this long after the last sign of life. It must outlast `SILENCE`.
pub const LEASE: Duration = Duration::from_secs(15);
/// What nobody has taken from NATS goes after this long. Whoever still wants it sends it again.
pub const MAX_AGE: Duration = Duration::from_secs(24 * 3600);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Discovery {
    pub protocol: u32,
    /// The digest of the table of languages that the workers are asked about.
    pub table: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerAnnouncement {
    pub protocol: u32,
    /// New at each start.
    pub id: String,
    pub isolation: Option<Isolation>,
    #[serde(flatten)]
    pub worker: WorkerInfo,
}

/// Jobs that the same workers can do share a subject and a consumer.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobQueue {
    pub table: String,
    pub languages: Vec<String>,
    pub class: Option<String>,
    pub weakest: Isolation,
}

/// Bytes in the message itself, or the name of an object that holds them.
#[derive(Clone, Serialize, Deserialize)]
pub enum Payload {
    Inline(Vec<u8>),
    Stored(String),
}

/// A message of the stream.
#[derive(Serialize, Deserialize)]
pub struct JobMessage {
    pub dispatcher: String,
    pub job: u64,
    pub alone: bool,
    pub spec: Payload,
}

/// A worker's request to a dispatcher. The reply says whether the job is still wanted.
#[derive(Serialize, Deserialize)]
pub struct WorkerMessage {
    pub job: u64,
    pub worker: String,
    pub status: JobStatus,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum JobStatus {
    Starting,
    Judged(Payload),
    /// An object that the job names is missing or damaged.
    CannotFetch(String),
    Failed(String),
}

impl JobQueue {
    pub fn name(&self) -> String {
        crate::cache::digest(self).to_hex()[..24].into()
    }

    pub fn subject(&self) -> String {
        format!("{JOBS}.{}", self.name())
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages are plain data")
}

pub fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages are plain data")
}

pub fn mismatch(of_worker: u32, of_dispatcher: u32) -> String {
    format!(
        "the worker speaks protocol {of_worker}, and its jobs come in protocol {of_dispatcher}; install the same underpar on both"
    )
}
