use super::{Status, console};
use crate::author::scaffold;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::text::{shell_word, visible};
use std::path::{Path, PathBuf};

/// Make a course, with the shipped challenges and submissions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar init demo")]
pub struct InitArgs {
    /// The folder to make it in; nothing there is replaced
    #[arg(default_value = ".")]
    dir: PathBuf,
}

/// Add a commented challenge that works as it stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar new two-sum")]
pub struct NewArgs {
    /// The challenge's id, which names its file
    id: String,
}

pub fn init(start: &Path, args: &InitArgs) -> anyhow::Result<Status> {
    let root = if start == Path::new(".") { args.dir.clone() } else { start.join(&args.dir) };
    scaffold::write(&root, scaffold::course())?;
    let shown = visible(shell_word(&root.to_string_lossy()));
    console::print(&format!("made a course in {shown}\nnext: underpar -C {shown} judge\n"))?;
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
