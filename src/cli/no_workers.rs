//! Stands in for `workers` in a build without the feature `remote`: no option, and so never a pool.

use super::options::Running;
use crate::evaluate::Executor;
use crate::evaluate::pool::{PoolOptions, WorkerPool};
use crate::judge::Judge;
use anyhow::Result;

#[derive(clap::Args)]
pub struct NatsArgs {}

#[derive(clap::Args)]
pub struct WorkerArgs {}

impl NatsArgs {
    pub fn open(&self, _: &mut Judge, _: PoolOptions) -> Result<Option<Box<dyn WorkerPool>>> {
        Ok(None)
    }
}

impl WorkerArgs {
    pub fn executor<'a>(&self, judge: &'a mut Judge, running: &Running, _: bool) -> Result<Box<dyn Executor + 'a>> {
        Ok(Box::new(running.executor(judge)))
    }
}
