//! `--nats`: having workers judge.

use super::console;
use crate::evaluate::pool::{PoolOptions, RemoteExecutor, WorkerPool};
use crate::judge::Judge;
use crate::remote::{Credentials, Dispatcher};
use crate::sandbox::Isolation;
use anyhow::{Result, anyhow, bail};
use std::time::{Duration, Instant};

/// After the first worker has answered, the others get this long, before a class is chosen.
const DISCOVERY_TIME: Duration = Duration::from_millis(100);
const BEFORE_SAYING_SO: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "Workers")]
pub struct NatsArgs {
    /// Have the workers on this NATS server judge
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    #[command(flatten)]
    credentials: Credentials,
}

#[derive(clap::Args)]
pub struct WorkerArgs {
    #[command(flatten)]
    connection: NatsArgs,
    /// The class of worker whose times are ranked [default: the one with the most slots]
    #[arg(long, value_name = "NAME", requires = "nats")]
    class: Option<String>,
    /// How long a job waits for a worker that has its language, before it is `unavailable`
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = crate::units::parse_duration)]
    nats_wait: Duration,
}

pub fn log(message: &str) {
    console::say("workers:", message);
}

impl NatsArgs {
    pub fn open(&self, judge: &mut Judge, terms: PoolOptions) -> Result<Option<Box<dyn WorkerPool>>> {
        let Some(url) = &self.nats else { return Ok(None) };
        judge.hide(&self.credentials.secret_files());
        let dispatcher = Dispatcher::open(url, &self.credentials, judge, terms, log);
        Ok(Some(Box::new(dispatcher.map_err(|error| anyhow!(error))?)))
    }
}

impl WorkerArgs {
    /// With `is_timed`, figures decide something, so one class judges everything.
    pub fn connect(
        &self,
        judge: &mut Judge,
        demanded: Option<Isolation>,
        is_timed: bool,
    ) -> Result<Option<RemoteExecutor>> {
        let Some(pool) = self.connection.open(judge, PoolOptions::new(demanded, self.nats_wait))? else {
            return Ok(None);
        };
        let (started, mut is_said) = (Instant::now(), false);
        let whom = self.class.as_ref().map_or("worker".into(), |class| format!("worker of the class {class}"));
        while pool.pool_status().slots(&[], self.class.as_deref()) == 0 {
            if started.elapsed() > self.nats_wait {
                bail!("no {whom} has come; start one with `underpar worker --nats URL`");
            }
            if started.elapsed() > BEFORE_SAYING_SO && !std::mem::replace(&mut is_said, true) {
                log(&format!("waiting for a {whom}"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let timing_class = self.class.clone().unwrap_or_else(|| {
            std::thread::sleep(DISCOVERY_TIME);
            pool.pool_status().largest_class().unwrap_or_default().into()
        });
        let pool_status = pool.pool_status();
        if is_timed && pool_status.slots(&[], Some(&timing_class)) < pool_status.slots(&[], None) {
            log(&format!("times are compared, so only the class {timing_class} judges; --class picks another"));
        }
        Ok(Some(RemoteExecutor { pool, timing_class, is_timed }))
    }
}
