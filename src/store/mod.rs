//! A contest's database. Every write is on disk when its call returns.

mod candidate_work;
mod card;
mod edits;
mod identities;
mod ids;
mod invitations;
mod messages;
mod migrations;
mod news;
mod results;
mod submissions;
mod users;

use crate::diagnostic::Diagnostic;
use crate::sync::lock;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Transaction, TransactionBehavior};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io::Write};

pub use candidate_work::{AttemptKind, Draft, StoredAttempt};
pub use identities::{Identity, NO_PASSWORD};
pub use ids::{InvitationId, MessageId, SubmissionId, UserId};
pub use invitations::{Invitation, NewInvitation, Stage};
pub use messages::Message;
pub use news::Dated;
pub use results::StoredResult;
pub use submissions::{Entry, NewEntry, Search};
pub use users::{TOKEN_SECONDS, User};

pub const FILE_NAME: &str = "contest.db";
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"UPAR");
const IDLE_READERS: usize = 8;

pub type Error = rusqlite::Error;
pub type Result<T> = rusqlite::Result<T>;

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    /// Reading never waits for a write to reach the disk.
    readers: Mutex<Vec<Connection>>,
    /// Since the disk was last found to have room.
    has_write_failed: AtomicBool,
    /// When the disk was last tried, and whether it had room.
    room: Mutex<Option<(Instant, bool)>>,
}

impl Store {
    /// Makes the database, or brings it up to this version.
    pub fn open(folder: &Path) -> std::result::Result<Self, Diagnostic> {
        let path = folder.join(FILE_NAME);
        let cannot =
            |error: &dyn std::fmt::Display| Diagnostic::new(format!("cannot open {}: {error}", path.display()));
        fs::File::options().append(true).create(true).mode(0o600).open(&path).map_err(|error| cannot(&error))?;
        let mut writer = Self::inspect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        writer
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            .map_err(|error| cannot(&error))?;
        migrations::all().to_latest(&mut writer).map_err(|error| cannot(&error))?;
        Ok(Self::on(path, writer))
    }

    /// Opens a database that a server may be using, in whatever format it has. It is only to be copied.
    pub fn open_to_read(folder: &Path) -> std::result::Result<Self, Diagnostic> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Err(Diagnostic::new(format!("there is no contest in {}", folder.display()))
                .help("name the folder that `underpar serve` was given, with --data"));
        }
        let connection = Self::inspect(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        Ok(Self::on(path, connection))
    }

    fn on(path: PathBuf, writer: Connection) -> Self {
        Self {
            path,
            writer: writer.into(),
            readers: Mutex::default(),
            has_write_failed: false.into(),
            room: Mutex::default(),
        }
    }

    /// Refuses what is not ours, or is newer, before anything is written to it.
    fn inspect(path: &Path, flags: OpenFlags) -> std::result::Result<Connection, Diagnostic> {
        let ask = || {
            let connection = connect(path, flags)?;
            let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
            let facts: (u32, u32, u32) = connection.query_row(sql, [], |row| row.try_into())?;
            Result::Ok((connection, facts))
        };
        let (connection, (owner, version, tables)) =
            ask().map_err(|error| Diagnostic::new(format!("cannot open {}: {error}", path.display())))?;
        if owner != APPLICATION_ID && tables > 0 {
            return Err(Diagnostic::new(format!("{} is not underpar's database", path.display())));
        }
        if version > migrations::FORMAT {
            return Err(Diagnostic::new(format!(
                "{} is from a newer underpar: its format is {version}, and this one knows up to {}",
                path.display(),
                migrations::FORMAT
            ))
            .help("upgrade underpar; the file was not changed"));
        }
        Ok(connection)
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = || lock(&self.readers);
        let spare = idle().pop();
        let reader = spare.map_or_else(|| connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY), Ok)?;
        let answer = query(&reader);
        let mut idle = idle();
        if idle.len() < IDLE_READERS {
            idle.push(reader);
        }
        answer
    }

    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let written = change(&transaction).and_then(|answer| transaction.commit().map(|()| answer));
        let code = written.as_ref().err().and_then(Error::sqlite_error_code);
        if matches!(code, Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)) {
            self.has_write_failed.store(true, Ordering::Relaxed);
        }
        written
    }

    /// Whether the disk takes a write of about one submission's size. It is tried at most once a second.
    pub fn has_room(&self) -> bool {
        let mut last = lock(&self.room);
        let known = last.filter(|(when, _)| when.elapsed() < Duration::from_secs(1));
        last.insert(known.unwrap_or_else(|| (Instant::now(), self.try_the_disk()))).1
    }

    /// A file beside the database is the cheaper trial. After a failure, only the database itself can tell.
    fn try_the_disk(&self) -> bool {
        let filler = vec![b'-'; 256 << 10];
        let fill = |length: usize| {
            self.write(|db| db.execute("REPLACE INTO facts VALUES ('filler', CAST(? AS TEXT))", [&filler[..length]]))
        };
        if self.has_write_failed.swap(false, Ordering::Relaxed) {
            return fill(filler.len()).and_then(|_| fill(0)).is_ok();
        }
        tempfile::tempfile_in(self.path.with_file_name("")).and_then(|mut file| file.write_all(&filler)).is_ok()
    }

    pub fn fact(&self, name: &str) -> Result<Option<String>> {
        self.read(|db| db.query_row("SELECT value FROM facts WHERE name = ?", [name], |row| row.get(0)).optional())
    }

    pub fn set_fact(&self, name: &str, value: &str) -> Result<()> {
        self.write(|db| db.execute("REPLACE INTO facts VALUES (?, ?)", [name, value]).map(drop))
    }

    /// A consistent copy, into an empty file, while others go on writing.
    pub fn copy_into(&self, file: &Path) -> Result<()> {
        let name = file.to_str().ok_or_else(|| Error::InvalidPath(file.into()))?;
        self.read(|db| db.execute("VACUUM INTO ?", [name]).map(drop))
    }
}

pub fn unusable(error: Error) -> Diagnostic {
    Diagnostic::new(format!("cannot use the contest's database: {error}"))
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    Ok(connection)
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text)
        .map_err(|error| Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, error.into()))
}

fn from_word<T: serde::de::DeserializeOwned>(word: &str) -> Result<T> {
    from_json(&format!("\"{word}\""))
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn moment(millis: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(millis).unwrap_or_default()
}

fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}

/// Signs a user out everywhere, since a browser's session is a token too.
fn delete_tokens(db: &Transaction, user: UserId) -> Result<()> {
    db.execute("DELETE FROM tokens WHERE user = ?", [user]).map(drop)
}
