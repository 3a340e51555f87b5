//! Stands in for `nats` in a build without the feature `remote`: no option, and so never a crew.

use crate::judge::Judge;
use crate::round::crew::{Crew, Hired, Terms};
use crate::sandbox::Isolation;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Sending {}

#[derive(clap::Args)]
pub struct Hiring {}

impl Sending {
    pub fn open(&self, _: &mut Judge, _: Terms) -> Result<Option<Box<dyn Crew>>> {
        Ok(None)
    }
}

impl Hiring {
    pub fn hire(&self, _: &mut Judge, _: Option<Isolation>, _: bool) -> Result<Option<Hired>> {
        Ok(None)
    }
}
