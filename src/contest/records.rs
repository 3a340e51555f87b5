//! A player's records over time: each entry that was their best yet, in its challenge and its language.

use super::rejection::{Result, Viewer};
use super::shortlist::BoardEntry;
use super::snapshot::CourseSnapshot;
use crate::rank::{self, standings::to_par};
use crate::result::Figures;
use crate::store::{Store, SubmissionId, User};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// It holds no more than a board's row does.
#[derive(Serialize)]
pub struct Record {
    #[serde(skip)]
    pub entry: Arc<BoardEntry>,
    pub id: SubmissionId,
    pub challenge: String,
    pub language: String,
    pub submitted_at: Timestamp,
    pub bytes: u64,
    pub chars: u64,
    pub to_par: Option<i64>,
    #[serde(flatten)]
    pub figures: Figures,
    /// No later entry of theirs has beaten it.
    pub stands: bool,
}

/// Oldest first.
pub fn of(player: &User, viewer: Viewer, snapshot: &CourseSnapshot, store: &Store) -> Result<Vec<Record>> {
    let is_own = viewer.is_some_and(|user| user.id == player.id);
    let cut_off = snapshot.settings().freeze.filter(|_| snapshot.is_frozen_for(viewer) && !is_own);
    let mut records: Vec<Record> = Vec::new();
    for version in snapshot.versions_for(viewer) {
        let challenge = &version.challenge;
        let mut standing = BTreeMap::<String, usize>::new();
        for entry in store.entries(&challenge.id, player.id, false)? {
            let Some(entry) = BoardEntry::of(entry, snapshot, version) else { continue };
            let card = &entry.card;
            let last = standing.get(&card.submission.language).map(|&at| &mut records[at]);
            if !(card.is_accepted() && card.is_ranked())
                || cut_off.is_some_and(|freeze| entry.submitted_at >= freeze)
                || last.as_ref().is_some_and(|last| !rank::is_ahead(card, &last.entry.card, &challenge.rank))
            {
                continue;
            }
            last.into_iter().for_each(|last| last.stands = false);
            standing.insert(card.submission.language.clone(), records.len());
            records.push(Record {
                id: entry.id,
                challenge: challenge.id.clone(),
                language: card.submission.language.clone(),
                submitted_at: entry.submitted_at,
                bytes: card.submission.bytes,
                chars: card.submission.chars,
                to_par: to_par(card, challenge.par),
                figures: card.timing.figures,
                stands: true,
                entry,
            });
        }
    }
    records.sort_by_key(|record| record.id);
    Ok(records)
}
