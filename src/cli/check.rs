use super::Status;
use super::console::{self, Bar};
use super::options::{self, Running};
use super::output::Reporting;
use super::workers::WorkerArgs;
use crate::author::check::{self, Problem, ProblemKind};
use crate::author::vectors;
use crate::challenge::Challenge;
use crate::ci::{Shard, baseline, changes::Changes, git, unjudged};
use crate::course::Course;
use crate::evaluate::{self, ChallengeEntries, Seed};
use crate::judge::{Error, Judge, derive_seed};
use crate::report::Report;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// So that a run in CI can be repeated.
const FIXED_SEED: u64 = 1;
const SECRET_SEED: &str = "UNDERPAR_SEED";

/// The CI gate: challenges are valid, vectors match the reference, submissions meet [expect]
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar check --since origin/main --format junit=report.xml")]
pub struct Args {
    /// A challenge's id [default: all of them]
    challenge: Option<String>,
    /// Take the submissions, and nothing else, from this other checkout
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    /// Judge only what changed since this git revision, and everything under a changed challenge or reference
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Fail if the change touches anything but one author's entries: NAME's, if given
    #[arg(long, value_name = "NAME", requires = "since", require_equals = true)]
    one_author: Option<Option<String>>,
    /// Fail if an entry of this earlier JSON report got longer or lost its verdict
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Do only part I of N of the work; `report` merges the parts
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Fail on a missing toolchain, whatever the course allows
    #[arg(long)]
    deny_unavailable: bool,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    nats: WorkerArgs,
}

pub fn run(course: Course, args: &Args) -> anyhow::Result<Status> {
    let course = &match &args.submissions {
        Some(checkout) => course.with_submissions_from(checkout)?,
        None => course,
    };
    args.reporting.prepare()?;
    let earlier = args.baseline.as_deref().map(super::report::read).transpose()?;
    let changes = args.since.as_ref().map(|revision| Changes::since(revision, &course.entries_root)).transpose()?;
    let challenges = options::load_challenges(course, args.challenge.as_deref())?;
    let ids = course.challenge_ids()?;
    let mut skipped = course.strays(&ids);
    let changed: BTreeSet<String> = match &changes {
        Some(changes) => changes.paths().cloned().collect(),
        None if args.submissions.is_some() => unjudged::differing(course).into_iter().collect(),
        None => BTreeSet::new(),
    };
    let is_all_changed = changes.as_ref().is_none_or(|changes| changes.touches_settings(course));
    let in_scope: BTreeSet<String> = challenges.iter().map(|challenge| challenge.id.clone()).collect();
    let mut found = BTreeSet::new();
    let mut judge = args.running.sandboxing.judge(course)?;
    let seed = seed(&args.running);
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let allows_unavailable = course.settings.allow_unavailable && !args.deny_unavailable;

    let mut problems = Vec::new();
    let mut all_entered = Vec::new();
    if let (Some(author), Some(changes), 1) = (&args.one_author, &changes, shard.index) {
        problems.extend(changes.beyond_one_author(author.as_deref(), &ids, &course.languages));
    }
    for challenge in challenges {
        let is_changed =
            is_all_changed || changes.as_ref().is_some_and(|changes| changes.touches_challenge(&challenge));
        let entries = course.entries(&challenge);
        skipped.extend(entries.skipped);
        found.extend(entries.submissions.iter().map(|entry| entry.path.clone()));
        let mut entered = ChallengeEntries {
            submissions: entries.submissions,
            keys: challenge.rank.clone(),
            challenge: challenge.into(),
        };
        if shard.holds(&entered.challenge.id) {
            options::warn_of_idle_rulings(&entered);
            problems.extend(check::missing_submissions(&entered.challenge, &entered.submissions));
            if is_changed || entered.challenge.ensure_blessed().is_err() {
                problems.extend(check_vectors(&judge, &entered.challenge, seed, allows_unavailable)?);
            }
        }
        let is_due = |path: &str| is_changed || changes.as_ref().is_some_and(|changes| changes.touches(path));
        entered.submissions.retain(|entry| is_due(&entry.path) && shard.holds(&entry.path));
        // A missing output is among the problems, and leaves nothing to judge against.
        if entered.challenge.ensure_blessed().is_ok() && (is_changed || !entered.submissions.is_empty()) {
            all_entered.push(entered);
        }
    }
    skipped.iter().for_each(|reason| console::say("skipped", reason));

    let boards = evaluate::boards(
        &*args.nats.executor(&mut judge, &args.running, false)?,
        &all_entered,
        seed,
        &args.running.policy(),
    )?;
    let mut records = Vec::new();
    for (ChallengeEntries { challenge, .. }, board) in all_entered.iter().zip(&boards) {
        problems.extend(board.iter().filter_map(|placing| {
            check::unmet_expectation(
                challenge,
                &placing.card,
                allows_unavailable,
                changed.iter().any(|path| Path::new(path).starts_with(&placing.card.submission.path)),
            )
        }));
        if let Some(then) = earlier.iter().flat_map(|report| &report.challenges).find(|then| then.id == challenge.id) {
            problems.extend(baseline::regressions(&challenge.id, &then.results, board));
            records.extend(baseline::records(&challenge.id, &then.results, board));
        }
    }
    let own_changes = changed.iter().filter(|path| shard.holds(path));
    problems.extend(unjudged::problems(own_changes, &found, course, &ids, |id| in_scope.contains(id)));
    let status =
        |problem: &Problem| if problem.kind == ProblemKind::JudgeError { Status::JudgeFailed } else { Status::Failing };
    let status = problems.iter().map(status).max().unwrap_or(Status::Done);
    let report = Report::new(seed.shown(), judge.isolation, &all_entered, boards);
    args.reporting.write(Report {
        problems: Some(problems),
        records,
        skipped,
        folder: git::folder_of(&course.entries_root),
        shard: args.shard,
        ..report
    })?;
    Ok(status)
}

