//! What is done in the background: leaders are confirmed, and entries whose figures matter are timed.

use super::queue::{Owner, Task, Work};
use super::shortlist::Contender;
use super::{Contest, Event, lock};
use crate::challenge::RankKey;
use crate::course::Settings;
use crate::judge::Scorecard;
use crate::rank;
use crate::round::{confirm, timing};
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
const TRIM_EVERY: Duration = Duration::from_secs(60);
/// Working out the chores ranks every board, so it rests this many times as long as it took.
const REST_FACTOR: u32 = 4;

/// What an entry must reach.
#[derive(Clone, Copy)]
pub enum Chore {
    Confirm { passes: usize },
    Time { samples: usize },
}

impl Chore {
    pub fn is_due(self, card: &Scorecard) -> bool {
        card.is_accepted()
            && match self {
                Self::Confirm { passes } => card.confirmed < passes,
                Self::Time { samples } => card.samples.len() < samples || card.untimed,
            }
    }
}

/// The next chore of each entry that has any. A stale one has none: that would be a rejudge unasked.
pub fn due(entries: &[&Arc<Contender>], keys: &[RankKey], settings: &Settings) -> BTreeMap<i64, Chore> {
    let cards: Vec<&Scorecard> = entries.iter().map(|entry| &entry.card).collect();
    let time = |at: usize, is_close: bool| {
        let rounds = if is_close { timing::MAX_ROUNDS } else { timing::ROUNDS_WHEN_CLEAR };
        (at, Chore::Time { samples: rounds.min(confirm::passes_within(cards[at], settings.timing_budget())) })
    };
    let leaders = rank::leaders(&cards, keys, true);
    let confirming = leaders.iter().map(|(&at, &lead)| {
        (at, Chore::Confirm { passes: confirm::pass_count(cards[at], lead, None, Some(settings.confirm_budget())) })
    });
    let rivals = rank::decided_by_measurement(&cards, keys).into_iter().map(|(at, is_close)| time(at, is_close));
    let mut chores = BTreeMap::new();
    for (at, chore) in confirming.chain(rivals).chain(leaders.keys().map(|&at| time(at, false))) {
        if !entries[at].is_stale && chore.is_due(cards[at]) {
            chores.entry(entries[at].id).or_insert(chore);
        }
    }
    chores
}

impl Contest {
    pub(super) fn outdate_chores(&self) {
        *lock(&self.are_chores_outdated) = true;
        self.chores_outdated.notify_one();
    }

    /// Runs for ever: keeps the queue's chores current, and watches the clock.
    pub(super) fn tend(self: &Arc<Self>) {
        let (mut phase, mut trimmed) = (self.phase(), Instant::now());
        loop {
            let waited =
                self.chores_outdated.wait_timeout_while(lock(&self.are_chores_outdated), TICK, |outdated| !*outdated);
            let is_outdated = std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0);
            let has_turned = std::mem::replace(&mut phase, self.phase()) != phase;
            if has_turned {
                self.announce(Event::Contest);
            }
            let is_rest_over = lock(&self.queue).resting.values().any(|until| *until <= Instant::now());
            if is_outdated || has_turned || is_rest_over {
                let started = Instant::now();
                self.plan_chores();
                std::thread::sleep(started.elapsed() * REST_FACTOR);
            }
            if trimmed.elapsed() > TRIM_EVERY {
                self.judge.cache.trim_builds();
                trimmed = Instant::now();
            }
        }
    }

    /// They follow the public boards: in a freeze, a sample taken for a later entry's sake would tell of it.
    fn plan_chores(&self) {
        let (programme, mut tasks) = (self.programme(), Vec::new());
        for edition in programme.editions.values() {
            let table = programme.table(edition, None);
            let chores = table.chores(&programme, edition);
            for Contender { id, card, .. } in table.contenders().map(|entry| &**entry) {
                let Some(&chore) = chores.get(id) else { continue };
                let mut task = Task::new(Work::Chore(*id, chore), Owner::Chores, &card.author, edition, &card.language);
                // A slower kind of machine could fail it on time alone.
                task.label.needs.timing_class |= !card.untimed;
                // Taking the one with the fewest samples makes rivals take turns.
                tasks.push(((matches!(chore, Chore::Time { .. }).then_some(card.samples.len()), *id), task));
            }
        }
        tasks.sort_by_key(|(order, _)| *order);
        lock(&self.queue).replace_chores(tasks.into_iter().map(|(_, task)| task));
        self.queue_changed.notify_one();
    }
}
