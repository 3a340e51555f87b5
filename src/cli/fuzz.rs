use super::Status;
use super::console::{self, Bar};
use super::options::{self, Running};
use crate::author::fuzz::Fuzzer;
use crate::challenge::{Case, rewrite};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::report::cases;
use crate::result::{Redacted, Scorecard, SubmissionInfo};
use crate::toml_file::TomlFile;
use crate::units::{self, count};
use crate::{files, text, verdict::Verdict};
use std::{path::PathBuf, time::Duration};

/// Run random inputs against the reference, and shrink a failure to a minimal input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar fuzz robot-paths mine.c --save")]
pub struct Args {
    /// A challenge's id; it needs a [[random]] table
    challenge: String,
    /// The solution to try
    file: PathBuf,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Stop after this long
    #[arg(long, default_value = "60s", value_parser = units::parse_duration)]
    time: Duration,
    /// Add the failing input to the challenge, as a hidden case
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let challenge = &options::load_challenges(course, Some(&args.challenge))?.remove(0);
    let no_inputs =
        Diagnostic::new(format!("challenges/{}.toml has no [[random]] table to draw inputs from", challenge.id));
    anyhow::ensure!(
        !challenge.random.is_empty(),
        no_inputs.help("add one, with `input` and `ranges` or with a `generator`")
    );
    let submissions = course.entries_at(challenge, std::slice::from_ref(&args.file))?.submissions;
    let [submission] = &submissions[..] else {
        anyhow::bail!(Diagnostic::new(format!("{} is a folder, and no project; name one file", args.file.display())));
    };
    let mut judge = args.running.sandboxing.judge(course)?;
    judge.hide(std::slice::from_ref(&args.file));
    let seed = args.running.seed().value;
    let threads = args.running.executor(&judge).threads;
    let outcome = Fuzzer { judge: &judge, challenge, submission, seed, threads }.run(
        args.count as usize,
        args.time,
        &Bar::new(),
    )?;
    let effort = format!("{} ({} different), with seed {}", count(outcome.tried, "input"), outcome.different, seed);
    let Some((case, run)) = outcome.failure else {
        console::print(&format!("no failure in {effort}\n"))?;
        return Ok(Status::Done);
    };
    let mut card = Scorecard::new(SubmissionInfo::of(submission, None), run);
    if card.run.message.is_some() {
        console::print(&format!("{}\n{}", card.run.verdict, cases::first_failure(&Redacted::revealed(&card))))?;
        return Ok(if card.run.verdict == Verdict::JudgeError { Status::JudgeFailed } else { Status::Failing });
    }
    (card.run.cases[0].name, card.run.cases[0].hidden) = ("the smallest input found".into(), false);
    console::print(&format!("a failure after {effort}\n{}", cases::first_failure(&Redacted::revealed(&card))))?;
    let input = case.input.read()?;
    if input.len() > 200 || input.split(|&byte| byte == b'\n').count() > 8 {
        console::print(&format!("the whole input:\n{}", text::visible_lines(&input)))?;
    }
    if args.save {
        console::print(&save(course, &challenge.id, &case)?)?;
    }
    Ok(Status::Failing)
}

fn save(course: &Course, id: &str, case: &Case) -> anyhow::Result<String> {
    let (id, file) = course.challenge_file(id)?;
    let known = course.load_challenge(&id, &file)?.cases;
    let input = case.input.read()?;
    if let Some(twin) = known.iter().find(|known| known.input.read().is_ok_and(|known| known == input)) {
        return Ok(format!("not saved: it is the case \"{}\" already\n", text::visible(&twin.name)));
    }
    let name = (1..)
        .map(|number| format!("fuzz {number}"))
        .find(|name| known.iter().all(|case| case.name != *name))
        .unwrap_or_default();
    let rewritten = rewrite::with_case(&file, &Case { name: name.clone(), ..case.clone() })?;
    course.load_challenge(&id, &TomlFile::from_bytes(rewritten.clone(), &file.name)?)?;
    files::write_atomically(&course.root.join(&file.name), &rewritten)?;
    Ok(format!("saved in {} as the case \"{name}\"\n", text::visible(&file.name)))
}
