//! What waits and what runs, and whose turn it is.

use super::chores::Chore;
use super::snapshot::ChallengeVersion;
use crate::{challenge::Case, judge::Redacted, submission::Submission};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// Each takes one turn in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Player(i64),
    Chores,
    Rejudge,
}

pub enum Work {
    Judge(i64),
    Rejudge(i64),
    Chore(i64, Chore),
    Try(Box<Trial>),
}

pub struct Trial {
    pub version: Arc<ChallengeVersion>,
    pub submission: Submission,
    pub cases: Vec<Case>,
    pub reply: Option<oneshot::Sender<Redacted>>,
}

pub struct Task {
    pub work: Work,
    pub label: Label,
    pub faults: usize,
    /// Of workers that had taken it.
    pub deaths: u32,
    pub is_lethal: bool,
    pub not_before: Instant,
}

/// What is known of a task while its work is away being done.
#[derive(Clone)]
pub struct Label {
    pub owner: Owner,
    pub kind: Kind,
    pub id: Option<i64>,
    pub author: String,
    pub challenge: String,
    pub needs: Needs,
    pub since: Instant,
    /// Why its last try failed.
    pub fault: Option<String>,
    /// It is known to be over soon.
    pub is_brief: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Judge,
    Rejudge,
    Confirm,
    Time,
    Try,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Needs {
    /// Its own, and its checker's.
    pub languages: Vec<String>,
    pub class: Class,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Any,
    /// The timing class, unless that is there and lacks the languages.
    TimingIfAble,
    /// The timing class, with a machine to itself.
    Timing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Local,
    Remote,
}

#[derive(Default)]
pub struct Queue {
    waiting: BTreeMap<Owner, VecDeque<Task>>,
    /// By the turn in which each started.
    running: BTreeMap<u64, (Label, Place)>,
    turn: u64,
    last_turn: HashMap<Owner, u64>,
    last_local_turn: u64,
    /// Since when an entry has waited to be timed, with none getting its sample.
    pub untimed_since: Option<Instant>,
    pub totals: Totals,
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub judged: u64,
    pub waited: Duration,
    pub faults: u64,
}

impl Task {
    pub fn new(work: Work, owner: Owner, author: &str, version: &ChallengeVersion, language: &str) -> Self {
        let (kind, id) = match work {
            Work::Judge(id) => (Kind::Judge, Some(id)),
            Work::Rejudge(id) => (Kind::Rejudge, Some(id)),
            Work::Chore(id, Chore::Confirm { .. }) => (Kind::Confirm, Some(id)),
            Work::Chore(id, Chore::Time { .. }) => (Kind::Time, Some(id)),
            Work::Try(_) => (Kind::Try, None),
        };
        let checker = version.checker_language.clone().filter(|own| own != language);
        let class = match kind {
            Kind::Time => Class::Timing,
            // A slower kind of machine could fail it on time alone.
            Kind::Confirm => Class::TimingIfAble,
            _ => Class::Any,
        };
        let needs = Needs { languages: [language.into()].into_iter().chain(checker).collect(), class };
        let (author, challenge, since) = (author.into(), version.challenge.id.clone(), Instant::now());
        Self::labelled(work, Label { owner, kind, id, author, challenge, needs, since, fault: None, is_brief: false })
    }

    fn labelled(work: Work, label: Label) -> Self {
        Self { work, not_before: label.since, label, faults: 0, deaths: 0, is_lethal: false }
    }
}

impl Owner {
    pub fn is_player(self) -> bool {
        matches!(self, Self::Player(_))
    }
}

impl Queue {
    pub fn push(&mut self, task: Task) {
        self.waiting.entry(task.label.owner).or_default().push_back(task);
    }

    /// One that is tried again keeps its place among its owner's.
    pub fn push_first(&mut self, task: Task) {
        self.waiting.entry(task.label.owner).or_default().push_front(task);
    }

    /// One that was waiting already keeps its age, and what has befallen it.
    pub fn replace_chores(&mut self, chores: impl IntoIterator<Item = Task>) {
        let earlier = self.waiting.remove(&Owner::Chores).into_iter().flatten();
        let mut earlier: HashMap<_, Task> = earlier.map(|task| ((task.label.id, task.label.kind), task)).collect();
        let carry_over = |task: Task| match earlier.remove(&(task.label.id, task.label.kind)) {
            Some(old) => Task { work: task.work, label: Label { is_brief: task.label.is_brief, ..old.label }, ..old },
            None => task,
        };
        let mut chores: VecDeque<Task> = chores.into_iter().map(carry_over).collect();
        let wants_timing = chores.iter().any(|task| task.label.kind == Kind::Time);
        self.untimed_since = wants_timing.then(|| self.untimed_since.unwrap_or_else(Instant::now));
        chores.retain(|task| !self.running().any(|label| (label.owner, label.id) == (Owner::Chores, task.label.id)));
        self.waiting.insert(Owner::Chores, chores);
    }

    pub fn drop_rejudge(&mut self, challenge: &str) {
        self.waiting.entry(Owner::Rejudge).or_default().retain(|task| task.label.challenge != challenge);
    }

