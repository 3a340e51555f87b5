use super::Status;
use super::console::{self, Bar};
use super::options::Sandboxing;
use crate::course::Course;
use crate::evaluate::LocalExecutor;
use crate::import::{Draft, cases, kattis};
use crate::{diagnostic::Diagnostic, files, text::visible, units::count};
use std::path::{Path, PathBuf};

/// Add a challenge from another judge's files, under its folder's name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar import kattis ../contest/hello")]
pub struct Args {
    #[command(subcommand)]
    source: Source,
    /// Use this id instead of the folder's name
    #[arg(long, global = true)]
    id: Option<String>,
    /// Replace a challenge of that id, and its data
    #[arg(long, global = true)]
    force: bool,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Pairs of .in with .out or .ans files
    #[command(after_help = "Example:\n  underpar import cases test/ --id abc001-a")]
    Cases {
        dir: PathBuf,
        /// Keep the files byte for byte, byte order marks and CRLFs included
        #[arg(long)]
        exact: bool,
    },
    /// A problem package in the legacy or the 2025-09 format, or a folder of them
    #[command(after_help = "Example:\n  underpar import kattis ../contest/hello")]
    Kattis {
        package: PathBuf,
        #[command(flatten)]
        sandboxing: Sandboxing,
    },
}

/// A contest's packages are imported one by one, so one that is refused holds up no other.
pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let (Source::Cases { dir: folder, .. } | Source::Kattis { package: folder, .. }) = &args.source;
    let packages = if let Source::Kattis { .. } = args.source { kattis::packages_in(folder) } else { Vec::new() };
    if packages.is_empty() {
        let id = import(course, folder, args)?;
        console::print(&format!("next: underpar check {id}\n"))?;
        return Ok(Status::Done);
    }
    anyhow::ensure!(args.id.is_none(), Diagnostic::new("--id names one challenge, and this is a folder of packages"));
    let mut refused = Vec::new();
    for package in &packages {
        if let Err(error) = import(course, package, args) {
            console::say("error:", &format!("{}: {error}", files::name_of(package)));
            refused.push(files::name_of(package));
        }
    }
    console::print(&format!(
        "imported {} of {}\nnext: underpar check\n",
        packages.len() - refused.len(),
        count(packages.len(), "package")
    ))?;
    anyhow::ensure!(refused.is_empty(), Diagnostic::new(format!("not imported: {}", refused.join(", "))));
    Ok(Status::Done)
}

/// Gives the challenge's id.
fn import(course: &Course, folder: &Path, args: &Args) -> anyhow::Result<String> {
    let mut draft = Draft::new(course, folder, args.id.as_deref(), args.force)?;
    match &args.source {
        Source::Cases { exact, .. } => cases::import(&mut draft, *exact)?,
        Source::Kattis { sandboxing, .. } => {
            if let Some(timing) = kattis::import(&mut draft)? {
                let staged = draft.course()?;
                let judge = &sandboxing.judge(&staged)?;
                timing.derive(&mut draft, &LocalExecutor { judge, threads: 1, progress: Box::new(Bar::new()) })?;
            }
        }
    }
    let notes = std::mem::take(&mut draft.notes);
    let challenge = draft.commit()?;
    notes.iter().for_each(|note| console::say("note:", &format!("{}: {note}", challenge.id)));
    let id = visible(&challenge.id);
    console::print(&format!("made challenges/{id}.toml, with {}\n", count(challenge.cases.len(), "case")))?;
    Ok(id)
}
