//! A live contest: who may do what, what is judged next, and the boards. It knows nothing of HTTP.

mod accounts;
mod background;
mod board;
mod chores;
mod dispatch;
mod entering;
pub mod export;
mod fleet;
mod health;
mod limiter;
mod queue;
mod rejudge;
mod rulings;
mod shipped;
mod shortlist;
mod snapshot;
mod table;
mod views;
mod work;

use crate::course::Course;
use crate::course::contest::Phase;
use crate::diagnostic::Diagnostic;
use crate::evaluate::pool::WorkerPool;
use crate::judge::{self, Judge};
use crate::store::{self, Store, User};
use crate::sync::lock;
use jiff::Timestamp;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex};
use std::{fs, time::Duration};
use tokio::sync::broadcast;

pub use entering::{NewSubmission, OWN_INPUT};
pub use health::Health;
pub use rejudge::Preview;
pub use snapshot::{ChallengeVersion, CourseSnapshot};
pub use table::{Line, Ranking};
pub use views::{EntryView, Status};

const SEED: &str = "seed";
const SEED_SHOWN: &str = "seed shown";
const EVENT_BACKLOG: usize = 1024;

pub struct Contest {
    store: Store,
    /// The base of each challenge's own judge.
    judge: Judge,
    machines: Machines,
    snapshots: PathBuf,
    seed: u64,
    snapshot: Mutex<Arc<CourseSnapshot>>,
    /// Held from reading results to publishing their boards, so that an older reading never comes last.
    bookkeeping: Mutex<()>,
    queue: Mutex<queue::Queue>,
    queue_changed: Condvar,
    are_chores_outdated: Mutex<bool>,
    chores_outdated: Condvar,
    /// Not announced yet, each with whether everyone may know.
    changed_boards: Mutex<BTreeMap<String, bool>>,
    gate: accounts::Gate,
    pace: limiter::Limiter<(i64, bool)>,
    events: broadcast::Sender<Event>,
    log: fn(&str),
    is_dispatching: AtomicBool,
    duties: Mutex<Vec<std::thread::JoinHandle<()>>>,
    _only_server: fs::File,
}

/// Who does the judging.
pub struct Machines {
    pub local_slots: usize,
    pub local_class: String,
    pub pool: Option<Box<dyn WorkerPool>>,
}

#[derive(Clone)]
pub enum Event {
    /// In a freeze, a change may be only for organisers to know of.
    Board {
        challenge: String,
        is_public: bool,
    },
    Submission {
        id: i64,
        user: i64,
    },
    /// The phase or the course has changed.
    Contest,
}

/// Why a request is not met.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    SignIn(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooFast(&'static str, Duration),
    #[error("{0}")]
    Unavailable(String),
    #[error("the contest's database failed, so nothing was saved: {0}")]
    Storage(#[from] store::Error),
}

pub type Result<T> = std::result::Result<T, Rejection>;

/// `None` is a stranger.
pub type Viewer<'a> = Option<&'a User>;

impl Contest {
    /// Opens the contest in `folder`, and starts judging what is queued there.
    pub fn start(
        mut judge: Judge,
        folder: &Path,
        machines: Machines,
        log: fn(&str),
    ) -> std::result::Result<Arc<Self>, judge::Error> {
        let only_server = claim(folder)?;
        let (store, snapshots) = (Store::open(folder)?, folder.join("snapshots"));
        let _ = fs::remove_dir_all(&snapshots);
        judge.hide(&[folder.into()]);
        let seed = match stored_seed(&store)? {
            Some(seed) => seed,
            None => {
                // 53 bits are exact in every JSON reader.
                let seed = u64::from_le_bytes(accounts::random()) >> 11;
                store.set_fact(SEED, &seed.to_string()).map_err(unreadable).map(|()| seed)?
            }
        };
        let snapshot = CourseSnapshot::load(&judge, &judge.course, &snapshots, seed, &machines)?;
        let contest = Arc::new(Self {
            snapshot: Mutex::new(Arc::new(snapshot)),
            store,
            judge,
            machines,
            snapshots,
            seed,
            bookkeeping: Mutex::default(),
            queue: Mutex::default(),
            queue_changed: Condvar::new(),
            are_chores_outdated: Mutex::new(true),
            chores_outdated: Condvar::new(),
            changed_boards: Mutex::default(),
            gate: accounts::Gate::default(),
            pace: limiter::Limiter::default(),
            events: broadcast::Sender::new(EVENT_BACKLOG),
            log,
            is_dispatching: AtomicBool::new(true),
            duties: Mutex::default(),
            _only_server: only_server,
        });
        contest.adopt(contest.snapshot()).map_err(unreadable)?;
        for duty in [Self::dispatch, Self::tend] {
            let own = contest.clone();
            lock(&contest.duties).push(std::thread::spawn(move || duty(&own)));
        }
        Ok(contest)
    }

