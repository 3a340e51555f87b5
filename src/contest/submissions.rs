//! Takes a player's program: to enter it, or only to try it.

use super::boards::Boards;
use super::events::{Event, Events};
use super::limiter::{Limiter, Rate};
use super::queue::{Task, Trial, Work};
use super::rejection::{Rejection, Result};
use super::scheduler::Scheduler;
use super::snapshot::{ChallengeVersion, CourseSnapshot};
use crate::challenge::{Case, Data};
use crate::evaluate::Step;
use crate::language::{Content, Language, Languages, TEXT};
use crate::result::Redacted;
use crate::store::{NewEntry, Store, SubmissionId, User, UserId};
use crate::style::Style;
use crate::submission::Submission;
use crate::text::quote;
use crate::units::{KIB, show_size};
use jiff::Timestamp;
use std::{sync::Arc, time::Duration};
use tokio::sync::oneshot;

/// How many of one player's programs may wait at once. Those to try wait in memory.
const MOST_WAITING: usize = 50;
const MOST_TRIALS_WAITING: usize = 3;
pub const OWN_INPUT: &str = "your input";
const MAX_OWN_INPUT: u64 = 64 * KIB;

pub struct Submissions {
    store: Arc<Store>,
    boards: Arc<Boards>,
    scheduler: Arc<Scheduler>,
    events: Arc<Events>,
    /// By whether it is a trial.
    pace: Limiter<(UserId, bool)>,
}

pub struct NewSubmission {
    pub challenge: String,
    pub language: Option<String>,
    /// Tells the language and the style, where those are not given.
    pub file_name: Option<String>,
    pub style: Option<Style>,
    pub source: Vec<u8>,
}

impl Submissions {
    pub(super) fn new(store: Arc<Store>, boards: Arc<Boards>, scheduler: Arc<Scheduler>, events: Arc<Events>) -> Self {
        Self { store, boards, scheduler, events, pace: Limiter::default() }
    }

    /// Gives its id, once it is on disk.
    pub fn submit(&self, user: &User, sent: NewSubmission) -> Result<SubmissionId> {
        let snapshot = self.boards.snapshot().shown_to(Some(user))?;
        let at = Timestamp::now();
        let closure = snapshot.closure(snapshot.version_for(&sent.challenge, Some(user))?, at);
        if let Some(reason) = closure.filter(|_| !user.is_organiser) {
            return Err(Rejection::Forbidden(reason.into()));
        }
        let (version, submission) = self.admit(&snapshot, user, sent, false)?;
        let id = self.store.add_entry(&NewEntry {
            user: user.id,
            challenge: &version.challenge.id,
            submission: &submission,
            at,
        })?;
        let work = Work::Step { id, step: Step::Judge, is_proposal: false };
        self.scheduler
            .change_queue(|queue| queue.push(Task::new(work, user.id, &user.handle, version, &submission.language.id)));
        self.events.announce(Event::Submission { id, user: user.id });
        Ok(id)
    }

    /// Runs it on `input`, or else on the visible cases. Nothing is kept.
    pub fn try_out(
        &self,
        user: &User,
        sent: NewSubmission,
        input: Option<&str>,
    ) -> Result<oneshot::Receiver<Redacted>> {
        if input.is_some_and(|input| input.len() as u64 > MAX_OWN_INPUT) {
            return Err(Rejection::TooLarge(format!("an input of your own is at most {}", show_size(MAX_OWN_INPUT))));
        }
        let snapshot = self.boards.snapshot().shown_to(Some(user))?;
        let (version, submission) = self.admit(&snapshot, user, sent, true)?;
        if let Some(Err(reason)) =
            version.challenge.signature.as_ref().zip(input).map(|(signature, input)| signature.calls(input.as_bytes()))
        {
            return Err(Rejection::Invalid(format!("your input does not fit the signature: {reason}")));
        }
        if input.is_some() && submission.language.id == TEXT {
            return Err(Rejection::Invalid("an output is not run, so it takes no input of your own".into()));
        }
        // The reference does not answer it: that would hand out any hidden answer.
        let own = |input: &str| Case {
            input: Data::lines(input),
            hidden: false,
            is_only_run: true,
            ..Case::drawn(OWN_INPUT.into(), Vec::new(), Vec::new(), None)
        };
        let visible = || version.challenge.cases.iter().filter(|case| !case.hidden).cloned().collect();
        let cases: Vec<Case> = input.map_or_else(visible, |input| vec![own(input)]);
        if cases.is_empty() {
            return Err(Rejection::Invalid("this challenge has no visible case; try an input of your own".into()));
        }
        let (reply, result) = oneshot::channel();
        let language = submission.language.id.clone();
        let trial = Trial { version: version.clone(), submission, cases, reply: Some(reply) };
        let task = Task::new(Work::Try(trial.into()), user.id, &user.handle, version, &language);
        if let Some(wanted) = self.scheduler.capacity().lacks(&task.info.needs) {
            return Err(Rejection::Conflict(format!(
                "trying it needs {wanted}, and there is none now; a submission would wait for one"
            )));
        }
        self.scheduler.change_queue(|queue| queue.push(task));
        Ok(result)
    }

