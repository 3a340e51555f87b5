use super::console::{self, Bar};
use super::options::{self, Running};
use super::{Status, watch};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::evaluate::{self, ChallengeEntries, Plan};
use crate::judge::{Judge, Redacted, Scorecard};
use crate::report::{cases, golf};
use crate::submission::Submission;
use std::{path::PathBuf, time::Duration};

/// Somebody is waiting, so a solution is confirmed for less long than a leader of a board.
const CONFIRM_BUDGET: Duration = Duration::from_secs(1);

/// Try your own solution: every case, with diffs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar test robot-paths mine.py --watch")]
pub struct Args {
    /// A challenge's id
    pub challenge: String,
    /// The solutions to try
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Show the inputs and outputs of hidden cases too
    #[arg(long)]
    reveal: bool,
    /// Judge again on each save, and keep the shortest version that passes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pub running: Running,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let challenge = options::load_challenges(course, Some(&args.challenge))?.remove(0);
    let submissions = options::announce(course.entries_at(&challenge.id, &args.files)?);
    anyhow::ensure!(!submissions.is_empty(), Diagnostic::new("there is no solution to test in what was named"));
    let mut judge = args.running.sandboxing.judge(course)?;
    judge.hide(&args.files);
    let entered = ChallengeEntries { challenge, submissions, keys: Vec::new() };
    if args.watch {
        return watch::run(&judge, entered, args);
    }
    Ok(judge_and_show(&judge, &entered, args)?
        .iter()
        .map(|(_, card)| Status::of_verdict(card.verdict))
        .max()
        .unwrap_or(Status::Done))
}

pub fn judge_and_show<'a>(
    judge: &Judge,
    entered: &'a ChallengeEntries,
    args: &Args,
) -> anyhow::Result<Vec<(&'a Submission, Scorecard)>> {
    let plan = Plan { confirm_budget: Some(CONFIRM_BUDGET), ..args.running.plan() };
    let mut board = evaluate::run(judge, std::slice::from_ref(entered), &plan, &Bar::new())?.remove(0);
    let redact = if args.reveal { Redacted::revealed } else { Redacted::new };
    let mut judged = Vec::new();
    for submission in &entered.submissions {
        let Some(at) = board.iter().position(|placing| placing.card.path == submission.path) else { continue };
        let card = board.swap_remove(at).card;
        console::print(&(cases::render(&redact(&card), &golf::tips(submission)) + "\n"))?;
        judged.push((submission, card));
    }
    console::print(&format!("seed {}, isolation {}\n", plan.seed, judge.isolation))?;
    Ok(judged)
}
