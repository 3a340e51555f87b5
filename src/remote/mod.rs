//! Judging on other machines, with NATS JetStream as the queue. docs/workers.md has the protocol.
//!
//! A [`Dispatcher`] sends jobs and waits for their results; a [`worker`] does them. Nothing in NATS is
//! needed to recover: whoever waits for a job sends it again when its message is gone.

mod archive;
mod connection;
mod dispatcher;
mod job_spec;
mod objects;
mod protocol;
mod publisher;
mod registry;
pub mod worker;

pub use connection::Credentials;
pub use dispatcher::Dispatcher;

type Error = async_nats::Error;
type Result<T> = std::result::Result<T, Error>;

/// A name that no other process has.
fn unique_name() -> String {
    format!("{:016x}", getrandom::u64().expect("the system has randomness"))
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}
