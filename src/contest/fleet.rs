//! The machines at one moment, and which of them can take a task.

use super::Contest;
use super::queue::{Class, Kind, Label, Needs, Owner, Place, Queue};
use super::snapshot::CourseSnapshot;
use crate::evaluate::pool::PoolStatus;
use crate::store;
use std::{sync::Arc, time::Duration};

/// Timing gives way to players for this long, and then gets a machine for one brief sample.
const TIMING_PATIENCE: Duration = Duration::from_secs(30);
const TIMING_CLASS: &str = "timing class";

pub struct Fleet<'a> {
    pub snapshot: Arc<CourseSnapshot>,
    pub pool_status: Option<PoolStatus>,
    pub local_slots: usize,
    local_class: &'a str,
}

impl Fleet<'_> {
    /// The one that a task is bound to, if any.
    pub fn class(&self, needs: &Needs) -> Option<&str> {
        let timing = self.snapshot.timing_class.get().map_or("", String::as_str);
        let can = |languages: &[String]| {
            self.is_here(languages, Some(timing)) || self.remote_slots(languages, Some(timing)) > 0
        };
        match needs.class {
            Class::Any => None,
            Class::TimingIfAble if can(&[]) && !can(&needs.languages) => None,
            Class::TimingIfAble | Class::Timing => Some(timing),
        }
    }

    fn is_here(&self, languages: &[String], class: Option<&str>) -> bool {
        // With nobody else to wait for, a missing toolchain is better told by a verdict.
        let has_languages = self.pool_status.is_none() || languages.iter().all(|id| self.snapshot.has_locally(id));
        self.local_slots > 0 && has_languages && class.is_none_or(|class| class == self.local_class)
    }

    fn remote_slots(&self, languages: &[String], class: Option<&str>) -> usize {
        self.pool_status.as_ref().map_or(0, |pool_status| pool_status.slots(languages, class))
    }

    pub fn slots(&self) -> usize {
        self.local_slots + self.remote_slots(&[], None)
    }

    /// What a task would wait for, if no machine could take it.
    pub fn lacks(&self, needs: &Needs) -> Option<String> {
        let (languages, class) = (&needs.languages, self.class(needs));
        let of_class = class.map(|class| format!(" of the class {class}")).unwrap_or_default();
        (!self.is_here(languages, class) && self.remote_slots(languages, class) == 0)
            .then(|| format!("a worker{of_class} that has {}", languages.join(" and ")))
    }

    pub fn has_room(&self, queue: &Queue) -> bool {
        queue.running_at(Place::Local).count() < self.local_slots
            || queue.running_at(Place::Remote).count() < self.remote_slots(&[], None)
    }

    pub fn place(&self, queue: &Queue, task: &Label) -> Option<Place> {
        let is_overdue = queue.untimed_since.is_some_and(|since| since.elapsed() > TIMING_PATIENCE);
        let remote = self.fits_on_a_worker(queue, task, is_overdue).then_some(Place::Remote);
        remote.or_else(|| self.fits_here(queue, task, is_overdue).then_some(Place::Local))
    }

    /// A task goes out only when a worker is free for it, so that the order stays this queue's.
    fn fits_on_a_worker(&self, queue: &Queue, task: &Label, is_overdue: bool) -> bool {
        let (languages, class, out) =
            (&task.needs.languages, self.class(&task.needs), || queue.running_at(Place::Remote));
        // Each takes a whole worker, so they get at most half of them.
        let may_time = || {
            let workers = self.pool_status.iter().flat_map(|pool_status| pool_status.able(languages, class)).count();
            out().filter(|other| other.kind == Kind::Time).count() < workers.div_ceil(2)
                && ((is_overdue && task.is_brief)
                    || !queue.has_waiting_player(|other| self.lacks(&other.needs).is_none()))
        };
        out().count() < self.remote_slots(&[], None)
            && out().filter(|other| other.needs == task.needs).count() < self.remote_slots(languages, class)
            && (task.kind != Kind::Time || may_time())
    }

    fn fits_here(&self, queue: &Queue, task: &Label, is_overdue: bool) -> bool {
        let is_here = |task: &Label| self.is_here(&task.needs.languages, self.class(&task.needs));
        let is_brief_timing =
            |task: &Label| task.kind == Kind::Time && task.is_brief && task.fault.is_none() && is_here(task);
        let here: Vec<&Label> = queue.running_at(Place::Local).collect();
        let is_timing = here.iter().any(|other| other.kind == Kind::Time);
        // A sample that is under way holds players up only while it is still worth something.
        let is_reserved = is_overdue
            && if is_timing {
                queue.undisturbed().is_some_and(is_brief_timing)
            } else {
                queue.waiting_for(Owner::Chores).any(is_brief_timing)
            };
        let has_room = match task.kind {
            Kind::Time => here.is_empty() && (task.is_brief || !is_reserved),
            _ => here.len() < self.local_slots && !is_reserved && (task.owner.is_player() || !is_timing),
        };
        has_room && is_here(task)
    }
}

impl Contest {
    /// `None` without NATS.
    pub fn pool_status(&self) -> Option<PoolStatus> {
        self.machines.pool.as_ref().map(|pool| pool.pool_status())
    }

    pub(super) fn fleet(&self) -> Fleet<'_> {
        Fleet {
            snapshot: self.snapshot(),
            pool_status: self.pool_status(),
            local_slots: self.machines.local_slots,
            local_class: &self.machines.local_class,
        }
    }

    /// The setting, or else this machine's class, or else that of the first workers, for good.
    pub(super) fn settle_timing_class(&self, snapshot: &CourseSnapshot) -> store::Result<()> {
        let set = snapshot.settings().timing_class.clone().filter(|_| self.machines.pool.is_some());
        let (own, stored) = (
            (self.machines.local_slots > 0).then(|| self.machines.local_class.clone()),
            self.store.fact(TIMING_CLASS)?,
        );
        let of_workers = || Some(self.pool_status()?.largest_class()?.to_owned());
        let Some(class) = set.or(own).or(stored.clone()).or_else(of_workers) else { return Ok(()) };
        if stored.as_ref() != Some(&class) {
            self.store.set_fact(TIMING_CLASS, &class)?;
        }
        snapshot.timing_class.get_or_init(|| class);
        Ok(())
    }
}
