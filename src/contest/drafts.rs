//! A candidate's drafts: saved as they type, and entered when their time is up.

use super::boards::Boards;
use super::rejection::{Rejection, Result};
use super::snapshot::ChallengeVersion;
use super::submissions::{self, NewSubmission, Submissions};
use crate::store::{AttemptKind, Draft, Invitation, Store, StoredAttempt, User};
use crate::style::Style;
use jiff::Timestamp;
use std::sync::{Arc, RwLock};
use std::time::Duration;

/// The last keys that were typed in time are still on their way at the end.
pub const GRACE: Duration = Duration::from_secs(2);

pub struct Drafts {
    pub(super) store: Arc<Store>,
    pub(super) boards: Arc<Boards>,
    pub(super) submissions: Arc<Submissions>,
    /// Held from accepting a draft to storing it, so that one that came in time is not missed at the end.
    pub(super) saving: RwLock<()>,
}

impl Drafts {
    pub fn save(&self, user: &User, sent: NewSubmission) -> Result<()> {
        let snapshot = self.boards.snapshot().shown_to(Some(user))?;
        let version = snapshot.version_for(&sent.challenge, Some(user))?;
        let _saving = self.saving.read();
        let saved_at = Timestamp::now();
        user.invitation
            .as_ref()
            .ok_or(Rejection::Forbidden("only a candidate's drafts are kept on the server".into()))?;
        if let Some(reason) = snapshot.closure(version, user, saved_at - GRACE) {
            return Err(Rejection::Forbidden(reason.into()));
        }
        submissions::ensure_within_limit(&snapshot, &sent.source)?;
        let (language, style) = submissions::identify(&sent, &snapshot.course.languages)?;
        let style = style.unwrap_or(Style::usual(version.challenge.signature.is_some(), language.harness.is_some()));
        let file_name = sent.file_name.map(|name| name.chars().take(200).collect());
        let draft = Draft { language: language.id.clone(), style, file_name, saved_at, content: sent.source };
        Ok(self.store.save_draft(user.id, &sent.challenge, &draft)?)
    }

    /// A candidate's own, the last saved first.
    pub fn of(&self, user: &User, challenge: &str) -> Result<Vec<Draft>> {
        self.boards.snapshot().shown_to(Some(user))?.version_for(challenge, Some(user))?;
        Ok(self.store.drafts(user.id, challenge)?)
    }

    /// What their editor shows, or if that is blank, the last thing that they wrote.
    pub fn latest(&self, invitation: &Invitation, version: &ChallengeVersion) -> Result<Option<Draft>> {
        let is_blank = |draft: &Draft| {
            let code = draft.content.trim_ascii();
            code.is_empty()
                || version.starters.get(&draft.language).is_some_and(|starter| starter.as_bytes().trim_ascii() == code)
        };
        Ok(self.store.drafts(invitation.user, &version.challenge.id)?.into_iter().find(|draft| !is_blank(draft)))
    }

    /// Doing it twice enters nothing more, so a crash halfway does no harm.
    pub(super) fn enter_all(&self, invitation: &Invitation) -> Result<()> {
        drop(self.saving.write());
        let snapshot = self.boards.snapshot();
        let (Some(user), Some(at)) = (self.store.user(invitation.user)?, invitation.ends) else { return Ok(()) };
        for version in snapshot.versions_for(Some(&user)) {
            let challenge = &version.challenge.id;
            let Some(Draft { language, style, content, .. }) = self.latest(invitation, version)? else { continue };
            let sent = NewSubmission {
                challenge: challenge.clone(),
                language: Some(language.clone()),
                file_name: None,
                style: Some(style),
                source: content,
            };
            let (submission, outcome) = match self.submissions.submit_if_new(&user, sent, at) {
                Ok(None) => continue,
                Ok(id) => (id, String::new()),
                Err(Rejection::Storage(error)) => return Err(error.into()),
                Err(refusal) => (None, refusal.to_string()),
            };
            self.store.add_attempt(
                user.id,
                challenge,
                &StoredAttempt { kind: AttemptKind::LastDraft, at, language, outcome, submission },
            )?;
        }
        Ok(())
    }
}