    fn admit<'a>(
        &self,
        snapshot: &'a CourseSnapshot,
        user: &User,
        sent: NewSubmission,
        is_trial: bool,
    ) -> Result<(&'a Arc<ChallengeVersion>, Submission)> {
        if let Some(reason) = &user.disqualified {
            return Err(Rejection::Forbidden(format!("you are disqualified: {reason}")));
        }
        let version = snapshot.version_for(&sent.challenge, Some(user))?;
        let settings = snapshot.settings();
        if sent.source.len() as u64 > settings.max_source {
            let size = sent.source.len();
            let limit = show_size(settings.max_source);
            return Err(Rejection::TooLarge(format!(
                "the source is {size} bytes, past this contest's limit of {limit}"
            )));
        }
        let identified = identify(&sent, &snapshot.course.languages);
        let is_output = version.challenge.is_output_only && sent.language.is_none() && identified.is_err();
        let (language, style) = if is_output { (Languages::text().clone(), None) } else { identified? };
        let has_signature = version.challenge.signature.is_some();
        let style = style.unwrap_or(Style::usual(has_signature, language.harness.is_some()));
        let taken = || snapshot.languages(&version.challenge).map(|language| &*language.id);
        if !taken().any(|id| id == language.id) {
            let choices = taken().collect::<Vec<_>>().join(", ");
            return Err(Rejection::Invalid(format!(
                "{} cannot be entered here; the choices are {choices}",
                language.name
            )));
        }
        if style.is_function() && language.wrapper(style, has_signature).is_none() {
            return Err(Rejection::Invalid(format!(
                "{} takes no function answers; use `stdin` or `args`",
                language.name
            )));
        }
        if language.recognise.is_some()
            && language.extensions.is_empty()
            && Content::of(&sent.source) != language.recognise
        {
            let start = if language.is_binary() { "as an executable does" } else { "with `#!`" };
            return Err(Rejection::Invalid(format!("to be taken as {}, it must start {start}", language.name)));
        }
        let most = if is_trial { MOST_TRIALS_WAITING } else { MOST_WAITING };
        if self.scheduler.queue().waiting_of(user.id, is_trial) >= most {
            return Err(Rejection::TooFast(
                "too many of your programs are waiting to be judged",
                Duration::from_secs(5),
            ));
        }
        let burst = settings.submissions_per_minute;
        let limited = self.pace.take((user.id, is_trial), Rate { burst, interval: Duration::from_secs(60) / burst });
        limited.map_err(|wait| Rejection::TooFast("you are sending programs too fast", wait))?;
        let submission = Submission::new("trial".into(), user.handle.clone(), language, sent.source.into());
        let submission = snapshot.course.surround(&version.challenge, Submission { style, ..submission });
        Ok((version, submission))
    }
}

fn identify(sent: &NewSubmission, languages: &Languages) -> Result<(Arc<Language>, Option<Style>)> {
    let by_file =
        sent.file_name.as_ref().and_then(|name| Submission::identify(name, || sent.source.clone(), languages));
    let language = match (&sent.language, &sent.file_name) {
        (Some(word), _) => {
            let known = languages.all().map(|language| &*language.id).collect::<Vec<_>>().join(", ");
            languages
                .named(word)
                .map_err(|_| format!("there is no language {}; the choices are {known}", quote(word.as_bytes())))
        }
        (None, Some(name)) => by_file
            .map(|(.., language)| language)
            .ok_or_else(|| format!("{} is in no known language", quote(name.as_bytes()))),
        (None, None) => Err("`language` is missing".into()),
    };
    let style = sent.style.or(by_file.and_then(|(_, style, _)| style));
    Ok((language.map_err(Rejection::Invalid)?.clone(), style))
}
