//! Tells open pages that something has changed.

use crate::store::{SubmissionId, UserId};
use crate::sync::lock;
use std::{collections::BTreeMap, sync::Mutex};
use tokio::sync::broadcast;

const BACKLOG: usize = 1024;

#[derive(Clone)]
pub enum Event {
    /// In a freeze, a change may be only for organisers to know of.
    Board {
        challenge: String,
        is_public: bool,
    },
    Submission {
        id: SubmissionId,
        user: UserId,
    },
    /// A user has joined or been ruled on, or some of their sessions have ended.
    Account {
        user: UserId,
    },
    /// Organisers hear of them all.
    Messages {
        only_for: Option<UserId>,
    },
    /// The phase or the course has changed, or a challenge has started or ended.
    Contest,
}

pub struct Events {
    sender: broadcast::Sender<Event>,
    /// Every browser hears of each board, so those changes are gathered until the next [`Events::flush`].
    changed_boards: Mutex<BTreeMap<String, bool>>,
}

impl Default for Events {
    fn default() -> Self {
        Self { sender: broadcast::Sender::new(BACKLOG), changed_boards: Mutex::default() }
    }
}

impl Events {
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.sender.subscribe()
    }

    pub(super) fn announce(&self, event: Event) {
        match event {
            Event::Board { challenge, is_public } => {
                *lock(&self.changed_boards).entry(challenge).or_default() |= is_public
            }
            // Sending only fails when nobody listens.
            event => _ = self.sender.send(event),
        }
    }

    pub(super) fn flush(&self) {
        for (challenge, is_public) in std::mem::take(&mut *lock(&self.changed_boards)) {
            _ = self.sender.send(Event::Board { challenge, is_public });
        }
    }
}
