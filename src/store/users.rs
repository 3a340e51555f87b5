//! Accounts and their tokens. Only hashes of secrets get this far.

use super::{Identity, Invitation, Result, Store, UserId, delete_tokens, now};
use rusqlite::{OptionalExtension, Row, params};

/// Signing in again and again must not fill the disk.
const TOKENS_PER_USER: u32 = 100;
pub const TOKEN_SECONDS: u32 = 90 * 24 * 3600;
const COLUMNS: &str = "users.id, handle, is_organiser, disqualified, password_hash,
    (SELECT json_object('issuer', issuer, 'subject', subject, 'address', address) FROM identities WHERE identities.user = users.id)";

#[derive(Clone, serde::Serialize)]
pub struct User {
    #[serde(skip)]
    pub id: UserId,
    pub handle: String,
    #[serde(rename = "organiser")]
    pub is_organiser: bool,
    pub disqualified: Option<String>,
    /// As it was when they proved who they are. What they then do is refused if it has changed meanwhile.
    #[serde(skip)]
    pub password_hash: String,
    /// Of a candidate who was found by their token or their id.
    #[serde(skip)]
    pub invitation: Option<Invitation>,
    #[serde(skip)]
    pub identity: Option<Identity>,
}

fn user(row: &Row) -> Result<User> {
    Ok(User {
        id: row.get(0)?,
        handle: row.get(1)?,
        is_organiser: row.get(2)?,
        disqualified: row.get(3)?,
        password_hash: row.get(4)?,
        invitation: None,
        identity: row.get_ref(5)?.as_str_or_null()?.map(super::from_json).transpose()?,
    })
}

impl Store {
    /// `None` if the handle is taken, in any case of letters.
    pub fn add_user(&self, handle: &str, password_hash: &str, is_organiser: bool) -> Result<Option<User>> {
        let sql = format!(
            "INSERT INTO users (handle, folded_handle, password_hash, is_organiser) VALUES (?, ?, ?, ?)
            ON CONFLICT DO NOTHING RETURNING {COLUMNS}"
        );
        self.write(|db| {
            db.query_one(&sql, params![handle, handle.to_lowercase(), password_hash, is_organiser], user).optional()
        })
    }

    pub fn user_named(&self, handle: &str) -> Result<Option<User>> {
        let sql = format!("SELECT {COLUMNS} FROM users WHERE folded_handle = ?");
        self.read(|db| db.query_row(&sql, [handle.to_lowercase()], user).optional())
    }

    pub fn user(&self, id: UserId) -> Result<Option<User>> {
        let sql = format!("SELECT {COLUMNS} FROM users WHERE id = ?");
        self.read(|db| db.prepare_cached(&sql)?.query_row([id], user).optional())?
            .map(|user| self.with_invitation(user))
            .transpose()
    }

    /// Only a candidate has no password.
    fn with_invitation(&self, user: User) -> Result<User> {
        let invitation = user.password_hash.is_empty().then(|| self.invitation_of(user.id)).transpose()?.flatten();
        Ok(User { invitation, ..user })
    }

    /// Those who have joined, and so no candidate.
    pub fn users(&self) -> Result<Vec<User>> {
        let sql = format!("SELECT {COLUMNS} FROM users WHERE password_hash != '' ORDER BY folded_handle");
        self.read(|db| db.prepare_cached(&sql)?.query_map([], user)?.collect())
    }

    pub fn user_with_token(&self, digest: &[u8]) -> Result<Option<User>> {
        let sql =
            format!("SELECT {COLUMNS} FROM tokens JOIN users ON users.id = user WHERE digest = ? AND created_at > ?");
        let oldest = now() - i64::from(TOKEN_SECONDS) * 1000;
        let found = self.read(|db| db.prepare_cached(&sql)?.query_row(params![digest, oldest], user).optional())?;
        let is_revoked = |user: &User| user.invitation.as_ref().is_some_and(|invitation| invitation.is_revoked);
        Ok(found.map(|user| self.with_invitation(user)).transpose()?.filter(|user| !is_revoked(user)))
    }

    /// Tells whether it was added, which it is not if their password has changed since `user` was read.
    pub fn add_token(&self, user: &User, digest: &[u8]) -> Result<bool> {
        self.write(|db| {
            let sql = "INSERT INTO tokens SELECT ?, id, ? FROM users WHERE id = ? AND password_hash = ?";
            let added = db.execute(sql, params![digest, now(), user.id, user.password_hash])?;
            let oldest = "SELECT rowid FROM tokens WHERE user = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
            db.execute(&format!("DELETE FROM tokens WHERE rowid IN ({oldest})"), params![user.id, TOKENS_PER_USER])?;
            Ok(added > 0)
        })
    }

    pub fn remove_token(&self, digest: &[u8]) -> Result<()> {
        self.write(|db| db.execute("DELETE FROM tokens WHERE digest = ?", [digest]).map(drop))
    }

    pub fn remove_tokens_of(&self, user: UserId) -> Result<()> {
        self.write(|db| delete_tokens(db, user))
    }

    /// Also ends every session of theirs. With `replacing`, it does nothing unless that is still their hash.
    pub fn set_password(&self, user: UserId, password_hash: &str, replacing: Option<&str>) -> Result<()> {
        self.write(|db| {
            let sql = "UPDATE users SET password_hash = ? WHERE id = ? AND password_hash = coalesce(?, password_hash)";
            if db.execute(sql, params![password_hash, user, replacing])? > 0 {
                delete_tokens(db, user)?;
            }
            Ok(())
        })
    }

    pub fn disqualify_user(&self, user: UserId, reason: Option<&str>) -> Result<()> {
        self.write(|db| db.execute("UPDATE users SET disqualified = ? WHERE id = ?", params![reason, user]).map(drop))
    }
}