    /// Reads the course again. A mistake in it leaves the contest as it was.
    pub fn reload(&self) -> Result<()> {
        let load = || {
            let course = Course::at(&self.judge.course.root)?;
            CourseSnapshot::load(&self.judge, &course, &self.snapshots, self.seed, &self.machines)
        };
        let snapshot = load().map_err(|error| Rejection::Invalid(format!("nothing was changed: {error}")))?;
        Ok(self.adopt(snapshot.into())?)
    }

    fn adopt(&self, snapshot: Arc<CourseSnapshot>) -> store::Result<()> {
        let books = lock(&self.bookkeeping);
        self.settle_timing_class(&snapshot)?;
        for version in snapshot.versions.values() {
            self.drop_outdated_proposals(version)?;
            self.fill_boards(&snapshot, version)?;
        }
        self.machines.pool.iter().for_each(|pool| pool.ask_for(&snapshot.course.languages));
        *lock(&self.snapshot) = snapshot;
        drop(books);
        self.restock()?;
        self.outdate_chores();
        self.announce(Event::Contest);
        Ok(())
    }

    pub fn snapshot(&self) -> Arc<CourseSnapshot> {
        lock(&self.snapshot).clone()
    }

    pub fn phase(&self) -> Phase {
        self.snapshot().settings().phase_at(Timestamp::now())
    }

    /// The seed of the random cases, once it is no longer secret.
    pub fn revealed_seed(&self, viewer: Viewer) -> Option<u64> {
        let may_see = self.phase() == Phase::Ended && self.snapshot_for(viewer).is_ok();
        (may_see && (self.was_seed_shown() || self.store.set_fact(SEED_SHOWN, "").is_ok())).then_some(self.seed)
    }

    fn was_seed_shown(&self) -> bool {
        self.store.fact(SEED_SHOWN).is_ok_and(|fact| fact.is_some())
    }

    /// For the organiser.
    pub fn warnings(&self) -> Vec<String> {
        let reopened = (self.phase() != Phase::Ended && self.was_seed_shown())
            .then(|| "the seed was shown when this contest ended, so its random cases are public, as are any revealed solutions; a new round needs a new --data".into());
        reopened.into_iter().chain(self.snapshot().warnings.iter().cloned()).collect()
    }

    /// The one gate to anything that names a challenge.
    pub fn snapshot_for(&self, viewer: Viewer) -> Result<Arc<CourseSnapshot>> {
        let snapshot = self.snapshot();
        if viewer.is_none() && snapshot.settings().join_code.is_some() {
            return Err(Rejection::SignIn("this contest is only for those who have joined it"));
        }
        if snapshot.settings().phase_at(Timestamp::now()) == Phase::Before && !is_organiser(viewer) {
            return Err(Rejection::Forbidden("the contest has not started".into()));
        }
        Ok(snapshot)
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    fn announce(&self, event: Event) {
        // It only fails when nobody listens.
        let _ = self.events.send(event);
    }

    /// For the organiser's terminal.
    pub fn log(&self, message: &str) {
        (self.log)(message)
    }
}

pub fn is_organiser(viewer: Viewer) -> bool {
    viewer.is_some_and(|user| user.is_organiser)
}

/// Makes the folder, and keeps a second server out of it.
fn claim(folder: &Path) -> std::result::Result<fs::File, Diagnostic> {
    let file = crate::files::make_private(folder)
        .and_then(|()| fs::File::create(folder.join("lock")))
        .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", folder.display())))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(fs::TryLockError::WouldBlock) => {
            Err(Diagnostic::new(format!("another server is running on {}", folder.display())))
        }
        Err(error) => Err(Diagnostic::new(format!("cannot lock {}: {error}", folder.display()))),
    }
}

fn stored_seed(store: &Store) -> std::result::Result<Option<u64>, Diagnostic> {
    let text = store.fact(SEED).map_err(unreadable)?;
    text.map(|text| text.parse().map_err(|_| Diagnostic::new("the contest's seed is damaged"))).transpose()
}

fn unreadable(error: store::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot use the contest's database: {error}"))
}