    /// Whoever has the least running goes first, then whoever has gone longest without a turn. Nobody
    /// takes the last of several `slots`, so a flood of slow programs leaves one for the next player.
    pub fn take(
        &mut self,
        slots: usize,
        mut place: impl FnMut(&Self, &Label) -> Option<Place>,
    ) -> Option<(u64, Task, Place)> {
        self.waiting.retain(|_, tasks| !tasks.is_empty());
        let shares = |owner: Owner, other: Owner| owner == other || !(owner.is_player() || other.is_player());
        let load = |owner| self.running().filter(|label| shares(owner, label.owner)).count();
        let mut owners: Vec<_> =
            self.waiting.keys().map(|&owner| (load(owner), self.last_turn.get(&owner), owner)).collect();
        owners.retain(|(load, ..)| *load < slots.saturating_sub(1).max(1));
        owners.sort();
        let (now, mut hopeless) = (Instant::now(), HashSet::new());
        let (owner, at, place) = owners.into_iter().find_map(|(.., owner)| {
            self.waiting[&owner].iter().enumerate().filter(|(_, task)| task.not_before <= now).find_map(|(at, task)| {
                let sort = (task.label.kind, task.label.is_brief, &task.label.needs);
                let found = (!hopeless.contains(&sort)).then(|| place(self, &task.label)).flatten();
                hopeless.extend(found.is_none().then_some(sort));
                Some((owner, at, found?))
            })
        })?;
        let task = self.waiting.get_mut(&owner)?.remove(at)?;
        self.turn += 1;
        self.last_turn.insert(owner, self.turn);
        if place == Place::Local {
            self.last_local_turn = self.turn;
        }
        self.running.insert(self.turn, (task.label.clone(), place));
        Some((self.turn, task, place))
    }

    pub fn finish(&mut self, turn: u64) {
        self.running.remove(&turn);
    }

    pub fn running(&self) -> impl Iterator<Item = &Label> {
        self.running.values().map(|(label, _)| label)
    }

    pub fn running_at(&self, place: Place) -> impl Iterator<Item = &Label> {
        self.running.values().filter(move |(_, other)| *other == place).map(|(label, _)| label)
    }

    /// The sample that is being taken here, if nothing has started beside it.
    pub fn undisturbed(&self) -> Option<&Label> {
        self.running.get(&self.last_local_turn).map(|(label, _)| label).filter(|label| label.kind == Kind::Time)
    }

    pub fn has_waiting_player(&self, is_possible: impl Fn(&Label) -> bool) -> bool {
        self.waiting().take_while(|label| label.owner.is_player()).any(is_possible)
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Label> {
        self.waiting.values().flatten().map(|task| &task.label)
    }

    pub fn waiting_for(&self, owner: Owner) -> impl Iterator<Item = &Label> {
        self.waiting.get(&owner).into_iter().flatten().map(|task| &task.label)
    }

    /// Trials that nobody waits for any more are dropped first.
    pub fn waiting_of(&mut self, user: i64, is_trial: bool) -> usize {
        let is_abandoned = |task: &Task| matches!(&task.work, Work::Try(trial) if trial.reply.as_ref().is_none_or(|reply| reply.is_closed()));
        self.waiting.entry(Owner::Player(user)).or_default().retain(|task| !is_abandoned(task));
        self.waiting_for(Owner::Player(user)).filter(|label| (label.kind == Kind::Try) == is_trial).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(player: i64, id: i64) -> Task {
        let (needs, since) = (Needs { languages: Vec::new(), class: Class::Any }, Instant::now());
        let (author, challenge) = Default::default();
        let label = Label {
            owner: Owner::Player(player),
            kind: Kind::Judge,
            id: Some(id),
            author,
            challenge,
            needs,
            since,
            fault: None,
            is_brief: false,
        };
        Task::labelled(Work::Judge(id), label)
    }

    fn next(queue: &mut Queue, slots: usize) -> Option<(u64, i64)> {
        queue.take(slots, |_, _| Some(Place::Local)).map(|(turn, task, _)| (turn, task.label.id.unwrap()))
    }

    #[test]
    fn players_take_turns_whoever_came_first() {
        let mut queue = Queue::default();
        [(1, 10), (1, 11), (1, 12), (2, 20), (2, 21), (3, 30)]
            .into_iter()
            .for_each(|(player, id)| queue.push(task(player, id)));
        let order = std::iter::from_fn(|| next(&mut queue, 1).inspect(|(turn, _)| queue.finish(*turn)));
        assert_eq!(order.map(|(_, id)| id).collect::<Vec<_>>(), [10, 20, 30, 11, 21, 12]);
    }

    #[test]
    fn a_flood_leaves_one_slot_free() {
        let mut queue = Queue::default();
        (0..9).for_each(|id| queue.push(task(1, id)));
        assert_eq!(std::iter::from_fn(|| next(&mut queue, 4)).count(), 3);
        queue.push(task(2, 99));
        assert_eq!(next(&mut queue, 4).unwrap().1, 99);
    }
}
