use super::{Status, console};
use crate::diagnostic::Diagnostic;
use crate::{text, units};
use std::io::Read;
use std::time::Duration;
use underpar_solvers::{self as solvers, Effort};

/// No puzzle's input comes near this.
const MAX_INPUT: u64 = 1 << 16;

/// Print a built-in reference's answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar solve robot-paths 3,7")]
pub struct Args {
    /// lock-screen, lock-screen-path, polyominoes, robot-paths, or a hole of the classics course
    puzzle: String,
    /// The input [default: read from stdin]
    #[arg(allow_negative_numbers = true)]
    input: Vec<String>,
    /// Take on work up to this estimated time, such as 10m; memory beyond 4 GiB grows with it [default: 90s]
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    budget: Option<Duration>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let puzzle = solvers::find(&args.puzzle).ok_or_else(|| {
        Diagnostic::new(format!("there is no built-in puzzle `{}`", args.puzzle))
            .suggest(&args.puzzle, solvers::names())
    })?;
    let mut input = args.input.join(" ").into_bytes();
    if args.input.is_empty() {
        std::io::stdin().take(MAX_INPUT + 1).read_to_end(&mut input)?;
    }
    anyhow::ensure!(
        input.len() as u64 <= MAX_INPUT,
        Diagnostic::new(format!("the input is longer than {MAX_INPUT} bytes"))
    );
    let input = text::decode(&input).map_err(|reason| Diagnostic::new(format!("cannot read the input: {reason}")))?;
    let budget = args.budget.map_or(solvers::DEFAULT_BUDGET, |budget| budget.as_secs_f64());
    let bar = console::Bar::of_fractions();
    let answer = puzzle.solve(input.as_bytes(), Effort { budget, progress: &|done| bar.show_fraction(done) });
    drop(bar);
    let answer = answer.map_err(|refusal| Diagnostic::new(refusal.0))?;
    console::print(&(answer + "\n"))?;
    Ok(Status::Done)
}
