//! `--nats`: having workers judge.

use super::{console::Bar, options::Running};
use crate::evaluate::Executor;
use crate::evaluate::pool::{PoolOptions, RemoteExecutor, WorkerPool};
use crate::judge::Judge;
use crate::remote::{Credentials, Dispatcher};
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

impl NatsArgs {
    pub fn open(&self, judge: &mut Judge, options: PoolOptions) -> Result<Option<Box<dyn WorkerPool>>> {
        let Some(url) = &self.nats else { return Ok(None) };
        judge.hide(&self.credentials.secret_files());
        let dispatcher = Dispatcher::open(url, &self.credentials, judge, options);
        Ok(Some(Box::new(dispatcher.map_err(|error| anyhow!(error))?)))
    }
}

impl WorkerArgs {
    /// The workers if there are any, or else this machine. With `is_timed`, figures decide something, so one class judges everything.
    pub fn executor<'a>(
        &self,
        judge: &'a mut Judge,
        running: &Running,
        is_timed: bool,
    ) -> Result<Box<dyn Executor + 'a>> {
        let options = PoolOptions::new(running.sandboxing.demanded(&judge.course), self.nats_wait);
        let Some(pool) = self.connection.open(judge, options)? else { return Ok(Box::new(running.executor(judge))) };
        let started = Instant::now();
        let mut is_said = false;
        let whom = self.class.as_ref().map_or("worker".into(), |class| format!("worker of the class {class}"));
        while pool.status().slots(&[], self.class.as_deref()) == 0 {
            if started.elapsed() > self.nats_wait {
                bail!("no {whom} has come; start one with `underpar worker --nats URL`");
            }
            if started.elapsed() > BEFORE_SAYING_SO && !std::mem::replace(&mut is_said, true) {
                tracing::info!("waiting for a {whom}");
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let timing_class = self.class.clone().unwrap_or_else(|| {
            std::thread::sleep(DISCOVERY_TIME);
            pool.status().largest_class().unwrap_or_default().into()
        });
        let status = pool.status();
        if is_timed && status.slots(&[], Some(&timing_class)) < status.slots(&[], None) {
            tracing::info!("times are compared, so only the class {timing_class} judges; --class picks another");
        }
        Ok(Box::new(RemoteExecutor { judge, pool, timing_class, is_timed, progress: Box::new(Bar::new()) }))
    }
}
