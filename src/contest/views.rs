//! A submission, as much of it as one viewer may see.

use super::boards::Boards;
use super::queue::{Owner, TaskInfo, TaskKind};
use super::rejection::{Rejection, Result, Viewer, is_organiser};
use super::scheduler::Scheduler;
use super::snapshot::CourseSnapshot;
use crate::result::{Redacted, Scorecard};
use crate::store::{Entry, Search, Store, SubmissionId, User};
use crate::{evaluate::Step, style::Style, verdict::Verdict};
use jiff::Timestamp;
use serde::Serialize;
use std::sync::Arc;

pub struct Views {
    pub(super) store: Arc<Store>,
    pub(super) boards: Arc<Boards>,
    pub(super) scheduler: Arc<Scheduler>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Done,
}

#[derive(Serialize)]
pub struct EntryView {
    pub id: SubmissionId,
    pub challenge: String,
    pub author: String,
    pub language: String,
    pub style: Style,
    pub bytes: u64,
    pub submitted_at: Timestamp,
    pub status: Status,
    /// What no machine here has.
    pub waits_for: Option<String>,
    /// It is still to be confirmed, timed or rechecked.
    pub provisional: bool,
    pub stale: bool,
    /// It passed every case, and failed a further pass.
    pub flaky: bool,
    pub disqualified: Option<String>,
    /// Of the challenge that it was judged against.
    pub digest: Option<String>,
    pub result: Option<Redacted>,
}

pub struct Source {
    /// Without its result.
    pub entry: Entry,
    /// What a board tells of a result: the verdict, and the cases passed of how many.
    pub outcome: Option<(Verdict, usize, usize)>,
    pub content: Vec<u8>,
}

fn redacted(card: &Scorecard, user: &User) -> Redacted {
    match &user.invitation {
        _ if user.is_organiser => Redacted::revealed(card),
        Some(_) => Redacted::for_candidate(card),
        None => Redacted::for_player(card),
    }
}

impl Views {
    /// For its author and an organiser. To anyone else it does not exist.
    pub fn entry(&self, user: &User, id: SubmissionId) -> Result<EntryView> {
        let snapshot = self.boards.snapshot().shown_to(Some(user))?;
        let entry = self.store.entry(id, false)?.filter(|entry| entry.user == user.id || user.is_organiser);
        Ok(self.view(&snapshot, user, entry.ok_or(Rejection::NotFound("submission"))?))
    }

    /// Newest first, and without cases. A player finds only their own.
    pub fn history(&self, user: &User, search: Search, most: u32) -> Result<Vec<EntryView>> {
        let snapshot = self.boards.snapshot().shown_to(Some(user))?;
        let search = Search { user: if user.is_organiser { search.user } else { Some(user.id) }, ..search };
        Ok(self.store.search(search, most)?.into_iter().map(|entry| self.view(&snapshot, user, entry)).collect())
    }

    pub fn source(&self, viewer: Viewer, id: SubmissionId) -> Result<Source> {
        let snapshot = self.boards.snapshot().shown_to(viewer)?;
        let may_read = |entry: &Entry| {
            is_organiser(viewer)
                || viewer.is_some_and(|user| user.id == entry.user)
                || (snapshot.are_solutions_revealed(&entry.challenge) && !entry.is_organisers)
        };
        let entry = self.store.entry(id, false)?.filter(may_read).ok_or(Rejection::NotFound("submission"))?;
        let outcome =
            entry.result.as_ref().map(|judged| &judged.card.run).map(|run| (run.verdict, run.passed, run.total));
        Ok(Source { entry: Entry { result: None, ..entry }, outcome, content: self.store.source(id)? })
    }

    /// For an organiser who rules on it: a ruling does not reach these.
    pub fn others_with_program(&self, entry: &Entry) -> Result<Vec<(SubmissionId, String)>> {
        Ok(self.store.others_with_program(entry)?)
    }

    /// Players' entries that are not disqualified.
    pub fn count(&self) -> Result<u32> {
        Ok(self.store.count_entries()?)
    }

    fn view(&self, snapshot: &CourseSnapshot, user: &User, entry: Entry) -> EntryView {
        let is_it = |task: &TaskInfo| (task.kind, task.id) == (TaskKind::Judge, Some(entry.id));
        let queue = self.scheduler.queue();
        // It runs until its board has it too, so whoever sees it done finds it there.
        let is_running = queue.running().any(is_it);
        let waiting =
            queue.waiting_for(Owner::Player(entry.user)).find(|task| is_it(task)).map(|task| task.needs.clone());
        drop(queue);
        let version = snapshot.versions.get(&entry.challenge);
        let ruling = entry.ruling();
        let mut judged = entry.result.filter(|_| !is_running);
        if let Some((judged, version)) = judged.as_mut().zip(version) {
            judged
                .card
                .flaky
                .iter_mut()
                .for_each(|flaky| flaky.replay = "underpar judge, in the contest's export".into());
            snapshot.complete(version, &mut judged.card);
        }
        let card = judged.as_ref().map(|judged| &judged.card);
        // Whether a later entry is a record would tell what the others have sent since the freeze.
        let is_past_freeze = snapshot.is_frozen_for(None)
            && snapshot.settings().freeze.is_some_and(|freeze| entry.submitted_at >= freeze);
        let has_step = self
            .boards
            .of(&entry.challenge)
            .is_ok_and(|boards| boards.current.seen_by(None, snapshot).steps().contains_key(&entry.id));
        let is_stale =
            judged.as_ref().is_some_and(|judged| version.is_none_or(|version| snapshot.is_stale(version, judged)));
        let is_provisional = |card: &Scorecard| {
            if card.is_accepted() { is_past_freeze || has_step } else { !is_stale && Step::Recheck.is_due(card) }
        };
        EntryView {
            status: if is_running {
                Status::Running
            } else if judged.is_some() {
                Status::Done
            } else {
                Status::Queued
            },
            waits_for: waiting.and_then(|needs| self.scheduler.capacity().lacks(&needs)),
            provisional: card
                .is_some_and(|card| is_provisional(card) && !(snapshot.is_interview() && card.is_accepted())),
            stale: is_stale,
            flaky: card.is_some_and(|card| card.flaky.is_some()),
            disqualified: ruling.or(card.and_then(|card| card.disqualified.clone())),
            result: card.map(|card| redacted(card, user)),
            digest: judged.map(|judged| judged.digest),
            id: entry.id,
            challenge: entry.challenge,
            author: entry.handle,
            language: entry.language,
            style: entry.style,
            bytes: entry.bytes,
            submitted_at: entry.submitted_at,
        }
    }
}
