//! The queue of what is still to be judged, and the results that empty it.

use super::{Result, Store, SubmissionId, UserId, card, moment};
use crate::result::Scorecard;
use jiff::Timestamp;
use rusqlite::params;

const OF_CHALLENGE: &str = "submission IN (SELECT id FROM submissions WHERE challenge = ?1)";

/// A scorecard, and what it was judged against.
#[derive(Clone)]
pub struct StoredResult {
    /// Goes up with each change.
    pub revision: i64,
    /// It is a rejudge's, and counts only once that is applied.
    pub is_proposal: bool,
    /// Of the challenge.
    pub digest: String,
    /// Of the language's table.
    pub recipe: String,
    pub card: Scorecard,
}

pub struct Queued {
    pub id: SubmissionId,
    pub is_proposal: bool,
    pub user: UserId,
    pub handle: String,
    pub challenge: String,
    pub language: String,
    pub submitted_at: Timestamp,
}

impl Store {
    pub fn queued(&self) -> Result<Vec<Queued>> {
        let sql = "SELECT submission, is_proposal, user, handle, challenge, language, submitted_at FROM queue
            JOIN submissions s ON s.id = submission JOIN users ON users.id = user ORDER BY submission";
        let queued = |row: &rusqlite::Row| {
            let (id, is_proposal, user, handle, challenge, language, at) = row.try_into()?;
            let submitted_at = moment(at);
            Ok(Queued { id, is_proposal, user, handle, challenge, language, submitted_at })
        };
        self.read(|db| db.prepare(sql)?.query_map([], queued)?.collect())
    }

    /// Takes it off the queue, and stores its result if it was still there: a second result changes nothing.
    pub fn finish(&self, id: SubmissionId, is_proposal: bool, result: Option<StoredResult>) -> Result<()> {
        self.write(|db| {
            let sql = "DELETE FROM queue WHERE submission = ? AND is_proposal = ?";
            let was_queued = db.prepare_cached(sql)?.execute(params![id, is_proposal])? > 0;
            let Some(StoredResult { digest, recipe, card, .. }) = result.filter(|_| was_queued) else { return Ok(()) };
            let verdict = card.run.verdict.to_string();
            let [card, cases] = card::to_columns(card);
            db.prepare_cached("REPLACE INTO results VALUES (?, ?, 0, ?, ?, ?, ?, ?)")?
                .execute(params![id, is_proposal, verdict, digest, recipe, card, cases])
                .map(drop)
        })
    }

    /// Stores a changed card, unless the result has been replaced since it was read.
    pub fn amend(&self, id: SubmissionId, result: StoredResult) -> Result<()> {
        let StoredResult { revision, is_proposal, digest, card, .. } = result;
        let verdict = card.run.verdict.to_string();
        let [card, cases] = card::to_columns(card);
        let sql = "UPDATE results SET revision = revision + 1, verdict = ?, card = ?, cases = ?
            WHERE submission = ? AND is_proposal = ? AND revision = ? AND digest = ?";
        let values = params![verdict, card, cases, id, is_proposal, revision, digest];
        self.write(|db| db.prepare_cached(sql)?.execute(values).map(drop))
    }

    pub fn queue_proposals(&self, ids: &[SubmissionId]) -> Result<()> {
        self.write(|db| {
            let mut insert = db.prepare("INSERT OR IGNORE INTO queue VALUES (?, 1)")?;
            ids.iter().try_for_each(|id| insert.execute([id]).map(drop))
        })
    }

    /// How many are still queued, and how many have their result.
    pub fn count_proposals(&self, challenge: &str) -> Result<(u32, u32)> {
        let count = |table| format!("(SELECT count(*) FROM {table} WHERE is_proposal AND {OF_CHALLENGE})");
        let sql = format!("SELECT {}, {}", count("queue"), count("results"));
        self.read(|db| db.query_row(&sql, [challenge], |row| row.try_into()))
    }

    pub fn apply_proposals(&self, challenge: &str) -> Result<()> {
        let current =
            "SELECT revision FROM results old WHERE old.submission = results.submission AND NOT old.is_proposal";
        let sql = format!(
            "UPDATE OR REPLACE results SET is_proposal = 0, revision = 1 + coalesce(({current}), 0)
             WHERE is_proposal AND {OF_CHALLENGE}"
        );
        self.write(|db| db.execute(&sql, [challenge]).map(drop))
    }

    pub fn discard_proposals(&self, challenge: &str) -> Result<()> {
        self.write(|db| {
            ["queue", "results"].iter().try_for_each(|table| {
                db.execute(&format!("DELETE FROM {table} WHERE is_proposal AND {OF_CHALLENGE}"), [challenge]).map(drop)
            })
        })
    }
}
