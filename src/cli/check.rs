use super::Status;
use super::console::{self, Bar};
use super::options::{self, Reporting, Running};
use crate::author::check::{self, Kind, Problem};
use crate::author::vectors;
use crate::challenge::Challenge;
use crate::course::Course;
use crate::judge::{Error, Judge};
use crate::report::Report;
use crate::round::{self, Heat, Plan};

/// So that a run in CI can be repeated.
const FIXED_SEED: u64 = 1;
const SECRET_SEED: &str = "UNDERPAR_SEED";

/// The CI gate: challenges are valid, vectors match the reference, submissions meet [expect]
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar check --format json --output check.json")]
pub struct Args {
    /// A challenge's id [default: all of them]
    challenge: Option<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    args.reporting.prepare()?;
    let challenges = options::load_challenges(course, args.challenge.as_deref())?;
    options::announce_strays(course)?;
    let judge = args.running.sandboxing.judge(course)?;
    let (mut problems, mut heats) = (Vec::new(), Vec::new());
    for challenge in challenges {
        problems.extend(check_vectors(&judge, &challenge)?);
        // A missing output is among the problems, and leaves nothing to judge against.
        if challenge.ensure_blessed().is_ok() {
            heats.push(Heat {
                submissions: options::announce(course.entries(&challenge.id)),
                keys: challenge.rank.clone(),
                challenge,
            });
        }
    }
    heats.iter().for_each(options::warn_of_idle_rulings);
    let plan = plan(&args.running);
    let boards = round::run(&judge, &heats, &plan, &Bar::new())?;
    for (heat, board) in heats.iter().zip(&boards) {
        let cards: Vec<_> = board.iter().map(|placing| &placing.card).collect();
        problems.extend(check::unmet_expectations(&heat.challenge, &cards, course.settings.allow_unavailable));
    }
    let status =
        |problem: &Problem| if problem.kind == Kind::JudgeError { Status::JudgeFailed } else { Status::Failing };
    let status = problems.iter().map(status).max().unwrap_or(Status::Done);
    args.reporting.write(&Report {
        problems: Some(problems),
        ..Report::new((!plan.is_seed_secret).then_some(plan.seed), judge.isolation, &heats, boards)
    })?;
    Ok(status)
}

/// A secret that is a number is the seed itself, so that its owner can replay a run with `--seed`.
fn plan(running: &Running) -> Plan {
    let secret = std::env::var_os(SECRET_SEED).map(|secret| secret.to_string_lossy().trim().to_owned());
    let secret = secret.filter(|secret| !secret.is_empty() && running.seed.is_none());
    let secret = secret.map(|secret| secret.parse().unwrap_or_else(|_| round::derive_seed(&secret)));
    Plan { seed: running.seed.or(secret).unwrap_or(FIXED_SEED), is_seed_secret: secret.is_some(), ..running.plan() }
}

fn check_vectors(judge: &Judge, challenge: &Challenge) -> Result<Vec<Problem>, Error> {
    let found = vectors::find_stale(judge, challenge, &Bar::new());
    match found {
        Ok(stale) => Ok(stale.iter().map(|stale| check::stale_vector(challenge, stale)).collect()),
        Err(Error::Unavailable(reason))
            if judge.course.settings.allow_unavailable && challenge.ensure_blessed().is_ok() =>
        {
            console::say("warning:", &format!("the vectors of {} were not checked: {reason}", challenge.id));
            Ok(Vec::new())
        }
        Err(Error::Unavailable(reason)) => Ok(vec![Problem::in_challenge(Kind::Unavailable, challenge, reason)]),
        Err(error) => Err(error),
    }
}
