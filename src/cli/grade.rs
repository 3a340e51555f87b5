use super::Status;
use super::console;
use super::options::{self, Running};
use super::workers::WorkerArgs;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::evaluate::Policy;
use crate::grade::{self, intake};
use crate::project::fetch::Fetcher;
use crate::report::grades::{self, FOLDERS, KEY, OVERVIEW, TABLE};
use crate::{files, text::visible};
use anyhow::Context;
use std::path::{Path, PathBuf};

/// Lists what a grading wrote, so that the next replaces those files and no others.
const MANIFEST: &str = ".underpar-grades";

/// Grade a folder of answers: a spreadsheet, pages for the reviewer, and a copy to send to each candidate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar grade robot-paths answers/ --out grades/")]
pub struct Args {
    /// A challenge's id
    challenge: String,
    /// Each file, folder or archive directly inside is one candidate
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Hide the candidates' names from the reviewer, with the key in a file of its own
    #[arg(long)]
    anonymous: bool,
    /// Get the Cargo, npm and PyPI dependencies that projects declare, from the default registries
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    nats: WorkerArgs,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let challenge = options::load_challenges(course, Some(&args.challenge))?.remove(0);
    let earlier = earlier_files(&args.out)?;
    let (candidates, skipped) = intake::gather(&args.paths, &args.out, &course.languages)?;
    skipped.iter().for_each(|reason| console::say("skipped", reason));
    anyhow::ensure!(!candidates.is_empty(), Diagnostic::new("there is no answer to grade in what was named"));
    let mut judge = args.running.sandboxing.judge(course)?;
    judge.hide(&[&args.paths[..], std::slice::from_ref(&args.out)].concat());
    let executor = args.nats.executor(&mut judge, &args.running, challenge.growth.is_some())?;
    let policy = Policy { runs: args.running.policy().runs.or(Some(1)), ..Policy::default() };
    let toolchain =
        |id: &str| executor.judge().toolchain(course.languages.named(id).map_err(|unknown| unknown.to_string())?);
    let fetcher = args.fetch.then_some(Fetcher { toolchain: &toolchain });
    let mut graded = grade::grade(&*executor, challenge, candidates, args.running.seed(), &policy, fetcher.as_ref())?;
    let key = args.anonymous.then(|| grade::hide_names(&mut graded));

    let written = grades::files(&graded, key);
    let manifest: String = written.iter().map(|(name, _)| format!("{name}\n")).collect();
    // First, while the manifest still lists them: they may name those whom this grading hides.
    let folders = FOLDERS.iter().map(|folder| args.out.join(folder)).chain([args.out.clone()]);
    let drafts = folders.flat_map(|folder| files::abandoned_drafts(&folder));
    for path in earlier.iter().map(|name| args.out.join(name)).chain(drafts).filter(|path| path.exists()) {
        std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    for (name, content) in [(MANIFEST.into(), manifest)].iter().chain(&written) {
        files::write_atomically(&args.out.join(name), content.as_bytes())
            .with_context(|| format!("cannot write {name}"))?;
    }
    console::print(&format!(
        "{}\nopen {}\n",
        grades::summary(&graded),
        visible(args.out.join(OVERVIEW).display().to_string())
    ))?;
    Ok(Status::Done)
}

/// What an earlier grading left in `out`. Anything else in the way is refused before the work is done.
fn earlier_files(out: &Path) -> Result<Vec<String>, Diagnostic> {
    files::check_writable(&out.join(TABLE))
        .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", out.display())))?;
    let Ok(manifest) = std::fs::read_to_string(out.join(MANIFEST)) else {
        return match [TABLE, OVERVIEW, KEY].iter().chain(&FOLDERS).find(|name| out.join(name).exists()) {
            Some(name) => {
                Err(Diagnostic::new(format!("{} exists, and `grade` did not write it", out.join(name).display()))
                    .help("choose another --out"))
            }
            None => Ok(Vec::new()),
        };
    };
    let is_ours = |name: &&str| {
        [KEY, TABLE, OVERVIEW].contains(name)
            || name.split_once('/').is_some_and(|(folder, page)| FOLDERS.contains(&folder) && !page.contains('/'))
    };
    Ok(manifest.lines().filter(is_ours).map(String::from).collect())
}
