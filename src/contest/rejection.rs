//! Who asks, and why they may be refused.

use crate::store::{self, User};
use std::time::Duration;

/// Why a request is not met.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    SignIn(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooFast(&'static str, Duration),
    #[error("{0}")]
    Unavailable(String),
    #[error("the contest's database failed, so nothing was saved: {0}")]
    Storage(#[from] store::Error),
}

pub type Result<T> = std::result::Result<T, Rejection>;

/// `None` is a stranger.
pub type Viewer<'a> = Option<&'a User>;

pub fn is_organiser(viewer: Viewer) -> bool {
    viewer.is_some_and(|user| user.is_organiser)
}
