//! Invitations to an interview, and their clocks.

use super::{InvitationId, Result, Store, UserId, delete_tokens, from_json, from_word, millis, moment, now, to_json};
use crate::grade::Decision;
use crate::sync::lock;
use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, ToSql, params};
use std::time::Duration;

/// The fact that has when the server was last known to be up.
const LAST_UP: &str = "last_up";
const COLUMNS: &str =
    "id, user, name, challenges, duration, expires_at, started_at, ends_at, is_revoked, is_closed, decision";

#[derive(Clone)]
pub struct Invitation {
    pub id: InvitationId,
    pub user: UserId,
    pub name: String,
    pub challenges: Vec<String>,
    pub duration: Duration,
    /// It cannot be started after this.
    pub expires: Timestamp,
    pub started: Option<Timestamp>,
    pub ends: Option<Timestamp>,
    pub is_revoked: bool,
    /// Its drafts have been entered.
    pub is_closed: bool,
    /// For interviewers only.
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Invited,
    Expired,
    Running,
    Ended,
    Revoked,
}

pub struct NewInvitation {
    pub name: String,
    pub challenges: Vec<String>,
    pub duration: Duration,
    pub expires: Timestamp,
}

impl Invitation {
    pub fn stage(&self) -> Stage {
        let now = Timestamp::now();
        match self.ends {
            _ if self.is_revoked => Stage::Revoked,
            Some(ends) if ends <= now => Stage::Ended,
            Some(_) => Stage::Running,
            None if self.expires <= now => Stage::Expired,
            None => Stage::Invited,
        }
    }
}

fn invitation(row: &Row) -> Result<Invitation> {
    Ok(Invitation {
        id: row.get(0)?,
        user: row.get(1)?,
        name: crate::text::without_bidi_controls(row.get_ref(2)?.as_str()?),
        challenges: from_json(row.get_ref(3)?.as_str()?)?,
        duration: Duration::from_millis(row.get::<_, i64>(4)? as u64),
        expires: moment(row.get(5)?),
        started: row.get::<_, Option<i64>>(6)?.map(moment),
        ends: row.get::<_, Option<i64>>(7)?.map(moment),
        is_revoked: row.get(8)?,
        is_closed: row.get(9)?,
        decision: row.get_ref(10)?.as_str_or_null()?.map(from_word).transpose()?,
    })
}

impl Store {
    /// `handle` makes its user's, from its id.
    pub fn add_invitation(
        &self,
        new: &NewInvitation,
        code_digest: &[u8],
        handle: impl Fn(InvitationId) -> String,
    ) -> Result<InvitationId> {
        self.write(|db| {
            let sql =
                "INSERT INTO invitations (name, code_digest, challenges, duration, expires_at) VALUES (?, ?, ?, ?, ?)";
            let values = params![
                new.name,
                code_digest,
                to_json(&new.challenges),
                millis(new.duration),
                new.expires.as_millisecond()
            ];
            let id = InvitationId(db.prepare(sql)?.insert(values)?);
            let sql = "INSERT INTO users (handle, folded_handle, password_hash, is_organiser) VALUES (?, ?, '', 0)";
            let user = db.prepare(sql)?.insert([handle(id), handle(id).to_lowercase()])?;
            db.execute("UPDATE invitations SET user = ? WHERE id = ?", params![user, id])?;
            Ok(id)
        })
    }

    fn invitation_where(&self, column: &str, value: &dyn ToSql) -> Result<Option<Invitation>> {
        let sql = format!("SELECT {COLUMNS} FROM invitations WHERE {column} = ?");
        self.read(|db| db.prepare_cached(&sql)?.query_row([value], invitation).optional())
    }

    pub fn invitation(&self, id: InvitationId) -> Result<Option<Invitation>> {
        self.invitation_where("id", &id)
    }

    pub fn invitation_of(&self, user: UserId) -> Result<Option<Invitation>> {
        self.invitation_where("user", &user)
    }

    pub fn invitation_with_code(&self, digest: &[u8]) -> Result<Option<Invitation>> {
        self.invitation_where("code_digest", &digest)
    }

    /// The newest first.
    pub fn invitations(&self) -> Result<Vec<Invitation>> {
        let sql = format!("SELECT {COLUMNS} FROM invitations ORDER BY id DESC");
        self.read(|db| db.prepare_cached(&sql)?.query_map([], invitation)?.collect())
    }

    /// Those that had ended by then.
    pub fn invitations_to_close(&self, by: Timestamp) -> Result<Vec<Invitation>> {
        let sql = format!("SELECT {COLUMNS} FROM invitations WHERE NOT is_closed AND ends_at <= ?");
        self.read(|db| db.prepare_cached(&sql)?.query_map([by.as_millisecond()], invitation)?.collect())
    }

