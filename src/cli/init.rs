use super::{Status, console};
use crate::author::scaffold::{self, ShippedCourse};
use crate::ci::pipeline::{self, Platform};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::text::{shell_word, visible};
use clap::ValueEnum;
use std::path::{Path, PathBuf};

/// Make a course: the shipped puzzles, or with `--course interview`, eight interview problems
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  underpar init demo\n  underpar init hiring --course interview\n  underpar init . --ci github --git-url https://example.com/underpar.git"
)]
pub struct InitArgs {
    /// The folder to make it in; nothing there is replaced
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Also write a pipeline for this platform; in an existing course, write only that
    #[arg(long, value_name = "PLATFORM", requires = "git_url")]
    ci: Option<Platform>,
    /// The git repository that the pipeline installs underpar from
    #[arg(long, value_name = "URL", requires = "ci")]
    git_url: Option<String>,
}

/// Add a commented challenge that works as it stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar new two-sum")]
pub struct NewArgs {
    /// The challenge's id, which names its file
    id: String,
}

/// `--course` is everywhere else the long form of `-C`, so here it names a shipped course only if it is one's name.
pub fn init(course: Option<&Path>, args: &InitArgs) -> anyhow::Result<Status> {
    let is_long = std::env::args_os().any(|word| word.as_encoded_bytes().starts_with(b"--course"));
    let shipped = course.filter(|_| is_long).and_then(|name| ShippedCourse::from_str(name.to_str()?, false).ok());
    let start = course.filter(|_| shipped.is_none()).unwrap_or(Path::new("."));
    let root = if start == Path::new(".") { args.dir.clone() } else { start.join(&args.dir) };
    let pipeline = args
        .ci
        .zip(args.git_url.as_deref())
        .map(|(platform, url)| pipeline::files(platform, url, &root))
        .transpose()?
        .unwrap_or_default();
    let is_adding_ci = args.ci.is_some() && root.join("challenges").is_dir();
    let names: String = pipeline.iter().map(|(name, _)| format!("wrote {}\n", name.display())).collect();
    scaffold::write(
        &root,
        [
            if is_adding_ci { vec![scaffold::attributes()] } else { scaffold::course(shipped.unwrap_or_default()) },
            pipeline,
        ]
        .concat(),
    )?;
    console::print(&names)?;
    if is_adding_ci {
        return Ok(Status::Done);
    }
    let shown = visible(shell_word(&root.to_string_lossy()));
    let next = if shipped == Some(ShippedCourse::Interview) { "list" } else { "judge" };
    console::print(&format!("made a course in {shown}\nnext: underpar -C {shown} {next}\n"))?;
    Ok(Status::Done)
}

pub fn new(course: &Course, args: &NewArgs) -> anyhow::Result<Status> {
    let id = &args.id;
    anyhow::ensure!(
        !course.challenge_ids()?.contains(id),
        Diagnostic::new(format!("the challenge `{id}` exists already"))
    );
    scaffold::write(&course.root, scaffold::challenge(id)?)?;
    std::fs::create_dir_all(course.root.join("submissions").join(id))?;
    console::print(&format!(
        "made challenges/{id}.toml\nnext: edit it, put a solution in submissions/{id}/, and run: underpar judge {id}\n"
    ))?;
    Ok(Status::Done)
}
