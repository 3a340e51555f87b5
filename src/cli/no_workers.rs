//! Stands in for `workers` in a build without the feature `remote`: no option, and so never a pool.

use crate::evaluate::pool::{PoolOptions, RemoteExecutor, WorkerPool};
use crate::judge::Judge;
use crate::sandbox::Isolation;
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
    pub fn connect(&self, _: &mut Judge, _: Option<Isolation>, _: bool) -> Result<Option<RemoteExecutor>> {
        Ok(None)
    }
}
