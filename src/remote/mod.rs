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

use std::sync::Arc;

type Error = async_nats::Error;
type Result<T> = std::result::Result<T, Error>;

/// A name that no other process has.
fn unique_name() -> String {
    format!("{:016x}", getrandom::u64().expect("the system has randomness"))
}

/// However many ask at once, one does the work. A failure is not remembered.
async fn get_or_make<T: Send + Sync + 'static>(
    cache: &moka::future::Cache<String, Arc<T>>,
    key: &str,
    make: impl Future<Output = Result<T>>,
) -> Result<Arc<T>> {
    let make = Box::pin(async { make.await.map(Arc::new) });
    cache.try_get_with_by_ref(key, make).await.map_err(|error| error.to_string().into())
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}
