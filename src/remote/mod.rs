//! Judging on other machines, with NATS JetStream as the queue. docs/workers.md has the protocol.
//!
//! A [`Desk`] sends jobs and waits for their results; a [`worker`] does them. Nothing in NATS is
//! needed to recover: whoever waits for a job sends it again when its message is gone.

mod bundle;
mod desk;
mod link;
mod objects;
mod order;
mod outbox;
mod protocol;
mod roll;
pub mod worker;

pub use desk::Desk;
pub use link::Access;

type Error = async_nats::Error;
type Result<T> = std::result::Result<T, Error>;

/// A name that no other process has.
fn unique_name() -> String {
    format!("{:016x}", getrandom::u64().expect("the system has randomness"))
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}
