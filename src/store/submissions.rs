//! Submissions, and reading them with their results.

use super::{Result, Store, StoredResult, from_json};
use crate::judge::CaseResult;
use crate::{style::Style, submission::Submission};
use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, ToSql, params};

pub struct NewEntry<'a> {
    pub user: i64,
    pub challenge: &'a str,
    pub submission: &'a Submission,
    pub at: Timestamp,
}

/// A stored submission, without its source and its result's cases.
#[derive(Clone)]
pub struct Entry {
    pub id: i64,
    pub user: i64,
    pub handle: String,
    pub is_organisers: bool,
    pub challenge: String,
    pub language: String,
    pub style: Style,
    pub bytes: u64,
    /// The same for the same source, language and style.
    pub fingerprint: [u8; 16],
    pub submitted_at: Timestamp,
    /// The ruling on it, or else on its author.
    pub disqualified: Option<String>,
    pub result: Option<StoredResult>,
}

#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    pub challenge: Option<&'a str>,
    pub user: Option<i64>,
    /// Only those with a lower id.
    pub before: Option<i64>,
    pub only_faults: bool,
}

const SELECT: &str = "
    SELECT s.id, s.user, handle, is_organiser, challenge, language, style, bytes, fingerprint, submitted_at,
        coalesce(s.disqualified, users.disqualified), revision, digest, recipe, card
    FROM submissions s JOIN users ON users.id = s.user";
const WITH_RESULT: &str = "LEFT JOIN results r ON r.submission = s.id AND NOT r.is_proposal";

fn entry(row: &Row) -> Result<Entry> {
    let judged = |revision| {
        let card = from_json(row.get_ref(14)?.as_str()?)?;
        Result::Ok(StoredResult { revision, digest: row.get(12)?, recipe: row.get(13)?, card })
    };
    Ok(Entry {
        id: row.get(0)?,
        user: row.get(1)?,
        handle: row.get(2)?,
        is_organisers: row.get(3)?,
        challenge: row.get(4)?,
        language: row.get(5)?,
        style: from_json(&format!("\"{}\"", row.get_ref(6)?.as_str()?))?,
        bytes: row.get::<_, i64>(7)? as u64,
        fingerprint: row.get(8)?,
        submitted_at: Timestamp::from_millisecond(row.get(9)?).unwrap_or_default(),
        disqualified: row.get(10)?,
        result: row.get::<_, Option<i64>>(11)?.map(judged).transpose()?,
    })
}

impl Store {
    /// Stores it and queues it, as one step.
    pub fn add_entry(&self, new: &NewEntry) -> Result<i64> {
        let Submission { language, style, source, bytes, .. } = new.submission;
        let fingerprint = crate::cache::digest(&(&language.id, style, source));
        self.write(|db| {
            let (style, fingerprint) = (style.to_string(), &fingerprint.as_bytes()[..16]);
            let id = db.prepare_cached("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)")?.insert(
                params![
                    new.user,
                    new.challenge,
                    language.id,
                    style,
                    *bytes as i64,
                    fingerprint,
                    new.at.as_millisecond()
                ],
            )?;
            db.prepare_cached("INSERT INTO sources VALUES (?, ?)")?.execute(params![id, &source[..]])?;
            db.prepare_cached("INSERT INTO queue VALUES (?, 0)")?.execute([id])?;
            Ok(id)
        })
    }

    pub fn entry(&self, id: i64) -> Result<Option<Entry>> {
        self.read(|db| {
            db.prepare_cached(&format!("{SELECT} {WITH_RESULT} WHERE s.id = ?"))?.query_row([id], entry).optional()
        })
    }

    /// Like [`Store::entry`], with the cases in its scorecard.
    pub fn whole_entry(&self, id: i64) -> Result<Option<Entry>> {
        let sql = format!("{} {WITH_RESULT} WHERE s.id = ?", SELECT.replace("recipe, card", "recipe, card, cases"));
        let whole = |row: &Row| {
            let mut entry = entry(row)?;
            if let Some(judged) = &mut entry.result {
                judged.card.cases = from_json::<Vec<CaseResult>>(row.get_ref(15)?.as_str()?)?;
            }
            Ok(entry)
        };
        self.read(|db| db.prepare_cached(&sql)?.query_row([id], whole).optional())
    }

    pub fn source(&self, id: i64) -> Result<Vec<u8>> {
        self.read(|db| {
            db.prepare_cached("SELECT content FROM sources WHERE submission = ?")?.query_row([id], |row| row.get(0))
        })
    }

    /// Newest first.
    pub fn search(&self, search: Search, most: u32) -> Result<Vec<Entry>> {
        let before = search.before.unwrap_or(i64::MAX);
        let (mut conditions, mut values) = (vec!["s.id < ?"], vec![&before as &dyn ToSql]);
        if let Some(challenge) = &search.challenge {
            conditions.push("challenge = ?");
            values.push(challenge);
        }
        if let Some(user) = &search.user {
            conditions.push("s.user = ?");
            values.push(user);
        }
        if search.only_faults {
            conditions.push("s.id IN (SELECT submission FROM results WHERE verdict IN ('judge-error', 'unavailable') AND NOT is_proposal)");
        }
        values.push(&most);
        let sql = format!("{SELECT} {WITH_RESULT} WHERE {} ORDER BY s.id DESC LIMIT ?", conditions.join(" AND "));
        self.read(|db| db.prepare_cached(&sql)?.query_map(&*values, entry)?.collect())
    }

    /// Who has entered a challenge.
    pub fn entrants(&self, challenge: &str) -> Result<Vec<i64>> {
        let sql = "SELECT DISTINCT user FROM submissions WHERE challenge = ?";
        self.read(|db| db.prepare_cached(sql)?.query_map([challenge], |row| row.get(0))?.collect())
    }

    /// One user's entries to one challenge, oldest first. With `as_proposed`, a rejudge's results stand in for theirs.
    pub fn entries(&self, challenge: &str, user: i64, as_proposed: bool) -> Result<Vec<Entry>> {
        let proposed = "LEFT JOIN results r ON r.submission = s.id \
            AND r.is_proposal = (SELECT max(is_proposal) FROM results WHERE submission = s.id)";
        let join = if as_proposed { proposed } else { WITH_RESULT };
        let sql = format!("{SELECT} {join} WHERE challenge = ? AND s.user = ? ORDER BY s.id");
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![challenge, user], entry)?.collect())
    }

    pub fn disqualify_entry(&self, id: i64, reason: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE submissions SET disqualified = ? WHERE id = ?", params![reason, id]).map(drop)
        })
    }
}