    /// Notes that the server is up, while any clock runs. A longer silence than `longest` since the last note was an
    /// outage, and is given back to each candidate whose clock ran then.
    pub fn keep_clocks(&self, longest: Duration) -> Result<()> {
        let last = self.fact(LAST_UP)?.and_then(|text| text.parse::<i64>().ok());
        let now = now();
        let is_running = "SELECT 1 FROM invitations WHERE NOT is_closed AND ends_at IS NOT NULL";
        if last.is_some_and(|last| now - last < millis(longest) / 4)
            || !self.read(|db| db.prepare_cached(is_running)?.exists([]))?
        {
            return Ok(());
        }
        self.write(|db| {
            let sql = "UPDATE invitations SET ends_at = ends_at + ?2 - max(?1, started_at)
                WHERE NOT is_closed AND NOT is_revoked AND ends_at > ?1 + ?3 / 4 AND ?2 - max(?1, started_at) > ?3";
            db.execute(sql, params![last, now, millis(longest)])?;
            db.execute("REPLACE INTO facts VALUES (?, ?)", [LAST_UP, &now.to_string()]).map(drop)
        })
    }

    /// `change` has the time as `?2`, and `value` as `?3`.
    fn change_invitation(&self, id: InvitationId, change: &str, value: &dyn ToSql) -> Result<()> {
        let sql = format!("WITH given AS (SELECT ?2, ?3) UPDATE invitations SET {change} WHERE id = ?1");
        self.write(|db| db.execute(&sql, params![id, now(), value]).map(drop))
    }

    /// A clock that has started stays as it is.
    pub fn start_clock(&self, id: InvitationId) -> Result<()> {
        self.change_invitation(
            id,
            "started_at = coalesce(started_at, ?2), ends_at = coalesce(ends_at, ?2 + duration)",
            &0,
        )
    }

    pub fn stop_clock(&self, id: InvitationId) -> Result<()> {
        self.change_invitation(id, "ends_at = min(ends_at, ?2)", &0)
    }

    /// One that has ended runs again, for that long from now. Time that was left unused no longer counts as given.
    pub fn extend_clock(&self, id: InvitationId, by: Duration) -> Result<()> {
        // While no clock runs nothing is noted, and that silence was no outage.
        self.set_fact(LAST_UP, &now().to_string())?;
        let change = "duration = iif(ends_at <= ?2, min(duration, ends_at - started_at), duration) + ?3,
            ends_at = max(ends_at, ?2) + ?3, is_closed = 0";
        self.change_invitation(id, change, &millis(by))
    }

    pub fn set_decision(&self, id: InvitationId, decision: Option<Decision>) -> Result<()> {
        self.change_invitation(id, "decision = ?3", &decision.map(Decision::word))
    }

    pub fn set_notes(&self, candidate: UserId, interviewer: UserId, text: &str) -> Result<()> {
        self.write(|db| {
            db.execute("REPLACE INTO notes VALUES (?, ?, ?)", params![candidate, interviewer, text]).map(drop)
        })
    }

    /// Each interviewer's handle, and what they wrote.
    pub fn notes(&self, candidate: UserId) -> Result<Vec<(String, String)>> {
        let sql =
            "SELECT handle, text FROM notes JOIN users ON id = interviewer WHERE user = ? AND text != '' ORDER BY id";
        self.read(|db| db.prepare_cached(sql)?.query_map([candidate], |row| row.try_into())?.collect())
    }

    pub fn set_expiry(&self, id: InvitationId, expires: Timestamp) -> Result<()> {
        self.change_invitation(id, "expires_at = ?3", &expires.as_millisecond())
    }

    pub fn revoke(&self, id: InvitationId) -> Result<()> {
        self.change_invitation(id, "is_revoked = 1, ends_at = min(ends_at, ?2)", &0)
    }

    /// Whoever came in by the earlier one is signed out.
    pub fn replace_code(&self, invitation: &Invitation, digest: &[u8], expires: Timestamp) -> Result<()> {
        self.write(|db| {
            delete_tokens(db, invitation.user)?;
            let sql = "UPDATE invitations SET code_digest = ?, is_revoked = 0, expires_at = ? WHERE id = ?";
            db.execute(sql, params![digest, expires.as_millisecond(), invitation.id]).map(drop)
        })
    }

    /// Unless it has been extended since it was read.
    pub fn mark_closed(&self, invitation: &Invitation) -> Result<()> {
        self.change_invitation(
            invitation.id,
            "is_closed = (ends_at = ?3)",
            &invitation.ends.map(|ends| ends.as_millisecond()),
        )
    }

    /// With all that is theirs, and leaving none of it in the files.
    pub fn delete_candidate(&self, user: UserId) -> Result<()> {
        self.write(|db| {
            let theirs = "submission IN (SELECT id FROM submissions WHERE user = ?1)";
            let by_submission = ["findings", "results", "queue", "sources"].map(|table| (table, theirs));
            let by_user =
                ["attempts", "drafts", "edits", "edited_texts", "notes", "submissions", "tokens", "invitations"]
                    .map(|table| (table, "user = ?1"));
            let mut all =
                by_submission.into_iter().chain(by_user).chain([("messages", "asker = ?1"), ("users", "id = ?1")]);
            all.try_for_each(|(table, condition)| {
                db.execute(&format!("DELETE FROM {table} WHERE {condition}"), [user]).map(drop)
            })
        })?;
        lock(&self.writer).execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    }
}