/// A secret that is a number is the seed itself, so that its owner can replay a run with `--seed`.
fn seed(running: &Running) -> Seed {
    let secret = std::env::var_os(SECRET_SEED).map(|secret| secret.to_string_lossy().trim().to_owned());
    let secret = secret.filter(|secret| !secret.is_empty() && running.seed.is_none());
    let secret = secret.map(|secret| secret.parse().unwrap_or_else(|_| derive_seed(&secret)));
    Seed { value: running.seed.or(secret).unwrap_or(FIXED_SEED), is_secret: secret.is_some() }
}

fn check_vectors(
    judge: &Judge,
    challenge: &Challenge,
    seed: Seed,
    allows_unavailable: bool,
) -> Result<Vec<Problem>, Error> {
    let find = || {
        let invalid = vectors::find_invalid(judge, challenge, &Bar::new())?;
        let mut problems: Vec<Problem> =
            invalid.iter().map(|(index, reason)| check::invalid_input(challenge, *index, reason)).collect();
        problems.extend(check::invalid_generator(judge, challenge, seed)?);
        // A reference may well fail on such an input.
        if invalid.is_empty() {
            problems.extend(
                vectors::find_stale(judge, challenge, &Bar::new())?
                    .iter()
                    .map(|stale| check::stale_vector(challenge, stale)),
            );
        }
        Ok(problems)
    };
    match find() {
        Ok(problems) => Ok(problems),
        Err(Error::Unavailable(reason)) if allows_unavailable && challenge.ensure_blessed().is_ok() => {
            console::say("warning:", &format!("the vectors of {} were not checked: {reason}", challenge.id));
            Ok(Vec::new())
        }
        Err(Error::Unavailable(reason)) => Ok(vec![Problem::in_challenge(ProblemKind::Unavailable, challenge, reason)]),
        Err(error) => Err(error),
    }
}
