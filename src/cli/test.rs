use super::Status;
use super::console::{self, Bar};
use super::options::{self, Running};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::judge::Redacted;
use crate::report::cases;
use crate::round::{self, Heat, Plan};
use crate::verdict::Verdict;
use std::path::PathBuf;

/// Try your own solution: every case, with diffs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar test robot-paths mine.py")]
pub struct Args {
    /// A challenge's id
    challenge: String,
    /// The solutions to try
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show the inputs and outputs of hidden cases too
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let challenge = options::load_challenges(course, Some(&args.challenge))?.remove(0);
    let submissions = options::announce(course.entries_at(&challenge.id, &args.files)?);
    anyhow::ensure!(!submissions.is_empty(), Diagnostic::new("there is no solution to test in what was named"));
    let mut judge = args.running.sandboxing.judge(course)?;
    judge.hide(&args.files);
    let heat = Heat { challenge, submissions, keys: Vec::new() };
    let board = round::run(&judge, &[heat], &Plan { threads: args.running.threads() }, &Bar::new())?.remove(0);
    let redact = if args.reveal { Redacted::revealed } else { Redacted::new };
    console::print(&board.iter().map(|placing| cases::render(&redact(&placing.card))).collect::<Vec<_>>().join("\n"))?;
    let status = |verdict| match verdict {
        Verdict::Accepted => Status::Done,
        Verdict::JudgeError => Status::JudgeFailed,
        _ => Status::Failing,
    };
    Ok(board.iter().map(|placing| status(placing.card.verdict)).max().unwrap_or(Status::Done))
}
